import { formatStoryboard, type Panel, parseStoryboard } from '../../screen/formats/storyboard.js';
import { parseStyled, type Style, type StyledRow } from '../../screen/formats/styled.js';
import { graphemes } from '../../screen/keys.js';
import { widthOf } from '../../screen/terminal/cell-widths.js';

/** One column of a row. The right half of a wide character has no text. */
export interface Cell {
  text: string;
  /** Cells of one run share one object. */
  style: Style;
}

export const BLANK: Cell = { text: ' ', style: {} };

/** Drawing takes an object for each cell, so a file snapshot of any size could use up the memory. */
export const MOST_CHARACTERS = 4_000_000;

export function isTooLarge(frame: string): boolean {
  return frame.length > MOST_CHARACTERS;
}

/** A storyboard's steps, or the frame as one step with no title. */
export function readPanels(text: string): Panel[] {
  const panels = parseStoryboard(text);
  // Reading drops what stands in place of the empty line between steps, so such a text is shown as it is.
  const isWhole = panels && formatStoryboard(panels).trimEnd() === text.replaceAll('\r\n', '\n').trimEnd();
  return isWhole ? panels : [{ title: '', frame: text }];
}

/** The rows of a plain or a styled frame. A final newline is a last, empty row. */
export function readRows(frame: string): StyledRow[] {
  const body = frame.replace(/\r?\n$/, '');
  const styled = parseStyled(body);
  if (styled) return body === frame ? styled : [...styled, { text: '', runs: [] }];
  return plainRows(frame);
}

export function plainRows(lines: string): StyledRow[] {
  return lines.split('\n').map((text) => ({ text, runs: [] }));
}

export function cellsOf({ text, runs }: StyledRow): Cell[] {
  const cells: Cell[] = [];
  // Segmenting is slow, and most rows have nothing that joins.
  for (const character of STANDS_ALONE.test(text) ? text : graphemes(text)) {
    // A control character gets a cell too, for its symbol.
    const width = character.length === 1 && character < '\x80' ? 1 : widthOf(character);
    const last = width === 0 && cells.at(cells.at(-1)?.text === '' ? -2 : -1);
    if (last) last.text += character;
    else cells.push({ text: character, style: BLANK.style });
    if (width > 1) cells.push({ text: '', style: BLANK.style });
  }
  for (const { start, end, style } of runs) {
    while (cells.length < end) cells.push({ ...BLANK });
    for (let x = start; x < end; x++) cells[x]!.style = style;
  }
  return cells;
}

/** The cells of a text that has no styles. */
export function plainCells(text: string): Cell[] {
  return cellsOf({ text, runs: [] });
}

/** Latin, punctuation, symbols, box drawing, kana and Han: none of them joins its neighbour. */
const STANDS_ALONE = /^[ -~\xa0-\u02ff\u2010-\u2027\u2190-\u2bff\u3041-\u3096\u30a0-\u30ff\u4e00-\u9fff]*$/;
