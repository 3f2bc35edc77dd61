import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Emulator } from '../../src/screen/terminal/emulator.js';
import { normalizeFrame } from '../../src/screen/formats/frame.js';
import { formatStoryboard, parseStoryboard } from '../../src/screen/formats/storyboard.js';
import { formatStyled, parseStyled } from '../../src/screen/formats/styled.js';

const styledOf = (text) => {
  const emulator = new Emulator({ columns: 30, rows: 5, convertEol: true });
  emulator.write(text);
  return emulator.styled;
};

describe('styled', () => {
  const everyStyle =
    '\x1b[1;2;3;4;9;53;5;7;8ma\x1b[0m \x1b[91;44mb\x1b[0m \x1b[38;5;200;48;2;1;2;3m日\x1b[0m \x1b[91;44mc\x1b[0m\n\n\x1b]8;;a b\x07link\x1b]8;;\x07\x1b[41m  \x1b[0;1m  ';
  const stored = readFileSync(new URL('fixtures/every-style.txt', import.meta.url), 'utf8').trimEnd();

  test('is written as it is stored', () => {
    expect(styledOf(everyStyle)).toBe(stored);
  });

  test('a stored one opens', () => {
    expect(parseStyled(stored)?.at(-1)).toEqual({
      text: 'link',
      runs: [
        { start: 0, end: 4, style: { link: 'a b' } },
        { start: 4, end: 6, style: { background: 'red' } },
      ],
    });
    expect(parseStyled('┃ a\n┆ ^ sparkly')).toBeUndefined();
    expect(parseStyled('plain')).toBeUndefined();
  });

  test('parses back, and a new row adds only its own lines', () => {
    const piece = fc.constantFrom(
      'a',
      ' ',
      '^',
      '┆',
      '日',
      '\x1b[1m',
      '\x1b[32m',
      '\x1b[7m',
      '\x1b[0m',
      '\x1b]8;;https://example.com/"x\x07',
      '\x1b]8;;\x07',
    );
    const row = fc.array(piece, { maxLength: 8 }).map((pieces) => `${pieces.join('')}\x1b[0m\x1b]8;;\x07.`);
    fc.assert(
      fc.property(row, row, (first, second) => {
        const styled = styledOf(`${first}\n${second}`);
        expect(formatStyled(parseStyled(styled) ?? [])).toBe(styled);
        expect(styled).toBe(`${styledOf(first)}\n${styledOf(second)}`);
      }),
      { seed: 1, numRuns: 60 },
    );
  });
});

test('a storyboard parses back, whatever its frames hold', () => {
  const frame = fc
    .array(fc.constantFrom('', 'a', '━━ b ━━', '\\━━ b ━━'))
    .map((rows) => normalizeFrame(rows.join('\n')));
  const panels = fc.array(
    fc.record({ title: fc.constantFrom('start', 'type "━━"'), frame }, { noNullPrototype: true }),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(panels, (given) => void expect(parseStoryboard(formatStoryboard(given))).toEqual(given)),
    { seed: 1 },
  );
});

test('normalizeFrame drops escapes and trailing space, and nothing else', () => {
  expect(normalizeFrame('\n  \x1b[1ma\x1b[22m  \r\nb\u00a0\n\n')).toBe('\n  a\nb\u00a0');
  expect(() => normalizeFrame(undefined)).toThrow('nothing has rendered yet');
});
