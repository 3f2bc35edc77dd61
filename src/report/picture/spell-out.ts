import { listSome } from '../../messages/list-some.js';
import { visible } from '../../messages/visible.js';
import { excerptsAround } from '../../ndjson/diff/diff.js';
import { formatStyle } from '../../screen/formats/styled.js';
import { BLANK, type Cell, cellsOf } from './cells.js';
import type { RowComparison, StepComparison } from './comparison.js';
import { withoutSpaces } from './pairing.js';

/** A change that a diff shows badly, in words. */
export interface Spelling {
  headline: string;
  /** Such as `styles only`, if that is all. */
  tag?: string;
  lines: string[];
}

/** Nothing, if the change is one of text, which a diff shows well. */
export function spellOut(steps: readonly StepComparison[], mostLines = 10): Spelling | undefined {
  const limit = (lines: string[]): string[] => listSome(lines, mostLines);
  // Steps are numbered as in the actual storyboard.
  const kept = steps.filter(({ actualTitle }) => actualTitle !== undefined);
  const collect = (describe: (row: RowComparison, step: StepComparison) => string[]): string[] =>
    kept.flatMap((step, at) => {
      const prefix = step.actualTitle ? `step ${at + 1} (${visible(step.actualTitle)}), ` : '';
      return step.rows
        .flatMap((row) => (row.changed ? describe(row, step) : []))
        .map((line) => prefix + line);
    });
  const styles = collect(describeStyles);
  const hidden = collect(describeHidden);
  if (hidden.length > 0)
    return { headline: 'A row with hidden text changed.', lines: limit([...hidden, ...styles]) };
  if (steps.some((step) => step.changed && !hasSameInk(step)))
    return styles.length > 0
      ? { headline: 'Besides the text, styles changed.', lines: limit(styles) }
      : undefined;

  // Key hints are often joined by a real middle dot.
  const hasDot =
    collect(({ actual, expected }) => ((actual ?? expected)!.text.includes('·') ? [''] : [])).length > 0;
  const dot = hasDot ? '␣' : '·';
  const spaces = collect((row, step) => describeSpaces(row, step, dot));
  if (spaces.length + styles.length === 0)
    return {
      headline: 'Every cell is the same. Only the stored form changed: plain or styled, or line endings.',
      lines: [],
    };
  if (spaces.length === 0)
    return {
      headline: 'Only styles changed. The text is the same.',
      tag: 'styles only',
      lines: limit(styles),
    };
  const what = spaces.some((line) => line.includes('<U+')) ? 'spaces or invisible characters' : 'spaces';
  const key = spaces.some((line) => line.includes(dot)) ? ` Each ${dot} is a space.` : '';
  return {
    headline: `Only ${what}${styles.length > 0 ? ' and styles' : ''} changed.${key}`,
    tag: styles.length > 0 ? 'spaces and styles' : 'spaces only',
    lines: limit([...spaces, ...styles]),
  };
}

function hasSameInk({ expectedTitle, actualTitle, rows }: StepComparison): boolean {
  const inkOf = (side: 'expected' | 'actual'): string =>
    withoutSpaces(rows.map((row) => row[side]?.text ?? '').join(''));
  return expectedTitle === actualTitle && inkOf('expected') === inkOf('actual');
}

/** A picture leaves such text out, as a terminal does. */
function describeHidden({ expected, actual }: RowComparison): string[] {
  const isHidden = [expected, actual].some((row) => row?.runs.some(({ style }) => style.hidden));
  if (!isHidden || expected?.text === actual?.text) return [];
  const [before, after] = [expected, actual].map((row) => visible(row?.text ?? ''));
  return [`row ${(actual ?? expected)!.number}\n  - ${before}\n  + ${after}`];
}

function describeSpaces(row: RowComparison, { rows }: StepComparison, dot: string): string[] {
  const { expected, actual } = row;
  if (expected?.text === actual?.text) return [];
  const { number, text } = (actual ?? expected)!;
  if (expected && actual) {
    const [before, after] = excerptsAround(reveal(expected.text, dot), reveal(actual.text, dot), 120);
    return [`row ${number}\n  - ${before}\n  + ${after}`];
  }
  const verb = actual ? 'added' : 'removed';
  if (text !== '') return [`row ${number} was ${verb}\n  ${actual ? '+' : '-'} ${reveal(text, dot)}`];
  return [row === rows.at(-1) ? `a final newline was ${verb}` : `row ${number}: a blank row was ${verb}`];
}

function reveal(text: string, dot: string): string {
  return visible(
    text.replaceAll(/[\s\p{Default_Ignorable_Code_Point}]/gu, (character) =>
      character === ' '
        ? dot
        : `<U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}>`,
    ),
  );
}

function describeStyles({ expected, actual }: RowComparison): string[] {
  if (!expected || !actual || withoutSpaces(expected.text) !== withoutSpaces(actual.text)) return [];
  const cells = cellsOf(actual);
  const stretches: { start: number; end: number; change: string }[] = [];
  let last: (typeof stretches)[number] | undefined;
  for (const [x, before, after] of counterparts(cellsOf(expected), cells, expected.text !== actual.text)) {
    const [from, to] = [before, after].map(({ style }) => formatStyle(style) || 'no style');
    const change = `${from} → ${to}`;
    if (from === to) last = undefined;
    else if (last?.change === change) last.end = x + 1;
    else stretches.push((last = { start: x, end: x + 1, change }));
  }
  return stretches.map(({ start, end, change }) => {
    const text = cells
      .slice(start, end)
      .map((cell) => cell.text)
      .join('');
    const place = end - start === 1 ? `column ${end}` : `columns ${start + 1}–${end}`;
    return visible(`row ${actual.number}, ${place}, ${text.trim() ? `"${text}"` : 'blank'}: ${change}`);
  });
}

/** Each actual cell with its column and the expected cell that it stands for. Moved text is followed. */
function counterparts(expected: Cell[], actual: Cell[], hasMoved: boolean): [number, Cell, Cell][] {
  if (!hasMoved) {
    const length = Math.max(expected.length, actual.length);
    return Array.from({ length }, (_, x) => [x, expected[x] ?? BLANK, actual[x] ?? BLANK]);
  }
  const isInk = (cell: Cell): boolean => withoutSpaces(cell.text) !== '';
  const before = expected.filter(isInk);
  let at = 0;
  return actual.flatMap((cell, x) => (isInk(cell) ? [[x, before[at++] ?? BLANK, cell]] : []));
}
