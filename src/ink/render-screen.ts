import type { ReactNode } from 'react';
import { closeAfterTest } from '../host/lifetime.js';
import { describeWait, testCondition } from '../screen/condition.js';
import { formatStoryboard, type Panel } from '../screen/formats/storyboard.js';
import { encodeKey, encodePaste, encodeTyping } from '../screen/keys.js';
import type { Condition, Cursor, Exit, Overflow, Picture, Screen, WaitOptions } from '../screen/screen.js';
import { checkSize } from '../screen/terminal/emulator.js';
import { App } from './app.js';
import { Keyboard } from './keyboard.js';
import { readSettings, type RenderArguments, type Settings } from './options.js';
import { Runner } from './runner.js';
import { checkRuntime } from './scope/activity.js';
import { realNow } from './scope/real-time.js';
import { GaveUp, Steps } from './steps.js';

/** An Ink app that runs in this process. */
export interface InkScreen<Captured = undefined> extends Screen {
  /** Moves the app's clock on, and renders between its timers. */
  advance(milliseconds: number): Promise<void>;
  rerender(element: ReactNode): Promise<void>;
  /** Calls the function as the app's own code, on its clock, and lets the app settle. It is not awaited. */
  run(callback: () => unknown): Promise<void>;
  /** Each step with the frame after it. Needs the `storyboard` option. */
  readonly storyboard: string;
  /** What the kit's `capture` returns now. */
  readonly captured: Captured;
}

/** Mounts the element and resolves once it has settled. */
export async function renderScreen<Store extends object>(
  element: ReactNode,
  ...args: RenderArguments<Store>
): Promise<InkScreen> {
  return openScreen(element, readSettings('renderScreen', args), () => undefined);
}

export async function openScreen<Captured>(
  element: ReactNode,
  settings: Settings,
  capture: () => Captured,
): Promise<InkScreen<Captured>> {
  checkRuntime(settings.waitForIo);
  const screen = new MountedScreen(settings, capture);
  try {
    await screen.start(element);
  } catch (error) {
    await screen.close();
    throw error;
  }
  return screen;
}

class MountedScreen<Captured> implements InkScreen<Captured> {
  readonly #settings: Settings;
  readonly #capture: () => Captured;
  readonly #app: App;
  readonly #keyboard: Keyboard;
  readonly #runner: Runner;
  readonly #steps: Steps;
  readonly #panels: Panel[] = [];
  readonly #withdraw: () => void;

  constructor(settings: Settings, capture: () => Captured) {
    [this.#settings, this.#capture] = [settings, capture];
    this.#app = new App(settings, { watchesIo: true });
    this.#keyboard = new Keyboard(this.#app);
    this.#runner = new Runner(this.#app, this.#keyboard, settings.waitForIo);
    this.#steps = new Steps(this.#app, this.#keyboard, this.#runner, (title) => this.#record(title));
    this.#withdraw = closeAfterTest(
      () => this.close(),
      () => this.#steps.closeNow(),
    );
  }

  get frame(): string {
    return this.#read('frame');
  }

  get viewport(): string {
    return this.#read('viewport');
  }

  get styled(): string {
    return this.#read('styled');
  }

  get cursor(): Cursor {
    return this.#read('cursor');
  }

  get overflow(): Overflow {
    return this.#read('overflow');
  }

  get columns(): number {
    return this.#app.canvas.columns;
  }

  get rows(): number {
    return this.#app.canvas.rows;
  }

  get captured(): Captured {
    this.#steps.refuseEarlyRead('captured');
    return this.#capture();
  }

  get storyboard(): string {
    if (!this.#settings.storyboard)
      throw new Error('screen.storyboard is not recorded. Pass { storyboard: true } to renderScreen.');
    this.#steps.refuseEarlyRead('storyboard');
    this.#steps.throwIfCrashed();
    return formatStoryboard(this.#panels);
  }

  start(element: ReactNode): Promise<void> {
    // At once, so that what a store began as it was created goes on under this screen's clock.
    this.#app.render(element);
    return this.#steps.add('renderScreen()', 'start', () => this.#settle());
  }

  async press(...keys: string[]): Promise<void> {
    // Before the step, so that the error points at the test's line.
    if (keys.length === 0) throw new TypeError('press() needs at least one key.');
    for (const key of keys) encodeKey(key, this.#app.canvas.modes);
    return this.#steps.add(`press(${keys.map(quote).join(', ')})`, `press ${keys.join(', ')}`, async () => {
      for (const key of keys) {
        await this.#send(() => encodeKey(key, this.#app.canvas.modes), key, key);
      }
    });
  }

  type(text: string): Promise<void> {
    return this.#steps.add(`type(${quote(text)})`, `type ${quote(text)}`, async () => {
      for (const [index, bytes] of encodeTyping(text).entries())
        await this.#send(() => bytes, quote(bytes), index === 0 ? quote(text) : undefined);
    });
  }

  paste(text: string): Promise<void> {
    const name = `paste ${quote(text)}`;
    return this.#steps.add(`paste(${quote(text)})`, name, () =>
      this.#send(() => encodePaste(text, this.#app.canvas.modes), name, name),
    );
  }

  resize(columns: number, rows: number = this.rows): Promise<void> {
    return this.#steps.add(`resize(${columns}, ${rows})`, `resize ${columns}×${rows}`, () => {
      checkSize(columns, rows);
      return this.#change(() => this.#app.resize(columns, rows));
    });
  }

  rerender(element: ReactNode): Promise<void> {
    return this.#steps.add('rerender()', 'rerender', () => this.#change(() => this.#app.render(element)));
  }

  run(callback: () => unknown): Promise<void> {
    return this.#steps.add('run()', 'run', () => this.#change(() => this.#app.act(callback)));
  }

  advance(milliseconds: number): Promise<void> {
    return this.#steps.add(`advance(${milliseconds})`, `advance ${milliseconds} ms`, async () => {
      if (this.#settings.clock === 'real')
        throw new TypeError("advance() needs the virtual clock, and this screen has { clock: 'real' }.");
      if (!Number.isFinite(milliseconds) || milliseconds < 0)
        throw new RangeError(`advance() needs milliseconds, 0 or more, not ${milliseconds}.`);
      if (!(await this.#runner.advance(milliseconds, this.#settings.timeout))) throw this.#unsettled();
    });
  }

  async waitFor(condition: Condition, options?: WaitOptions): Promise<void> {
    const call = describeWait(condition);
    let cause: unknown;
    const holds = async (): Promise<boolean> => {
      const result = await testCondition(condition, this);
      cause = result.error;
      return result.holds;
    };
    await this.#steps.wait(call, call.replace(/^waitFor\((.*)\)$/s, 'wait for $1'), () =>
      this.#until(holds, options, () => cause),
    );
  }

  async waitForExit(options?: WaitOptions): Promise<Exit> {
    await this.#steps.wait('waitForExit()', 'wait for exit', () =>
      this.#until(() => this.#app.exit !== undefined, options),
    );
    return this.#app.exit as Exit;
  }

  close(): Promise<void> {
    this.#withdraw();
    return this.#steps.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  #record(title: string): void {
    const { storyboard } = this.#settings;
    if (!storyboard) return;
    const frame = this.#look(storyboard === 'styled' ? 'styled' : 'frame');
    // A flow written for both lanes waits after most keys, and here that has usually happened already.
    if (!title.startsWith('wait for') || frame !== this.#panels.at(-1)?.frame)
      this.#panels.push({ title, frame });
  }

  /** `entry` is how the key shows in the list of keys sent. */
  #send(encode: () => string, name: string, entry: string | undefined): Promise<void> {
    return this.#change(() => {
      if (entry !== undefined) this.#keyboard.sent.push(entry);
      this.#keyboard.send(encode(), name);
    });
  }

  async #change(change: () => void): Promise<void> {
    // The test may have changed a store since the last step.
    this.#app.act(() => {});
    this.#steps.throwIfCrashed();
    if (this.#app.exit) throw new GaveUp(`failed: ${describeExit(this.#app.exit)}.`);
    change();
    await this.#settle();
  }

  async #settle(): Promise<void> {
    if (!(await this.#runner.settle(realNow() + this.#settings.timeout))) throw this.#unsettled();
  }

  #unsettled(): GaveUp {
    return new GaveUp(
      `gave up: the app was still busy after ${this.#settings.timeout} ms. To act while its I/O is under way, pass { waitForIo: false }.`,
    );
  }

  async #until(
    holds: () => boolean | Promise<boolean>,
    options: WaitOptions = {},
    cause?: () => unknown,
  ): Promise<void> {
    const { timeout = this.#settings.timeout } = options;
    const { clock } = this.#app.scope;
    const before = clock.elapsed;
    const stall = await this.#runner.until(() => this.#steps.done.then(holds), realNow() + timeout);
    if (!stall) return;
    const virtual =
      clock.elapsed > before
        ? `, and ${Math.round((clock.elapsed - before) / 1000)} s on the app's clock`
        : '';
    let reason =
      stall === 'idle'
        ? ': nothing is pending, so the screen will not change.'
        : ` after ${timeout} ms${virtual}.`;
    if (this.#app.exit) reason = `: ${describeExit(this.#app.exit)}.`;
    throw new GaveUp(`gave up${reason}`, cause?.());
  }

  #read<Part extends keyof Picture>(part: Part): Picture[Part] {
    this.#steps.refuseEarlyRead(part);
    return this.#look(part);
  }

  #look<Part extends keyof Picture>(part: Part): Picture[Part] {
    if (this.#app.scope.isOpen) this.#app.act(() => {});
    const value = this.#app.canvas[part];
    this.#steps.throwIfCrashed();
    return value;
  }
}

function describeExit({ exitCode, signal, error }: Exit): string {
  return `the app has exited ${error ? `with the error ${quote(error.message)}` : signal ? `on ${signal}` : `with code ${exitCode}`}`;
}

function quote(text: string): string {
  return JSON.stringify(text);
}
