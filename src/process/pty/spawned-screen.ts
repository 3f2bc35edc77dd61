// oxlint-disable typescript/unbound-method -- a method is passed only to mark where a stack trace starts
import { setImmediate } from 'node:timers';
import { cleanUpLater } from '../../host/cleanup.js';
import type { TestOutcome } from '../../host/lifetime.js';
import { rejectUnknownOptions } from '../../messages/suggest.js';
import { describeWait } from '../../screen/condition.js';
import { rememberCaller } from '../../screen/failure.js';
import { encodeKey, encodePaste, encodeTyping } from '../../screen/keys.js';
import type { Condition, Cursor, Exit, Overflow, Picture, Screen, WaitOptions } from '../../screen/screen.js';
import { checkSize } from '../../screen/terminal/emulator.js';
import { checkTimeout, type Launch, LaunchError } from '../launch.js';
import { sendSignal } from '../process-tree.js';
import type { Sandbox } from '../sandbox.js';
import { GaveUp } from './activity/deadline.js';
import { isCrash, isFailure } from './crash.js';
import { Display } from './display.js';
import { Pace } from './pace.js';
import { describeExit, RunningApp } from './running-app.js';
import { untilExit, untilShown } from './waits.js';

interface Settings {
  columns: number;
  rows: number;
  timeout: number;
  waitTimeout: number;
  redact: (text: string) => string;
}

/** An app on a real terminal. */
export class SpawnedScreen implements Screen {
  readonly #launch: Launch;
  readonly #waitTimeout: number;
  readonly #display: Display;
  readonly #app: RunningApp;
  readonly #pace: Pace;
  readonly #keys: string[] = [];
  #lastInput: Promise<unknown> = Promise.resolve();
  /** A frame that `waitFor` found and the app has already replaced. */
  #passed: Picture | undefined;
  #isExitKnown = false;
  #wasSignalled = false;
  /** Describes the step in progress, for a test that runs out of time in it. */
  #describeStep: (() => Error) | undefined;

  private constructor(launch: Launch, { columns, rows, timeout, waitTimeout, redact }: Settings) {
    this.#launch = launch;
    this.#waitTimeout = waitTimeout;
    this.#app = new RunningApp(launch, columns, rows, (text) => this.#display.paint(redact(text)));
    this.#pace = new Pace(this.#app, timeout);
    cleanUpLater(
      () => this.#app.kill(),
      (test) => this.#closeAfter(test),
      () => this.#closeNow(),
    );
    // Last, so that xterm loads while the app starts.
    this.#display = new Display(columns, rows);
  }

  /** @internal */
  static async start(launch: Launch, settings: Settings): Promise<SpawnedScreen> {
    const screen = new SpawnedScreen(launch, settings);
    await screen.#step(SpawnedScreen.start, 'spawnScreen', () => screen.#pace.start());
    // node-pty has forked by the time that it finds this out, so it can only print it.
    const failure =
      screen.#app.exit?.exitCode === 1 && /^(execvp\(3\)|chdir\(2\)) failed.*/.exec(screen.frame);
    if (failure) throw new LaunchError(launch.title, failure[0]);
    return screen;
  }

  get frame(): string {
    return this.#picture.frame;
  }

  get viewport(): string {
    return this.#picture.viewport;
  }

  get styled(): string {
    return this.#picture.styled;
  }

  get cursor(): Cursor {
    return this.#picture.cursor;
  }

  get columns(): number {
    return this.#picture.columns;
  }

  get rows(): number {
    return this.#picture.rows;
  }

  get overflow(): Overflow {
    return this.#picture.overflow;
  }

  get pid(): number {
    return this.#app.terminal.pid;
  }

  get sandbox(): Sandbox {
    if (!this.#launch.sandbox) throw new Error('This command runs with sandbox: false.');
    return this.#launch.sandbox;
  }

  press(...keys: string[]): Promise<void> {
    return this.#input(
      this.press,
      `press(${keys.map((key) => JSON.stringify(key)).join(', ')})`,
      async () => {
        const { emulator } = this.#display;
        if (keys.length === 0) throw new TypeError('press() needs at least one key.');
        // A misspelled key fails before any is sent.
        for (const key of keys) encodeKey(key, emulator.modes);
        for (const [index, key] of keys.entries()) {
          await this.#pace.send(
            () => encodeKey(key, emulator.modes),
            () => this.#keys.push(key),
            key === keys[index + 1] && heldKeys.includes(key),
          );
        }
      },
    );
  }

  type(text: string): Promise<void> {
    return this.#input(this.type, `type(${quote(text)})`, async () => {
      const characters = encodeTyping(text);
      const entry = this.#keys.length;
      let typed = '';
      for (const [index, character] of characters.entries()) {
        const isMidWord = index < characters.length - 1 && character >= ' ';
        await this.#pace.send(
          () => character,
          () => (this.#keys[entry] = quote((typed += character))),
          isMidWord,
        );
      }
    });
  }

  paste(text: string): Promise<void> {
    return this.#input(this.paste, `paste(${quote(text)})`, () =>
      this.#pace.send(
        () => encodePaste(text, this.#display.emulator.modes),
        () => this.#keys.push(`paste ${quote(text)}`),
      ),
    );
  }

  resize(columns: number, rows: number = this.rows): Promise<void> {
    return this.#input(this.resize, `resize(${columns}, ${rows})`, async () => {
      checkSize(columns, rows);
      // Output for the old size is painted at the old size.
      await this.#pace.settle({ horizon: -1 });
      this.#expectRunning();
      this.#display.emulator.resize(columns, rows);
      this.#app.terminal.resize(columns, rows);
      this.#app.cast.add('r', `${columns}x${rows}`);
      await this.#pace.settle();
    });
  }

  /** Sends a signal to the app's own process, and waits for its reaction. */
  kill(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    if (!this.#app.exit) {
      this.#wasSignalled = true;
      sendSignal(this.pid, signal);
    }
    return this.#step(this.kill, `kill("${signal}")`, () => this.#pace.settle());
  }

  async waitFor(condition: Condition, options: WaitOptions = {}): Promise<void> {
    const timeout = this.#timeoutOf('waitFor', options);
    await this.#step(this.waitFor, describeWait(condition), async () => {
      const scene = { app: this.#app, pace: this.#pace, display: this.#display, screen: this };
      this.#passed = await untilShown(scene, condition, timeout);
      if (this.#passed) setImmediate(() => (this.#passed = undefined));
    });
  }

  async waitForExit(options: WaitOptions = {}): Promise<Exit> {
    const timeout = this.#timeoutOf('waitForExit', options);
    const exit = await this.#step(this.waitForExit, 'waitForExit()', () => untilExit(this.#app, timeout));
    this.#isExitKnown = true;
    return exit;
  }

  /** Kills the app and all that it started. Fails if the app had crashed or failed without the test knowing. */
  close(): Promise<void> {
    return this.#step(this.close, 'close()', async () => {
      const wasKnown = this.#isExitKnown;
      const exit = await this.#stop();
      const fault = !wasKnown && this.#describeFault(exit);
      if (fault) throw new GaveUp(fault);
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  get #picture(): Picture {
    return this.#passed ?? this.#display.emulator;
  }

  /** Input goes in the order of the calls, even if the test doesn't await each. */
  #input(method: (...args: never[]) => unknown, call: string, work: () => Promise<void>): Promise<void> {
    return this.#step(method, call, () => {
      const done = this.#lastInput.then(work);
      this.#lastInput = done.catch(() => {});
      return done;
    });
  }

  async #step<T>(method: (...args: never[]) => unknown, call: string, work: () => Promise<T>): Promise<T> {
    const remembered = rememberCaller(method);
    const notes = [`Command: ${this.#launch.title}`];
    const fail = (what: string, cause?: unknown): Error =>
      remembered({ headline: `${call} ${what}.`, picture: this, keys: this.#keys, notes, cause });
    this.#describeStep = () => fail('was still waiting when the test ended');
    this.#passed = undefined;
    try {
      const result = await work();
      if (this.#app.fault && !this.#isExitKnown) throw new GaveUp(this.#app.fault);
      return result;
    } catch (error) {
      if (!(error instanceof GaveUp)) throw error;
      this.#isExitKnown ||= this.#app.exit !== undefined;
      throw fail(`gave up: ${this.#app.fault ?? error.message}`, error.cause);
    } finally {
      this.#describeStep = undefined;
    }
  }

  #timeoutOf(caller: string, options: WaitOptions): number {
    rejectUnknownOptions(caller, options, ['timeout']);
    return checkTimeout(caller, options.timeout ?? this.#waitTimeout);
  }

  #expectRunning(): void {
    if (this.#app.exit) throw new GaveUp(`the app has ${describeExit(this.#app.exit)}`);
  }

  #stop(): Promise<Exit> {
    this.#isExitKnown = true;
    this.#app.kill();
    return this.#app.ended;
  }

  /** What is wrong with an exit that the test never looked at, if anything. */
  #describeFault(exit: Exit): string | undefined {
    const ending = `${describeExit(exit)}. If that is meant, call waitForExit()`;
    if (isCrash(exit, this.frame.slice(-20_000))) return `the app has crashed, and ${ending}`;
    const wasToldToEnd = this.#wasSignalled || this.#keys.includes('ctrl+c');
    return isFailure(exit) && !wasToldToEnd ? `the app has ${ending}` : undefined;
  }

  #closeNow(): void {
    const fault = !this.#isExitKnown && this.#app.exit && this.#describeFault(this.#app.exit);
    this.#app.kill();
    if (!fault) return;
    const headline = `close() gave up: ${fault}.`;
    throw rememberCaller(this.#closeNow)({ headline, picture: this, keys: this.#keys });
  }

  async #closeAfter({ name, failed }: TestOutcome): Promise<void> {
    let hasFailed = true;
    try {
      const interrupted = failed && this.#describeStep?.();
      await (failed ? this.#stop() : this.close());
      if (interrupted) throw interrupted;
      hasFailed = failed;
    } finally {
      if (hasFailed)
        console.error(`Replay this test's terminal: asciinema play ${this.#app.cast.save(name)}`);
    }
  }
}

/** Keys that people hold down, so an app has to take a run of one with no pause for its timers. */
const heldKeys: string[] = ['up', 'down', 'left', 'right', 'pageup', 'pagedown', 'backspace', 'delete'];

function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
