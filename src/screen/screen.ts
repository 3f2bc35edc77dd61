/** What a terminal shows at one moment. */
export interface Picture {
  /** Scrollback and viewport as plain text: no escapes, no trailing spaces, no final newline. */
  readonly frame: string;
  /** The rows that a person sees without scrolling. */
  readonly viewport: string;
  /** The frame with its colours, attributes and link targets written under each row. */
  readonly styled: string;
  readonly cursor: Cursor;
  readonly columns: number;
  readonly rows: number;
  readonly overflow: Overflow;
}

/** What does not fit the terminal. */
export interface Overflow {
  /** The frame's rows, counted from 0, that ran past the right edge and continue on the next row. */
  wrapped: number[];
  /** How many rows of the app's own area are above the top edge. */
  above: number;
}

/** `x` and `y` count cells from 0, from the viewport's top left corner. */
export interface Cell {
  x: number;
  y: number;
}

export interface Cursor extends Cell {
  visible: boolean;
}

export interface Exit {
  /** `null` if a signal ended the process. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  /** The error that the app passed to Ink's `exit()`. Only the in-process lane can see it. */
  error: Error | undefined;
  /** What the app passed to Ink's `exit()`, if that was no error. Only the in-process lane can see it. */
  value?: unknown;
}

/** What the app has done to its terminal, apart from drawing. */
export interface TerminalState {
  /** Keys reach the app as they are pressed, and not a line at a time. */
  rawMode: boolean;
  alternateScreen: boolean;
  mouse: boolean;
  bracketedPaste: boolean;
  kittyKeyboard: boolean;
  focusEvents: boolean;
  /** How often the whole screen has been cleared. Users see a clear between two frames as flicker. */
  clears: number;
}

/** Text that is in the viewport once, or a cell. */
export type Target = string | Cell;

/**
 * Text or a pattern to find in the frame, apart from rows that had scrolled away before the last input.
 * Or a callback, which either returns a truthy value or asserts.
 */
export type Condition = string | RegExp | ((screen: Screen) => unknown);

export interface WaitOptions {
  /** Real milliseconds to wait for the app. Default: 4000, so that it reports before vitest's own limit. */
  timeout?: number;
}

/** A running app, in this process or under a PTY. */
export interface Screen extends Picture, AsyncDisposable {
  /** `undefined` while the app runs, then what `waitForExit` gives. A test that has read a failing exit is not failed for it. */
  readonly exit: Exit | undefined;
  readonly terminal: TerminalState;
  /** Rejects for a key whose modifier a terminal would lose, such as `shift+enter` without the kitty protocol. */
  press(...keys: string[]): Promise<void>;
  /** Presses one key for each character. */
  type(text: string): Promise<void>;
  /** Sends the text in one piece, bracketed if the app asked for that. A line break is sent as CR. */
  paste(text: string): Promise<void>;
  /** Sends the bytes as they are, in one read. */
  write(bytes: string | Uint8Array): Promise<void>;
  /** Presses and releases the left button. The app must have turned the mouse on. */
  click(target: Target): Promise<void>;
  /** Turns the wheel by one notch. Default target: where the pointer last was, at first the top left corner. */
  wheel(direction: 'up' | 'down', target?: Target): Promise<void>;
  resize(columns: number, rows?: number): Promise<void>;
  waitFor(condition: Condition, options?: WaitOptions): Promise<void>;
  waitForExit(options?: WaitOptions): Promise<Exit>;
  close(): Promise<void>;
}
