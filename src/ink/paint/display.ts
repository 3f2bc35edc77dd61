import stringWidth from 'string-width';
import type { Theme } from '../../screen/color/palettes.js';
import { joinRows, trimRow } from '../../screen/formats/frame.js';
import type { Cursor, Overflow, Picture } from '../../screen/screen.js';
import { Emulator, MAX_SCROLLBACK, tooManyRows } from '../../screen/terminal/emulator.js';
import { initialModes, type Modes } from '../../screen/terminal/modes.js';
import type { CursorRequest } from '../internals/differences.js';
import { outsideScope } from '../scope/scope.js';

interface Live {
  live: string;
  cursor: CursorRequest | undefined;
}

/**
 * The terminal of an in-process app: rows that have scrolled, and under them the live area that Ink repaints.
 *
 * As long as that is all there is, a frame is those rows joined, and xterm is never loaded. From the first write
 * that moves the cursor or wraps, everything goes through xterm, with the erasing that Ink does in a terminal.
 */
export class Display {
  columns: number;
  rows: number;
  /** The app's own clears are counted here. Those that stand in for Ink's erasing are not. */
  clears = 0;
  readonly #theme: Theme;
  readonly #reply: (data: string) => void;
  #emulator: Emulator | undefined;
  /** A temporary emulator that has been fed the rows, for questions such as `styled` that only xterm can answer. */
  #replay: Emulator | undefined;
  #scrolled = '';
  #scrolledRows: string[] = [];
  /** Those rows, each with its newline. A wait reads the frame after every render, and must not join them anew. */
  #scrolledText = '';
  #area: Live | undefined;
  #height = 0;
  /** The first row of the viewport. It stays where it is when the live area shrinks. */
  #top = 0;
  #isCursorShown = false;
  #bracketedPaste = false;
  #picture: Omit<Picture, 'styled' | 'columns' | 'rows'> | undefined;

  constructor(columns: number, rows: number, theme: Theme, reply: (data: string) => void) {
    [this.columns, this.rows, this.#theme, this.#reply] = [columns, rows, theme, reply];
  }

  /** Once xterm is in use, each paint changes where the next one lands, so none may be skipped. */
  get isEmulated(): boolean {
    return this.#emulator !== undefined;
  }

  /** Whether any row is above the viewport, known without painting. */
  get hasScrolled(): boolean {
    return (this.#emulator?.xterm.buffer.active.baseY ?? this.#top) > 0;
  }

  get modes(): Modes {
    return this.#emulator?.modes ?? { ...initialModes, bracketedPaste: this.#bracketedPaste };
  }

  get picture(): Omit<Picture, 'styled' | 'columns' | 'rows'> {
    return (this.#picture ??= this.#joined() ?? this.#emulated());
  }

  get styled(): string {
    return (this.#emulator ?? this.#replayed()).styled;
  }

  /** Scrolls as painting a live area of this height would, for a commit that is not painted. */
  makeRoom(height: number): void {
    const top =
      this.#scrolledRows.length + (height >= this.rows ? height : Math.max(height, 1) + 1) - this.rows;
    this.#top = Math.max(top, this.#height >= this.rows ? 0 : this.#top);
    this.#height = height;
    this.#changed();
  }

  paint(area: Live | undefined): void {
    const { live, cursor } = this.#area ?? {};
    if (live === area?.live && cursor?.x === area?.cursor?.x && cursor?.y === area?.cursor?.y) return;
    this.#emulator?.write(this.#erasing() + this.#drawing(area));
    this.#area = area;
    this.makeRoom(area ? heightOf(area) : 0);
  }

  /** Puts text above the live area. `settle` must bring that area up to date. */
  print(text: string, settle: () => void): void {
    const rows = this.#emulator || !text.endsWith('\n') ? undefined : this.#plainRows(text.slice(0, -1));
    if (rows) {
      if (this.#scrolledRows.length + rows.length > MAX_SCROLLBACK) throw tooManyRows();
      for (const row of rows) this.#scrolledRows.push(row);
      this.#scrolledText += `${rows.join('\n')}\n`;
    } else {
      const emulator = this.#emulate(settle);
      emulator.write(this.#erasing());
      this.#writeCounting(emulator, text);
      emulator.write(this.#drawing(this.#area));
    }
    this.#scrolled += text;
    this.makeRoom(this.#height);
  }

  /** Ink has wiped the screen and the scrollback, and written `history` back. */
  wipe(history: string): void {
    if (history === this.#scrolled) return;
    const area = this.#area;
    [this.#scrolled, this.#scrolledRows, this.#scrolledText, this.#top] = ['', [], '', 0];
    this.#emulator?.write(`\x1b[2J\x1b[3J\x1b[H${this.#drawing(area)}`);
    if (history) this.print(history, () => {});
    this.makeRoom(this.#height);
  }

  /** Ink's real renderer takes over a fresh terminal. From now on, all that there is to do is `write`. */
  handOver(): void {
    this.#isCursorShown = true;
    this.#emulate(() => {});
  }

  /** Bytes that the app writes to stdout itself, wherever the cursor is. */
  write(text: string, settle: () => void): void {
    this.#changed();
    if (!this.#emulator && text.replace(inertSequences, '') === '') {
      for (const [, mode, state] of text.matchAll(inertSequences)) {
        if (mode === '25') this.#isCursorShown = state === 'h';
        if (mode === '2004') this.#bracketedPaste = state === 'h';
      }
      return;
    }
    this.#writeCounting(this.#emulate(settle), text);
    if (/\x1b(\[[23]J|c)/.test(text)) this.#scrolled = '';
  }

  /** The live area is erased first. A reflowing terminal would keep stale rows of it, and no two agree on which. */
  resize(columns: number, rows: number): void {
    const emulator = this.#emulator ?? (this.#scrolled === '' ? undefined : this.#emulate(() => {}));
    this.paint(undefined);
    outsideScope(() => emulator?.resize(columns, rows));
    [this.columns, this.rows, this.#top] = [columns, rows, 0];
    this.#changed();
  }

  #writeCounting(emulator: Emulator, text: string): void {
    const { clears } = emulator;
    emulator.write(text);
    this.clears += emulator.clears - clears;
  }

  #changed(): void {
    this.#picture = this.#replay = undefined;
  }

  #joined(): Display['picture'] | undefined {
    const area = this.#area;
    const liveRows = this.#emulator ? undefined : area ? this.#plainRows(area.live) : [];
    if (!liveRows) return undefined;
    const height = this.#scrolledRows.length + liveRows.length;
    const liveText = joinRows(liveRows);
    const liveTop = Math.max(0, this.#top - this.#scrolledRows.length);
    const isFull = liveRows.length >= this.rows;
    const y = area?.cursor ? this.#scrolledRows.length + area.cursor.y : height - (isFull ? 1 : 0);
    const x =
      area?.cursor?.x ?? (isFull ? stringWidth(area?.live.slice(area.live.lastIndexOf('\n') + 1) ?? '') : 0);
    const cursor: Cursor = {
      x: Math.min(x, this.columns - 1),
      y: Math.max(0, Math.min(y, height) - this.#top),
      visible: this.#isCursorShown || (area?.cursor?.visible ?? false),
    };
    return {
      frame: liveText ? this.#scrolledText + liveText : joinRows(this.#scrolledRows),
      viewport: joinRows(this.#scrolledRows.slice(this.#top).concat(liveRows.slice(liveTop))),
      cursor,
      overflow: this.#overflow([]),
    };
  }

  #emulated(): Display['picture'] {
    const { frame, viewport, cursor, overflow } = this.#emulator ?? this.#replayed();
    return { frame, viewport, cursor, overflow: this.#overflow(overflow.wrapped) };
  }

  #overflow(wrapped: number[]): Overflow {
    return { wrapped, above: Math.max(0, this.#height - this.rows) };
  }

  /** The text's rows, if a terminal would show them just as they are. */
  #plainRows(text: string): string[] | undefined {
    const plain = text.replace(styleSequences, '');
    if (/[\0-\t\v-\x1f\x7f-\x9f]/.test(plain)) return undefined;
    const rows = plain.split('\n');
    return rows.every((row) => fits(row, this.columns)) ? rows.map(trimRow) : undefined;
  }

  #emulate(settle: () => void): Emulator {
    if (!this.#emulator) settle();
    return (this.#emulator ??= this.#replayed());
  }

  #replayed(): Emulator {
    if (this.#replay) return this.#replay;
    const { columns, rows } = this;
    const emulator = outsideScope(
      () => new Emulator({ columns, rows, convertEol: true, theme: this.#theme, reply: this.#reply }),
    );
    const lowered = this.#top + rows - 1 - this.#scrolledRows.length;
    const scrolling =
      this.#top > 0 && lowered > 0 && this.#height < rows ? `${'\n'.repeat(lowered)}\x1b[${lowered}A` : '';
    const modes = `\x1b[?25${this.#isCursorShown ? 'h' : 'l'}\x1b[?2004${this.#bracketedPaste ? 'h' : 'l'}`;
    emulator.write(modes + this.#scrolled + scrolling + this.#drawing(this.#area));
    return (this.#replay = emulator);
  }

  /** Ink leaves out the final newline of an area that fills the terminal, so that it doesn't scroll. */
  #rowsBelow(area: Live): number {
    return heightOf(area) >= this.rows ? 0 : 1;
  }

  #cursorLift(area: Live): number {
    return area.cursor ? Math.max(0, heightOf(area) - 1 + this.#rowsBelow(area) - area.cursor.y) : 0;
  }

  #drawing(area: Live | undefined): string {
    if (!area) return '';
    const placing = area.cursor
      ? `${'\x1b[A'.repeat(this.#cursorLift(area))}\x1b[${area.cursor.x + 1}G${area.cursor.visible ? '\x1b[?25h' : ''}`
      : '';
    return area.live + '\n'.repeat(this.#rowsBelow(area)) + placing;
  }

  #erasing(): string {
    const area = this.#area;
    if (!area) return '';
    const returning = (area.cursor?.visible ? '\x1b[?25l' : '') + '\x1b[B'.repeat(this.#cursorLift(area));
    // Rows above the top edge are out of the cursor's reach.
    if (heightOf(area) > this.rows) return `${returning}\x1b[2J\x1b[3J\x1b[H${this.#scrolled}`;
    return `${returning}${'\x1b[2K\x1b[A'.repeat(heightOf(area) - 1 + this.#rowsBelow(area))}\x1b[2K\x1b[G`;
  }
}

/** Colours, attributes and links. */
const styleSequences = /\x1b\[[\d;:]*m|\x1b\]8;[^\x07\x1b]*(?:\x07|\x1b\\)/g;
/** What changes no cell: the bell, a title, and the cursor, paste and synchronized-output modes. */
const inertSequences = /\x1b\[\?(25|2004|2026)([hl])|\x1b\][012];[^\x07\x1b]*(?:\x07|\x1b\\)|\x07/g;

function heightOf({ live }: Live): number {
  return live.split('\n').length;
}

function fits(row: string, columns: number): boolean {
  const perhapsWide = row.match(/[^ -~\u2500-\u259f]/g)?.length ?? 0;
  return row.length + perhapsWide <= columns || stringWidth(row) <= columns;
}
