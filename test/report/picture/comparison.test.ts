import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cellsOf } from '../../../src/report/picture/cells.js';
import { compareFrames, compareTexts } from '../../../src/report/picture/comparison.js';
import { foldRows } from '../../../src/report/picture/folds.js';
import { alignParts } from '../../../src/report/picture/parts.js';
import { formatStoryboard } from '../../../src/screen/formats/storyboard.js';

/** A side of a row, with each of its marks in brackets. */
const bracketed = (row, side) => {
  const texts = [...cellsOf(row[side]).map(({ text }) => text), ''];
  for (const { start, end } of row.marks[side]) {
    texts[end] = `]${texts[end]}`;
    texts[start] = `[${texts[start]}`;
  }
  return texts.join('');
};

test.for([
  ['a letter', 'H[e]llo there', 'H[a]llo there'],
  ['a longer word', 'Pick [one] of the files', 'Pick [several] of the files'],
  ['two words far apart', '[9] files went to [us] today', '[10] files went to [them] today'],
  ['a word in a box', '│ Hi [Ann], welcome      │', '│ Hi [Barbara], welcome  │'],
  ['the last word in a box', '│ Hi [Ann]      │', '│ Hi [Barbara]  │'],
  ['centred text', '│    Step [one] of it    │', '│   Step [three] of it   │'],
  ['text on the right', 'Total      [9] files', 'Total    [100] files'],
  ["a border's title", '╭─ [Log] ───────╮', '╭─ [Output] ────╮'],
  ['an added word', 'Delete []files', 'Delete [all] files'],
  ['a pointer', '[❯] React', '[ ] React'],
  ['an indent', '[]React and Vue', '[  ]React and Vue'],
  ['spaces beside a new word', '[a] one two []three', '[b] one two [  ]three'],
  ['a bar', '[9]% done ██[░░]░░ left', '[10]% done ██[██]░░ left'],
  ['wide characters', '[日]本語 end', '[にっ]本語 end'],
])('the marks for %s', ([, ...sides]) => {
  const [{ rows }] = compareFrames(...sides.map((side) => side.replaceAll(/[[\]]/g, '')));
  expect([bracketed(rows[0], 'expected'), bracketed(rows[0], 'actual')]).toEqual(sides);
});

test('a new style is marked on a word that moved', () => {
  const [{ rows }] = compareFrames('┃ a long way', '┃ the long way\n┆          ^^^ red');
  expect(bracketed(rows[0], 'actual')).toBe('[the] long [way]');
});

test('a changed row under an inserted one is paired with its old self', () => {
  const [{ rows }] = compareFrames('top\nSent 9 files', 'top\nA warning\nSent 10 files');
  expect(rows.map((row) => row.expected?.text)).toEqual(['top', undefined, 'Sent 9 files']);
});

/** Each step is written `title:frame`. */
const board = (steps) =>
  formatStoryboard(
    steps
      .split(' ')
      .map((step) => ({ title: step.split(':')[0], frame: step.split(':')[1].replace('/', '\n') })),
  );

test.for([
  ['inserted among equal titles', 'down:a down:b down:c', 'down:a down:x down:b down:c', '= + = ='],
  ['removed among equal titles', 'down:a down:b down:c', 'down:b down:c', '- = ='],
  ['renamed', 'start:a up:b end:c', 'start:a k:b end:c', '= title ='],
  ['inserted among numbered titles', '1:a 2:b 3:c', '1:a 2:x 3:b 4:c', '= + title title'],
  ['inserted while all change', 'down:v1/a down:v1/b', 'down:v2/x down:v2/a down:v2/b', '+ rows rows'],
  ['inserted with the frame before it', 'start:a up:b', 'start:a left:a up:b', '= + ='],
  ['changed into a copy of the next', 'down:a down:b down:c', 'down:b down:b down:c', 'rows = ='],
  ['swapped', 'up:a down:b', 'up:b down:a', 'rows rows'],
])('a step that is %s', ([, expected, actual, verdicts]) => {
  const verdictOf = ({ expectedTitle, actualTitle, changed, rows }) => {
    if (!expectedTitle || !actualTitle) return actualTitle ? '+' : '-';
    return rows.some((row) => row.changed) ? 'rows' : changed ? 'title' : '=';
  };
  expect(compareFrames(board(expected), board(actual)).map(verdictOf).join(' ')).toBe(verdicts);
});

test('one step inserted anywhere in any storyboard marks one step', () => {
  const step = fc.record({ title: fc.constantFrom('up', 'down'), frame: fc.constantFrom('a', 'b', 'c') });
  fc.assert(
    fc.property(
      fc.array(step, { minLength: 1, maxLength: 80, size: 'max' }),
      step,
      fc.nat(),
      (steps, added, at) => {
        const longer = steps.toSpliced(at % (steps.length + 1), 0, added);
        const compared = compareFrames(formatStoryboard(steps), formatStoryboard(longer));
        expect(compared.filter(({ changed }) => changed)).toHaveLength(1);
      },
    ),
    { seed: 1 },
  );
});

test('text that only resembles a storyboard loses no character', () => {
  const [{ rows }] = compareFrames('━━ a ━━\nx1\n━━ b ━━', '━━ a ━━\nx2\n━━ b ━━');
  expect(rows.map(({ changed }) => changed)).toEqual([false, true, false]);
});

test('plain text is read as neither a storyboard nor a styled frame', () => {
  for (const text of ['━━ a ━━\nb', '┃ a\n┆ ^ red'])
    expect(compareTexts(undefined, text)[0].rows.map((row) => row.actual.text)).toEqual(text.split('\n'));
});

test("an array's frames are paired by what they show, and an object's by their keys", () => {
  const align = (...parts) =>
    alignParts(parts.map(([title, expected, actual]) => ({ title, expected, actual, isFrame: true }))).map(
      ({ title, expected, actual, movedFrom }) => [title, expected, actual, movedFrom],
    );
  expect(align(['[0]', 'a', 'x'], ['[1]', 'b', 'a'], ['[2]', undefined, 'b'])).toEqual([
    ['[0]', undefined, 'x', undefined],
    ['[1]', 'a', 'a', '[0]'],
    ['[2]', 'b', 'b', '[1]'],
  ]);
  expect(align(['wide', 'a', 'x'], ['narrow', undefined, 'a'])).toEqual([
    ['wide', 'a', 'x', undefined],
    ['narrow', undefined, 'a', undefined],
  ]);
});

test('frames that differ always have a marked row, and no row is lost or folded with a change', () => {
  const frame = fc.string({
    unit: fc.constantFrom('a', 'b', ' ', '\n', '─', '│', '日', '\u200b', '\u0301', '\t', '\u00a0'),
    maxLength: 30,
    size: 'max',
  });
  fc.assert(
    fc.property(frame, frame, frame, frame, (head, ours, theirs, tail) => {
      const [expected, actual] = [head + ours + tail, head + theirs + tail];
      const groups = foldRows(compareFrames(expected, actual)[0].rows, 0);
      const rows = groups.flatMap((group) => group.rows);
      for (const row of rows) expect(row.changed).toBe(row.expected?.text !== row.actual?.text);
      expect(groups.some((group) => group.isFolded && group.rows.some((row) => row.changed))).toBe(false);
      expect(rows.flatMap((row) => row.expected?.text ?? []).join('\n')).toBe(expected);
      expect(rows.flatMap((row) => row.actual?.text ?? []).join('\n')).toBe(actual);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
