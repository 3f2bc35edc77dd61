import { expect, test } from 'vitest';
import { formatCommand } from '../../src/messages/shell.js';

test.each([
  ['src/a.test.ts', 'run src/a.test.ts'],
  ['two words', "run 'two words'"],
  ['$HOME', "run '$HOME'"],
  ['', "run ''"],
  ["the user's name", String.raw`run 'the user'\''s name'`],
])('%j stays one word of a command', (word, expected) => {
  expect(formatCommand(['run', word])).toBe(expected);
});
