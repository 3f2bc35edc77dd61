import { rejectUnknownOptions } from '../../messages/suggest.js';
import type { Picture } from '../../screen/screen.js';
import { markup } from '../markup.js';
import {
  type Cell,
  cellsOf,
  isTooLarge,
  MOST_CHARACTERS,
  plainCells,
  readPanels,
  readRows,
} from './cells.js';
import { drawGrid, FONTS, sizeOf, widest } from './drawing.js';
import { paintWith } from './paint.js';
import { picturePalettes } from '../../screen/color/palettes.js';

/** Configures `frameToSvg`. */
export interface SvgOptions {
  /**
   * Chooses `'dark'` or `'light'` colours.
   * @default 'dark'
   */
  theme?: 'dark' | 'light';
  /**
   * Sets the least width, in cells.
   * @default That of the widest row.
   */
  columns?: number;
  /**
   * Gives the picture's accessible name.
   * @default 'Terminal screen'
   */
  title?: string;
}

/**
 * Draws a frame, storyboard or screen as an SVG picture. A `styled` frame, a screen and the result of
 * `renderSnapshot` keep their styles. Each piece of text is pinned to its column, so borders line up in any
 * font.
 */
export function frameToSvg(frame: string | Pick<Picture, 'styled'>, options: SvgOptions = {}): string {
  rejectUnknownOptions('frameToSvg', options, ['theme', 'columns', 'title']);
  const { theme = 'dark', columns = 1, title = 'Terminal screen' } = options;
  const text: unknown = typeof frame === 'string' ? frame : frame?.styled;
  if (typeof text !== 'string')
    throw new TypeError('frameToSvg needs a frame, a screen or the result of renderSnapshot.');
  if (isTooLarge(text))
    throw new RangeError(`frameToSvg draws at most ${MOST_CHARACTERS / 1e6} million characters.`);
  const palettes = picturePalettes();
  if (!Object.hasOwn(palettes, theme))
    throw new TypeError(`frameToSvg: theme is "dark" or "light", not "${theme}".`);
  if (!Number.isInteger(columns) || columns < 1)
    throw new TypeError(`frameToSvg: columns is a whole number from 1, not ${columns}.`);

  const palette = palettes[theme];
  const grid = gridOf(
    text
      .replace(/^\ufeff/, '')
      .replaceAll('\r\n', '\n')
      .replace(/\n$/, ''),
  );
  const { width, height } = sizeOf(Math.max(columns, widest(grid)), grid.length);
  const svg = markup`<svg xmlns="http://www.w3.org/2000/svg" role="img" font-family="${FONTS}" 
    width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" style="font-variant-ligatures:none">
    <title>${title}</title>
    <rect width="${width}" height="${height}" rx="8" fill="${palette.background}"/>
    ${drawGrid(grid, paintWith(palette, FAINT))}
  </svg>`;
  return `${svg.source.replaceAll(/(?<=>) ?(?=<(?:text|path) )/g, '\n')}\n`;
}

/** People store these pictures, so only what is this hard to read loses the palette's own colour. */
const FAINT = 3;

function gridOf(text: string): Cell[][] {
  const panels = readPanels(text);
  if (panels[0]!.frame === text) return readRows(text).map(cellsOf);
  const dim = { dim: true } as const;
  return panels
    .flatMap(({ title, frame }) => [
      [],
      plainCells(`━━ ${title} ━━`).map((cell) => ({ ...cell, style: dim })),
      ...readRows(frame).map(cellsOf),
    ])
    .slice(1);
}
