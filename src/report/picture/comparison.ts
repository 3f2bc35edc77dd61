import { diffArrays } from 'diff';
import { formatStyle, type StyledRow } from '../../screen/formats/styled.js';
import { BLANK, cellsOf, readPanels, readRows } from './cells.js';

/** One step of a storyboard, or the whole of a single frame. */
export interface StepComparison {
  /** Each side's title. A side that lacks the step has none. */
  expectedTitle: string | undefined;
  actualTitle: string | undefined;
  changed: boolean;
  rows: RowComparison[];
}

export interface RowComparison {
  expected: Row | undefined;
  actual: Row | undefined;
  /** The columns whose cells differ, from 0. Empty for a row that only one side has. */
  columns: number[];
  changed: boolean;
}

export interface Row extends StyledRow {
  /** From 1. */
  number: number;
}

/** Pairs steps and then rows, so that an insertion marks only itself. With no `expected`, all is new. */
export function compareFrames(expected: string | undefined, actual: string): StepComparison[] {
  const panels = expected === undefined ? [] : readPanels(expected);
  return pairUp(panels, readPanels(actual), ({ title }) => title).map(([before, after]) => ({
    expectedTitle: before?.title,
    actualTitle: after?.title,
    changed: before?.frame !== after?.frame || before?.title !== after?.title,
    rows: pairUp(rowsOf(before?.frame), rowsOf(after?.frame), ({ text }) => withoutSpaces(text)).map(
      compareRows,
    ),
  }));
}

/** Spaces of every kind, and characters that show nothing. */
export function withoutSpaces(text: string): string {
  return text.replaceAll(/[\s\p{Default_Ignorable_Code_Point}]/gu, '');
}

/** Pairing takes time in the square of the edits. Past this many, items are paired by their place. */
const MAX_EDITS = 1000;

function pairUp<T>(before: T[], after: T[], keyOf: (item: T) => string): [T | undefined, T | undefined][] {
  const changes = diffArrays(before.map(keyOf), after.map(keyOf), { maxEditLength: MAX_EDITS }) ?? [];
  const pairs: [T | undefined, T | undefined][] = [];
  let [a, b, aEnd, bEnd] = [0, 0, 0, 0];
  const flush = (): void => {
    while (a < aEnd || b < bEnd)
      pairs.push([a < aEnd ? before[a++] : undefined, b < bEnd ? after[b++] : undefined]);
  };
  for (const { added, removed, count } of changes) {
    const same = !added && !removed;
    if (same) flush();
    if (!added) aEnd += count;
    if (!removed) bEnd += count;
    if (same) flush();
  }
  [aEnd, bEnd] = [before.length, after.length];
  flush();
  return pairs;
}

function rowsOf(frame: string | undefined): Row[] {
  if (frame === undefined) return [];
  return readRows(frame).map((row, at) => ({ ...row, number: at + 1 }));
}

function compareRows([expected, actual]: [Row | undefined, Row | undefined]): RowComparison {
  if (!expected || !actual) return { expected, actual, columns: [], changed: true };
  const columns: number[] = [];
  if (expected.text === actual.text && JSON.stringify(expected.runs) === JSON.stringify(actual.runs))
    return { expected, actual, columns, changed: false };
  const [before, after] = [cellsOf(expected), cellsOf(actual)];
  const shared = Math.min(before.length, after.length);
  const length = Math.max(before.length, after.length);
  const onlySpaces = expected.text.trimEnd() === actual.text.trimEnd();
  for (let x = 0; x < length; x++) {
    const [a, b] = [before[x] ?? BLANK, after[x] ?? BLANK];
    const isRightHalf = (a.text === '' || b.text === '') && columns.at(-1) === x - 1;
    const restyled = a.style !== b.style && formatStyle(a.style) !== formatStyle(b.style);
    if (a.text !== b.text || restyled || isRightHalf || (onlySpaces && x >= shared)) columns.push(x);
  }
  return { expected, actual, columns, changed: columns.length > 0 };
}
