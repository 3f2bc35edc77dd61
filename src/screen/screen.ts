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
export interface Cursor {
  x: number;
  y: number;
  visible: boolean;
}

export interface Exit {
  /** `null` if a signal ended the process. */
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  /** What the app passed to Ink's `exit()`. Only the in-process lane can see it. */
  error: Error | undefined;
}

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
  press(...keys: string[]): Promise<void>;
  /** Presses one key for each character. */
  type(text: string): Promise<void>;
  /** Sends the text in one piece, bracketed if the app asked for that. */
  paste(text: string): Promise<void>;
  resize(columns: number, rows?: number): Promise<void>;
  waitFor(condition: Condition, options?: WaitOptions): Promise<void>;
  waitForExit(options?: WaitOptions): Promise<Exit>;
  close(): Promise<void>;
}
