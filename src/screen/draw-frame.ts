import type { Picture } from './screen.js';

const MOST_KEPT = 10;

/** The columns to point at, by row of the frame. */
export type MarkedCells = Map<number, Set<number>>;

/** The frame's last rows in a box, and the first few earlier ones that have marked cells. `mark` gives a row's margin note. */
export function drawFrame(
  picture: Pick<Picture, 'frame' | 'columns' | 'rows'>,
  mark: (row: number) => string | undefined = () => undefined,
  cells: MarkedCells = new Map(),
): string {
  const texts = picture.frame.split('\n');
  for (const y of cells.keys()) while (texts.length <= y) texts.push('');
  const rows = texts.map((row, y) => `${mark(y) ?? ' '} │ ${row}`.trimEnd() + carets(cells.get(y)));
  const hidden = rows.length - Math.max(60, picture.rows);
  if (hidden > 0) {
    const kept = rows.filter((_, y) => y < hidden && cells.has(y)).slice(0, MOST_KEPT);
    rows.splice(0, hidden, ...kept, `  │ … ${hidden - kept.length} earlier rows`);
  }
  const width = Math.min(picture.columns, 60) + 2;
  return [
    `  ┌${`─ ${picture.columns}×${picture.rows} `.padEnd(width, '─')}`,
    ...rows,
    `  └${'─'.repeat(width)}`,
  ].join('\n');
}

function carets(columns: Set<number> | undefined): string {
  if (!columns) return '';
  const length = Math.max(...columns) + 1;
  return `\n  ┆ ${Array.from({ length }, (_, x) => (columns.has(x) ? '^' : ' ')).join('')}`;
}
