import type { IUnicodeVersionProvider } from '@xterm/headless';
import stringWidth from 'string-width';
import { cached } from '../../json/cached.js';
import { graphemes } from '../keys.js';

const widths = new Map<string, 0 | 1 | 2>();

/** How many cells a grapheme takes. */
export function widthOf(text: string): 0 | 1 | 2 {
  return cached(widths, text, () => Math.min(stringWidth(text), 2) as 0 | 1 | 2);
}

/** A row's graphemes, one to a cell. The right half of a wide one is empty. */
export function splitIntoCells(row: string): string[] {
  const cells: string[] = [];
  for (const character of graphemes(row)) {
    const width = widthOf(character);
    if (width > 0) cells.push(character);
    if (width > 1) cells.push('');
  }
  return cells;
}

/** Whether a grapheme draws a line, a bar or a separator of a prompt font, and so is not there to be read. */
export function isDecoration(text: string): boolean {
  return /^[\u2500-\u259f\ue0b0-\ue0d7]$/.test(text);
}

/**
 * Makes xterm measure characters as Ink does: by grapheme, with string-width.
 * xterm's own tables disagree on emoji sequences, which would move borders.
 */
export function createWidthProvider(): IUnicodeVersionProvider {
  let cluster = '';
  return {
    version: 'string-width',
    wcwidth: (codePoint) => widthOf(String.fromCodePoint(codePoint)),
    // xterm packs the answer as width << 1 | joinsThePrecedingCell, and passes 0 where no character precedes.
    charProperties(codePoint, preceding) {
      const character = String.fromCodePoint(codePoint);
      const standsAlone = preceding === 0 || codePoint < 0xa0 || (codePoint >= 0x2500 && codePoint < 0x25a0);
      const joins = !standsAlone && (widthOf(character) === 0 || graphemes(cluster + character).length === 1);
      cluster = joins ? cluster + character : character;
      const width = Math.max(widthOf(cluster), joins ? (preceding >> 1) & 3 : 1);
      return (width << 1) | (joins ? 1 : 0);
    },
  };
}
