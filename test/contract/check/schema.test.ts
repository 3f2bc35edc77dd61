import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { checkStream } from 'inkproof/contract';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { check, contractOf, ndjson } from '../streams.js';

const judge = (schema, x, $defs) =>
  check({ $defs, events: { a: { schema: { properties: { x: schema } } } } }, ndjson({ type: 'a', x })).map(
    (text) => text.slice(2),
  );

test('a finding has a rule, a place, a path, and what was expected and seen', () => {
  const contract = contractOf({
    events: { a: { schema: { properties: { list: { items: { type: 'string' } } } } } },
  });
  expect(
    checkStream(contract, `\n${ndjson({ type: 'a', list: ['x', 7] })}`, { file: 'run.ndjson' }).findings,
  ).toEqual([
    {
      rule: 'schema/type',
      severity: 'error',
      file: 'run.ndjson',
      line: 2,
      event: 'a',
      path: 'list[1]',
      expected: 'a string',
      seen: '7',
      message: 'list[1] should be a string, but is 7.',
    },
  ]);
});

test.each([
  [{ required: ['path'] }, { file: 1 }, 'schema/required: x.path is missing. Is x.file its new name?'],
  [
    { required: ['path'] },
    { filePath: 1, size: 2 },
    'schema/required: x.path is missing. Is x.filePath its new name?',
  ],
  [
    { required: ['path'] },
    { a: 1, b: { path: 1 } },
    'schema/required: x.path is missing. Has it moved to x.b.path?',
  ],
  [{ required: ['path'], properties: { size: {} } }, { size: 1 }, 'schema/required: x.path is missing.'],
  [
    { required: ['path'] },
    { at: 1, colour: 1 },
    "schema/required: x.path is missing. The event has x.at, x.colour, which the contract doesn't list.",
  ],
  [
    { required: ['id'] },
    { width: 1 },
    "schema/required: x.id is missing. The event has x.width, which the contract doesn't list.",
  ],
  [
    { required: ['name'] },
    { node: 1 },
    "schema/required: x.name is missing. The event has x.node, which the contract doesn't list.",
  ],
  [
    { required: ['path'], properties: { path: { type: 'string' } } },
    { pathCount: 1 },
    'schema/required: x.path is missing.',
  ],
  [
    { required: ['exit_code'] },
    { exitCode: 1, code: 2 },
    'schema/required: x.exit_code is missing. Is x.exitCode its new name?',
  ],
  [{ enum: ['1', '2'] }, '10', 'schema/enum: x should be one of "1", "2", but is "10".'],
  [{ required: ['constructor'] }, {}, 'schema/required: x.constructor is missing.'],
  [
    { enum: ['create', 'modify'] },
    'created',
    'schema/enum: x should be one of "create", "modify", but is "created". Did you mean "create"?',
  ],
  [{ const: 1 }, '1', 'schema/const: x should be 1, but is "1".'],
  [{ minimum: 0 }, -1, 'schema/minimum: x should be at least 0, but is -1.'],
  [{ maxLength: 1 }, 'é😀', 'schema/maxLength: x should be at most 1 character, but is 2 characters.'],
  [{ minItems: 1 }, [], 'schema/minItems: x should be at least 1 item, but is 0 items.'],
  [{ format: 'uuid' }, 'no', 'schema/format: x should be in the format uuid, but is "no".'],
  [
    { properties: { name: {} }, additionalProperties: false },
    { nme: 1 },
    'schema/additionalProperties: x.nme is not allowed. Did you mean "name"?',
  ],
  [{ propertyNames: { pattern: '^a' } }, { b: 1 }, 'schema/propertyNames: x.b is not allowed.'],
  [false, 1, 'schema/false: x is not allowed.'],
  [{ if: { type: 'string' }, else: { minimum: 2 } }, 1, 'schema/minimum: x should be at least 2, but is 1.'],
  [
    { anyOf: [{ type: 'string' }, { type: 'null' }] },
    1,
    'schema/anyOf: x should be a string or null, but is 1.',
  ],
  [
    { oneOf: [{ type: 'string' }, { minimum: 0 }, { maximum: 5 }] },
    1,
    'schema/oneOf: x should be a match for only one of its alternatives, but is 1.',
  ],
  [
    { contains: { const: 1 } },
    [2, 3],
    'schema/contains: x should be an array with the right number of items that match its "contains" schema, but is an array.',
  ],
])('%j against %j is one plain finding', (schema, value, finding) => {
  expect(judge(schema, value)).toEqual([finding]);
});

test('a union reports only the branch that was meant', () => {
  const tagged = (kind, field) => ({
    type: 'object',
    required: [field],
    properties: { kind: { const: kind } },
  });
  const $defs = { file: tagged('file', 'path'), link: tagged('link', 'url') };
  const union = { oneOf: [{ $ref: '#/$defs/file' }, { $ref: '#/$defs/link' }, { type: 'null' }] };
  expect(judge(union, { kind: 'link' }, $defs)).toEqual(['schema/required: x.url is missing.']);
  expect(judge(union, { kind: 'pipe' }, $defs)).toEqual([
    'schema/oneOf: x should be one whose kind is "file" or one whose kind is "link" or null, but is an object.',
  ]);
});

test('shared definitions may recur', () => {
  const $defs = {
    tree: { required: ['name'], properties: { children: { items: { $ref: '#/$defs/tree' } } } },
  };
  expect(judge({ $ref: '#/$defs/tree' }, { name: 'a', children: [{}] }, $defs)).toEqual([
    'schema/required: x.children[0].name is missing.',
  ]);
});

test('a price is a multiple of a cent', () => {
  expect(judge({ multipleOf: 0.01 }, 19.99)).toEqual([]);
  expect(judge({ multipleOf: 0.01 }, 19.995)).toHaveLength(1);
});

test('an integer above 2^53 is still an integer', () => {
  const events = { a: { schema: { properties: { x: { type: 'integer' } } } } };
  expect(check({ events }, '{"type":"a","x":1700000000123456789}')).toEqual([]);
});

test("Zod's JSON Schema goes into a contract as it is, and judges as Zod does", () => {
  const Tree = z.object({
    name: z.string().startsWith('n'),
    get children() {
      return z.array(Tree);
    },
  });
  const Event = z.strictObject({
    type: z.literal('a'),
    id: z.uuid(),
    at: z.iso.datetime(),
    mail: z.email().nullable(),
    token: z.nanoid().optional(),
    pair: z.tuple([z.string(), z.int().positive()]),
    tags: z.record(z.string(), z.boolean()).meta({ id: 'Tags' }),
    tree: Tree,
    change: z.discriminatedUnion('op', [
      z.object({ op: z.literal('add'), path: z.string() }),
      z.object({ op: z.literal('none') }),
    ]),
  });
  const contract = contractOf({ events: { a: { schema: z.toJSONSchema(Event) } } });
  const good = {
    type: 'a',
    id: '3f2b8c1e-7d4a-4e6b-9a1c-5e8f0d2b7a64',
    at: '2024-01-01T00:00:00Z',
    mail: null,
    pair: ['x', 1],
    tags: { x: true },
    tree: { name: 'n', children: [{ name: 'no', children: [] }] },
    change: { op: 'none' },
  };
  const patches = [
    {},
    { id: '1' },
    { mail: 'x' },
    { token: '!' },
    { pair: ['x', 0] },
    { tags: { x: 1 } },
    { extra: 1 },
    { change: { op: 'add' } },
    { tree: { name: 'n', children: [{ name: 'x', children: [] }] } },
  ];
  const samples = patches.map((patch) => ({ ...good, ...patch }));
  const verdicts = [true, false, false, false, false, false, false, false, false];
  expect(samples.map((event) => Event.safeParse(event).success)).toEqual(verdicts);
  expect(samples.map((event) => checkStream(contract, ndjson(event)).ok)).toEqual(verdicts);
});

test('any schema gives a readable finding exactly when plain Ajv refuses the value', () => {
  const leaves = [
    true,
    false,
    { type: 'string' },
    { type: ['array', 'object'] },
    { const: 1 },
    { enum: ['a', null] },
    { required: ['a'] },
    { minimum: 1 },
    { maxLength: 0 },
    { minProperties: 2 },
    { uniqueItems: true },
    { dependentRequired: { a: ['b/c'] } },
    { $ref: '#/$defs/d' },
  ];
  const single = ['not', 'items', 'contains', 'additionalProperties', 'propertyNames'];
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...leaves),
      fc.dictionary(fc.constantFrom(...single), tie('schema'), { maxKeys: 2 }),
      fc.dictionary(
        fc.constantFrom('anyOf', 'oneOf', 'allOf', 'prefixItems'),
        fc.array(tie('schema'), { minLength: 1, maxLength: 3 }),
        { minKeys: 1, maxKeys: 2 },
      ),
      fc.record({
        if: tie('schema'),
        else: tie('schema'),
        properties: fc.record({ a: tie('schema'), 'b/c': tie('schema') }),
      }),
    ),
  }));
  const values = [0, 1, 'a', null, [], [1, 1], ['a', [0]], {}, { a: 1 }, { a: { a: 'a' }, 'b/c': [0] }];
  const $defs = { d: { anyOf: [{ type: 'number' }, { type: 'array', items: { $ref: '#/$defs/d' } }] } };
  const ajv = new Ajv2020({ strict: false, allErrors: true });
  const property = fc.property(schema, (generated) => {
    const x = JSON.parse(JSON.stringify(generated));
    const accepts = ajv.compile({ $defs, properties: { x } });
    for (const value of values) {
      const findings = judge(x, value, $defs);
      expect(findings.length === 0).toBe(accepts({ x: value }));
      expect(findings.join()).not.toMatch(/undefined|NaN/);
    }
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});
