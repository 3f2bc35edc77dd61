import { Readable } from 'node:stream';
import fc from 'fast-check';
import stableStringify from 'fast-json-stable-stringify';
import { diffNdjson, formatRedactedNdjson, redactNdjsonEvents, redactNdjsonStream } from 'inkproof/ndjson';
import { expect, test } from 'vitest';
import { createRedactor } from '../../../src/ndjson/redact/redactor.js';
import { A, B, C, host, ndjson, stableForm, TOKEN, redactToText } from '../redacted.js';

fc.configureGlobal({ seed: 1, numRuns: 200 });

const volatile = fc.constantFrom(
  A,
  B,
  C,
  TOKEN,
  'toolu_01KwrhXcvu7R35t5',
  'r9bQWsNLvOrJGIOz',
  '2026-03-17T14:15:16Z',
  '/work/app/tmp/a',
  '/tmp/run-RnTO2d',
  'localhost:34299',
  'a/tmp',
);
const text = fc.oneof(
  volatile,
  fc
    .array(fc.oneof(volatile, fc.string({ unit: 'binary', maxLength: 4 })), { maxLength: 3 })
    .map((parts) => parts.join(' ')),
);
const key = fc.oneof(
  fc.constantFrom('a', 'b', 'id', 'time', 'pid', 'durationMs', 'hostname', '__proto__', '10', '9', '"\\'),
  volatile,
);
const scalar = fc.oneof(
  text,
  fc.integer(),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
  fc.constantFrom(null, true, 1798872456134),
);
const { object } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, scalar, fc.array(tie('value'), { maxLength: 3 }), tie('object')),
  object: fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
}));
const events = fc.array(object, { minLength: 1, maxLength: 5 });

const mapLeaves = (value, map) => {
  if (typeof value !== 'object' || value === null) return map(value);
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, map));
  return Object.fromEntries(
    Object.entries(value)
      .reverse()
      .map(([name, member]) => [name, mapLeaves(member, map)]),
  );
};

test('the canonical form is that of fast-json-stable-stringify', () => {
  const value = fc.oneof(
    fc.jsonValue({ stringUnit: 'binary' }),
    fc.object({ withDate: true, withSparseArray: true }),
    object,
  );
  fc.assert(
    fc.property(fc.array(value), (values) => {
      expect(formatRedactedNdjson(values)).toBe(values.map((one) => `${stableStringify(one)}\n`).join(''));
    }),
  );
});

test('redaction is idempotent', () => {
  fc.assert(
    fc.property(events, fc.constantFrom({}, { a: 'sort' }, { a: 'id', b: /\w+/ }), (list, rules) => {
      const once = stableForm(ndjson(...list), { rules });
      expect(stableForm(once, { rules })).toBe(once);
    }),
  );
});

test('the order of keys does not matter', () => {
  fc.assert(
    fc.property(events, (list) => {
      expect(stableForm(ndjson(...mapLeaves(list, (leaf) => leaf)))).toBe(stableForm(ndjson(...list)));
    }),
  );
});

test('bytes may be cut anywhere', async () => {
  await fc.assert(
    fc.asyncProperty(events, fc.integer({ min: 1, max: 40 }), async (list, size) => {
      const bytes = Buffer.from(`\uFEFF${ndjson(...list).replaceAll('\n', '\r\n')}`);
      const chunks = Array.from({ length: bytes.length / size + 1 }, (_, at) =>
        bytes.subarray(at * size, (at + 1) * size),
      );
      const streamed = await Readable.from(redactNdjsonEvents(chunks, host)).toArray();
      expect(formatRedactedNdjson(streamed)).toBe(stableForm(ndjson(...list)));
    }),
  );
});

test('a change to any stable leaf changes the output, and is one finding', () => {
  const stable = fc.array(
    fc.dictionary(fc.constantFrom('a', 'b', 'name', 'end'), fc.jsonValue({ maxDepth: 2 })),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(stable, fc.nat(), (list, choice) => {
      let count = 0;
      mapLeaves(list, () => count++);
      fc.pre(count > 0);
      let at = 0;
      const changed = mapLeaves(list, (leaf) =>
        at++ !== choice % count ? leaf : typeof leaf === 'string' ? `${leaf}!` : leaf === 1 ? 2 : 1,
      );
      expect(stableForm(ndjson(...changed))).not.toBe(stableForm(ndjson(...list)));
      expect(diffNdjson(list, changed)).toHaveLength(1);
    }),
  );
});

test('two streams have findings exactly when their stable forms differ', () => {
  fc.assert(
    fc.property(events, fc.array(fc.nat(), { maxLength: 6 }), (list, picks) => {
      const other = picks.map((pick) => list[pick % list.length]);
      expect(diffNdjson(list, other, host).length === 0).toBe(stableForm(list) === stableForm(other));
    }),
  );
});

test('a long stream, whose layouts are compiled, redacts as its events do one by one', () => {
  const rules = fc.constantFrom(
    {},
    { a: 'id', '**.b': /\d/ },
    { a: 'drop' },
    { '**.a': 'any', b: 'sort' },
    { 'a[0]': 'keep' },
  );
  fc.assert(
    fc.property(events, fc.array(scalar, { minLength: 1 }), rules, (list, scalars, rules) => {
      let at = 0;
      const vary = (leaf) => (++at % 3 === 0 ? scalars[at % scalars.length] : leaf);
      const long = Array.from({ length: 200 }, (_, index) => mapLeaves(list[index % list.length], vary));
      const redactor = createRedactor({ ...host, rules });
      const expected = formatRedactedNdjson(long.map((event) => redactor.event(event)));
      const respelled = ndjson(...long).replaceAll('/tmp', '\\/t\\u006dp');
      expect(stableForm(respelled, { rules })).toBe(expected);
      expect(redactToText(respelled, { ...host, rules })).toBe(expected);
    }),
    { numRuns: 60 },
  );
});

test.each([
  '{"a":"x","n":01}',
  '{"a":"\\x","n":1}',
  '{"a":"\t","n":1}',
  '{"a":"x","n":1}}',
  '{"a":"x","n":1.}',
])('a compiled layout does not let %j through', (line) => {
  expect(() => redactNdjsonStream(`${'{"a":"x","n":1}\n'.repeat(200)}${line}\n`)).toThrow('line 201:');
});

test('a compiled layout finds an ID in a text that is the same as on the line before', () => {
  const lines = Array.from({ length: 200 }, () => ({ a: 'see a8Fk2Lq9Zx', id: 'none' }));
  const text = redactToText(ndjson(...lines, { a: 'see a8Fk2Lq9Zx', id: 'a8Fk2Lq9Zx' }), host);
  expect(text.split('\n').at(-2)).toBe('{"a":"see <ID_1>","id":"<ID_1>"}');
});

test('compiled layouts agree with the plain walk where IDs, mentions and numbers recur', () => {
  const ids = ['a8Fk2Lq9Zx', 'Zq7Lm2Xv9Kd4', 'k3x9q1', 'toolu_01Ab3xYz', '/tmp/run-RnTO2d', '<ID_2>', 'none'];
  const texts = ids.flatMap((id) => [`"${id}"`, `"see ${id}\\n"`]);
  const value = fc.constantFrom(...texts, '-0', '1.50', '1e3', '9007199254740993', 'null', '"\\ud800"');
  const keys = ['text', 'id', '${a}`\\"\\\\', 'request_id', 'pid', 'a'];
  const edits = fc.array(fc.tuple(fc.nat(keys.length - 1), value), { minLength: 30, maxLength: 60 });
  const rules = fc.constantFrom({}, { a: 'id' }, { text: { regex: 'see (\\w+)', as: 'id' } }, { a: 'keep' });
  fc.assert(
    fc.property(edits, rules, (edits, rules) => {
      const values = keys.map(() => '"none"');
      const line = () => `{${keys.map((key, at) => `"${key}":${values[at]}`).join()}}\n`;
      const input = line().repeat(120) + edits.map(([at, next]) => ((values[at] = next), line())).join('');
      // A rule for the stream turns the layouts off.
      const expected = stableForm(input, { rules: { ...rules, $ignore: { type: 'absent' } } });
      expect(stableForm(input, { rules })).toBe(expected);
      expect(redactToText(input, { ...host, rules })).toBe(expected);
    }),
    { numRuns: 200 },
  );
});
