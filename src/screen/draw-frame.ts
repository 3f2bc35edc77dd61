import type { Picture } from './screen.js';

/** The frame's last rows in a box. `mark` gives a row's margin note. */
export function drawFrame(
  picture: Picture,
  mark: (row: number) => string | undefined = () => undefined,
): string {
  const rows = picture.frame.split('\n').map((row, y) => `${mark(y) ?? ' '} │ ${row}`.trimEnd());
  const most = Math.max(60, picture.rows);
  if (rows.length > most) rows.splice(0, rows.length - most, `  │ … ${rows.length - most} earlier rows`);
  const width = Math.min(picture.columns, 60) + 2;
  return [
    `  ┌${`─ ${picture.columns}×${picture.rows} `.padEnd(width, '─')}`,
    ...rows,
    `  └${'─'.repeat(width)}`,
  ].join('\n');
}
