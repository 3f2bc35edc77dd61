import type { Placed, Sheet } from '../../screen/fit/layout.js';
import { wipesScrollback } from '../../screen/fit/wipe.js';
import type { LiveArea } from '../../screen/inspection.js';
import type { Paint } from '../internals/adapter.js';
import { paintRules } from '../internals/layout.js';
import { inkRelease } from '../internals/versions.js';

export interface LayoutSource {
  /** `undefined` where the output has no layout, as for a screen reader. */
  read(part: 'live' | 'static'): Placed | undefined;
  isOnAlternateScreen(): boolean;
}

interface Live {
  root: Placed | undefined;
  isOnAlternateScreen: boolean;
}

/** Keeps the layouts that Ink is about to drop. Their text is not measured until a check asks. */
export class LayoutRecord {
  readonly #source: LayoutSource;
  #painted = '';
  #kept: Live | undefined;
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
  keep(): void {
    this.#kept ??= this.#readLive();
  }

  /** The last paint must be up to date. */
  readArea(rows: number): LiveArea {
    const { root, isOnAlternateScreen } = this.#kept ?? this.#readLive();
    const height = root?.height ?? 0;
    return {
      height,
      wipesScrollback: !isOnAlternateScreen && wipesScrollback(inkRelease, height, rows),
      layout: { live: root && { root, painted: this.#painted, rules: paintRules }, printed: this.#printed },
    };
  }

  #readLive(): Live {
    return { root: this.#source.read('live'), isOnAlternateScreen: this.#source.isOnAlternateScreen() };
  }
}
