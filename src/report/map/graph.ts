import { counted } from '../../messages/plural.js';
import { visible } from '../../messages/visible.js';
import { type Markup, markup } from '../markup.js';
import { drawThemed } from '../page/picture.js';
import { CELL } from '../picture/box-drawing.js';
import { type Cell, plainCells } from '../picture/cells.js';
import { PADDING, sizeOf, widest } from '../picture/drawing.js';
import { type Arrow, chooseArrows } from './arrows.js';
import { badgesOf, countFindings, type Line, linesOf, type MapScreen, notesOf } from './comparison.js';
import { type Box, layOut, type Point, type Size } from './layout.js';

/** The layout's time grows much faster than the map, so a map with more than this is only listed. */
export const [MOST_SCREENS, MOST_ARROWS] = [150, 400];

/** In cells. The graph cuts off what is past these, and the list of screens has all of it. */
const [MOST_COLUMNS, MOST_ROWS, MOST_NOTES, WIDEST_NOTE, WIDEST_LABEL] = [120, 24, 12, 48, 22];
const [HEAD, LINE] = [36, 22];

/** One SVG of the screens and the routes between them, or `undefined` if they are too many. */
export function drawGraph(screens: readonly MapScreen[]): Markup | undefined {
  if (screens.length > MOST_SCREENS) return undefined;
  const arrows = chooseArrows(screens);
  if (arrows.length > MOST_ARROWS) return undefined;
  const drawn = new Set(arrows.map(({ route }) => route));
  const cards = screens.map((screen) => {
    const others = screen.routes.filter((route) => !drawn.has(route));
    return measureCard(screen, notesOf(screen, others));
  });
  const labels = arrows.map(({ route }) => linesOf(route));
  const layout = layOut(
    cards,
    arrows.map((arrow, at) => ({ ...arrow, label: measureLabel(labels[at]!) })),
  );
  const [width, height] = [Math.ceil(layout.width), Math.ceil(layout.height)];
  return markup`<svg viewBox="0 0 ${width} ${height}" style="--width:${width}px" font-size="15" role="img" aria-label="The screens and their routes, which are also listed below">
    ${arrows.map((arrow, at) => drawArrow(arrow, layout.links[at]!.points, layout.isSideways))}
    ${arrows.map((arrow, at) => drawLabel(arrow, labels[at]!, layout.links[at]!.label))}
    ${cards.map((card, at) => drawCard(card, layout.boxes[at]!, at))}</svg>`;
}

interface Card extends Size {
  screen: MapScreen;
  grid: Cell[][];
  notes: Line[];
  /** How many cells wide it is. */
  columns: number;
}

function measureCard(screen: MapScreen, allNotes: Line[]): Card {
  const rows = screen.frame.split('\n');
  const shown =
    rows.length > MOST_ROWS
      ? [...rows.slice(0, MOST_ROWS - 1), `… ${counted(rows.length - MOST_ROWS + 1, 'more row')}`]
      : rows;
  const grid = shown.map((text) => cut(plainCells(text), MOST_COLUMNS));
  // What is marked stays in view when there are too many notes.
  const notes =
    allNotes.length > MOST_NOTES
      ? [
          ...allNotes.toSorted((a, b) => Number(!a.look) - Number(!b.look)).slice(0, MOST_NOTES - 1),
          { text: `… ${allNotes.length - MOST_NOTES + 1} more`, look: '' },
        ]
      : allNotes;
  const columns = Math.max(
    widest(grid),
    fit(screen.name, WIDEST_NOTE).length + badgesOf(screen).length + 2,
    ...notes.map(({ text }) => fit(text, WIDEST_NOTE).length),
  );
  const { width, height } = sizeOf(columns, grid.length);
  const foot = notes.length > 0 ? notes.length * LINE + 12 : 0;
  return { screen, grid, notes, columns, width, height: HEAD + height + foot };
}

function drawCard(
  { screen, grid, notes, columns, width, height }: Card,
  { x, y }: Box,
  index: number,
): Markup {
  const badges = badgesOf(screen);
  const bottom = HEAD + sizeOf(columns, grid.length).height;
  const look = ['screen', screen.status, countFindings(screen) > 0 && 'faulty'].filter(Boolean).join(' ');
  return markup`<g class="${look}" data-screen="${index}" transform="translate(${round(x)} ${round(y)})">
    <title>${screen.name}</title>
    <rect class="body" width="${width}" height="${height}" rx="9"/>
    <path class="glass" d="M0 ${HEAD}h${width}V${notes.length > 0 ? `${bottom}H0` : `${bottom - 9}q0 9-9 9H9q-9 0-9-9`}z"/>
    <g transform="translate(0 ${HEAD})">${drawThemed(grid)}</g>
    ${write({ text: screen.name, look: 'name' }, columns - badges.length - 2, PADDING, 23)}
    ${badges && write({ text: badges, look: 'badge' }, columns, width - PADDING - badges.length * CELL.width, 23)}
    ${notes.map((note, at) => write(note, columns, PADDING, bottom + (at + 1) * LINE))}
    <rect class="rim" width="${width}" height="${height}" rx="9"/></g>`;
}

function measureLabel(lines: readonly Line[]): Size {
  const columns = widest(lines.map(({ text }) => fit(text, WIDEST_LABEL)));
  return { width: columns * CELL.width + 16, height: lines.length * LINE + 4 };
}

function drawLabel({ route }: Arrow, lines: readonly Line[], { x, y, width, height }: Box): Markup {
  return markup`<g class="label ${route.status}" transform="translate(${round(x)} ${round(y)})">
    <title>${route.keys} → ${route.to}</title><rect width="${width}" height="${height}" rx="7"/>
    ${lines.map((line, at) => write(line, WIDEST_LABEL, 8, at * LINE + 18))}</g>`;
}

function drawArrow({ route, isBack }: Arrow, points: readonly Point[], isSideways: boolean): Markup {
  const at = (x: number, y: number): string => `${round(x)} ${round(y)}`;
  const line = points.map(({ x, y }, index) => {
    const last = points[index - 1];
    if (!last || index % 2 === 1) return `${last ? 'L' : 'M'}${at(x, y)}`;
    const [midX, midY] = [(last.x + x) / 2, (last.y + y) / 2];
    const pulls = isSideways ? [at(midX, last.y), at(midX, y)] : [at(last.x, midY), at(x, midY)];
    return `C${pulls.join(' ')} ${at(x, y)}`;
  });
  const tip = points.at(isBack ? 0 : -1)!;
  const turn = (isSideways ? -90 : 0) + (isBack ? 180 : 0);
  return markup`<g class="arrow ${route.status}${isBack && ' back'}"><path class="line" d="${line.join('')}"/>
    <path d="M0 0l-6-13h12z" transform="translate(${at(tip.x, tip.y)})rotate(${turn})"/></g>`;
}

/** Text is pinned to the width that the layout kept for it, so that no font can make two labels collide. */
function write({ text, look }: Line, columns: number, x: number, y: number): Markup {
  const cells = fit(text, columns);
  return markup`<text class="${look}" x="${x}" y="${y}" textLength="${cells.length * CELL.width}">${cells.map((cell) => cell.text)}</text>`;
}

function fit(text: string, columns: number): Cell[] {
  return cut(plainCells(visible(text)), columns);
}

function cut(cells: Cell[], columns: number): Cell[] {
  if (cells.length <= columns) return cells;
  // A wide character is kept whole or not at all.
  const end = cells[columns - 1]!.text === '' ? columns - 2 : columns - 1;
  return [...cells.slice(0, end), ...plainCells('…')];
}

function round(value: number): number {
  return Math.round(value * 10) / 10;
}
