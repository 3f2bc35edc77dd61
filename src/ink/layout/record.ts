import { wipesScrollback } from '../../screen/fit/wipe.js';
import type { LiveArea, LostText } from '../../screen/inspection.js';
import type { Paint } from '../internals/adapter.js';
import type { Placed } from '../internals/layout.js';
import { inkRelease } from '../internals/versions.js';
import { measureContent } from './content-size.js';
import { findLostText } from './lost-text.js';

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
  readonly #unreadStatic: { root: Placed; painted: string }[] = [];
  readonly #lostInStatic: LostText[] = [];

  constructor(source: LayoutSource) {
    this.#source = source;
  }

  /** `withStatic` says that the paint's `<Static>` rows go to the terminal. They must still be in Ink's tree. */
  notePaint({ live, scrolled }: Pick<Paint, 'live' | 'scrolled'>, withStatic: boolean): void {
    this.#painted = live;
    const root = withStatic && scrolled !== '' && this.#source.read('static');
    if (root) this.#unreadStatic.push({ root, painted: scrolled });
  }

  /** Call it before Ink unmounts. The last frame stays on the screen, and so its layout has to. */
  keep(): void {
    this.#kept ??= this.#readLive();
  }

  /** The last paint must be up to date. */
  readArea(rows: number): LiveArea {
    for (const { root, painted } of this.#unreadStatic.splice(0))
      for (const lost of findLostText(root, painted, true)) this.#lostInStatic.push(lost);
    const { root, isOnAlternateScreen } = this.#kept ?? this.#readLive();
    const height = root?.height ?? 0;
    return {
      height,
      wipesScrollback: !isOnAlternateScreen && wipesScrollback(inkRelease, height, rows),
      lostText: this.#lostInStatic.concat(root ? findLostText(root, this.#painted, false) : []),
      measureContent: (mayClip) => (root ? measureContent(root, mayClip) : { columns: 0, rows: 0 }),
    };
  }

  #readLive(): Live {
    return { root: this.#source.read('live'), isOnAlternateScreen: this.#source.isOnAlternateScreen() };
  }
}
