import type { Terminal } from '@xterm/headless';
import type { LiveArea } from '../inspection.js';
import { watchCsi } from '../terminal/watch-csi.js';
import { type InkRelease, wipesScrollback } from './wipe.js';

/**
 * How an area began. `hidden`: the app hid the cursor, as Ink does before its first frame. `erased`: it went up and
 * erased rows to paint them again. `wiped`: it cleared the scrollback. `log`: it has done none of these.
 */
type Beginning = 'log' | 'hidden' | 'erased' | 'wiped';

/**
 * Finds the live area of an app in another process, from how the app moves the cursor.
 * The rows above the place where its last paint began are history, which is free to scroll away.
 */
export class PaintedArea {
  readonly #xterm: Terminal;
  readonly #findInk: () => InkRelease | undefined;
  #beginning: Beginning = 'log';
  #top = 0;
  /** The rows from the top down to the last line feed, and whether nothing follows that. */
  #span = 1;
  #endsOnFreshRow = true;
  /** The cursor is back, so what the app prints from now on is not part of the area. */
  #hasEnded = false;
  /** The row on which the app hid the cursor. An area begins there only if the app goes on to print a row. */
  #hiddenAt: number | undefined;
  #hasHiddenCursor = false;
  #isCursorHidden = false;
  #hasGoneUp = false;
  #isSynchronized = false;
  /** The alternate screen keeps no rows that scroll, so there the line feeds since the cursor last jumped are counted. */
  #feedsInARow = 0;

  constructor(xterm: Terminal, findInk: () => InkRelease | undefined) {
    [this.#xterm, this.#findInk] = [xterm, findInk];
    const watch = watchCsi.bind(undefined, xterm);
    for (const final of 'AF') watch({ final }, () => (this.#hasGoneUp = true));
    watch({ final: 'H' }, ([row = 1]) => (this.#hasGoneUp ||= row - 1 < xterm.buffer.active.cursorY));
    for (const final of 'AFHfd') watch({ final }, () => (this.#feedsInARow = 0));
    watch({ final: 'K' }, () => this.#erased());
    watch({ final: 'J' }, ([part]) => (part === 3 ? this.#begin('wiped', 0) : this.#erased()));
    watch({ prefix: '?', final: 'l' }, (modes) => modes.includes(25) && this.#cursorHidden());
    watch({ prefix: '?', final: 'h' }, (modes) => {
      if (modes.includes(25)) this.#cursorShown();
      if (modes.includes(2026)) this.#isSynchronized = true;
    });
    xterm.buffer.onBufferChange(() => (this.#feedsInARow = 0));
    xterm.onLineFeed(() => this.#lineFed());
  }

  /** How many of the area's rows are above the top edge. */
  get above(): number {
    if (!this.#isOnMainScreen()) return Math.max(0, this.#feedsInARow + 1 - this.#xterm.rows);
    const { baseY } = this.#xterm.buffer.active;
    if (this.#beginning === 'log') return baseY;
    return this.#isKnownToFit() ? 0 : Math.max(0, Math.min(baseY, this.#span - this.#xterm.rows));
  }

  read(): LiveArea {
    const { rows } = this.#xterm;
    const span = this.#beginning === 'log' ? this.#row() + 1 : this.#span;
    // Ink's own wipe is followed by no newline, so a blank last row is part of the area there.
    const isWiped = this.#beginning === 'wiped' && this.#hasHiddenCursor && span >= rows;
    const height = span - (this.#isLastRowFresh() && !(isWiped && span === rows) ? 1 : 0);
    return {
      height,
      wipesScrollback: this.#isOnMainScreen() && (isWiped || this.#willWipe(height)),
      layout: undefined,
    };
  }

  /** Ink 6 wipes only when it next paints. Its first frame has the same bytes as that of an Ink which never does. */
  #willWipe(height: number): boolean {
    const { rows } = this.#xterm;
    if (height < rows || !this.#hasHiddenCursor || this.#isKnownToFit()) return false;
    const ink = this.#findInk();
    return ink !== undefined && wipesScrollback(ink, height, rows);
  }

  /**
   * Nothing marks where the `<Static>` rows of a repaint end and its live area begins. But Ink 4 and 5 wipe at once
   * if the area is too tall, and the Inks that synchronize their updates put a newline only after an area that fits.
   */
  #isKnownToFit(): boolean {
    if (this.#beginning !== 'erased' || !this.#isLastRowFresh()) return false;
    return this.#isSynchronized || Number.parseInt(this.#findInk()?.version ?? '') < 6;
  }

  #isLastRowFresh(): boolean {
    return this.#hasEnded ? this.#endsOnFreshRow : this.#isBlank(this.#row());
  }

  #erased(): void {
    if (this.#hasGoneUp) this.#begin('erased', this.#row());
  }

  #begin(beginning: Beginning, top: number): void {
    if (!this.#isOnMainScreen()) return;
    [this.#beginning, this.#top, this.#span] = [beginning, top, 1];
    [this.#hasEnded, this.#hiddenAt] = [false, undefined];
  }

  #cursorHidden(): void {
    if (!this.#isCursorHidden && this.#isOnMainScreen()) this.#hiddenAt = this.#row();
    this.#isCursorHidden = this.#hasHiddenCursor = true;
  }

  #cursorShown(): void {
    if (this.#hiddenAt !== undefined && this.#beginning === 'log') this.#begin('hidden', this.#hiddenAt);
    if (this.#isCursorHidden && !this.#hasEnded && this.#beginning !== 'log') {
      this.#endsOnFreshRow = this.#isBlank(this.#top + this.#span - 1);
      this.#hasEnded = true;
    }
    [this.#isCursorHidden, this.#hiddenAt] = [false, undefined];
  }

  #lineFed(): void {
    this.#hasGoneUp = false;
    this.#feedsInARow++;
    if (this.#hiddenAt !== undefined) this.#begin('hidden', this.#hiddenAt);
    if (!this.#hasEnded && this.#isOnMainScreen()) this.#span = Math.max(1, this.#row() - this.#top + 1);
  }

  #row(): number {
    const { baseY, cursorY } = this.#xterm.buffer.active;
    return baseY + cursorY;
  }

  #isBlank(row: number): boolean {
    return !this.#xterm.buffer.active.getLine(row)?.translateToString(true);
  }

  #isOnMainScreen(): boolean {
    return this.#xterm.buffer.active.type === 'normal';
  }
}
