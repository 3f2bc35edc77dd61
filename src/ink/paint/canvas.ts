import { textAbove } from '../../screen/formats/frame.js';
import type { Inspection, LiveArea } from '../../screen/inspection.js';
import type { Cursor, Overflow, Picture } from '../../screen/screen.js';
import type { Modes } from '../../screen/terminal/modes.js';
import type { InkAdapter } from '../internals/adapter.js';
import { renderCanary } from '../internals/canary.js';
import { frameIntervalOf } from '../ink-options.js';
import { LayoutRecord } from './layout-record.js';
import type { Settings } from '../options.js';
import { Display } from './display.js';
import { LazyPainter } from './lazy-painter.js';
import { Pacer } from './pacer.js';
import type { Easel, Painter } from './painter.js';
import { RealPainter } from './real-painter.js';
import { TextRedaction } from './text-redaction.js';

/** What an in-process app shows. It decides when Ink paints, and a painter decides how. */
export class Canvas implements Picture, Easel {
  /** The app sets this after construction, because Ink needs this canvas's size as it starts. */
  ink!: InkAdapter;
  readonly redaction: TextRedaction | undefined;
  readonly inspection: Inspection;
  readonly layout: LayoutRecord;
  readonly display: Display;
  readonly pacer: Pacer;
  readonly #painter: Painter;
  readonly #isReal: boolean;
  readonly #inApp: (work: () => void) => void;
  #state: 'live' | 'released' | 'frozen' = 'live';

  /** `isReal` says that Ink's real renderer paints. */
  constructor(
    settings: Settings,
    isReal: boolean,
    inApp: (work: () => void) => void,
    reply: (data: string) => void,
  ) {
    const { theme, allow, screenReader } = settings;
    this.display = new Display(settings.columns, settings.rows, theme, reply);
    this.layout = new LayoutRecord({
      read: (part) => (screenReader ? undefined : this.ink.layout(part)),
      canWipe: () =>
        !this.modes.alternateScreen && !settings.ink?.debug && settings.ink?.interactive !== false,
    });
    const readArea = (): LiveArea => {
      if (this.#state === 'live') inApp(() => this.#catchUp());
      return this.layout.readArea(this.rows);
    };
    this.inspection = { theme, allow, readArea };
    this.redaction = settings.paths || settings.redact ? new TextRedaction(settings) : undefined;
    this.#isReal = isReal;
    this.#painter = isReal
      ? new RealPainter(this, settings.ink?.patchConsole !== false)
      : new LazyPainter(this, screenReader);
    this.pacer = new Pacer(frameIntervalOf(settings), () => this.#painter.draw());
    this.#inApp = inApp;
  }

  get isInkWriting(): boolean {
    // Ink also writes as it starts, when there is no adapter yet.
    return (this.ink as InkAdapter | undefined)?.isWriting ?? false;
  }

  get columns(): number {
    return this.display.columns;
  }

  get rows(): number {
    return this.display.rows;
  }

  get modes(): Modes {
    return this.display.modes;
  }

  get clears(): number {
    if (this.pacer.isHolding) this.#inApp(() => this.pacer.flush());
    return this.display.clears;
  }

  get isCursorHidden(): boolean {
    return !this.#current().picture.cursor.visible;
  }

  get frame(): string {
    return this.#current().picture.frame;
  }

  get scrolledAway(): string {
    return this.display.hasScrolled ? textAbove(this) : '';
  }

  get viewport(): string {
    return this.#current().picture.viewport;
  }

  get cursor(): Cursor {
    const { cursor } = this.#current().picture;
    if (this.#painter.cursorError) throw this.#painter.cursorError;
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

  /** `now` is the time on the app's clock. */
  committed(now: number, isUrgent: boolean): void {
    if (this.#state !== 'live') return;
    this.#painter.committed();
    this.pacer.committed(now, isUrgent);
  }

  /** Paints now if painting could throw. Otherwise a test that never reads the frame would miss the error. */
  verify(): void {
    if (this.#isStale && this.ink.paintCanThrow) this.#inApp(() => this.#painter.refresh());
  }

  print(text: string, isFromConsole: boolean): void {
    if (this.#state === 'live') this.#painter.print(this.redaction?.text(text) ?? text, isFromConsole);
    else this.write(text);
  }

  write(text: string): void {
    if (this.#state !== 'frozen') this.#painter.write(text);
  }

  erase(): void {
    this.#painter.erase();
  }

  resize(columns: number, rows: number): void {
    this.display.resize(columns, rows);
    this.ink.resized();
  }

  /** The app exits: its last frame stays, and what it writes from now on follows that. */
  release(): void {
    if (this.#state !== 'live') return;
    this.#painter.release(this.pacer.isHolding);
    // The real renderer asks for a frame that was held back, as it unmounts.
    this.pacer.isHolding &&= this.#isReal;
    this.#painter.noteLayout();
    this.layout.keep({ hasExited: true });
    this.#state = 'released';
  }

  /** Nothing changes the screen from now on: the test is done with the app, or its process has ended. */
  freeze(): void {
    if (this.#state === 'live') {
      this.#catchUp();
      this.layout.keep({ hasExited: false });
    }
    this.abandon();
  }

  /** The app has crashed, and what is left of it isn't worth painting. */
  abandon(): void {
    [this.pacer.isHolding, this.#state] = [false, 'frozen'];
  }

  get #isStale(): boolean {
    return this.#state === 'live' && this.#painter.isStale;
  }

  #catchUp(): void {
    this.pacer.flush();
    this.#painter.noteLayout();
  }

  #current(): Display {
    if (this.#isStale || this.pacer.isHolding) this.#inApp(this.#refresh);
    return this.display;
  }

  readonly #refresh = (): void => {
    this.pacer.flush();
    this.#painter.refresh();
  };
}
