import type { Theme } from '../../screen/color/palettes.js';
import { PaintedArea } from '../../screen/fit/painted-area.js';
import type { InkRelease } from '../../screen/fit/wipe.js';
import type { Picture } from '../../screen/screen.js';
import { Emulator } from '../../screen/terminal/emulator.js';

/** The emulator as a real app needs it: it answers queries, and can be photographed. */
export class Display {
  readonly emulator: Emulator;
  readonly area: PaintedArea;
  #answers = '';

  constructor(columns: number, rows: number, theme: Theme, findInk: () => InkRelease | undefined) {
    this.emulator = new Emulator({ columns, rows, theme, reply: (answer) => void (this.#answers += answer) });
    const { xterm } = this.emulator;
    xterm.options.windowOptions = { getWinSizeChars: true };
    this.area = new PaintedArea(xterm, findInk);
    this.emulator.countAbove = () => this.area.above;
  }

  /** Returns the answers to any queries in the text. */
  paint(text: string): string {
    this.#answers = '';
    this.emulator.write(text);
    return this.#answers;
  }

  /** Whether reading the frame is cheap enough to do after every paint. */
  get isShort(): boolean {
    return this.emulator.xterm.buffer.active.baseY < 200;
  }

  photograph(): Picture {
    const { frame, viewport, styled, cursor, columns, rows, overflow } = this.emulator;
    return { frame, viewport, styled, cursor, columns, rows, overflow };
  }
}
