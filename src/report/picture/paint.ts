import { cached } from '../../json/cached.js';
import { contrastOf } from '../../screen/color/contrast.js';
import { channelsOf, colorsOf, hexOf, type Palette } from '../../screen/color/palettes.js';
import type { Style } from '../../screen/formats/styled.js';

/** The colours of a picture, as CSS writes them. */
export interface Paint {
  foreground: string;
  background: string;
  /** The colour of a cell's character and of what is behind it. `isShape` is for box drawing and blocks. */
  colorsOf(style: Style, isShape: boolean): { ink: string; paper: string };
}

/** The contrast that WCAG asks of text. */
export const READABLE = 4.5;
/** Dim text is drawn fainter than its colour, so that colour needs more. */
const BEFORE_DIMMING = 8;

/**
 * Paints with a palette. Text with a contrast under `least` is made lighter or darker until it is readable, as
 * in a terminal with a minimum contrast, since every palette has pairs that can't be read, such as white on white.
 */
export function paintWith(palette: Palette, least: number): Paint {
  const inks = new Map<string, string>();
  return {
    foreground: palette.foreground,
    background: palette.background,
    colorsOf(style, isShape) {
      const { ink, paper } = colorsOf(style, palette);
      // Blocks in two colours are a drawing, and text in its background's own colour is meant to be unseen.
      if (style.background && (isShape || style.color === style.background)) return { ink, paper };
      const key = `${ink} ${paper} ${style.dim}`;
      const wanted = style.dim ? BEFORE_DIMMING : READABLE;
      return { ink: cached(inks, key, () => makeReadable(ink, paper, least, wanted)), paper };
    },
  };
}

function makeReadable(ink: string, paper: string, least: number, wanted: number): string {
  const [own, behind] = [channelsOf(ink), channelsOf(paper)];
  if (contrastOf(own, behind) >= least) return ink;
  const candidates = Array.from({ length: 20 }, (_, step) =>
    [0, 255].map((end) => own.map((level) => Math.round(level + ((end - level) * (step + 1)) / 20))),
  ).flat();
  const reaching = (contrast: number): number[] | undefined =>
    candidates.find((one) => contrastOf(one, behind) >= contrast);
  // Either black or white is readable on any colour.
  return hexOf(reaching(wanted) ?? reaching(READABLE)!);
}
