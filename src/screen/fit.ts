import { drawFrame } from './draw-frame.js';
import type { Picture } from './screen.js';

/** What does not fit and where, or `undefined` if everything does. */
export function describeMisfit(picture: Picture): string | undefined {
  const { frame, columns, rows, overflow } = picture;
  const { wrapped, above } = overflow;
  if (wrapped.length === 0 && above === 0) return undefined;

  const firstVisible = frame.split('\n').length - picture.viewport.split('\n').length;
  const faults: string[] = [];
  if (wrapped.length > 0) {
    const listed =
      wrapped
        .slice(0, 10)
        .map((row) => row + 1)
        .join(', ') + (wrapped.length > 10 ? ', …' : '');
    faults.push(
      `> ${wrapped.length === 1 ? `Row ${listed} is` : `Rows ${listed} are`} wider than ${columns} columns.`,
    );
  }
  if (above > 0) faults.push(`^ ${above === 1 ? '1 row has' : `${above} rows have`} scrolled off the top.`);

  const mark = (row: number): string | undefined => {
    if (wrapped.includes(row)) return '>';
    return row < firstVisible && row >= firstVisible - above ? '^' : undefined;
  };
  return [`The screen does not fit ${columns}×${rows}.`, drawFrame(picture, mark), faults.join('\n')].join(
    '\n\n',
  );
}
