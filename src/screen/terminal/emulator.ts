import { createRequire } from 'node:module';
import type * as Xterm from '@xterm/headless';
import { requireMembers } from '../../host/members.js';
import type { Theme } from '../color/palettes.js';
import { answerColorQueries } from '../color/queries.js';
import { joinRows, trimRow } from '../formats/frame.js';
import { formatStyled } from '../formats/styled.js';
import type { Cursor, Overflow, Picture } from '../screen.js';
import { cellMembers, readRuns } from './cell-styles.js';
import { createWidthProvider } from './cell-widths.js';
import { type Modes, ModeWatcher } from './modes.js';

export interface EmulatorOptions {
  columns: number;
  rows: number;
  /** Treat a line feed as CR LF, where no tty driver does that. Default: false. */
  convertEol?: boolean;
  /** Decides the answers to queries about colours. Default: `dark`. */
  theme?: Theme;
  /** Gets the terminal's answers to the app's queries. Default: they are dropped. */
  reply?: (data: string) => void;
}

export const MAX_SCROLLBACK = 200_000;

/** The parts of xterm's core that its public API lacks. */
interface Core {
  _writeBuffer: { writeSync(data: string | Uint8Array): void };
  _oscLinkService: { getLinkData(id: number): { uri: string } | undefined };
  coreService: { isCursorHidden: boolean };
}

/** A real terminal, xterm, that is written and read synchronously. */
export class Emulator implements Picture {
  /** A lane may add parser hooks to it, or read more of its state. */
  readonly xterm: Xterm.Terminal;
  /** A lane that knows which of the scrolled rows are history replaces this. */
  countAbove = (): number => this.xterm.buffer.active.baseY;
  readonly #core: Core;
  readonly #watcher: ModeWatcher;
  #rows: string[] | undefined;

  constructor({ columns, rows, convertEol = false, theme = 'dark', reply }: EmulatorOptions) {
    const { Terminal } = createRequire(import.meta.url)('@xterm/headless') as typeof Xterm;
    this.xterm = new Terminal({
      cols: columns,
      rows,
      convertEol,
      scrollback: MAX_SCROLLBACK,
      allowProposedApi: true,
      logLevel: 'off',
    });
    this.#core = (this.xterm as unknown as { _core: Core })._core;
    requireMembers("xterm's core", this.#core, {
      function: ['_writeBuffer.writeSync', '_oscLinkService.getLinkData'],
      boolean: ['coreService.isCursorHidden'],
    });
    requireMembers("xterm's cell", this.xterm.buffer.active.getNullCell(), cellMembers);
    const widths = createWidthProvider();
    this.xterm.unicode.register(widths);
    this.xterm.unicode.activeVersion = widths.version;
    if (reply) this.xterm.onData(reply);
    if (reply) answerColorQueries(this.xterm.parser, theme, reply);
    this.#watcher = new ModeWatcher(this.xterm, (answer) => reply?.(answer));
  }

  /** xterm's public `write` waits on a timer, so it would stall under fake timers. */
  write(data: string | Uint8Array): void {
    this.#rows = undefined;
    this.#core._writeBuffer.writeSync(data);
  }

  resize(columns: number, rows: number): void {
    this.#rows = undefined;
    this.xterm.resize(columns, rows);
  }

  get columns(): number {
    return this.xterm.cols;
  }

  get rows(): number {
    return this.xterm.rows;
  }

  get modes(): Modes {
    return this.#watcher.modes;
  }

  get clears(): number {
    return this.#watcher.clears;
  }

  get frame(): string {
    return joinRows(this.#text());
  }

  get viewport(): string {
    return joinRows(this.#text().slice(this.xterm.buffer.active.baseY));
  }

  get styled(): string {
    const text = this.#text();
    const scratch = this.xterm.buffer.active.getNullCell();
    const linkOf = (id: number): string | undefined => this.#core._oscLinkService.getLinkData(id)?.uri;
    return formatStyled(
      this.#lines().map((line, y) => ({ text: text[y] ?? '', runs: readRuns(line, scratch, linkOf) })),
    );
  }

  get cursor(): Cursor {
    const { cursorX, cursorY } = this.xterm.buffer.active;
    return {
      x: Math.min(cursorX, this.columns - 1),
      y: cursorY,
      visible: !this.#core.coreService.isCursorHidden,
    };
  }

  get overflow(): Overflow {
    const wrapped = this.#lines().flatMap((line, y) => (line.isWrapped && y > 0 ? [y - 1] : []));
    return { wrapped, above: this.countAbove() };
  }

  #lines(): Xterm.IBufferLine[] {
    const buffer = this.xterm.buffer.active;
    if (buffer.baseY >= MAX_SCROLLBACK) throw tooManyRows();
    return Array.from({ length: buffer.length }, (_, y) => buffer.getLine(y) as Xterm.IBufferLine);
  }

  #text(): string[] {
    return (this.#rows ??= this.#lines().map((line) =>
      trimRow(line.translateToString(true, 0, this.columns)),
    ));
  }
}

export function tooManyRows(): RangeError {
  return new RangeError('The screen has passed the limit of 200,000 rows, so its first rows would be lost.');
}

export function checkSize(columns: number, rows: number): void {
  for (const [name, size, least] of [
    ['columns', columns, 2],
    ['rows', rows, 1],
  ] as const) {
    if (!Number.isInteger(size) || size < least || size > 10_000)
      throw new RangeError(
        `${name} must be a whole number from ${least} to 10,000, not ${JSON.stringify(size)}.`,
      );
  }
}
