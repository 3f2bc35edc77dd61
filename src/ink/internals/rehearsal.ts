import { type CursorRequest, useCursor } from './differences.js';
import { type InkInstance, muted, requireInkMembers } from './instance.js';

interface Renderer {
  /** From Ink 6. */
  lastOutputHeight?: number;
  /** From Ink 6.7, for `useCursor`. */
  cursorPosition?: object | undefined;
  log: ((output: string) => void) & {
    sync(output: string): void;
    isCursorDirty(): boolean;
    setCursorPosition(position: object | undefined): void;
  };
  /** From Ink 6.8. */
  isUnmounting?: boolean;
  /** From Ink 7. */
  interactive?: boolean;
  renderInteractiveFrame(output: string, height: number, staticOutput: string): void;
}

export interface Outcome {
  isCleared: boolean;
  /** Set if the scrollback was wiped too: the `<Static>` rows, which are all that Ink writes back. */
  history: string | undefined;
}

/**
 * Finds out what debug mode hides: when this Ink clears the screen, and where it leaves the cursor.
 * Each frame is handed to the code that writes to a terminal, and what that writes is read and dropped.
 */
export class Rehearsal {
  /** Where the last frame left the cursor, which in some versions is not where the app asked for it. */
  cursor: CursorRequest | undefined;
  readonly #ink: InkInstance & Renderer;
  #height = 0;
  #output = '';
  #standIns = 0;

  constructor(instance: InkInstance) {
    const ink = (this.#ink = instance as InkInstance & Renderer);
    if ('interactive' in ink)
      requireInkMembers(ink, { function: ['renderInteractiveFrame'], number: ['lastOutputHeight'] });
    if (useCursor)
      requireInkMembers(ink, { function: ['log.sync', 'log.isCursorDirty', 'log.setCursorPosition'] });
  }

  /** Whether `useCursor` is in use, or was for the last frame. */
  get hasCursor(): boolean {
    return this.cursor !== undefined || this.#ink.cursorPosition !== undefined;
  }

  /** From version 6.8, Ink spares its last frame if that could repeat `<Static>` rows. */
  get drawsAtExit(): boolean {
    return !('isUnmounting' in this.#ink) || this.#ink.fullStaticOutput === '';
  }

  /** Only the cursor depends on the frame's text, so without one `live` may be left unpainted. */
  draw(height: number, live: string | undefined, isLast: boolean): Outcome {
    const ink = this.#ink;
    const isFull = Math.max(height, this.#height) >= ink.options.stdout.rows;
    this.#height = height;
    let written = '';
    if (isFull || live !== undefined) {
      const output = live ?? String(this.#standIns++);
      written = this.#listen(() =>
        'interactive' in ink ? this.#drawFromInk7(output, isLast) : this.#drawBeforeInk7(output, live),
      );
      this.#output = output;
    }
    if ('lastOutputHeight' in ink) ink.lastOutputHeight = height;
    return {
      isCleared: /\x1b\[2J|\x1b\[1;1H\x1b\[J/.test(written),
      history: written.includes('\x1b[3J') ? ink.fullStaticOutput.replaceAll('\t', ' ') : undefined,
    };
  }

  /** After console output, Ink draws its frame again, with the cursor that the app last asked for. */
  print(): void {
    const { log, cursorPosition } = this.#ink;
    this.#listen(() => {
      log.setCursorPosition(cursorPosition);
      log.sync(this.#terminated(this.#output));
    });
  }

  #drawFromInk7(output: string, isLast: boolean): void {
    const ink = this.#ink;
    const { isUnmounting = false } = ink;
    ink.isUnmounting = isLast;
    ink.renderInteractiveFrame(output, this.#height, '');
    ink.isUnmounting = isUnmounting;
  }

  /** These Inks can't be kept from seeing CI, where they skip the code that decides. So this decides as they do. */
  #drawBeforeInk7(output: string, live: string | undefined): void {
    const { log, lastOutputHeight = this.#height, options } = this.#ink;
    if (lastOutputHeight >= options.stdout.rows) {
      (options.stdout['write'] as (text: string) => void)('\x1b[2J\x1b[3J\x1b[H');
      if (live !== undefined) log.sync(this.#terminated(output));
    } else if (live !== undefined && (output !== this.#output || log.isCursorDirty()))
      log(this.#terminated(output));
  }

  #terminated(output: string): string {
    return this.#height >= this.#ink.options.stdout.rows ? output : `${output}\n`;
  }

  #listen(work: () => void): string {
    const { stdout } = this.#ink.options;
    const { write, isTTY } = stdout;
    const written = muted(this.#ink, (keep) => {
      // Ink's `log` holds the stream itself. On a TTY it would also arrange to show the cursor as the test run ends.
      Object.assign(stdout, { write: keep, isTTY: false });
      try {
        work();
      } finally {
        Object.assign(stdout, { write, isTTY });
      }
    }).join('');
    if (!this.hasCursor) return written;
    // Ink places the cursor last, by moving it up from the end of the frame.
    const last = [...written.matchAll(/(?:\x1b\[(\d+)A)?\x1b\[(\d+)G\x1b\[\?25h|\x1b\[\?25l/g)].at(-1);
    if (!last) return written;
    const [, lift = 0, column] = last;
    const bottom = this.#height - (this.#height >= this.#ink.options.stdout.rows ? 1 : 0);
    this.cursor = column ? { x: Number(column) - 1, y: bottom - Number(lift), visible: true } : undefined;
    return written;
  }
}
