import { diffNdjson, redactNdjsonStream } from 'inkproof/ndjson';
import { expect, test } from 'vitest';
import { A, B, C, ndjson, TOKEN } from '../redacted.js';

const brief = (a, b, options) =>
  diffNdjson(ndjson(...a), ndjson(...b), options).map(({ line, rule, path }) =>
    [line, rule, path].filter(Boolean).join(' '),
  );
const call = (id) => ({ type: 'call', id });
const result = (id, text) => ({ type: 'result', id, text });

test('a changed field gives its line, event, path and both values', () => {
  const applied = (operation) =>
    `\n${ndjson({ type: 'result', data: { event: 'file_change_applied', operation } })}`;
  expect(diffNdjson(applied('create'), applied('modify'))).toEqual([
    {
      rule: 'diff/field-changed',
      severity: 'error',
      line: 2,
      event: 'result/file_change_applied',
      path: 'data.operation',
      expected: '"create"',
      seen: '"modify"',
      message: 'data.operation "create" → "modify"',
    },
  ]);
});

test('raw text, bytes and redacted events compare alike', () => {
  expect(diffNdjson(redactNdjsonStream(ndjson(call(A))), Buffer.from(ndjson(call(B))))).toEqual([]);
});

test.each([
  [
    'an inserted event that shifts later numbers',
    [call(A), result(A, 'a')],
    [{ type: 'note', id: C }, call(A), result(A, 'a')],
    ['1 diff/event-added'],
  ],
  [
    'an event inserted among its like',
    [call(A), call(B), result(A, 'a'), result(B, 'b')],
    [call(C), call(A), call(B), result(A, 'a'), result(B, 'b')],
    ['1 diff/event-added'],
  ],
  [
    'an insertion before keys that are IDs',
    [{ [A]: 1, [B]: 2 }, call(A)],
    [call(C), { [A]: 1, [B]: 2 }, call(A)],
    ['1 diff/event-added'],
  ],
  [
    'a removed event',
    [call(A), { type: 'log' }, result(A, 'a')],
    [call(A), result(A, 'a')],
    ['2 diff/event-removed'],
  ],
  [
    'a moved event',
    [{ type: 'a' }, { type: 'b' }, { type: 'c' }],
    [{ type: 'b' }, { type: 'c' }, { type: 'a' }],
    ['3 diff/event-moved'],
  ],
  [
    'swapped IDs',
    [call(A), call(B), result(A, 'a'), result(B, 'b')],
    [call(A), call(B), result(B, 'a'), result(A, 'b')],
    ['3 diff/field-changed id', '4 diff/field-changed id'],
  ],
  [
    'a session that changes',
    [call(A), result(A, 'a')],
    [call(A), result(B, 'a')],
    ['2 diff/field-changed id'],
  ],
  [
    'two IDs that became one',
    [call(A), result(B, 'a')],
    [call(A), result(A, 'a')],
    ['2 diff/field-changed id'],
  ],
  [
    'a renamed field',
    [{ type: 'a', path: 1 }],
    [{ type: 'a', file: 1 }],
    ['1 diff/field-removed path', '1 diff/field-added file'],
  ],
  ['a field that became null', [{ a: {} }], [{ a: null }], ['1 diff/field-changed a']],
  [
    'an inserted item',
    [{ tools: ['a', 'b', 'c'] }],
    [{ tools: ['z', 'a', 'b', 'c'] }],
    ['1 diff/field-added tools[0]'],
  ],
  [
    'an insertion next to a change',
    [result(A, 'a')],
    [{ type: 'log' }, result(A, 'b')],
    ['1 diff/event-added', '2 diff/field-changed text'],
  ],
  ['other numbers in redacted input', [{ id: '<ID_1>' }], [{ id: '<ID_2>' }], ['1 diff/field-changed id']],
])('%s is reported once', (_, a, b, expected) => {
  expect(brief(a, b)).toEqual(expected);
});

test('a changed 64-bit integer shows', () => {
  expect(diffNdjson('{"n":9007199254740993}', '{"n":9007199254740992}')[0].message).toBe(
    'n 9007199254740993 → 9007199254740992',
  );
});

test('a long text is cut around its change', () => {
  const [{ message }] = diffNdjson([{ text: `${'a'.repeat(500)}X` }], [{ text: `${'a'.repeat(500)}Y` }]);
  expect(message).toBe(`text …${'a'.repeat(33)}X" → …${'a'.repeat(33)}Y"`);
});

test('a finding holds no secret', () => {
  expect(diffNdjson([{ key: 'none' }], [{ key: TOKEN }])[0].seen).toBe('"<SECRET>"');
});

test('long streams are aligned even when they are far apart', () => {
  const a = Array.from({ length: 5000 }, (_, n) => ({ type: 'row', n }));
  expect(
    diffNdjson(
      a,
      a.map((_, m) => ({ kind: 'other', m })),
    ),
  ).toHaveLength(10_000);
  expect(diffNdjson(a, [...a.slice(1000), ...a.slice(0, 1000)])).toHaveLength(1000);
});

test('two IDs that have become one are a change, also among other changes', () => {
  expect(brief([call(A), result(B, 'old')], [call(C), result(C, 'new')], {})).toEqual([
    '2 diff/field-changed id',
    '2 diff/field-changed text',
  ]);
});
