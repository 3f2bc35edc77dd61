import { listSome } from '../../messages/list-some.js';
import { quoteText } from '../../messages/visible.js';
import { drawFrame, type MarkedCells } from '../draw-frame.js';
import { formatStyle, parseStyled, type Style } from '../formats/styled.js';
import { inspect } from '../inspection.js';
import type { Picture } from '../screen.js';
import { isDecoration, splitIntoCells } from '../terminal/cell-widths.js';
import { channelsOf, colorsOf, type Palette, terminalPalettes } from './palettes.js';

/** A stretch of one row that is too faint to read. */
export interface FaintText {
  /** Its cells in the frame, counted from 0. */
  y: number;
  xs: number[];
  text: string;
  style: Style;
  contrast: number;
  needed: number;
}

/** The least contrast, as WCAG measures it. It lets through the greys that apps use for hints. */
const LEAST = 2.5;
/** The least for dim text, which is meant to recede, and for named colours, which each user can adjust. */
const LEAST_WHERE_TERMINALS_DIFFER = 2;
/** How much of its colour dim text keeps. Terminals keep between a half and this. */
const DIM = 2 / 3;

export function findFaintText(picture: Picture): FaintText[] {
  const palettes = terminalPalettes(inspect(picture).theme);
  const known = new Map<string, Pick<FaintText, 'contrast' | 'needed'>>();
  const found: FaintText[] = [];
  for (const [y, { text, runs }] of (parseStyled(picture.styled) ?? []).entries()) {
    let cells: string[] | undefined;
    for (const { start, end, style } of runs) {
      if (style.hidden) continue;
      const key = `${style.color} ${style.background} ${style.dim} ${style.inverse}`;
      const rating = known.get(key) ?? rate(style, palettes);
      known.set(key, rating);
      if (rating.contrast >= rating.needed) continue;
      const stretch = (cells ??= splitIntoCells(text)).slice(start, end);
      const xs = stretch.flatMap((cell, at) => (isRead(cell || stretch[at - 1]) ? [start + at] : []));
      if (xs.length > 0)
        found.push({ y, xs, text: cells.slice(xs[0], xs.at(-1)! + 1).join(''), style, ...rating });
    }
  }
  return found;
}

export function describeFaintText(picture: Picture, found: readonly FaintText[]): string {
  const marks: MarkedCells = new Map();
  for (const { y, xs } of found) marks.set(y, new Set([...(marks.get(y) ?? []), ...xs]));
  const lines = found.map(({ y, text, style, contrast, needed }) => {
    const { color, background, dim, inverse } = style;
    const colors = formatStyle({ color, background, dim, inverse });
    // Rounded down, so that it never seems to reach what is needed.
    const shown = (Math.floor(contrast * 10) / 10).toFixed(1);
    return `Row ${y + 1}: ${quoteText(text)} is ${colors}, which has a contrast of ${shown} and needs ${needed}.`;
  });
  return [
    `The screen has text that is too faint to read on a ${inspect(picture).theme} terminal.`,
    drawFrame(picture, undefined, marks),
    listSome(lines).join('\n'),
  ].join('\n\n');
}

/** A named colour gets the contrast of the palette that is kindest to it, so a finding holds in all of them. */
function rate(style: Style, palettes: readonly Palette[]): Pick<FaintText, 'contrast' | 'needed'> {
  const contrasts = palettes.map((palette) => {
    const colors = colorsOf(style, palette);
    const [ink, paper] = [channelsOf(colors.ink), channelsOf(colors.paper)];
    const shown = Array.from(ink, (level, at) => (style.dim ? level * DIM + paper[at]! * (1 - DIM) : level));
    return contrastOf(shown, paper);
  });
  const differs = style.dim || new Set(contrasts).size > 1;
  return { contrast: Math.max(...contrasts), needed: differs ? LEAST_WHERE_TERMINALS_DIFFER : LEAST };
}

/** The contrast of two colours as WCAG measures it, from 1 to 21. Each is its red, green and blue, up to 255. */
export function contrastOf(ink: number[], paper: number[]): number {
  const [one, other] = [luminance(ink) + 0.05, luminance(paper) + 0.05];
  return Math.max(one / other, other / one);
}

function luminance(channels: number[]): number {
  const [red = 0, green = 0, blue = 0] = channels
    .map((level) => level / 255)
    .map((level) => (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** Lines and bars may be as faint as they like, and an emoji has colours of its own. */
function isRead(character: string | undefined): boolean {
  if (!character?.trim() || isDecoration(character)) return false;
  return !/\p{Emoji_Presentation}|\ufe0f/u.test(character);
}
