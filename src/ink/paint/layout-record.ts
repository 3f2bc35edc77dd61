import type { Placed, Sheet } from '../../screen/fit/layout.js';
import { wipesScrollback } from '../../screen/fit/wipe.js';
import type { LiveArea } from '../../screen/inspection.js';
import type { Paint } from '../internals/adapter.js';
import { paintRules } from '../internals/layout.js';
import { inkRelease } from '../internals/versions.js';

export interface LayoutSource {
  /** `undefined` where the output has no layout, as for a screen reader. */
  read(part: 'live' | 'static'): Placed | undefined;
  /** Whether Ink repaints at all, and on a screen that has a scrollback. */
  canWipe(): boolean;
}

interface Live {
  root: Placed | undefined;
  canWipe: boolean;
}

/** Keeps the layouts that Ink is about to drop. Their text is not measured until a check asks. */
export class LayoutRecord {
  readonly #source: LayoutSource;
  #painted = '';
  #kept: Live | undefined;
  #hasExited = false;
  readonly #printed: Sheet[] = [];

  constructor(source: LayoutSource) {
    this.#source = source;
  }

  /** `withStatic` says that the paint's `<Static>` rows go to the terminal. They must still be in Ink's tree. */
  notePaint({ live, scrolled }: Pick<Paint, 'live' | 'scrolled'>, withStatic: boolean): void {
    this.#painted = live;
    const root = withStatic && scrolled !== '' && this.#source.read('static');
    if (root) this.#printed.push({ root, painted: scrolled, rules: paintRules });
  }

  /** Call it before Ink unmounts. The last frame stays on the screen, and so its layout has to. */
  keep({ hasExited }: { hasExited: boolean }): void {
    this.#hasExited ||= hasExited;
    this.#kept ??= this.#readLive();
  }

  /** The last paint must be up to date. */
  readArea(rows: number): LiveArea {
    const { root, canWipe } = this.#kept ?? this.#readLive();
    const height = root?.height ?? 0;
    return {
      height,
      wipesScrollback: canWipe && wipesScrollback(inkRelease, height, rows, this.#hasExited),
      layout: { live: root && { root, painted: this.#painted, rules: paintRules }, printed: this.#printed },
    };
  }

  #readLive(): Live {
    return { root: this.#source.read('live'), canWipe: this.#source.canWipe() };
  }
}
