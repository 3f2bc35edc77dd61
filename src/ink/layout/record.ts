import { wipesScrollback } from '../../screen/fit/wipe.js';
import type { LiveArea, LostText } from '../../screen/inspection.js';
import type { Paint } from '../internals/adapter.js';
import type { Placed } from '../internals/layout.js';
import { inkRelease } from '../internals/versions.js';
import { measureContent } from './content-size.js';
import { findLostText, type Sheet } from './lost-text.js';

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
  readonly #unreadStatic: Sheet[] = [];
  readonly #lostInStatic: LostText[] = [];

  constructor(source: LayoutSource) {
    this.#source = source;
  }

  /** `withStatic` says that the paint's `<Static>` rows go to the terminal. They must still be in Ink's tree. */
  notePaint({ live, scrolled }: Pick<Paint, 'live' | 'scrolled'>, withStatic: boolean): void {
    this.#painted = live;
    const root = withStatic && scrolled !== '' && this.#source.read('static');
    if (root) this.#unreadStatic.push({ root, painted: scrolled, isStatic: true });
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
      findLostText: (mayClip) =>
        this.#readStatic(mayClip).concat(
          root ? findLostText({ root, painted: this.#painted, isStatic: false }, mayClip) : [],
        ),
      measureContent: (mayClip) => (root ? measureContent(root, mayClip) : { columns: 0, rows: 0 }),
    };
  }

  #readStatic(mayClip: boolean): LostText[] {
    for (const sheet of this.#unreadStatic.splice(0))
      for (const lost of findLostText(sheet, mayClip)) this.#lostInStatic.push(lost);
    return this.#lostInStatic;
  }

  #readLive(): Live {
    return { root: this.#source.read('live'), isOnAlternateScreen: this.#source.isOnAlternateScreen() };
  }
}
