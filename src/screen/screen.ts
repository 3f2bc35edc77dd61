/** Holds what a terminal shows at one moment. The values outlast the app's exit and `close()`. */
export interface Picture {
  /**
   * Holds the scrollback and the visible rows as plain text. It has no escapes, trailing spaces or final
   * newline. It includes `<Static>` rows, console output and what the app wrote to `process.stdout` and
   * `process.stderr`.
   */
  readonly frame: string;
  /** Holds the rows that a person sees without scrolling. */
  readonly viewport: string;
  /**
   * Holds the frame with its colours, attributes and links written under each row. Reading it throws if Ink
   * was loaded without full colour.
   */
  readonly styled: string;
  /** Tells where the cursor is, and whether it is visible. */
  readonly cursor: Cursor;
  /** Gives the terminal's width. */
  readonly columns: number;
  /** Gives the terminal's height. */
  readonly rows: number;
  /** Tells which rows do not fit the terminal. */
  readonly overflow: Overflow;
}

/** Tells which rows do not fit the terminal. */
export interface Overflow {
  /** Lists the frame's rows, counted from 0, that ran past the right edge and continue on the next row. */
  wrapped: number[];
  /** Counts the rows of the app's own area that are above the top edge. */
  above: number;
}

/** Names one cell of the viewport. */
export interface Cell {
  /** Gives the column, counted from 0 at the left edge. */
  x: number;
  /** Gives the row, counted from 0 at the top of the viewport. */
  y: number;
}

/** Gives the cursor's cell and visibility. */
export interface Cursor extends Cell {
  /** Is false while the app hides the cursor. */
  visible: boolean;
}

/** Tells how an app ended. */
export interface Exit {
  /** Gives the exit status, or `null` if a signal ended the process. The app's `process.exitCode` counts. */
  exitCode: number | null;
  /** Names the signal that ended the process, or is `null`. */
  signal: NodeJS.Signals | null;
  /** Holds the error that the app passed to Ink's `exit()`. `spawnScreen` cannot see it. */
  error: Error | undefined;
  /** Holds what the app passed to Ink's `exit()`, if that was no error. `spawnScreen` cannot see it. */
  value?: unknown;
}

/**
 * Tells which terminal modes the app has turned on. An app that exits with one of them on fails the test,
 * unless `allow` has `dirty-terminal`.
 */
export interface TerminalState {
  /** Is true while keys reach the app as they are pressed, and not a line at a time. */
  rawMode: boolean;
  /** Is true while the app draws on the alternate screen, which has no scrollback. */
  alternateScreen: boolean;
  /** Is true while the terminal reports the mouse to the app. */
  mouse: boolean;
  /** Is true while the terminal marks the start and end of pasted text. */
  bracketedPaste: boolean;
  /** Is true while keys are sent in the kitty keyboard protocol. */
  kittyKeyboard: boolean;
  /** Is true while the terminal reports gaining and losing the focus. */
  focusEvents: boolean;
  /**
   * Counts how often the app or Ink has cleared the whole screen. Users see a clear between two frames as
   * flicker.
   */
  clears: number;
}

/**
 * Tells the mouse where to point: at a cell, or at the first cell of a text that is in the viewport just
 * once.
 */
export type Target = string | Cell;

/**
 * Tells `waitFor` what to wait for: text or a pattern in the frame, or a callback that returns a truthy value
 * or asserts.
 */
export type Condition = string | RegExp | ((screen: Screen) => unknown);

/** Configures `waitFor` and `waitForExit`. */
export interface WaitOptions {
  /**
   * Limits the wait, in real milliseconds. In `describeLive`, a spawned screen that has no `timeout` takes
   * the suite's.
   * @default The screen's `timeout`.
   */
  timeout?: number;
}

/**
 * Drives a running app, in this process or under a pseudo-terminal. Await each step: it resolves once the app
 * has settled.
 */
export interface Screen extends Picture, AsyncDisposable {
  /**
   * Tells how the app ended, and is `undefined` while it runs. A test that has read a failing exit is not
   * failed for it.
   */
  readonly exit: Exit | undefined;
  /** Tells which terminal modes are on, and how often the screen was cleared. */
  readonly terminal: TerminalState;
  /**
   * Presses keys, such as `'down'`, `'enter'` or `'ctrl+c'`.
   *
   * A key is one character or one of `up`, `down`, `left`, `right`, `enter`, `escape`, `tab`, `space`,
   * `backspace`, `delete`, `insert`, `home`, `end`, `pageup`, `pagedown` and `f1` to `f12`. It may follow any
   * of `ctrl+`, `shift+`, `alt+` and `super+`.
   *
   * The app gets xterm's bytes, or those of the kitty keyboard protocol once it has turned that on, with
   * releases if it asked for them. Without the protocol, a key whose modifier would be lost is an error, as
   * `shift+enter`, `ctrl+enter`, `ctrl+tab`, `ctrl+shift+a` and `ctrl+1` are.
   */
  press(...keys: string[]): Promise<void>;
  /** Presses one key for each character. */
  type(text: string): Promise<void>;
  /**
   * Sends text in one piece, as a paste. It is bracketed if the app asked for that, and each line break is
   * sent as a carriage return.
   */
  paste(text: string): Promise<void>;
  /**
   * Sends bytes unchanged, in one read. Use it for input that is no key, such as text with Enter, an input
   * method's erase and letter, or a focus report.
   */
  write(bytes: string | Uint8Array): Promise<void>;
  /**
   * Clicks a text or a cell with the left button. Text must be in the viewport just once, and its first cell
   * is clicked. Cells count from 0, as `cursor` does. It is an error unless the app has turned the mouse on.
   */
  click(target: Target): Promise<void>;
  /**
   * Turns the mouse wheel by one notch. The target is like that of `click`. Without one, the pointer stays
   * where it last was, which at first is the top left corner. It is an error unless the app has turned the
   * mouse on.
   */
  wheel(direction: 'up' | 'down', target?: Target): Promise<void>;
  /** Changes the terminal's size. Without `rows`, the height stays as it is. */
  resize(columns: number, rows?: number): Promise<void>;
  /**
   * Waits for text, a pattern or a callback's success. In process, it moves the app's clock on, and gives up
   * at once if nothing could change the screen.
   *
   * Text or a pattern is sought in `frame`, apart from rows that had scrolled away before the last input,
   * `rerender` or `run`. To search those too, pass a callback.
   *
   * A callback ends the wait when it returns a truthy value, or when it asserts without throwing. If it
   * returns `undefined`, its source decides:
   *
   * - A body with braces and no `return` ends the wait, and so does an assertion such as
   * `() => expect(a).toBe(b)`.
   * - A look-up such as `() => rows.find(isDone)` goes on waiting.
   * - A call to your own function ends the wait if that called the global `expect` of vitest or Jest, or a
   * method such as `assert.equal`. For any other function, use braces.
   */
  waitFor(condition: Condition, options?: WaitOptions): Promise<void>;
  /**
   * Waits for the app to end, and tells how it did. An app ends through Ink's `exit()`, `process.exit()` or
   * Ctrl+C. A test that has called this is not failed for a failing exit.
   */
  waitForExit(options?: WaitOptions): Promise<Exit>;
  /**
   * Ends the app. It rejects if the app has crashed, failed or lost a key without the test knowing. The
   * vitest plugin calls it after each test, and `await using` works too.
   */
  close(): Promise<void>;
}
