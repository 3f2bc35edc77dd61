import { compareContracts } from 'inkproof/contract';
import { describe, expect, test } from 'vitest';
import { changes, contract, withField } from './contracts.js';

const [string, integer] = [{ type: 'string' }, { type: 'integer' }];
const object = (properties, required = Object.keys(properties)) => ({ type: 'object', properties, required });
const tagged = (kind, more = {}) => object({ kind: { const: kind }, ...more });
const closed = (schema) => ({ ...schema, additionalProperties: false });
// oxlint-disable-next-line unicorn/no-thenable -- it is JSON Schema's keyword
const conditional = (consequence) => ({ if: tagged('a'), then: consequence });
const ref = (name) => ({ $ref: `#/$defs/${name}` });

describe('a change and its reverse', () => {
  test.each([
    ['a field is dropped', object({ a: string }, []), object({}), 'field/removed x.a', 'field/added x.a'],
    [
      'a field named only in required is dropped',
      { required: ['a'] },
      {},
      'field/removed x.a',
      'field/added x.a',
    ],
    [
      'a field becomes optional',
      object({ a: string }),
      object({ a: string }, []),
      'field/made-optional x.a',
      'field/made-required x.a',
    ],
    [
      'a closed object gains a field',
      closed(object({})),
      closed(object({ a: string }, [])),
      'field/added-to-closed x.a',
      'field/removed x.a',
    ],
    ['an object opens', closed(object({})), object({}), 'object/opened x', 'object/closed x'],
    ['a type changes', string, integer, 'type/changed x', 'type/changed x'],
    ['a type is added', string, { type: ['string', 'boolean'] }, 'type/widened x', 'type/narrowed x'],
    ['the type is dropped', string, {}, 'type/widened x', 'type/narrowed x'],
    ['an integer becomes a number', integer, { type: 'number' }, 'type/widened x', 'type/narrowed x'],
    [
      'null is allowed',
      string,
      { anyOf: [string, { type: 'null' }] },
      'type/made-nullable x',
      'type/narrowed x',
    ],
    ['an enum grows', { enum: ['a'] }, { enum: ['a', 'b'] }, 'enum/widened x', 'enum/narrowed x'],
    ['an enum is dropped', { enum: ['a', 'b'] }, string, 'enum/widened x', 'enum/narrowed x'],
    ['a constant changes', { const: 1 }, { const: 2 }, 'const/changed x', 'const/changed x'],
    [
      'a constant object changes',
      { const: { a: [1] } },
      { const: { a: [2] } },
      'const/changed x.a[0]',
      'const/changed x.a[0]',
    ],
    ['a maximum rises', { maximum: 1 }, { maximum: 2 }, 'bound/loosened x', 'bound/tightened x'],
    [
      'a minimum turns inclusive',
      { exclusiveMinimum: 0 },
      { minimum: 0 },
      'bound/loosened x',
      'bound/tightened x',
    ],
    ['a length bound is dropped', { minLength: 1 }, {}, 'bound/loosened x', 'bound/tightened x'],
    ['an array may be longer', { maxItems: 2 }, { maxItems: 3 }, 'bound/loosened x', 'bound/tightened x'],
    ['a step shrinks', { multipleOf: 4 }, { multipleOf: 2 }, 'constraint/removed x', 'constraint/added x'],
    ['a format is dropped', { format: 'uuid' }, {}, 'constraint/removed x', 'constraint/added x'],
    ['items may repeat', { uniqueItems: true }, {}, 'constraint/removed x', 'constraint/added x'],
    ['a pattern changes', { pattern: '^a' }, { pattern: '^b' }, 'schema/undecided x', 'schema/undecided x'],
    [
      'a "not" is dropped',
      { not: { pattern: '^a' }, ...string },
      string,
      'schema/undecided x',
      'constraint/added x',
    ],
    [
      'an item changes',
      { items: object({ a: string }) },
      { items: object({ a: integer }) },
      'type/changed x[*].a',
      'type/changed x[*].a',
    ],
    ["a map's values widen", { additionalProperties: string }, {}, 'type/widened x.*', 'type/narrowed x.*'],
    [
      'a union grows',
      { oneOf: [tagged('a'), tagged('b')] },
      { oneOf: [tagged('c'), tagged('a'), tagged('b')] },
      'union/member-added x',
      'union/member-removed x',
    ],
    [
      "a union's member loses a field",
      { oneOf: [tagged('a', { n: integer }), tagged('b')] },
      { oneOf: [tagged('b'), tagged('a')] },
      'field/removed x.n',
      'field/added x.n',
    ],
    [
      'a condition promises less',
      conditional({ required: ['m', 'n'] }),
      conditional({ required: ['m'] }),
      'field/removed x.n',
      'field/added x.n',
    ],
    [
      'a dependency is dropped',
      { dependentRequired: { a: ['b'] } },
      {},
      'field/removed x.b',
      'constraint/added x',
    ],
    ['an untyped object becomes text', { required: ['a'] }, string, 'type/changed x', 'type/widened x'],
    [
      'an object is always null',
      { anyOf: [object({ a: string }), { type: 'null' }] },
      { type: 'null' },
      'field/removed x',
      'type/widened x',
    ],
    [
      'a field named __proto__ is dropped',
      JSON.parse('{"properties":{"__proto__":{}}}'),
      {},
      'field/removed x.__proto__',
      'field/added x.__proto__',
    ],
  ])('%s', (_, old, next, forward, backward) => {
    expect(changes(withField(old), withField(next))).toEqual([forward]);
    expect(changes(withField(next), withField(old))).toEqual([backward]);
  });
});

describe('the same meaning in other words is no change', () => {
  test.each([
    ['a list of types and a union', { type: ['string', 'null'] }, { oneOf: [{ type: 'null' }, string] }],
    ['an enum and a union of constants', { enum: ['a', 'b'] }, { oneOf: [{ const: 'b' }, { const: 'a' }] }],
    ['an enum with and without its type', { enum: ['a'] }, { ...string, const: 'a' }],
    ['both booleans', { type: 'boolean' }, { enum: [false, true] }],
    ['a run of integers', { ...integer, minimum: 1, maximum: 3 }, { enum: [1, 2, 3] }],
    ['an exclusive integer bound', { ...integer, exclusiveMinimum: 0 }, { ...integer, minimum: 1 }],
    ['a bound that says nothing', { ...string, minLength: 0 }, string],
    [
      'allOf and one schema',
      { allOf: [object({ a: string }), object({ b: string })] },
      object({ b: string, a: string }),
    ],
    [
      'oneOf and anyOf over tags',
      { oneOf: [tagged('a'), tagged('b')] },
      { anyOf: [tagged('b'), tagged('a')] },
    ],
    [
      'a tag split into members',
      object({ kind: { enum: ['a', 'b'] } }),
      { oneOf: [tagged('a'), tagged('b')] },
    ],
    [
      'two ways to close an object',
      closed(object({ a: string })),
      { allOf: [object({ a: string })], unevaluatedProperties: false },
    ],
    ['annotations', string, { ...string, description: 'Text.', deprecated: true, examples: ['a'] }],
  ])('%s', (_, one, other) => {
    expect(changes(withField(one), withField(other))).toEqual([]);
    expect(changes(withField(other), withField(one))).toEqual([]);
  });

  test('a recursive definition that is renamed and unrolled', () => {
    const node = (children) => object({ name: string, children: { type: 'array', items: children } });
    const old = withField(ref('tree'), { tree: node(ref('tree')) });
    expect(changes(old, withField(node(ref('n')), { n: node(node(ref('n'))) }))).toEqual([]);
  });

  test('a field that moves from the envelope into every event', () => {
    const schema = object({ id: string });
    const old = contract({ envelope: schema, events: { a: {}, log: { stability: 'free-form' } } });
    const next = contract({ events: { a: { schema }, log: { stability: 'free-form', schema } } });
    expect(changes(old, next)).toEqual([]);
  });
});

test('a constant is checked against the old pattern and format', () => {
  const old = withField({ ...string, format: 'date', pattern: '^2' });
  expect(changes(old, withField({ const: '2024-01-31' }))).toEqual(['enum/narrowed x']);
  expect(changes(old, withField({ const: '2024-01-32' }))).toEqual(['enum/widened x']);
});

test('a value that a condition ruled out is missed by no shortcut', () => {
  const old = JSON.parse('{"type":"number","if":{"const":0},"then":false,"else":{"type":"integer"}}');
  expect(compareContracts(withField(old), withField(integer)).required).toBe('major');
});

test('a keyword for another type limits nothing', () => {
  const old = { type: 'number', minimum: 0, format: 'uuid', required: ['a'] };
  expect(changes(withField(old), withField({ type: 'number', minimum: 0 }))).toEqual([]);
});

test('an undecided change says that it is undecided', () => {
  const [change] = compareContracts(withField({ pattern: 'a' }), withField({ pattern: 'b' })).changes;
  expect(change.reason).toBe(
    'x has the pattern "b" in place of "a", which may allow more. That cannot be decided, so it counts as breaking.',
  );
});

test('a change in mutually recursive definitions reaches each event that uses either', () => {
  const build = (leaf) =>
    contract({
      $defs: { a: object({ b: ref('b'), leaf }, []), b: object({ a: ref('a') }, []) },
      events: {
        one: { schema: object({ a: ref('a') }) },
        two: { schema: object({ b: ref('b') }) },
        three: {},
      },
    });
  const found = compareContracts(build(string), build(integer)).changes;
  expect(found.map(({ events, path }) => [events, path])).toEqual([
    [['one'], 'a.leaf'],
    [['two'], 'b.a.leaf'],
  ]);
});

test('definitions that all refer to each other are compared without trying every path', () => {
  const names = Array.from({ length: 30 }, (_, at) => `d${at}`);
  const links = Object.fromEntries(names.map((name) => [name, ref(name)]));
  const build = (leaf) =>
    withField(
      ref('d0'),
      Object.fromEntries(
        names.map((name) => [name, object({ ...links, leaf: name === 'd29' ? leaf : string }, [])]),
      ),
    );
  expect(changes(build(string), build(integer))[0]).toBe('type/changed x.d29.leaf');
});

test('unions that multiply are undecided if they changed, and no change if they did not', () => {
  const allOf = Array.from({ length: 20 }, (_, at) => ({
    anyOf: [{ required: [`a${at}`] }, { required: [`b${at}`] }],
  }));
  expect(changes(withField({ allOf }), withField({ allOf }))).toEqual([]);
  expect(changes(withField({ allOf }), withField({ allOf: allOf.slice(1) }))).toEqual(['schema/undecided x']);
});

test('a member added to a oneOf of a thousand is found', () => {
  const union = (length) => withField({ oneOf: Array.from({ length }, (_, at) => tagged(`k${at}`)) });
  expect(changes(union(1000), union(1001))).toEqual(['union/member-added x']);
});
