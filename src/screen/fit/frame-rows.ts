import { normalizeFrame } from '../formats/frame.js';
import type { Picture } from '../screen.js';
import type { LostText } from './lost-text.js';

/** A row as the app wrote it. It takes several of the frame's rows if the terminal wrapped it. */
export interface WrittenRow {
  /** The frame's row on which it starts, and the one on which it ends. */
  first: number;
  last: number;
  text: string;
}

export function writtenRows({ frame, overflow }: Picture): WrittenRow[] {
  const wrapped = new Set(overflow.wrapped);
  const rows: WrittenRow[] = [];
  frame.split('\n').forEach((text, y) => {
    const previous = rows.at(-1);
    if (previous && wrapped.has(y - 1)) [previous.last, previous.text] = [y, previous.text + text];
    else rows.push({ first: y, last: y, text });
  });
  return rows;
}

/** The index of the written row on which the last copy of some painted text starts, if the screen still has it. */
export function findSheet(rows: readonly WrittenRow[], painted: string): number | undefined {
  const wanted = bareRows(painted);
  if (wanted.join('') === '') return rows.length === 1 && rows[0]!.text === '' ? 0 : rows.length;
  for (let start = rows.length - wanted.length; start >= 0; start--)
    if (wanted.every((text, index) => bare(rows[start + index]!.text) === text)) return start;
  return undefined;
}

/** Leaves out the faults of `<Static>` rows that the app has since cleared away. */
export function keepShown(picture: Picture, lostText: LostText[]): LostText[] {
  if (!lostText.some(({ isStatic }) => isStatic)) return lostText;
  const shown = new Set(['', ...writtenRows(picture).map(({ text }) => bare(text))]);
  const sheets = new Set(lostText.flatMap(({ isStatic, sheet }) => (isStatic ? [sheet] : [])));
  // The first row may follow something that was printed with no newline, so then the others decide.
  for (const sheet of sheets) {
    const rows = bareRows(sheet);
    if (!rows.slice(rows.length > 1 ? 1 : 0).every((row) => shown.has(row))) sheets.delete(sheet);
  }
  return lostText.filter(({ isStatic, sheet }) => !isStatic || sheets.has(sheet));
}

function bareRows(painted: string): string[] {
  return normalizeFrame(painted).split('\n').map(bare);
}

/** The frame has no spaces at the end of a row, even where that row was wrapped. */
function bare(text: string): string {
  return text.replaceAll(' ', '');
}
