import { pagePalettes } from '../../screen/color/palettes.js';
import { type Content, type Markup, markup } from '../markup.js';
import { CELL, rectangle } from '../picture/box-drawing.js';
import { type Cell, MOST_CHARACTERS } from '../picture/cells.js';
import { drawGrid, PADDING, sizeOf, widest } from '../picture/drawing.js';
import type { Span } from '../picture/marks.js';
import { type Paint, paintWith, READABLE } from '../picture/paint.js';

/** One row of a picture. It has no cells where only the other side of a comparison has a row. */
export interface PictureRow {
  cells: Cell[] | undefined;
  marks: readonly Span[];
}

export const TOO_LARGE = markup`<p>This is too large to draw: it has over ${MOST_CHARACTERS / 1e6} million characters.</p>`;

/** A terminal picture of a whole frame, with no marks. */
export function picture(grid: readonly Cell[][]): Markup {
  const columns = widest(grid);
  const rows = grid.map((cells) => ({ cells, marks: [] }));
  return terminal(columns, drawRows(rows, columns, { isTop: true, isBottom: true }));
}

/** A pane that follows the page's theme. Its rows shrink to fit until their text would be too small, and then scroll. */
export function terminal(columns: number, rows: Content): Markup {
  const { width } = sizeOf(columns, 0);
  // A frame that has to scroll in most windows may as well be easier to read.
  const least = columns > 100 ? 0.7 : 0.6;
  return markup`<div class="terminal"><div style="max-width:${Math.round(width * 0.9)}px;min-width:${Math.round(width * least)}px">${rows}</div></div>`;
}

/** Some rows of a pane. Only the pane's top and bottom are padded, so that its pieces join. */
export function drawRows(
  rows: readonly PictureRow[],
  columns: number,
  { isTop, isBottom }: { isTop: boolean; isBottom: boolean },
): Markup {
  const { width, height } = sizeOf(columns, rows.length);
  const [top, bottom] = [isTop ? 0 : PADDING, isBottom ? height : height - PADDING];
  const path = (look: string, draw: (row: PictureRow, y: number) => string): Markup | false => {
    const data = rows.map((row, at) => draw(row, PADDING + at * CELL.height)).join('');
    return data !== '' && markup`<path class="${look}" d="${data}"/>`;
  };
  const outline = ({ marks }: PictureRow, y: number): string =>
    marks
      .map(({ start, end }) =>
        rectangle(PADDING + start * CELL.width, y, (end - start) * CELL.width, CELL.height),
      )
      .join('');
  return markup`<svg viewBox="0 ${top} ${width} ${bottom - top}">
    ${path('gap', ({ cells }, y) => (cells ? '' : rectangle(0, y, width, CELL.height)))}
    ${path('tint', outline)}
    ${drawThemed(rows.map(({ cells }) => cells ?? []))}
    ${path('marks', outline)}
    ${path('margin', ({ marks }, y) => (marks.length > 0 ? rectangle(3, y, 3, CELL.height) : ''))}
  </svg>`;
}

/** The SVG elements of a picture, in the colours of the page's theme. */
export function drawThemed(grid: readonly Cell[][]): Markup {
  return drawGrid(grid, themed);
}

const [light, dark] = [paintWith(pagePalettes().light, READABLE), paintWith(pagePalettes().dark, READABLE)];

function inBoth(inLight: string, inDark: string): string {
  return inLight === inDark ? inLight : `light-dark(${inLight},${inDark})`;
}

const themed: Paint = {
  foreground: inBoth(light.foreground, dark.foreground),
  background: inBoth(light.background, dark.background),
  colorsOf(style, isShape) {
    const [one, other] = [light.colorsOf(style, isShape), dark.colorsOf(style, isShape)];
    return { ink: inBoth(one.ink, other.ink), paper: inBoth(one.paper, other.paper) };
  },
};
