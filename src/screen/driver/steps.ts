import { isNativeError } from 'node:util/types';
import { rememberCaller } from '../../messages/caller.js';
import { drawFrame } from '../draw-frame.js';
import { describeExit, GaveUp, type Lane } from './lane.js';

/** Makes an error that points at the line of the test which called a step. */
type Fail = (headline: string, cause?: unknown) => Error;

/** Keeps a screen's steps in order, and sees that the test hears of each failure once. */
export class Steps {
  /** Every key and text sent, as a failure lists them. */
  readonly keys: string[] = [];
  /** Resolves when the steps so far have ended, however they did. */
  done: Promise<unknown> = Promise.resolve();
  isClosed = false;
  /** The test has asked the app to end, so a failing exit is no surprise. */
  wasToldToEnd = false;
  /** What the test has been told of already. Closing has nothing to add to that. */
  readonly known = { crash: false, exit: false, unread: 0 };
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
    const { crash, unread, exit } = this.#lane;
    if (crash) return this.known.crash ? undefined : this.throwIfCrashed();
    if (unread.length > this.known.unread) {
      const keys = unread.join(', ');
      throw (this.#failAtUnread ?? fail)(
        `Nothing was listening for input, so the app never read these keys: ${keys}`,
      );
    }
    if (!exit || this.known.exit) return;
    const ending = `${describeExit(exit)}. If that is meant, call waitForExit().`;
    if (this.#lane.hasEndedInCrash) throw fail(`close() failed: the app has crashed, and ${ending}`);
    // An app says with 130 that its user cancelled, and SIGKILL is how a screen or its sandbox closes.
    const isFailure = exit.signal ? exit.signal !== 'SIGKILL' : exit.exitCode !== 0 && exit.exitCode !== 130;
    if (isFailure && !this.wasToldToEnd) throw fail(`close() failed: the app has ${ending}`);
  }

  async #run(call: string, fail: Fail, work: () => Promise<void>): Promise<void> {
    const lane = this.#lane;
    this.#running.set(fail, call);
    try {
      if (this.isClosed) throw new GaveUp('failed: the screen is closed.');
      lane.beginStep();
      await work();
      this.throwIfCrashed();
      this.#failAtUnread = lane.unread.length > 0 ? (this.#failAtUnread ?? fail) : undefined;
    } catch (error) {
      this.#locateCrash(call, fail);
      this.throwIfCrashed();
      if (!(error instanceof GaveUp)) throw error;
      this.known.unread = lane.unread.length;
      this.known.exit ||= lane.exit !== undefined;
      throw fail(`${call} ${error.message}`, error.cause);
    } finally {
      this.#running.delete(fail);
    }
  }

  /** The app's error stays the very same object, and its stack gains the step, the keys and the test's line. */
  #locateCrash(call: string, fail: Fail): void {
    const crash = this.#lane.crash?.error;
    if (!(isNativeError(crash) || crash instanceof Error) || this.#isCrashLocated) return;
    this.#isCrashLocated = true;
    const { stack = '' } = fail(call);
    const where = stack.slice(stack.lastIndexOf('\nKeys sent: ') + 1);
    Reflect.set(crash, 'stack', `${crash.stack}\nDuring ${call}. ${where}`);
  }

  #rememberCaller(): Fail {
    // oxlint-disable-next-line typescript/unbound-method
    const atCaller = rememberCaller(this.#rememberCaller);
    return (headline, cause) => atCaller(this.#describeFailure(headline, cause));
  }

  /** `headline` says what was sought and the likely cause. The screen and the keys follow it. */
  #describeFailure(headline: string, cause: unknown): Error {
    const { picture, notes } = this.#lane;
    const { keys } = this;
    const recent = keys.length > 40 ? [`… ${keys.length - 40} more`, ...keys.slice(-40)] : keys;
    const lines = [`Keys sent: ${recent.join(', ') || 'none'}`, ...notes];
    if (cause instanceof Error) lines.push(`The callback last threw: ${cause.message}`);
    const message = [headline, drawFrame(picture), lines.join('\n')].join('\n\n');
    return new Error(message, cause === undefined ? {} : { cause });
  }
}
