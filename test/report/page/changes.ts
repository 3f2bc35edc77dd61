import { formatStoryboard } from '../../../src/screen/formats/storyboard.js';

export const part = (title, expected, actual, isFrame = true) => ({ title, expected, actual, isFrame });

export const change = (name, expected, actual) => ({
  file: 'a.test.ts',
  name,
  accept: `accept ${name}`,
  parts: [part('', expected, actual)],
});

/** Each step is a title and a frame. */
export const storyboard = (...steps) => formatStoryboard(steps.map(([title, frame]) => ({ title, frame })));

/** A frame that is full of text. `ends` gives some rows, by number, the word that they end with. */
export const log = (columns, rows, ends = {}) =>
  Array.from(
    { length: rows },
    (_, row) => `row${row} `.padEnd(columns - 12, 'text ') + ` ${ends[row] ?? 'done'}`,
  ).join('\n');
