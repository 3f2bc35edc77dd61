import { expect, test } from 'vitest';
import { readEvents } from '../../../src/ndjson/redact/redact.js';
import { alignRuns } from '../../../src/ndjson/runs/align-runs.js';
import { pairUnordered } from '../../../src/ndjson/runs/pairing.js';
import { splitTexts } from '../../../src/ndjson/runs/split-texts.js';

/** The lines of each row, or the proposal. */
function aligned(runs, rules = {}) {
  const result = alignRuns(
    runs.map((run) => readEvents(run, { rules })),
    { rules },
  );
  return 'rows' in result
    ? result.rows.map((row) => row.map(({ line }) => line).join()).join(' ')
    : result.proposal;
}

const steps = (text) => text.split(' ').map(([job, step]) => ({ type: 'step', job, step: Number(step) }));
const done = (...ids) => ids.map((id) => ({ type: 'done', id }));
const started = (...ids) => ids.map((id, at) => ({ type: 'start', id, file: `f${at}` }));

test('values that vary are no change of order, even if they trade places by chance', () => {
  const run = (...sizes) => sizes.map((size, step) => ({ step, size, nonce: Math.random().toString(36) }));
  expect(aligned([run(3, 4), run(4, 3), run(3, 4)])).toBe('1,1,1 2,2,2');
});

test.each([
  [
    'producers that race',
    [{ type: 'go' }, ...steps('a1 a2 b1 b2')],
    [{ type: 'go' }, ...steps('b1 a1 a2 b2')],
    '$unordered: { racing: { where: { type: "step" }, by: "job" } }',
  ],
  [
    'events that differ only in their IDs',
    [...started('kqzx', 'wvut'), ...done('kqzx', 'wvut')],
    [...started('plmn', 'hgfd'), ...done('hgfd', 'plmn')],
    '$unordered: { racing: { where: { type: "done" } } }',
  ],
  [
    'a varying count',
    [...done(1), { type: 'tick' }],
    [{ type: 'tick' }, ...done(1), { type: 'tick' }],
    '$ignore: { type: "tick" }',
  ],
  [
    'one message among others',
    [{ type: 'log', text: 'ready' }],
    [
      { type: 'log', text: 'retry 1' },
      { type: 'log', text: 'ready' },
    ],
    '$ignore: { type: "log", text: "retry *" }',
  ],
  [
    'lines of text that race',
    ['up', 'built a 1s', 'built b 2s'].map((msg) => ({ msg })),
    ['up', 'built b 3s', 'built a 4s'].map((msg) => ({ msg })),
    '$unordered: { racing: { where: { msg: "built *" } } }',
  ],
  ['another name', [{ type: 'pass' }], [{ type: 'fail' }], ''],
  [
    'another name and more events',
    [...done(1), { type: 'pass' }],
    [...done(1), { type: 'log' }, { type: 'fail' }],
    '',
  ],
])('the proposal for %s', (_, a, b, proposal) => {
  expect(aligned([a, b])).toBe(proposal);
});

test('unordered lanes pair by their content, and by where else their IDs appear', () => {
  const byJob = { $unordered: { jobs: { where: { type: 'step' }, by: 'job' } } };
  expect(aligned([steps('a1 b1 a2'), steps('b1 a1 a2')], byJob)).toBe('1,2 3,3 2,1');
  const runs = [
    [...done('kqzx', 'wvut'), ...started('kqzx', 'wvut')],
    [...done('hgfd', 'plmn'), ...started('plmn', 'hgfd')],
  ];
  expect(aligned(runs, { $unordered: { ends: { where: { type: 'done' } } } })).toBe('1,2 2,1 3,3 4,4');
});

test('a group that is too narrow is replaced', () => {
  const rules = { $unordered: { jobs: { where: { job: ['a', 'b'] } } } };
  expect(
    aligned(
      [
        [{ type: 'go' }, ...steps('a1 b1 c1')],
        [{ type: 'go' }, ...steps('b1 c1 a1')],
      ],
      rules,
    ),
  ).toBe('$unordered: { racing: { where: { type: "step" } } }');
});

test('items with no order pair by what is steady in them', () => {
  const item = (name, size) => ({ name, size });
  expect(
    pairUnordered([
      [item('a', 1), item('b', 2)],
      [item('b', 1), item('a', 3)],
    ]),
  ).toEqual([
    [0, 1],
    [1, 0],
  ]);
});

test.each([
  [
    ['got ab-1x in 9ms', 'got ab-2y in 1m 2.5s'],
    ['got ', ['ab-1x', 'ab-2y'], ' in ', ['9ms', '1m 2.5s']],
  ],
  [
    ['at 2027-01-02T10:00:01Z.', 'at 2027-01-02T10:00:02Z.'],
    ['at ', ['2027-01-02T10:00:01Z', '2027-01-02T10:00:02Z'], '.'],
  ],
  [
    ['load 1.5/2', 'load 1.25/1'],
    ['load ', ['1.5', '1.25'], '/', ['2', '1']],
  ],
  [
    ['sum aB/c+d== ok', 'sum Xy+zQ/w== ok'],
    ['sum ', ['aB/c+d', 'Xy+zQ/w'], '== ok'],
  ],
  [['same', 'same'], ['same']],
])('%j is cut around what varied', (texts, parts) => {
  expect(splitTexts(texts)).toEqual(parts);
});
