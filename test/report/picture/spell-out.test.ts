import { expect, test } from 'vitest';
import { compareFrames } from '../../../src/report/picture/comparison.js';
import { spellOut } from '../../../src/report/picture/spell-out.js';

const words = (expected, actual) => {
  const spelling = spellOut(compareFrames(expected, actual));
  return spelling && [spelling.headline, ...spelling.lines].join('\n');
};

test.for([
  ['a change of text', 'Hello', 'Hallo', undefined],
  [
    'hidden text',
    '┃ aa\n┆ ^^ hidden',
    '┃ bb\n┆ ^^ hidden',
    'A row with hidden text changed.\nrow 1\n  - aa\n  + bb',
  ],
  ['a blank row', 'a\nb', 'a\n\nb', 'Only spaces changed.\nrow 2: a blank row was added'],
  ['a final newline', 'a\n', 'a', 'Only spaces changed.\na final newline was removed'],
  ['a trailing space', 'a ', 'a', 'Only spaces changed. Each · is a space.\nrow 1\n  - a·\n  + a'],
  [
    'wrapping',
    'a b',
    'a\nb',
    'Only spaces changed. Each · is a space.\nrow 1\n  - a·b\n  + a\nrow 2 was added\n  + b',
  ],
  [
    'a row with a real dot',
    'a · b',
    'a ·b',
    'Only spaces changed. Each ␣ is a space.\nrow 1\n  - a␣·␣b\n  + a␣·b',
  ],
  [
    'a zero-width space',
    'ab',
    'a\u200bb',
    'Only spaces or invisible characters changed.\nrow 1\n  - ab\n  + a<U+200B>b',
  ],
  [
    'a wide character',
    '┃ a日',
    '┃ a日\n┆  ^^ bold',
    'Only styles changed. The text is the same.\nrow 1, columns 2–3, "日": no style → bold',
  ],
  [
    'a link',
    '┃ a\n┆ ^ link=x',
    '┃ a\n┆ ^ link=y',
    'Only styles changed. The text is the same.\nrow 1, column 1, "a": link=x → link=y',
  ],
  [
    'styled text that moved',
    '┃ a\n┆ ^ red',
    '┃  a\n┆  ^ red',
    'Only spaces changed. Each · is a space.\nrow 1\n  - a\n  + ·a',
  ],
  [
    'a style beside a change of text',
    '┃ a\n┃ b',
    '┃ z\n┃ b\n┆ ^ dim',
    'Besides the text, styles changed.\nrow 2, column 1, "b": no style → dim',
  ],
  [
    'a step',
    '━━ start ━━\na\n\n━━ up ━━\nb',
    '━━ start ━━\na\n\n━━ up ━━\n b',
    'Only spaces changed. Each · is a space.\nstep 2 (up), row 1\n  - b\n  + ·b',
  ],
  ["a step's title", '━━ up ━━\na', '━━ down ━━\na', undefined],
  ['one frame for a storyboard', 'a', '━━ start ━━\na', undefined],
])('%s', ([, expected, actual, sentence]) => {
  expect(words(expected, actual)).toBe(sentence);
});
