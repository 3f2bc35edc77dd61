import { checkStream, compareContracts } from 'inkproof/contract';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { generateDocs } from '../../../src/contract/generate/docs.js';
import { generateTypes } from '../../../src/contract/generate/types.js';
import { check, contractOf, ndjson } from '../streams.js';

const withField = (x, rest = {}) => contractOf({ events: { a: { schema: { properties: { x }, ...rest } } } });
const passes = (contract, x) => checkStream(contract, ndjson({ type: 'a', x })).ok;

describe.each(['draft-2020-12', 'draft-7', 'draft-4', 'openapi-3.0'])('Zod, writing %s', (target) => {
  const Tree = z.object({
    name: z.string(),
    get children() {
      return z.array(Tree);
    },
  });
  const Named = z.object({ id: z.int() }).meta({ id: 'Named' });
  test.each([
    ['a URL', z.url(), 'https://example.com/ü ber?x[]=|', 'example'],
    ['a duration', z.iso.duration(), 'PT1.5S', 'PT'],
    ['a local time', z.iso.datetime({ local: true }), '2026-01-01T10:00', '2026-13-01T10:00'],
    ['a loose address', z.email({ pattern: z.regexes.html5Email }), 'root@localhost', 'root'],
    ['a token', z.jwt(), 'eyJhbGciOiJIUzI1NiJ9.e30.c2ln', 'eyJ'],
    ['a needless escape', z.string().regex(new RegExp(String.raw`^[\w-.]+\-\d$`)), 'a.b-1', 'a*-1'],
    ['a price', z.number().multipleOf(0.01), 12345678.91, 0.001],
    ['an open bound', z.number().positive(), 0.5, 0],
    ['a tuple', z.tuple([z.string()]), ['a'], ['a', 'b']],
    ['a choice or null', z.enum(['a']).nullable(), null, 'b'],
    ['a named schema or null', Named.nullable(), null, { id: 'x' }],
    [
      'recursion',
      Tree,
      { name: 'a', children: [{ name: 'b', children: [] }] },
      { name: 'a', children: [{}] },
    ],
  ])('%s is judged as Zod judges it, as a whole event and pasted into one', (_, type, good, bad) => {
    expect([good, bad].map((value) => type.safeParse(value).success)).toEqual([true, false]);
    const schema = z.toJSONSchema(z.looseObject({ x: type }), { target });
    const pasted = { $schema: 'https://example.com/draft', ...z.toJSONSchema(type, { target }) };
    const shared = { $defs: { part: z.toJSONSchema(type, { target }) } };
    const contracts = [
      { events: { a: { schema } } },
      { events: { a: { schema: { properties: { x: pasted } } } } },
      { ...shared, events: { a: { schema: { properties: { x: { $ref: '#/$defs/part' } } } } } },
    ].map((body) => contractOf({ ...body, forbid: { defaults: false } }));
    for (const contract of contracts)
      expect([good, bad].map((x) => passes(contract, x))).toEqual([true, false]);
  });
});

describe('another dialect means the same to the check, compat, docs and types', () => {
  const text = { type: 'string' };
  const tagged = (kind) => ({ type: 'object', required: ['kind'], properties: { kind: { const: kind } } });
  const list = ($ref) => ({ type: 'object', properties: { next: { $ref } } });
  test.each([
    [
      'a tuple',
      { type: 'array', items: [text], additionalItems: false },
      { type: 'array', prefixItems: [text], items: false },
    ],
    ['nullable', { ...text, enum: ['a'], nullable: true }, { type: ['string', 'null'], enum: ['a', null] }],
    [
      'nullable beside a union',
      { description: 'Either.', oneOf: [tagged('a'), text], nullable: true },
      { anyOf: [{ oneOf: [tagged('a'), text] }, { type: 'null' }], description: 'Either.' },
    ],
    [
      'dependencies',
      { dependencies: { a: ['b'], c: { required: ['d'] } } },
      { dependentRequired: { a: ['b'] }, dependentSchemas: { c: { required: ['d'] } } },
    ],
    [
      'flags for open bounds',
      { minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false, example: 1 },
      { exclusiveMinimum: 0, maximum: 9, examples: [1] },
    ],
    [
      "pydantic's union",
      {
        discriminator: { propertyName: 'kind', mapping: { a: '#/$defs/A' } },
        oneOf: [tagged('a'), tagged('b')],
      },
      { oneOf: [tagged('a'), tagged('b')] },
    ],
    ["TypeBox's recursion", { $id: 'T0', ...list('T0') }, list('#/properties/x')],
    ['an anchor', { $anchor: 'top', ...list('#top') }, list('#/properties/x')],
    [
      'definitions',
      { definitions: { List: list('#/definitions/List') }, $ref: '#/definitions/List' },
      { $defs: { List: list('#/properties/x/$defs/List') }, $ref: '#/properties/x/$defs/List' },
    ],
    [
      'a pointer into a tuple',
      { items: [text, { $ref: '#/properties/x/items/0' }] },
      { prefixItems: [text, { $ref: '#/properties/x/prefixItems/0' }] },
    ],
    ["Python's pattern", { pattern: String.raw`\A(?P<n>\d)\_{\Z` }, { pattern: String.raw`^(?<n>\d)_\{$` }],
  ])('%s', (_, written, plain) => {
    const [one, other] = [withField(written), withField(plain)];
    expect(one.events.a.schema).toEqual({ properties: { x: plain } });
    expect(compareContracts(one, other).changes).toEqual([]);
    expect([generateDocs(one), generateTypes(one)]).toEqual([generateDocs(other), generateTypes(other)]);
  });

  test('so a field that becomes nullable is a breaking change', () => {
    const { changes } = compareContracts(withField(text), withField({ ...text, nullable: true }));
    expect(changes.map(({ kind }) => kind)).toEqual(['breaking']);
  });
});

test('a union that names every type keeps them all in the generated types', () => {
  const contract = contractOf({ events: { a: { schema: z.toJSONSchema(z.object({ x: z.json() })) } } });
  expect(generateTypes(contract)).toMatch(/ \| string \| number \| boolean \| null;/);
});

test("the reference's example of a multiple is exact", () => {
  const x = { type: 'number', minimum: 0.25, maximum: 0.38, multipleOf: 0.1 };
  expect(generateDocs(withField(x, { required: ['x'] }))).toMatch(/"x": ?0\.3\b/);
});

test("a schema's own definitions do not hide the contract's", () => {
  const schema = {
    definitions: { id: { type: 'string' } },
    properties: { x: { $ref: '#/definitions/id' }, y: { $ref: '#/$defs/id' } },
  };
  const body = { $defs: { id: { type: 'integer' } }, events: { a: { schema } } };
  expect(check(body, ndjson({ type: 'a', x: 'a', y: 1 }, { type: 'a', x: 1, y: 'a' }))).toEqual([
    '2 schema/type: x should be a string, but is 1.',
    '2 schema/type: y should be an integer, but is "a".',
  ]);
});

test("a $ref finds a shared definition by its $id, and a schema under a key of the author's", () => {
  const schema = {
    'x-parts': { n: { type: 'integer' } },
    properties: { x: { $ref: 'User' }, y: { $ref: '#/x-parts/n' } },
  };
  const body = { $defs: { person: { $id: 'User', type: 'string' } }, events: { a: { schema } } };
  expect(check(body, ndjson({ type: 'a', x: 'a', y: 1 }, { type: 'a', x: 1, y: 'a' }))).toHaveLength(2);
});

test.each([
  ['uint8', 255, 256],
  ['uint64', 2 ** 64, -1],
  ['int16', -32768, 0.5],
  ['uuid4', '3f2b8c1e-5a4d-4e6f-9b7a-1c2d3e4f5a6b', '3f2b8c1e-5a4d-1e6f-9b7a-1c2d3e4f5a6b'],
  ['iri', 'http://例え.jp/é', 'é'],
  ['idn-email', 'é@例え.jp', 'é'],
  ['uri', 'urn:isbn:1', 'Error: no such file'],
  ['duration', '-P1DT0.5S', 'P0.5S'],
  ['ipvanynetwork', '10.0.0.0/8', '10.0.0.0/33'],
  ['name-email', 'Ada <ada@example.com>', 'Ada <ada>'],
  ['json-string', '{}', '{'],
])('the format %s takes %j and not %j', (format, good, bad) => {
  expect([good, bad].map((x) => passes(withField({ format }), x))).toEqual([true, false]);
});

test.each(['Z$', '^2026', String.raw`^\S+$`])(
  'the pattern %s leaves the format beside it in force',
  (pattern) => {
    expect(passes(withField({ format: 'date-time', pattern }), '2026-02-30T10:00:00Z')).toBe(false);
  },
);

test.each([
  [
    { format: 'date-time' },
    '2026-01-01T10:00:00',
    'It has no time zone. To allow that, write "format: iso-date-time".',
  ],
  [{ format: 'email' }, 'é@example.com', 'It is not ASCII. To allow that, write "format: idn-email".'],
  [{ pattern: '^abc$' }, 'ABC', 'A pattern has no i flag, so to allow that, give both cases, as in [Aa].'],
])('where %j may have lost what its generator meant, the finding names the change', (x, value, advice) => {
  expect(checkStream(withField(x), ndjson({ type: 'a', x: value })).findings[0].message).toContain(advice);
});

test.each([
  [{ nulable: true }, 'Did you mean "nullable"?'],
  [{ id: 'string' }, 'unknown schema keyword "id"'],
  [{ discriminator: { type: 'string' } }, 'unknown key "type"'],
  [{ discriminator: { propertyName: 'kind' } }, 'would check nothing without "oneOf" or "anyOf"'],
  [{ additionalItems: false }, 'would check nothing without a list under "items"'],
  [{ exclusiveMinimum: true }, 'would check nothing without "minimum"'],
  [{ items: [true], prefixItems: [true] }, 'is the older form of the "prefixItems" beside it'],
  [{ items: [{ typ: 'string' }] }, 'Did you mean "type"?'],
  [{ format: 'money' }, 'give a pattern beside it, or write "x-format"'],
  [{ pattern: '(?i)a' }, 'a pattern takes no flags'],
  [{ pattern: String.raw`\h\-` }, 'Invalid regular expression'],
  [
    { allOf: [{ $id: 'A' }, { $id: 'A', type: 'string' }], items: { $ref: 'A' } },
    '$ref "A" names two schemas',
  ],
  [{ if: true, else: { $ref: '#/properties/x' } }, 'leads back to itself without end'],
  [{ $id: 'T', dependencies: { a: { $ref: 'T' } } }, '$ref "T" leads back to itself without end'],
])('%j is a mistake, though no event has been read', (x, message) => {
  expect(() => withField(x)).toThrow(message);
});

test.each([
  { events: { a: { schema: { $ref: '#' } } } },
  { envelope: { $ref: '#' } },
  { $defs: { a: { $ref: '#' } } },
])('%j never ends', (body) => {
  expect(() => contractOf({ events: {}, ...body })).toThrow('$ref "#" leads back to itself without end.');
});
