import { validate } from '@cfworker/json-schema';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findCauses } from '../../../src/contract/schema/causes.js';
import { compileSchema } from '../../../src/contract/schema/compiled.js';
import { interpretSchema } from '../../../src/contract/schema/interpreted.js';
import { check, ndjson } from '../streams.js';

/** Both are JSON text, which can hold `__proto__` as a key and any number of digits. */
const judge = (schema, x) =>
  check(
    { events: { a: { schema: { properties: { x: JSON.parse(schema) } } } } },
    `{"type":"a","x":${x}}`,
  ).map((text) => text.slice('1 schema/'.length));

test.each([
  ['12345678.91', 0.01, true],
  ['1798887433.123', 0.001, true],
  ['128.123457', 0.000001, true],
  ['-4.5', 1.5, true],
  ['1e308', 0.5, true],
  ['1152921504606846976', 1024, true],
  ['1073741825', 1073741824, false],
  ['1.000000001', 1, false],
  ['1e-9', 1, false],
  ['1e308', 0.123456789, false],
  ['9007199254740993', 2, false],
  ['1e999', 3, false],
])('whether %s is a multiple of %d is %s', (value, step, isMultiple) => {
  expect(judge(`{"multipleOf":${step}}`, value)).toHaveLength(isMultiple ? 0 : 1);
});

test.each([
  [
    '{"contains":{"type":"string"},"unevaluatedItems":false}',
    '["a",1]',
    'unevaluatedItems: x[1] is not allowed.',
  ],
  [
    '{"anyOf":[{"prefixItems":[{"const":1}]},true],"unevaluatedItems":{"type":"string"}}',
    '[2]',
    'type: x[0] should be a string, but is 2.',
  ],
  [
    '{"if":{"properties":{"a":{"const":1}}},"else":{"properties":{"b":true}},"unevaluatedProperties":false}',
    '{"a":2,"b":0}',
    'unevaluatedProperties: x.a is not allowed.',
  ],
  [
    '{"anyOf":[{"properties":{"a":true}},true],"unevaluatedProperties":false}',
    '{"constructor":1}',
    'unevaluatedProperties: x.constructor is not allowed.',
  ],
  [
    '{"allOf":[{"properties":{"a":{"type":"string"}}}],"unevaluatedProperties":false}',
    '{"a":1}',
    'type: x.a should be a string, but is 1.',
  ],
  [
    '{"properties":{"__proto__":{"type":"string"}},"additionalProperties":false}',
    '{"__proto__":1}',
    'type: x.__proto__ should be a string, but is 1.',
  ],
  ['{"required":["__proto__"]}', '{}', 'required: x.__proto__ is missing.'],
  ['{"dependentRequired":{"a":["toString"]}}', '{"a":1}', 'dependentRequired: x.toString is missing.'],
  [
    '{"items":{"contains":{"const":1}}}',
    '[[1],[]]',
    'contains: x[1] should be an array with the right number of items that match its "contains" schema, but is an array.',
  ],
])('%s against %s is one finding', (schema, value, finding) => {
  expect(judge(schema, value)).toEqual([finding]);
});

test('a fault is found as well late in a long stream as early in a short one', () => {
  const events = { a: { schema: { properties: { x: { pattern: '^a', format: 'hostname' } } } } };
  const good = ndjson({ type: 'a', x: 'a.b' });
  const stream = ndjson({ type: 'a', x: 'b' }) + good.repeat(1000) + ndjson({ type: 'a', x: 'a b' });
  expect(check({ events }, stream).map((text) => text.split(':')[0])).toEqual([
    '1 schema/pattern',
    '1002 schema/format',
  ]);
});

test('a compiled schema, its causes and an interpreted one agree with a second library', () => {
  const name = fc.constantFrom('a', 'b', '__proto__', 'constructor');
  const keyed = (value) => fc.array(fc.tuple(name, value), { maxLength: 2 }).map(Object.fromEntries);
  const one = (keywords, value) => fc.tuple(fc.constantFrom(...keywords), value).map((entry) => [entry]);
  const leaves = [
    { type: 'integer' },
    { const: 'a' },
    { required: ['a'] },
    { pattern: '^a+$' },
    { multipleOf: 0.5 },
  ];
  const { schema, value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(1, 0.25, 'a', 'b', null),
      fc.array(tie('value'), { maxLength: 3 }),
      keyed(tie('value')),
    ),
    keyword: fc.oneof(
      one(['unevaluatedProperties', 'unevaluatedItems'], tie('schema')),
      one(['not', 'if', 'else', 'items', 'contains', 'additionalProperties'], tie('schema')),
      one(
        ['allOf', 'anyOf', 'oneOf', 'prefixItems'],
        fc.array(tie('schema'), { minLength: 1, maxLength: 2 }),
      ),
      one(['properties', 'dependentSchemas'], keyed(tie('schema'))),
    ),
    schema: fc.oneof({ maxDepth: 3 }, fc.constantFrom(true, false, ...leaves), {
      weight: 2,
      arbitrary: fc
        .array(tie('keyword'), { minLength: 1, maxLength: 3 })
        .map((all) => Object.fromEntries(all.flat())),
    }),
  }));
  const property = fc.property(
    schema,
    fc.array(value, { minLength: 10, maxLength: 10 }),
    (generated, values) => {
      const text = JSON.stringify(generated);
      const [compiled, interpreted] = [compileSchema(JSON.parse(text)), interpretSchema(JSON.parse(text))];
      for (const each of values) {
        const { valid } = validate(each, JSON.parse(text), '2020-12', {});
        expect(compiled.accepts(each)).toBe(valid);
        expect(findCauses(compiled, each).length === 0).toBe(valid);
        if (interpreted) expect(interpreted(each)).toBe(valid);
      }
    },
  );
  fc.assert(property, { seed: 7, numRuns: 300 });
});
