import type { Picture } from '../../screen/screen.js';
import { Emulator } from '../../screen/terminal/emulator.js';

/** The emulator as a real app needs it: it answers queries, and can be photographed. */
export class Display {
  readonly emulator: Emulator;
  #answers = '';

  constructor(columns: number, rows: number) {
    this.emulator = new Emulator({ columns, rows, reply: (answer) => void (this.#answers += answer) });
    const { xterm } = this.emulator;
    xterm.options.windowOptions = { getWinSizeChars: true };
    // Headless xterm has no theme, and apps ask for these to choose between light and dark.
    for (const [code, colour] of colours) {
      xterm.parser.registerOscHandler(code, (data) => {
        if (data === '?') this.#answers += `\x1b]${code};rgb:${colour}\x1b\\`;
        return true;
      });
    }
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

/** Foreground, background and cursor: white on black. */
const colours: [number, string][] = [
  [10, 'ffff/ffff/ffff'],
  [11, '0000/0000/0000'],
  [12, 'ffff/ffff/ffff'],
];
