import { createRequire } from 'node:module';
import type wrapAnsi from 'wrap-ansi';
import type { Easel, Painter } from './painter.js';

/** Shows the latest frame, cleanly. Painting costs the most, so it waits until someone looks. */
export class LazyPainter implements Painter {
  isStale = false;
  cursorError: Error | undefined;
  readonly #easel: Easel;
  readonly #isScreenReader: boolean;
  #live = '';
  #isErased = false;

  constructor(easel: Easel, isScreenReader: boolean) {
    [this.#easel, this.#isScreenReader] = [easel, isScreenReader];
  }

  committed(): void {
    const { ink, display } = this.#easel;
    if (this.#isErased) this.write('\x1b[?25l');
    [this.isStale, this.#isErased] = [true, false];
    if (ink.hasStaticRows) this.#paint(true);
    else if (display.isEmulated || this.#isScreenReader) this.#paint(false);
    else display.makeRoom(ink.height);
  }

  draw(isLast = false): void {
    // Ink neither clears the screen nor places the cursor for a screen reader.
    if (this.#isScreenReader || this.#isErased) return;
    const { ink, display } = this.#easel;
    const { rehearsal } = ink;
    const { hasCursor } = rehearsal;
    if (hasCursor) this.refresh();
    const { isCleared, history } = rehearsal.draw(ink.height, hasCursor ? this.#live : undefined, isLast);
    if (isCleared) display.clears++;
    if (history !== undefined) display.wipe(this.#finish(history));
    if (hasCursor) this.#placeCursor();
  }

  readonly refresh = (): void => {
    if (this.isStale) this.#paint(false);
  };

  noteLayout(): void {
    this.refresh();
  }

  print(text: string): void {
    const { ink, display } = this.#easel;
    display.print(text, this.refresh);
    if (this.#isScreenReader || !ink.rehearsal.hasCursor) return;
    ink.rehearsal.print();
    this.#placeCursor();
  }

  write(text: string): void {
    const { display, redaction } = this.#easel;
    display.write(redaction?.text(text) ?? text, this.refresh);
  }

  erase(): void {
    [this.isStale, this.#isErased] = [false, true];
    this.#easel.display.paint(undefined);
  }

  release(isHolding: boolean): void {
    if (isHolding || this.#easel.ink.rehearsal.drawsAtExit) this.draw(true);
    this.refresh();
    this.write('\x1b[?25h');
  }

  #paint(withStatic: boolean): void {
    const { ink, display, layout } = this.#easel;
    this.isStale = false;
    const paint = ink.paint(withStatic);
    if (!paint) return;
    layout.notePaint(paint, withStatic);
    this.#live = this.#finish(
      this.#isScreenReader ? wrapForScreenReader(paint.live, display.columns) : paint.live,
    );
    const { cursor } = paint;
    this.cursorError = cursor instanceof Error ? cursor : undefined;
    if (withStatic && paint.scrolled !== '') display.print(this.#finish(paint.scrolled), () => {});
    display.paint({ live: this.#live, cursor: cursor instanceof Error ? undefined : cursor });
  }

  #placeCursor(): void {
    const { ink, display } = this.#easel;
    if (!this.isStale) display.paint({ live: this.#live, cursor: ink.rehearsal.cursor });
  }

  #finish(text: string): string {
    return this.#easel.redaction?.links(text) ?? text;
  }
}

/** Ink does this in a terminal, but not in debug mode. */
function wrapForScreenReader(text: string, columns: number): string {
  const { default: wrap } = createRequire(import.meta.url)('wrap-ansi') as { default: typeof wrapAnsi };
  return wrap(text, columns, { trim: false, hard: true });
}
