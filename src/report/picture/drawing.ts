import { type Content, Markup, markup } from '../markup.js';
import { CELL, hasShape, rectangle, shapeOf, stretches } from './box-drawing.js';
import type { Cell } from './cells.js';
import type { Paint } from './paint.js';

export const PADDING = 14;
export const FONTS = "ui-monospace,SFMono-Regular,Menlo,'DejaVu Sans Mono',Consolas,monospace";

/** The size in pixels of a grid with its padding. */
export function sizeOf(columns: number, rows: number): { width: number; height: number } {
  return { width: columns * CELL.width + 2 * PADDING, height: rows * CELL.height + 2 * PADDING };
}

export function widest(grid: readonly Cell[][]): number {
  return grid.reduce((most, cells) => Math.max(most, cells.length), 1);
}

/** The SVG elements for rows of cells. Each piece is pinned to its column, so no font can move a border. */
export function drawGrid(grid: readonly Cell[][], paint: Paint): Markup {
  const [backgrounds, shapes, gaps] = [new Paths(), new Paths(), new Paths()];
  const texts: Content[] = [];
  const links: Markup[] = [];
  grid.forEach((cells, row) => {
    let endOfText = -1;
    for (let start = 0, end; start < cells.length; start = end) {
      end = endOfPiece(cells, start);
      const { text, style } = cells[start]!;
      const [x, y, width] = [start * CELL.width, row * CELL.height, (end - start) * CELL.width];
      const { ink, paper } = paint.colorsOf(style, hasShape(text));
      const opacity = style.dim ? 0.62 : 1;
      if (paper !== paint.background) backgrounds.add(paper, 1, rectangle(x, y, width, CELL.height));
      // A link's target comes from the app and can't be trusted, so it is shown as a tooltip and never linked.
      if (style.link)
        links.push(
          markup`<path d="${rectangle(x, y, width, CELL.height)}" fill="${ink}" opacity="0"><title>${style.link}</title></path>`,
        );
      if (style.hidden) continue;
      for (const [name, offset] of RULES)
        if (style[name]) shapes.add(ink, opacity, rectangle(x, y + offset, width, 1));
      if (hasShape(text)) {
        const shape = shapeOf(text, x, y, width);
        shapes.add(ink, opacity * (shape.opacity ?? 1), shape.fill);
        if (shape.gap) gaps.add(paper, 1, shape.gap);
      } else if (text !== ' ') {
        const place = isAscii(text)
          ? markup`x="${x}" textLength="${width}"`
          : markup`x="${x + width / 2}" text-anchor="middle"`;
        const look = [
          ink !== paint.foreground && markup` fill="${ink}"`,
          style.bold && markup` font-weight="bold"`,
          style.italic && markup` font-style="italic"`,
          style.dim && markup` fill-opacity="${opacity}"`,
        ];
        const content = cells.slice(start, end).map((cell) => cell.text);
        // A space that is not drawn keeps words apart for those who search or copy the picture's text.
        if (start !== endOfText) texts.push(' ');
        endOfText = end;
        texts.push(markup`<text ${place} y="${y + 14.5}"${look}>${printable(content.join(''))}</text>`);
      }
    }
  });
  return markup`<g transform="translate(${PADDING} ${PADDING})" fill="${paint.foreground}" font-size="15">
    ${backgrounds.draw()}${shapes.draw()}${gaps.draw()}${texts}${links}</g>`;
}

const RULES = [
  ['underline', 17],
  ['link', 17],
  ['overline', 0],
  ['strikethrough', 9],
] as const;

/** One path for each paint, which leaves no seam where two cells meet. */
class Paths {
  readonly #data = new Map<string, string>();

  add(color: string, opacity: number, data: string): void {
    const paint = `fill="${color}"${opacity < 1 ? ` opacity="${opacity}"` : ''}`;
    this.#data.set(paint, (this.#data.get(paint) ?? '') + data);
  }

  draw(): Markup {
    return new Markup(Array.from(this.#data, ([paint, data]) => `<path ${paint} d="${data}"/>`).join(''));
  }
}

/** A piece has one style, and is spaces, a line, one other character, or words with single spaces between them. */
function endOfPiece(cells: readonly Cell[], start: number): number {
  const { text, style } = cells[start]!;
  const textAt = (x: number): string | undefined => (cells[x]?.style === style ? cells[x].text : undefined);
  let end = start + 1;
  if (text === ' ' || (text !== '' && stretches(text))) while (textAt(end) === text) end++;
  else if (isAscii(text))
    while (isAscii(textAt(end)) || (textAt(end) === ' ' && isAscii(textAt(end + 1)))) end++;
  else if (textAt(end) === '') end++;
  return end;
}

function isAscii(text: string | undefined): boolean {
  return text?.length === 1 && text > ' ' && text <= '~';
}

/** Control characters become their symbols, such as ␛. What takes no cell and has no look is left out. */
function printable(text: string): string {
  return text
    .replaceAll(/[\0-\x1f]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)))
    .replaceAll(/[\x7f-\x9f\u200b\u2028-\u202e\u2066-\u2069\ufeff]/g, '');
}
