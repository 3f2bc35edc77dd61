import type { Inspection } from '../inspection.js';
import type { Condition, Exit, Picture, TerminalState } from '../screen.js';
import type { Modes } from '../terminal/modes.js';
import type { Check, Fault } from './checks.js';

/** How a screen reaches its app: in this process, or on a PTY. The driver does all that is the same for both. */
export interface Lane {
  /** What the terminal shows. Reading it never throws the app's error. */
  readonly picture: Picture;
  /** The checks that the test has waived. */
  readonly allow: readonly Check[];
  readonly inspection: Inspection;
  /** The start of the frame, up to the viewport. */
  readonly scrolledAway: string;
  readonly modes: Modes;
  readonly terminal: TerminalState;
  /** What the app has left switched on or off, once it has exited. */
  readonly aftermath: Aftermath;
  readonly exit: Exit | undefined;
  /** What has brought the app down, if anything. It is wrapped, since anything can be thrown. */
  readonly crash: { error: unknown } | undefined;
  /** Whether the app's exit or its last output shows that it crashed, in a lane that cannot catch the error itself. */
  readonly hasEndedInCrash: boolean;
  /** Whether the app was ended by the closing of its screen or its sandbox. */
  readonly wasStopped: boolean;
  /** What has gone wrong without ending the app, oldest first. It holds nothing that `allow` waives. */
  readonly faults: readonly Fault[];
  /** Keys that wait for the app to read them. */
  readonly unread: readonly string[];
  /** Lines that a failure adds under the keys. */
  readonly notes: readonly string[];
  beginStep(): void;
  /** Sends the input and lets the app settle. */
  send(input: Input): Promise<void>;
  /** Resizes the terminal and lets the app settle. */
  resize(columns: number, rows: number): Promise<void>;
  /** Lets the app run until the wait is over. If it is not, the result says why. */
  until(wait: Wait): Promise<Stall | undefined>;
  /** Ends the app at once. The promise resolves when nothing more can be learned of it. */
  stop(): Promise<unknown>;
  /** As `stop`, for a process that is exiting and cannot wait. */
  stopNow(): void;
}

/** How an app has left its terminal. */
export interface Aftermath {
  terminal: TerminalState;
  isEchoOff: boolean;
  isCursorHidden: boolean;
}

/** What a terminal sends at one time, such as a key, a paste or a report of the mouse. */
export interface Input {
  name: string;
  /** Call it as late as possible, since the app can change the modes that decide the bytes. */
  encode: () => string | Buffer;
  /** More of its kind follows at once, as when a key is held down or a word is typed. */
  isMidRun: boolean;
  /** It only follows up on a press, so the app may well have stopped reading, or have ended. */
  isRelease?: boolean;
  onSent: () => void;
}

export interface Wait {
  /** `undefined` for a wait for the exit. */
  condition: Condition | undefined;
  holds: () => Promise<boolean>;
  /** Whether a picture meets a condition that is text or a pattern. */
  isShownIn: (picture: Picture) => boolean;
  timeout: number;
  /** Resolves when the steps that were called so far have ended. */
  afterSteps: () => Promise<unknown>;
}

/** `idle` means that nothing could change the screen any more. `detail` continues the sentence about a timeout. */
export type Stall = { kind: 'idle' } | { kind: 'timeout'; detail: string };

/** Ends a step. Its message follows the call. The driver makes an error of it that shows the screen and points at the test's line. */
export class GaveUp extends Error {
  static because(reason: string): GaveUp {
    return new GaveUp(`gave up: ${reason}.`);
  }
}

export function describeExit({ exitCode, signal, error }: Exit): string {
  if (error) return `exited with the error ${JSON.stringify(error.message)}`;
  return signal ? `been ended by ${signal}` : `exited with code ${exitCode}`;
}

export function inputLost(exit: Exit): GaveUp {
  return new GaveUp(`failed: the app has ${describeExit(exit)}, so the input would be lost.`);
}
