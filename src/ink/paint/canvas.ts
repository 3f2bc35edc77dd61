import { createRequire } from 'node:module';
import type wrapAnsi from 'wrap-ansi';
import { textAbove } from '../../screen/formats/frame.js';
import type { Inspection } from '../../screen/inspection.js';
import type { Cursor, Overflow, Picture } from '../../screen/screen.js';
import type { Modes } from '../../screen/terminal/modes.js';
import type { InkAdapter } from '../internals/adapter.js';
import { renderCanary } from '../internals/canary.js';
import { LayoutRecord } from '../layout/record.js';
import type { Settings } from '../options.js';
import { Display } from './display.js';
import { TextRedaction } from './text-redaction.js';

/** Decides when Ink paints onto the display. Painting costs the most, so it waits until someone looks. */
export class Canvas implements Picture {
  /** The app sets this after construction, because Ink needs this canvas's size as it starts. */
  ink!: InkAdapter;
  readonly redaction: TextRedaction | undefined;
  readonly inspection: Inspection;
  readonly #layout = new LayoutRecord({
    read: (part) => (this.#isScreenReader ? undefined : this.ink.layout(part)),
    isOnAlternateScreen: () => this.#display.isOnAlternateScreen,
  });
  readonly #display: Display;
  readonly #isScreenReader: boolean;
  readonly #inApp: (work: () => void) => void;
  #isStale = false;
  #cursorError: Error | undefined;
  #state: 'live' | 'released' | 'frozen' = 'live';

  constructor(settings: Settings, inApp: (work: () => void) => void, reply: (data: string) => void) {
    this.#display = new Display(settings.columns, settings.rows, settings.theme, reply);
    const { theme, allow } = settings;
    this.inspection = { theme, allow, readArea: () => this.#layout.readArea(this.#current().rows) };
    this.redaction = settings.paths || settings.redact ? new TextRedaction(settings) : undefined;
    this.#isScreenReader = settings.screenReader;
    this.#inApp = inApp;
  }

  get columns(): number {
    return this.#display.columns;
  }

  get rows(): number {
    return this.#display.rows;
  }

  get modes(): Modes {
    return this.#display.modes;
  }

  get clears(): number {
    return this.#display.clears;
  }

  get isCursorHidden(): boolean {
    return !this.#current().picture.cursor.visible;
  }

  get frame(): string {
    return this.#current().picture.frame;
  }

  get scrolledAway(): string {
    return this.#display.hasScrolled ? textAbove(this) : '';
  }

  get viewport(): string {
    return this.#current().picture.viewport;
  }

  get cursor(): Cursor {
    const { cursor } = this.#current().picture;
    if (this.#cursorError) throw this.#cursorError;
    return cursor;
  }

  get overflow(): Overflow {
    return this.#current().picture.overflow;
  }

  get styled(): string {
    if (renderCanary().hasColor) return this.#current().styled;
    throw new Error(
      'styled needs full colour, and Ink was loaded without it, so styles would be missing or changed.\n\n' +
        'In vitest, add `plugins: [inkproof()]` from inkproof/plugin to the config. ' +
        'Elsewhere, run `node --import inkproof/register`.',
    );
  }

  committed(): void {
    if (this.#state !== 'live') return;
    this.#isStale = true;
    if (this.ink.hasStaticRows) this.#paint(true);
    else if (this.#display.isEmulated || this.#isScreenReader) this.#paint(false);
    else this.#display.makeRoom(this.ink.height);
  }

  /** Paints now if painting could throw. Otherwise a test that never reads the frame would miss the error. */
  verify(): void {
    if (this.#isStale && this.ink.paintCanThrow) this.#current();
  }

  print(text: string): void {
    if (this.#state === 'live') this.#display.print(this.redaction?.text(text) ?? text, this.#refresh);
    else this.write(text);
  }

  write(text: string): void {
    if (this.#state !== 'frozen') this.#display.write(this.redaction?.text(text) ?? text, this.#refresh);
  }

  erase(): void {
    this.#isStale = false;
    this.#display.paint(undefined);
  }

  resize(columns: number, rows: number): void {
    this.#display.resize(columns, rows);
    this.ink.resized();
  }

  /** The app exits: its last frame stays, and what it writes from now on follows that. */
  release(): void {
    if (this.#state !== 'live') return;
    this.#refresh();
    this.#layout.keep();
    this.#state = 'released';
    this.#display.release();
  }

  /** Nothing changes the screen from now on: the test is done with the app, or its process has ended. */
  freeze(): void {
    this.#refresh();
    if (this.#state === 'live') this.#layout.keep();
    this.#state = 'frozen';
  }

  /** The app has crashed, and what is left of it isn't worth painting. */
  abandon(): void {
    [this.#isStale, this.#state] = [false, 'frozen'];
  }

  #current(): Display {
    if (this.#isStale) this.#inApp(this.#refresh);
    return this.#display;
  }

  readonly #refresh = (): void => {
    if (this.#isStale) this.#paint(false);
  };

  #paint(withStatic: boolean): void {
    this.#isStale = false;
    const paint = this.ink.paint();
    if (!paint) return;
    this.#layout.notePaint(paint, withStatic);
    const finish = (text: string): string => this.redaction?.links(text) ?? text;
    const live = this.#isScreenReader ? wrapForScreenReader(paint.live, this.columns) : paint.live;
    this.#cursorError = paint.cursor instanceof Error ? paint.cursor : undefined;
    const area = { live: finish(live), cursor: paint.cursor instanceof Error ? undefined : paint.cursor };
    if (withStatic && paint.scrolled !== '') this.#display.print(finish(paint.scrolled), () => {});
    this.#display.paint(area);
  }
}

/** Ink does this in a terminal, but not in debug mode. */
function wrapForScreenReader(text: string, columns: number): string {
  const { default: wrap } = createRequire(import.meta.url)('wrap-ansi') as { default: typeof wrapAnsi };
  return wrap(text, columns, { trim: false, hard: true });
}
