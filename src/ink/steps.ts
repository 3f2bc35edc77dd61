import { isNativeError } from 'node:util/types';
import { type Failure, rememberCaller } from '../screen/failure.js';
import type { App } from './app.js';
import type { Keyboard } from './keyboard.js';
import type { Runner } from './runner.js';
import { nextTurn } from './scope/activity.js';

/** Ends a step. It becomes an error that shows the screen and points at the test's line. */
export class GaveUp {
  constructor(
    readonly reason: string,
    readonly cause?: unknown,
  ) {}
}

/** Keeps a screen's steps in order, and sees that the test hears of each failure. */
export class Steps {
  /** Resolves when the steps so far have ended, however they did. */
  done: Promise<unknown> = Promise.resolve();
  readonly #app: App;
  readonly #keyboard: Keyboard;
  readonly #runner: Runner;
  readonly #onEnd: (title: string) => void;
  /** The calls whose steps have not begun. */
  readonly #queued: string[] = [];
  #waits = 0;
  #isCrashLocated = false;
  /** Makes an error that points at the step which sent the first key that is still unread. */
  #failAtUnread: ((failure: Failure) => Error) | undefined;
  /** Once the test has been told of a failure, closing has nothing to add. */
  readonly #hasReported = { crash: false, unread: 0 };

  constructor(app: App, keyboard: Keyboard, runner: Runner, onEnd: (title: string) => void) {
    [this.#app, this.#keyboard, this.#runner, this.#onEnd] = [app, keyboard, runner, onEnd];
  }

  /** Steps run in the order of their calls, even where the test has not awaited one. */
  add(call: string, title: string, work: () => Promise<void>): Promise<void> {
    this.#queued.push(call);
    void this.done.then(() => this.#queued.shift());
    const step = this.#afterSteps(call, title, work);
    this.done = step.catch(() => {});
    // Its own promise, so that a failure which the test never awaits is still an unhandled rejection.
    return step.then();
  }

  /** A wait follows earlier steps but holds no later one back, since that may be what it waits for. */
  wait(call: string, title: string, work: () => Promise<void>): Promise<void> {
    return this.#afterSteps(call, title, () => {
      this.#waits++;
      return work().finally(() => this.#waits--);
    });
  }

  /** The screen from before a key would be stored as the one after it. A wait may look at any time. */
  refuseEarlyRead(part: string): void {
    if (this.#queued.length > 0 && this.#waits === 0)
      throw new Error(`screen.${part} was read before ${this.#queued[0]} had run. Is an await missing?`);
  }

  throwIfCrashed(): void {
    try {
      this.#app.throwIfCrashed();
    } catch (error) {
      this.#hasReported.crash = true;
      throw error;
    }
  }

  /** Closes the app, and throws what the test has not heard of yet. */
  async close(): Promise<void> {
    if (!this.#app.scope.isOpen) return;
    const fail = rememberCaller(Reflect.get(this, 'close'));
    // A rejection is only reported as unhandled at the end of its turn.
    await nextTurn();
    this.closeNow(fail);
  }

  /** As `close`, for a process that is exiting and has no turn left. */
  closeNow(fail: (failure: Failure) => Error = rememberCaller(Reflect.get(this, 'closeNow'))): void {
    const app = this.#app;
    app.close();
    if (!this.#hasReported.crash) this.throwIfCrashed();
    const { unread, sent } = this.#keyboard;
    if (app.failure || unread.length <= this.#hasReported.unread) return;
    throw (this.#failAtUnread ?? fail)({
      headline: `Nothing was listening for input, so the app never read these keys: ${unread.join(', ')}`,
      picture: app.canvas,
      keys: sent,
    });
  }

  /** The app's error stays the very same object, and its stack gains the step, the keys and the test's line. */
  #locateCrash(call: string, fail: (failure: Failure) => Error): void {
    const crash = this.#app.failure?.error;
    if (!(isNativeError(crash) || crash instanceof Error) || this.#isCrashLocated) return;
    this.#isCrashLocated = true;
    const { stack = '' } = fail({
      headline: call,
      picture: { frame: '', columns: 0, rows: 0 },
      keys: this.#keyboard.sent,
    });
    Reflect.set(
      crash,
      'stack',
      `${crash.stack}\nDuring ${call}. ${stack.slice(stack.indexOf('\nKeys sent') + 1)}`,
    );
  }

  #afterSteps(call: string, title: string, work: () => Promise<void>): Promise<void> {
    // oxlint-disable-next-line typescript/unbound-method
    const fail = rememberCaller(this.#afterSteps);
    return this.done.then(async () => {
      try {
        if (!this.#app.scope.isOpen) throw new GaveUp('failed: the screen is closed.');
        this.#app.scope.clock.beginStep();
        await work();
        this.#failAtUnread = this.#keyboard.unread.length > 0 ? (this.#failAtUnread ?? fail) : undefined;
        this.#onEnd(title);
      } catch (error) {
        this.#locateCrash(call, fail);
        this.throwIfCrashed();
        if (!(error instanceof GaveUp)) throw error;
        const { sent: keys, unread } = this.#keyboard;
        this.#hasReported.unread = unread.length;
        const notes = Object.entries({
          'Not read by the app': unread,
          Pending: this.#runner.describePending(),
        })
          .filter(([, items]) => items.length > 0)
          .map(([label, items]) => `${label}: ${items.join(', ')}`);
        throw fail({
          headline: `${call} ${error.reason}`,
          picture: this.#app.canvas,
          keys,
          notes,
          cause: error.cause,
        });
      }
    });
  }
}
