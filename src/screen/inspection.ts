import type { Theme } from './color/palettes.js';
import type { Check } from './driver/checks.js';
import type { Picture } from './screen.js';

/** The key under which a screen or a snapshot has its `Inspection`. It is registered, since inkproof can be loaded twice. */
export const inspection: unique symbol = Symbol.for('inkproof.inspection');

/** What the checks of a screen need to know, beyond what the terminal shows. */
export interface Inspection {
  theme: Theme;
  allow: readonly Check[];
  readArea(): LiveArea;
}

/** The rows that the app repaints. */
export interface LiveArea {
  height: number;
  /** Whether Ink clears the screen and the scrollback to repaint an area of this height. */
  wipesScrollback: boolean;
  /** What Ink laid out and could not show, here or in `<Static>` rows. Only the in-process lane can see it. */
  findLostText(mayClip: boolean): LostText[];
  /** The size at which the area's boxes would hold all their text. Those that may clip it keep their size. */
  measureContent(mayClip: boolean): Size;
}

export interface Size {
  columns: number;
  rows: number;
}

/** The damage to one row of one `<Text>`. */
export interface LostText {
  /**
   * - `overdrawn`: something else was drawn over a part of it.
   * - `squeezed`: it had no room, so it is wholly under something else, or outside the app's area.
   * - `clipped`: a box that hides its overflow cut it off.
   * - `on-border`: it shows, but it has run into a border.
   */
  kind: 'overdrawn' | 'squeezed' | 'clipped' | 'on-border';
  /** The whole row, and the part of it that is damaged. */
  text: string;
  lost: string;
  /** The components around the text, outermost first. */
  components: string[];
  /** The text that is in its place, if any. */
  cover: string | undefined;
  /** All that Ink painted with it: the live area, or one batch of `<Static>` rows. */
  sheet: string;
  isStatic: boolean;
  /** The cells of the sheet, counted from 0, where the damage is. For text that was cut off, it is the cell at the cut. */
  y: number;
  xs: number[];
}

/** A picture that was put together by hand has nothing more to it. */
export function inspect(picture: Picture): Inspection {
  const size = { columns: picture.columns, rows: 0 };
  return (
    (picture as { [inspection]?: Inspection })[inspection] ?? {
      theme: 'dark',
      allow: [],
      readArea: () => ({
        height: 0,
        wipesScrollback: false,
        findLostText: () => [],
        measureContent: () => size,
      }),
    }
  );
}
