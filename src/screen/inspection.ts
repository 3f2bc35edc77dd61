import type { Theme } from './color/palettes.js';
import type { Check } from './driver/checks.js';
import type { Layout } from './fit/layout.js';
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
  /** Only the in-process lane can see it. */
  layout: Layout | undefined;
}

/** A picture that was put together by hand has nothing more to it. */
export function inspect(picture: Picture): Inspection {
  return (
    (picture as { [inspection]?: Inspection })[inspection] ?? {
      theme: 'dark',
      allow: [],
      readArea: () => ({ height: 0, wipesScrollback: false, layout: undefined }),
    }
  );
}
