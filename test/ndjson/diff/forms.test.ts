import { diffNdjson } from 'inkproof/ndjson';
import { expect, test } from 'vitest';
import { A, B } from '../redacted.js';

const ISO = '2026-03-01T10:00:00Z';
const messages = (a, b, options) => diffNdjson([a], [b], options).map(({ message }) => message);

test.each([
  [{ at: ISO }, { at: 1772359200000 }, 'at changed the form of its <TS>: iso → epoch-ms'],
  [{ at: 1772359200 }, { at: 1772359200000 }, 'at changed the form of its <TS>: epoch-s → epoch-ms'],
  [{ at: 1772359200 }, { at: '1772359200' }, 'at changed the form of its <TS>: epoch-s → epoch-s-text'],
  [
    { log: [`at ${ISO}`] },
    { log: ['at 2026-03-01T10:00:00'] },
    'log[0] changed the form of its <TS>: iso → iso-local',
  ],
  [
    { [A]: { took: 12 } },
    { [B]: { took: '12ms' } },
    '["*"].took changed the form of its <DURATION>: number → text',
  ],
  [{ tookMs: 12 }, { tookMs: 1772359200000 }, 'tookMs changed the form of its <DURATION>: number → epoch-ms'],
  [{ pid: 12 }, { pid: '12' }, 'pid changed the form of its <PID>: number → text'],
])('%j and %j differ in form', (a, b, message) => {
  expect(messages(a, b)).toEqual([message]);
});

test.each([
  [{ at: ISO }, { at: '2026-03-02T11:00:00.5+01:00' }],
  [{ at: 1772359200 }, { at: 1772359201.5 }],
  [{ took: '900ms' }, { took: '1m 2.5s' }],
  [{ duration: 900_000_000 }, { duration: 1_772_359_200 }],
  [{ at: '<TS>' }, { at: ISO }],
  [
    {
      list: [
        { at: ISO, n: 1 },
        { at: 1772359200, n: 2 },
      ],
    },
    {
      list: [
        { at: 1772359200, n: 2 },
        { at: ISO, n: 1 },
      ],
    },
  ],
])('%j and %j do not', (a, b) => {
  expect(messages(a, b, { rules: { list: 'sort' } })).toEqual([]);
});

test('a change of form is found beside other changes, far into a stream', () => {
  const run = (last) => [...Array.from({ length: 300 }, () => ({ at: ISO, n: 1 })), last];
  expect(diffNdjson(run({ at: ISO, n: 2 }), run({ at: 1772359200, n: 3 }))).toMatchObject([
    { rule: 'diff/form-changed', line: 301, path: 'at', expected: 'iso', seen: 'epoch-s' },
    { rule: 'diff/field-changed', line: 301 },
  ]);
});

test('an event that is out of order on its old line is not said to have moved from there', () => {
  const run = (order) => order.split('').map((type) => ({ type }));
  expect(diffNdjson(run('abcde'), run('decab')).find(({ line }) => line === 3).message).toBe(
    'This event is out of order: in the expected stream, different events come before it.',
  );
});
