// There are two painters. The lazy one paints only when a frame is read, or when a paint could throw or carries
// `<Static>` rows. When a frame fills the terminal or places the cursor, it has Ink's terminal code rehearse the
// frame, and reads the clears and the cursor from that. With the `ink` option, Ink's real renderer writes to xterm
// instead. Under both, the pacer stands in for Ink's throttle, on the virtual clock.
import type { InkAdapter } from '../internals/adapter.js';
import type { LayoutRecord } from './layout-record.js';
import type { Display } from './display.js';
import type { TextRedaction } from './text-redaction.js';

/** Gets Ink's output onto the display. The canvas says when. */
export interface Painter {
  /** Whether `refresh` has work to do. */
  readonly isStale: boolean;
  /** Why the cursor's place is not known, if it is not. */
  readonly cursorError: Error | undefined;
  /** Follows every commit. */
  committed(): void;
  /** Follows the commits for which Ink writes a frame to a terminal. */
  draw(): void;
  /** Brings the display up to date, for someone who is about to read it. */
  refresh(): void;
  /** Brings the record of the layout up to date as well. */
  noteLayout(): void;
  /** Puts text, which has been redacted, above the live area. */
  print(text: string, isFromConsole: boolean): void;
  /** Bytes that have reached stdout or stderr. */
  write(text: string): void;
  /** The app has handed the terminal to another program. */
  erase(): void;
  /** The app is about to unmount. `isHolding` says that a commit still waits for its frame. */
  release(isHolding: boolean): void;
}

/** What a painter works with. */
export interface Easel {
  readonly ink: InkAdapter;
  /** Whether what reaches stdout just now is a frame of Ink's. */
  readonly isInkWriting: boolean;
  readonly display: Display;
  readonly layout: LayoutRecord;
  readonly redaction: TextRedaction | undefined;
}
