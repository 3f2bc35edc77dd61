import { type Markup, markup } from '../markup.js';
import { CELL, rectangle } from '../picture/box-drawing.js';
import { type Cell, MOST_CHARACTERS } from '../picture/cells.js';
import { drawGrid, PADDING, sizeOf } from '../picture/drawing.js';
import { type Palette, picturePalettes } from '../../screen/color/palettes.js';

/** Cells to mark: a row, and the columns from `start` up to `end`. */
export interface Mark {
  row: number;
  start: number;
  end: number;
}

export const TOO_LARGE = markup`<p>This is too large to draw: it has over ${MOST_CHARACTERS / 1e6} million characters.</p>`;

/** A terminal picture that follows the page's theme. It shrinks to fit, until its text would be too small. */
export function picture(
  grid: readonly Cell[][],
  columns: number,
  rows: number,
  marks: readonly Mark[] = [],
): Markup {
  const { width, height } = sizeOf(columns, rows);
  const outlines = marks.map(({ row, start, end }) =>
    rectangle(
      PADDING + start * CELL.width,
      PADDING + row * CELL.height,
      (end - start) * CELL.width,
      CELL.height,
    ),
  );
  const margin = marks.map(({ row }) => rectangle(3, PADDING + row * CELL.height, 3, CELL.height));
  return markup`<div class="terminal"><svg viewBox="0 0 ${width} ${height}" style="max-width:${Math.round(width * 0.9)}px;min-width:${Math.round(width * 0.6)}px">
    ${marks.length > 0 && markup`<path class="tint" d="${outlines.join('')}"/>`}
    ${drawThemed(grid)}
    ${marks.length > 0 && markup`<path class="marks" d="${outlines.join('')}"/><path class="margin" d="${margin.join('')}"/>`}
  </svg></div>`;
}

/** The SVG elements of a picture, in the colours of the page's theme. */
export function drawThemed(grid: readonly Cell[][]): Markup {
  return drawGrid(grid, themed);
}

const themed = Object.fromEntries(
  Object.keys(picturePalettes().dark).map((name) => [name, `var(--${name})`]),
) as Palette;
