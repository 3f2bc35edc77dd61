import fc from 'fast-check';
import { expect, test } from 'vitest';
import { partsOf } from '../../../src/vitest/snapshots/parts.js';
import { readSnapFile, withEntries } from '../../../src/report/stored/snap-file.js';

/** The value as vitest itself prints it in a snapshot. */
function print(value) {
  const { snapshotState } = expect.getState();
  const scratch = new snapshotState.constructor('', '', null, { updateSnapshot: 'none' });
  return scratch.match({ testId: '', testName: '', received: value }).actual;
}

const partsFor = (before, value) =>
  partsOf({ value, printed: print(value), stored: print(before), place: { kind: 'entry' } }).map(
    ({ title, expected, actual }) => [title, expected, actual],
  );
const json = (version) => `{\n  "name": "app",\n  "version": "${version}",\n  "bin": "cli",\n}`;

test.for([
  ['an object', (frame) => ({ a: frame, b: json(0) }), ['a', 'b'], '{\n  "a": "…",\n  "b": "…",\n}'],
  ['an array', (frame) => [frame, json(0)], ['[0]', '[1]'], '[\n  "…",\n  "…",\n]'],
  [
    'a map',
    (frame) =>
      new Map([
        [80, frame],
        ['wide', json(0)],
      ]),
    ['[0]', 'wide'],
    'Map {\n  80 => "…",\n  "wide" => "…",\n}',
  ],
])('frames that show JSON stay whole in %s', ([, wrap, titles, around]) => {
  expect(partsFor(wrap(json(1)), wrap(json(2)))).toEqual([
    [titles[0], json(1), json(2)],
    [titles[1], json(0), json(0)],
    ['values', around, around],
  ]);
});

test('a value that changed beside a frame is a part of the change', () => {
  expect(
    partsFor({ code: 0, frame: 'a\nb', step: 'name' }, { code: 1, frame: 'a\nb', step: 'done' }),
  ).toEqual([
    ['frame', 'a\nb', 'a\nb'],
    [
      'values',
      '{\n  "code": 0,\n  "frame": "…",\n  "step": "name",\n}',
      '{\n  "code": 1,\n  "frame": "…",\n  "step": "done",\n}',
    ],
  ]);
});

test('an added frame has no stored side, and a removed one is among the stored values', () => {
  expect(partsFor({ a: 'one\nrow', c: 'x\ny' }, { b: 'two\nrows', c: 'x' })).toEqual([
    ['b', undefined, 'two\nrows'],
    ['c', 'x\ny', 'x'],
    ['values', '{\n  "a": "one\nrow",\n  "c": "…",\n}', '{\n  "b": "…",\n  "c": "…",\n}'],
  ]);
});

const row = fc.constantFrom('', 'a', 'b",', '  "a": "b",', '  "', '}', ']', '  ],', '",', '`${x}\\');
const frame = fc.array(row, { minLength: 1, maxLength: 5 }).map((rows) => rows.join('\n'));
const { value } = fc.letrec((tie) => ({
  member: fc.oneof({ maxDepth: 2 }, frame, fc.nat(2), tie('value')),
  value: fc.oneof(
    fc.array(tie('member'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom('a', 'b', 'c'), tie('member'), { noNullPrototype: true }),
  ),
}));

test('whatever the values are, the parts hold both texts whole', () => {
  fc.assert(
    fc.property(value, value, (before, after) => {
      const parts = partsFor(before, after);
      for (const [side, whole] of [
        [1, before],
        [2, after],
      ]) {
        const frames = parts.slice(0, -1).flatMap((part) => part[side] ?? []);
        expect(parts.at(-1)[side].replaceAll('…', () => frames.shift())).toBe(print(whole));
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a .snap file, however it was saved, gives back what is put into it and keeps its other bytes', () => {
  const texts = fc.dictionary(
    fc.constantFrom('a 1', 'a 2', 'a 10', '`b` 1'),
    frame.map((text) => `"${text}"`),
  );
  fc.assert(
    fc.property(texts, texts, fc.constantFrom('\n', '\r\n'), (first, second, ending) => {
      const header = `\ufeff// A header${ending}`;
      const put = (content, more) =>
        withEntries(content, readSnapFile(content, ''), new Map(Object.entries(more)));
      const content = put(put(header, first), second);
      const entries = readSnapFile(content, '').map(({ key, text }) => [key, text]);
      expect(Object.fromEntries(entries)).toEqual({ ...first, ...second });
      expect(content).toBe(put(header, { ...first, ...second }));
      expect(content.startsWith(header) && !/[\r\n]/.test(content.replaceAll(ending, ''))).toBe(true);
    }),
    { seed: 1 },
  );
});
