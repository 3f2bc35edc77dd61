import { rememberCaller } from '../../messages/caller.js';
import { isError } from '../../messages/is-error.js';
import { drawFrame } from '../draw-frame.js';
import type { Exit } from '../screen.js';
import { describeFault, howToAllow, isFailure } from './checks.js';
import { describeDirt } from './dirty-terminal.js';
import { describeExit, GaveUp, type Lane } from './lane.js';

/** Makes an error that points at the line of the test which called a step. */
type Fail = (headline: string, cause?: unknown, note?: string) => Error;

/** Keeps a screen's steps in order, and sees that the test hears of each failure once. */
export class Steps {
  /** Every key and text sent, as a failure lists them. */
  readonly keys: string[] = [];
  /** Resolves when the steps so far have ended, however they did. */
  done: Promise<unknown> = Promise.resolve();
  isClosed = false;
  /** The last thing that the test did was to ask the app to end, so a failing exit is no surprise. */
  wasToldToEnd = false;
  /** The signals that the test has sent. To die of one is no failure, however long that takes. */
  readonly signals: Set<NodeJS.Signals> = new Set();
  /** What the test has been told of already. Closing has nothing to add to that. */
  readonly known = { crash: false, exit: false, unread: 0, faults: 0 };
  readonly #lane: Lane;
  /** The calls whose steps have not begun. */
  readonly #queued: string[] = [];
  readonly #running = new Map<Fail, string>();
  #waits = 0;
  #isCrashLocated = false;
  /** Points at the step which sent the first key that is still unread. */
  #failAtUnread: Fail | undefined;

  constructor(lane: Lane) {
    this.#lane = lane;
  }

  /** Steps run in the order of their calls, even where the test has not awaited one. */
  add(call: string, work: () => Promise<void>): Promise<void> {
    const fail = this.#rememberCaller();
    this.#queued.push(call);
    const step = this.done.then(() => {
      this.#queued.shift();
      return this.#run(call, fail, work);
    });
    this.done = step.catch(() => {});
    // A promise of its own, so that a failure which the test never awaits is still an unhandled rejection.
    return step.then();
  }

  /** A wait holds no later step back, since that step may be what it waits for. */
  async wait(call: string, work: () => Promise<void>): Promise<void> {
    this.#waits++;
    await this.#run(call, this.#rememberCaller(), work).finally(() => this.#waits--);
  }

  /** Without this, the screen from before a key would be stored as the one after it. A wait may look at any time. */
  refuseEarlyRead(part: string): void {
    if (this.#queued.length > 0 && this.#waits === 0)
      throw new Error(`screen.${part} was read before ${this.#queued[0]} had run. Is an await missing?`);
  }

  throwIfCrashed(): void {
    const { crash } = this.#lane;
    if (!crash) return;
    this.known.crash = true;
    throw crash.error;
  }

  /** The error for a step that is still under way, for a test that has run out of time in it. */
  describeUnfinished(): Error | undefined {
    const [fail, call] = [...this.#running].at(-1) ?? [];
    return fail?.(`${call} was still waiting when the test ended.`);
  }

  /** Ends the app, and rejects with what the test has not heard of yet. */
  async close(): Promise<void> {
    if (this.isClosed) return;
    const fail = this.#rememberCaller();
    await this.#lane.stop();
    this.#conclude(fail);
  }

  /** As `close`, for a process that is exiting and cannot wait. */
  closeNow(): void {
    this.#lane.stopNow();
    this.#conclude(this.#rememberCaller());
  }

  #conclude(fail: Fail): void {
    if (this.isClosed) return;
    this.isClosed = true;
    const { crash, unread, exit, allow } = this.#lane;
    if (crash) return this.known.crash ? undefined : this.throwIfCrashed();
    this.#throwIfFaulted('close()', fail);
    if (unread.length > this.known.unread && !allow.includes('unread-key')) {
      throw (this.#failAtUnread ?? fail)(
        `Nothing was listening for input, so the app never read these keys: ${unread.join(', ')}\n\n${howToAllow('unread-key')}`,
      );
    }
    const problem = exit && !allow.includes('failed-exit') && this.#judge(exit);
    if (problem)
      throw fail(`close() failed: the app has ${problem} ${howToAllow('failed-exit')}`, exit.error);
    // No app can clean up after SIGKILL.
    if (!exit || exit.signal === 'SIGKILL' || allow.includes('dirty-terminal')) return;
    const dirt = describeDirt(this.#lane.aftermath);
    if (dirt) throw fail(`close() failed: ${dirt}`);
  }

  /** What is wrong with the way in which the app ended, unless the test knows of it. */
  #judge(exit: Exit): string | undefined {
    const { hasEndedInCrash, wasStopped } = this.#lane;
    if (wasStopped) return hasEndedInCrash ? 'crashed, though its process lived on.' : undefined;
    // A test that has read this exit has learned nothing of the crash.
    if (hasEndedInCrash && exit.exitCode === 0) return `crashed, and ${describeExit(exit)} all the same.`;
    if (this.known.exit) return undefined;
    const ending = `${describeExit(exit)}. If that is meant, call waitForExit().`;
    if (hasEndedInCrash) return `crashed, and ${ending}`;
    const wasAskedFor = this.wasToldToEnd || (exit.signal !== null && this.signals.has(exit.signal));
    return isFailure(exit) && !wasAskedFor ? ending : undefined;
  }

  #throwIfFaulted(call: string, fail: Fail): void {
    const { faults } = this.#lane;
    const fault = faults[this.known.faults];
    this.known.faults = faults.length;
    if (fault) throw fail(`${call} failed: ${describeFault(fault)}`, fault.cause);
  }

  async #run(call: string, fail: Fail, work: () => Promise<void>): Promise<void> {
    const lane = this.#lane;
    this.#running.set(fail, call);
    try {
      if (this.isClosed) throw new GaveUp('failed: the screen is closed.');
      // An app that is still running has handled the request to end.
      if (this.wasToldToEnd && !lane.exit) this.wasToldToEnd = false;
      lane.beginStep();
      await work();
      this.throwIfCrashed();
      this.#throwIfFaulted(call, fail);
      this.#failAtUnread = lane.unread.length > 0 ? (this.#failAtUnread ?? fail) : undefined;
    } catch (error) {
      this.#locateCrash(call, fail);
      this.throwIfCrashed();
      if (!(error instanceof GaveUp)) throw error;
      this.known.unread = lane.unread.length;
      this.known.exit ||= lane.exit !== undefined;
      // A fault is the likely reason why the step gave up.
      this.#throwIfFaulted(call, fail);
      const note = isError(error.cause) ? `The callback last threw: ${error.cause.message}` : undefined;
      throw fail(`${call} ${error.message}`, error.cause, note);
    } finally {
      this.#running.delete(fail);
    }
  }

  /** The app's error stays the very same object, and its stack gains the step, the keys and the test's line. */
  #locateCrash(call: string, fail: Fail): void {
    const crash = this.#lane.crash?.error;
    if (!isError(crash) || this.#isCrashLocated) return;
    this.#isCrashLocated = true;
    const { stack = '' } = fail(call);
    const where = stack.slice(stack.lastIndexOf('\nKeys sent: ') + 1);
    Reflect.set(crash, 'stack', `${crash.stack}\nDuring ${call}. ${where}`);
  }

  #rememberCaller(): Fail {
    // oxlint-disable-next-line typescript/unbound-method
    const atCaller = rememberCaller(this.#rememberCaller);
    return (headline, cause, note) => atCaller(this.#describeFailure(headline, cause, note));
  }

  /** `headline` says what was sought and the likely cause. The screen and the keys follow it. */
  #describeFailure(headline: string, cause: unknown, note: string | undefined): Error {
    const { picture, notes } = this.#lane;
    const { keys } = this;
    const recent = keys.length > 40 ? [`… ${keys.length - 40} more`, ...keys.slice(-40)] : keys;
    const lines = [`Keys sent: ${recent.join(', ') || 'none'}`, ...notes];
    if (note) lines.push(note);
    const message = [headline, drawFrame(picture), lines.join('\n')].join('\n\n');
    return new Error(message, cause === undefined ? {} : { cause });
  }
}
