import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { compareContracts } from 'inkproof/contract';
import { expect, test } from 'vitest';
import { withField } from './contracts.js';

const runs = Number(process.env.INKPROOF_CROSS_CHECK_RUNS ?? 500);
const seed = Number(process.env.INKPROOF_CROSS_CHECK_SEED ?? 5);

const atoms = [null, true, false, -1, 0, 0.5, 1, 2, 3, 4, '', 'a', 'b', 'ab', 'ba', 'abc'];
const few = [null, true, 0, 1, 2.5, 'a', 'b', {}, [], { a: 1 }, { a: 'a' }, { b: null }, [1], ['a']];
// Within a loop, Ajv lets an empty array inherit the verdict of `contains` on the array before it.
const seconds = few.filter((one) => JSON.stringify(one) !== '[]');
const values = [
  ...atoms,
  [],
  {},
  [1, 1, 1],
  ['a', 1, null],
  { a: 1, b: 1, c: 1 },
  ...[...atoms, ...few].flatMap((one) => [[one], { a: one }, { b: one }, { c: one }, { ab: one }]),
  ...few.flatMap((one) =>
    seconds.flatMap((other) => [[one, other], { a: one, b: other }, { a: one, c: other }]),
  ),
  ...few.flatMap((one) => [{ a: { a: one } }, { a: { b: one } }, { b: { a: one } }, [[one]], [{ a: one }]]),
];

const types = ['null', 'boolean', 'integer', 'number', 'string', 'array', 'object'];
const small = fc.integer({ min: 0, max: 3 });
const names = fc.subarray(['a', 'b'], { minLength: 1 });
const entry = (keyword, value) => value.map((one) => ({ [keyword]: one }));
const leafKeyword = fc.oneof(
  { weight: 4, arbitrary: entry('type', fc.constantFrom(...types)) },
  entry('type', fc.subarray(types, { minLength: 1, maxLength: 3 })),
  entry('const', fc.constantFrom(...few)),
  entry('enum', fc.subarray([...atoms, { a: 1 }], { minLength: 1, maxLength: 3 })),
  entry('required', names),
  fc
    .tuple(
      fc.constantFrom(
        ...['imum', 'Length', 'Items', 'Properties'].flatMap((what) => [`min${what}`, `max${what}`]),
        'exclusiveMinimum',
        'exclusiveMaximum',
      ),
      small,
    )
    .map(([keyword, bound]) => ({ [keyword]: bound })),
  fc.constantFrom(
    ...[0.5, 1, 2].map((multipleOf) => ({ multipleOf })),
    ...['^a', 'b'].map((pattern) => ({ pattern })),
    { uniqueItems: true },
    { additionalProperties: false },
    { unevaluatedProperties: false },
    { items: false },
    { dependentRequired: { a: ['b'] } },
    { propertyNames: { maxLength: 1 } },
  ),
);

/** `inner` is for a field or an item, where a `$ref` may recur. */
function schemas(depth, inner = false) {
  const merged = (keyword) =>
    fc.array(keyword, { minLength: 1, maxLength: 3 }).map((keywords) => Object.assign({}, ...keywords));
  const reference = inner ? [fc.constant({ $ref: '#/$defs/d' })] : [];
  if (depth === 0) return fc.oneof(merged(leafKeyword), merged(leafKeyword), ...reference);
  const [same, child] = [schemas(depth - 1, inner), schemas(depth - 1, true)];
  const members = fc.array(same, { minLength: 1, maxLength: 3 });
  return merged(
    fc.oneof(
      { weight: 8, arbitrary: leafKeyword },
      {
        weight: 4,
        arbitrary: entry(
          'properties',
          fc.dictionary(fc.constantFrom('a', 'b'), child, { noNullPrototype: true }),
        ),
      },
      entry('patternProperties', fc.dictionary(fc.constantFrom('^a', 'b'), child, { noNullPrototype: true })),
      ...['additionalProperties', 'items', 'contains'].map((keyword) => entry(keyword, child)),
      entry('prefixItems', fc.array(child, { minLength: 1, maxLength: 2 })),
      ...['anyOf', 'oneOf', 'allOf'].map((keyword) => entry(keyword, members)),
      entry('not', same),
      fc
        .tuple(same, same, same)
        .map((three) => Object.fromEntries(['if', 'then', 'else'].map((key, at) => [key, three[at]]))),
      ...reference,
    ),
  );
}

const isSchemaList = (key) => ['anyOf', 'oneOf', 'allOf', 'prefixItems'].includes(key);
const isSchemaMap = (key) => ['properties', 'patternProperties'].includes(key);
const isSchema = (key) =>
  ['additionalProperties', 'items', 'contains', 'not', 'if', 'then', 'else'].includes(key);

function nodesOf(schema) {
  if (typeof schema !== 'object') return [];
  const inner = Object.entries(schema).flatMap(([key, value]) =>
    isSchemaList(key) || isSchemaMap(key) ? Object.values(value) : isSchema(key) ? [value] : [],
  );
  return [schema, ...inner.flatMap(nodesOf)];
}

// Two unrelated schemas nearly always differ in a breaking way. One small edit is what finds a wrong "safe".
function edited(document, { node, keyword, replacement, removes }) {
  const copy = JSON.parse(JSON.stringify(document));
  const nodes = [...nodesOf(copy.x), ...nodesOf(copy.d)];
  const target = nodes[node % nodes.length];
  const keys = Object.keys(target);
  if (removes) delete target[keys[keyword % keys.length]];
  else Object.assign(target, replacement);
  return copy;
}

const documents = fc.record({ x: schemas(2, true), d: schemas(1) });
const edits = fc.record({
  node: fc.nat(),
  keyword: fc.nat(),
  replacement: leafKeyword,
  removes: fc.boolean(),
});
const toContract = ({ x, d }) => withField(x, { d });

function accepted({ x, d }) {
  const ajv = new Ajv2020({
    strict: false,
    meta: false,
    validateSchema: false,
    allErrors: true,
    code: { optimize: false },
  });
  const validate = ajv.compile({ $defs: { d }, allOf: [x] });
  try {
    return values.map((value) => validate(value));
  } catch {
    // Ajv's own code throws for a few schemas that mix a recursive $ref with unions.
    return fc.pre(false);
  }
}

test('no change is called safe if Ajv finds a value that only the new schema accepts', () => {
  const seen = { safe: 0, breaking: 0 };
  fc.assert(
    fc.property(documents, edits, (document, edit) => {
      const other = edited(document, edit);
      const answers = new Map([document, other].map((one) => [one, accepted(one)]));
      for (const [old, next] of [
        [document, other],
        [other, document],
      ]) {
        const witness = values.findIndex((_, at) => answers.get(next)[at] && !answers.get(old)[at]);
        const { required } = compareContracts(toContract(old), toContract(next));
        if (witness >= 0)
          expect(required, JSON.stringify({ old, next, witness: values[witness] })).toBe('major');
        if (witness >= 0) seen.breaking++;
        else if (required !== 'major') seen.safe++;
      }
    }),
    { seed, numRuns: runs, endOnFailure: true },
  );
  // Calling everything breaking would pass the property.
  expect(seen.safe).toBeGreaterThan(runs);
  expect(seen.breaking).toBeGreaterThan(runs / 5);
});

test('reversing keys and members, and moving a schema into $defs, needs no new version', () => {
  const reversed = (value, key) => {
    if (typeof value !== 'object' || value === null || key === 'const') return value;
    if (key === 'prefixItems') return value.map((item) => reversed(item));
    if (Array.isArray(value)) return value.map((item) => reversed(item)).reverse();
    return Object.fromEntries(
      Object.entries(value)
        .map(([name, one]) => [name, reversed(one, name)])
        .reverse(),
    );
  };
  fc.assert(
    fc.property(documents, ({ x, d }) => {
      const next = withField(
        { $ref: '#/$defs/x', description: 'Moved.' },
        { x: reversed(x), d: reversed(d) },
      );
      expect(
        compareContracts(toContract({ x, d }), next).changes.filter(({ kind }) => kind !== 'cosmetic'),
      ).toEqual([]);
    }),
    { seed, numRuns: runs },
  );
});
