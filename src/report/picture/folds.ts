import type { RowComparison } from './comparison.js';

/** Rows that follow each other. Those that are folded are far from any change. */
export interface RowGroup {
  rows: RowComparison[];
  isFolded: boolean;
}

/** Keeps `context` rows on either side of each change, and folds the others. No row is left out of the result. */
export function foldRows(rows: readonly RowComparison[], context: number): RowGroup[] {
  const groups: RowGroup[] = [];
  let shownFrom = 0;
  const add = (from: number, to: number, isFolded: boolean): void => {
    if (to > from) groups.push({ rows: rows.slice(from, to), isFolded });
  };
  for (let start = 0, end; start < rows.length; start = end + 1) {
    for (end = start; rows[end]?.changed === false;) end++;
    const [from, to] = [start === 0 ? 0 : start + context, end === rows.length ? end : end - context];
    // The line that stands for a fold takes a row itself.
    if (to - from <= 2) continue;
    add(shownFrom, from, false);
    add(from, to, true);
    shownFrom = to;
  }
  add(shownFrom, rows.length, false);
  return groups;
}
