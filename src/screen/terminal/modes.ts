import type { Terminal } from '@xterm/headless';
import type { TerminalState } from '../screen.js';
import { watchCsi } from './watch-csi.js';

/** What an app has switched on by writing to its terminal. */
export interface Modes {
  readonly alternateScreen: boolean;
  readonly applicationCursorKeys: boolean;
  readonly bracketedPaste: boolean;
  readonly focusEvents: boolean;
  /** The kitty keyboard protocol's flags. With 0 it is off. */
  readonly kittyFlags: number;
  /** `presses` is the oldest protocol, which reports neither releases nor the wheel. */
  readonly mouse: 'off' | 'presses' | 'buttons';
  readonly mouseEncoding: 'bytes' | 'utf8' | 'sgr' | 'urxvt' | 'pixels';
}

export const initialModes: Modes = {
  alternateScreen: false,
  applicationCursorKeys: false,
  bracketedPaste: false,
  focusEvents: false,
  kittyFlags: 0,
  mouse: 'off',
  mouseEncoding: 'bytes',
};

export function terminalState(modes: Modes, rawMode: boolean, clears: number): TerminalState {
  return {
    rawMode,
    alternateScreen: modes.alternateScreen,
    mouse: modes.mouse !== 'off',
    bracketedPaste: modes.bracketedPaste,
    kittyKeyboard: modes.kittyFlags !== 0,
    focusEvents: modes.focusEvents,
    clears,
  };
}

/** Follows an xterm's modes, with those that xterm does not know or does not show, and counts its clears. */
export class ModeWatcher {
  clears = 0;
  readonly #xterm: Terminal;
  #mouseEncoding: Modes['mouseEncoding'] = 'bytes';
  /** The kitty protocol keeps a stack of flags for each of the two screens. The last entry is in force. */
  #kittyStacks = { normal: [0], alternate: [0] };
  /** Whether the cursor was last placed by row and column, and not relative to where it was. */
  #isPlacedAbsolutely = false;

  constructor(xterm: Terminal, reply: (answer: string) => void) {
    this.#xterm = xterm;
    this.#watchMouseEncoding();
    this.#speakKitty(reply);
    this.#countClears();
    xterm.parser.registerEscHandler({ final: 'c' }, () => {
      this.clears++;
      [this.#mouseEncoding, this.#kittyStacks] = ['bytes', { normal: [0], alternate: [0] }];
      return false;
    });
  }

  get modes(): Modes {
    const { applicationCursorKeysMode, bracketedPasteMode, sendFocusMode, mouseTrackingMode } =
      this.#xterm.modes;
    return {
      alternateScreen: this.#xterm.buffer.active.type === 'alternate',
      applicationCursorKeys: applicationCursorKeysMode,
      bracketedPaste: bracketedPasteMode,
      focusEvents: sendFocusMode,
      kittyFlags: this.#kittyStack.at(-1) ?? 0,
      mouse: mouseTrackingMode === 'none' ? 'off' : mouseTrackingMode === 'x10' ? 'presses' : 'buttons',
      mouseEncoding: this.#mouseEncoding,
    };
  }

  get #kittyStack(): number[] {
    return this.#kittyStacks[this.#xterm.buffer.active.type];
  }

  #watchMouseEncoding(): void {
    watchCsi(this.#xterm, { prefix: '?', final: 'h' }, (modes) => {
      for (const mode of modes) this.#mouseEncoding = mouseEncodings[mode] ?? this.#mouseEncoding;
    });
    watchCsi(this.#xterm, { prefix: '?', final: 'l' }, (modes) => {
      if (modes.some((mode) => mouseEncodings[mode] === this.#mouseEncoding)) this.#mouseEncoding = 'bytes';
    });
  }

  #speakKitty(reply: (answer: string) => void): void {
    watchCsi(this.#xterm, { prefix: '?', final: 'u' }, () => reply(`\x1b[?${this.modes.kittyFlags}u`));
    watchCsi(this.#xterm, { prefix: '>', final: 'u' }, ([flags = 0]) =>
      this.#kittyStack.push(flags & ALL_KITTY_FLAGS),
    );
    watchCsi(this.#xterm, { prefix: '<', final: 'u' }, ([count]) => this.#kittyStack.splice(-(count || 1)));
    watchCsi(this.#xterm, { prefix: '=', final: 'u' }, ([flags = 0, how]) => {
      const old = this.#kittyStack.pop() ?? 0;
      this.#kittyStack.push((how === 2 ? old | flags : how === 3 ? old & ~flags : flags) & ALL_KITTY_FLAGS);
    });
  }

  /** Erasing down from the corner is a clear only if the app went there on purpose. A prompt on the first row erases the same cells. */
  #countClears(): void {
    for (const final of 'HfAFG')
      watchCsi(this.#xterm, { final }, () => (this.#isPlacedAbsolutely = 'Hf'.includes(final)));
    watchCsi(this.#xterm, { final: 'J' }, ([part = 0]) => {
      const { cursorX, cursorY } = this.#xterm.buffer.active;
      if (part === 2 || (part === 0 && this.#isPlacedAbsolutely && cursorX + cursorY === 0)) this.clears++;
      this.#isPlacedAbsolutely = false;
    });
  }
}

const ALL_KITTY_FLAGS = 0b11111;

const mouseEncodings: Record<number, Modes['mouseEncoding']> = {
  1005: 'utf8',
  1006: 'sgr',
  1015: 'urxvt',
  1016: 'pixels',
};
