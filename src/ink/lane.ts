// The in-process lane. This is how a step knows that the app has settled:
// 1. The app runs in a scope, which follows its promises and callbacks. While any scope is open, the timers, `Date`,
//    `Math.random`, the console and the standard streams serve the caller's scope, and pass other callers through.
// 2. React queues its work with inkproof, as it does inside `act`, so it is known when React is idle.
// 3. `async_hooks` and Node's diagnostics channels report the I/O that the scope starts.
// 4. A step delivers one key, and lets the event loop turn until React is idle and that I/O has ended.
import type { Check, Fault } from '../screen/driver/checks.js';
import type { Inspection } from '../screen/inspection.js';
import {
  type Aftermath,
  GaveUp,
  type Input,
  inputLost,
  type Lane,
  type Stall,
  type Wait,
} from '../screen/driver/lane.js';
import type { Exit, Picture, TerminalState } from '../screen/screen.js';
import type { Modes } from '../screen/terminal/modes.js';
import { App } from './app.js';
import { Keyboard } from './keyboard.js';
import type { Settings } from './options.js';
import { Runner } from './runner.js';
import { nextTurn } from './scope/activity.js';

/** Reaches an app that is mounted in this process. */
export class InProcessLane implements Lane {
  readonly app: App;
  /** Here the error itself is caught. */
  readonly hasEndedInCrash = false;
  /** Closing unmounts the app, which gives it no exit. */
  readonly wasStopped = false;
  readonly allow: readonly Check[];
  readonly #timeout: number;
  readonly #keyboard: Keyboard;
  readonly #runner: Runner;

  constructor(settings: Settings) {
    this.allow = settings.allow;
    this.#timeout = settings.timeout;
    this.app = new App(settings, { watchesIo: true });
    this.#keyboard = new Keyboard(this.app);
    this.#runner = new Runner(this.app, this.#keyboard, settings.waitForIo);
  }

  get picture(): Picture {
    this.catchUp();
    return this.app.canvas;
  }

  get inspection(): Inspection {
    this.catchUp();
    return this.app.canvas.inspection;
  }

  get scrolledAway(): string {
    return this.app.canvas.scrolledAway;
  }

  get modes(): Modes {
    return this.app.canvas.modes;
  }

  get terminal(): TerminalState {
    this.catchUp();
    this.app.restoreTerminal();
    return this.app.terminal;
  }

  get aftermath(): Aftermath {
    return this.app.aftermath;
  }

  get exit(): Exit | undefined {
    return this.app.exit;
  }

  get crash(): { error: unknown } | undefined {
    return this.app.findCrash();
  }

  get faults(): readonly Fault[] {
    return this.app.faults;
  }

  get unread(): string[] {
    return this.#keyboard.unread;
  }

  get notes(): string[] {
    if (!this.app.scope.isOpen || this.app.failure) return [];
    return Object.entries({
      'Not read by the app': this.unread,
      Pending: this.#runner.describePending(),
      'File times': this.#runner.describeFileTimes(),
    })
      .filter(([, items]) => items.length > 0)
      .map(([label, items]) => `${label}: ${items.join(', ')}`);
  }

  /** Renders what the test has changed since the last step, as through a store. */
  catchUp(): void {
    if (this.app.scope.isOpen) this.app.act(() => {});
  }

  beginStep(): void {
    this.#runner.beginStep();
  }

  send(input: Input): Promise<void> {
    return this.change(() => {
      const bytes = input.encode();
      input.onSent();
      this.#keyboard.send(bytes, input.isRelease ? undefined : input.name);
    });
  }

  resize(columns: number, rows: number): Promise<void> {
    return this.change(() => this.app.resize(columns, rows));
  }

  /** Does something to an app that is still running, and lets it settle. */
  async change(work: () => void): Promise<void> {
    this.app.act(() => {});
    this.app.throwIfCrashed();
    if (this.exit) throw inputLost(this.exit);
    this.app.canvas.pacer.reopen();
    work();
    await this.settle();
  }

  async settle(): Promise<void> {
    if (!(await this.#runner.settle(this.#timeout))) throw this.#unsettled();
  }

  async advance(milliseconds: number): Promise<void> {
    if (!(await this.#runner.advance(milliseconds, this.#timeout))) throw this.#unsettled();
  }

  async until({ condition, holds, timeout, afterSteps }: Wait): Promise<Stall | undefined> {
    // A wait moves the clock, which must not happen in the middle of a step.
    await afterSteps();
    const look = (): Promise<boolean> => {
      if (condition === undefined && this.#runner.describePending().length === 0) this.app.endIfIdle();
      return holds();
    };
    const { clock } = this.app.scope;
    const before = clock.elapsed;
    const kind = await this.#runner.until(() => afterSteps().then(look), timeout);
    const seconds = Math.round((clock.elapsed - before) / 1000);
    return kind && { kind, detail: clock.elapsed > before ? `, and ${seconds} s on the app's clock` : '' };
  }

  async stop(): Promise<void> {
    // A rejection is only reported as unhandled at the end of its turn.
    await nextTurn();
    this.stopNow();
  }

  stopNow(): void {
    this.app.close();
  }

  #unsettled(): GaveUp {
    return GaveUp.because(
      `the app was still busy after ${this.#timeout} ms. To act while its I/O is under way, pass { waitForIo: false }`,
    );
  }
}
