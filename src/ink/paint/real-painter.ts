import type { InkOptions } from '../ink-options.js';
import { renderCanary } from '../internals/canary.js';
import type { Easel, Painter } from './painter.js';

/** Without the plugin, an old Ink may have seen CI. The lazy painter then serves, with the modes that Ink sets. */
export function needsRealRenderer(ink: InkOptions | undefined): boolean {
  const { isInCi } = renderCanary();
  if (isInCi && ink?.alternateBuffer)
    throw new Error(
      'alternateBuffer needs an Ink that does not know of CI. In vitest, add `plugins: [inkproof()]` from ' +
        'inkproof/plugin to the config. Elsewhere, run `node --import inkproof/register`.',
    );
  return ink !== undefined && (!isInCi || ink.debug === true);
}

/** Lets Ink's own renderer write to xterm, so the display is what a terminal shows, Ink's faults included. */
export class RealPainter implements Painter {
  readonly isStale = false;
  readonly cursorError = undefined;
  readonly #easel: Easel;
  readonly #patchesConsole: boolean;
  #isLayoutStale = false;

  constructor(easel: Easel, patchesConsole: boolean) {
    [this.#easel, this.#patchesConsole] = [easel, patchesConsole];
    easel.display.handOver();
  }

  committed(): void {
    const { ink, display } = this.#easel;
    this.#isLayoutStale = true;
    if (ink.hasStaticRows) this.#notePaint(true);
    display.makeRoom(ink.height);
  }

  draw(): void {
    this.#easel.ink.draw();
  }

  refresh(): void {}

  noteLayout(): void {
    if (this.#isLayoutStale) this.#notePaint(false);
  }

  print(text: string, isFromConsole: boolean): void {
    if (isFromConsole && !this.#patchesConsole) this.#easel.display.write(text, () => {});
    else this.#easel.ink.print(text);
  }

  write(text: string): void {
    const { isInkWriting, display, redaction } = this.#easel;
    // Ink's own text was redacted before layout.
    const shown = isInkWriting ? redaction?.links(text) : redaction?.text(text);
    display.write(shown ?? text, () => {});
  }

  /** Ink does this itself. */
  erase(): void {}

  /** Ink does this itself. */
  release(): void {}

  /** What Ink writes to a terminal may be only the rows that changed, so the whole text takes a paint of its own. */
  #notePaint(withStatic: boolean): void {
    this.#isLayoutStale = false;
    const paint = this.#easel.ink.paint(false);
    if (paint) this.#easel.layout.notePaint(paint, withStatic);
  }
}
