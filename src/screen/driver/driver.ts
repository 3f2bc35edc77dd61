import type { TestOutcome } from '../../host/lifetime.js';
import { rejectUnknownOptions } from '../../messages/suggest.js';
import { escapeUnit, quoteText } from '../../messages/visible.js';
import { type Inspection, inspection } from '../inspection.js';
import { encodePaste, type Key, readKey, splitTyping } from '../keys.js';
import { describeTarget, encodeMouse, locate, type MouseEvent } from '../mouse.js';
import type {
  Cell,
  Condition,
  Cursor,
  Exit,
  Overflow,
  Picture,
  Screen,
  Target,
  TerminalState,
  WaitOptions,
} from '../screen.js';
import { checkSize } from '../terminal/emulator.js';
import { checkTimeout, describeWait, type Outcome, showsText, testCondition } from './condition.js';
import { describeExit, GaveUp, type Input, type Lane } from './lane.js';
import { Steps } from './steps.js';

/** The one implementation of `Screen`. A lane does the sending, settling and waiting. */
export class Driver implements Screen {
  readonly #lane: Lane;
  readonly #steps: Steps;
  readonly #waitTimeout: number;
  /** What had scrolled away before the last input. A wait must not take it for the app's answer. */
  #stale = '';
  #pointer: Cell = { x: 0, y: 0 };

  constructor(lane: Lane, waitTimeout: number) {
    [this.#lane, this.#steps, this.#waitTimeout] = [lane, new Steps(lane), waitTimeout];
  }

  get frame(): string {
    return this.read('frame', () => this.#lane.picture.frame);
  }

  get viewport(): string {
    return this.read('viewport', () => this.#lane.picture.viewport);
  }

  get styled(): string {
    return this.read('styled', () => this.#lane.picture.styled);
  }

  get cursor(): Cursor {
    return this.read('cursor', () => this.#lane.picture.cursor);
  }

  get overflow(): Overflow {
    return this.read('overflow', () => this.#lane.picture.overflow);
  }

  get [inspection](): Inspection {
    return this.read('frame', () => this.#lane.inspection);
  }

  get terminal(): TerminalState {
    return this.read('terminal', () => this.#lane.terminal);
  }

  get columns(): number {
    return this.#lane.picture.columns;
  }

  get rows(): number {
    return this.#lane.picture.rows;
  }

  get exit(): Exit | undefined {
    const exit = this.read('exit', () => this.#lane.exit);
    if (exit) this.#steps.known.exit = true;
    return exit;
  }

  async press(...keys: string[]): Promise<void> {
    if (keys.length === 0) throw new TypeError('press() needs at least one key.');
    // A misspelled key fails before any is sent.
    const parsed = keys.map(readKey);
    const call = `press(${keys.map((key) => quoteText(key)).join(', ')})`;
    return this.step(call, `press ${keys.join(', ')}`, async () => {
      for (const [index, key] of keys.entries()) {
        await this.#strike(parsed[index] as Key, {
          name: key,
          isMidRun: key === keys[index + 1] && heldKeys.includes(key),
          onSent: () => {
            this.#steps.keys.push(key);
            if (key === 'ctrl+c') this.expectEnd('SIGINT');
          },
        });
      }
    });
  }

  type(text: string): Promise<void> {
    return this.step(`type(${quoteText(text)})`, `type ${JSON.stringify(text)}`, async () => {
      const characters = splitTyping(text);
      const entry = this.#steps.keys.length;
      let typed = '';
      for (const [index, character] of characters.entries()) {
        await this.#strike(readKey(character), {
          name: quoteText(character),
          isMidRun: index < characters.length - 1 && character >= ' ',
          onSent: () => void (this.#steps.keys[entry] = quoteText((typed += character))),
        });
      }
    });
  }

  paste(text: string): Promise<void> {
    const name = `paste ${quoteText(text)}`;
    return this.step(`paste(${quoteText(text)})`, `paste ${JSON.stringify(text)}`, () =>
      this.#sendWhole(name, () => encodePaste(text, this.#lane.modes)),
    );
  }

  async write(bytes: string | Uint8Array): Promise<void> {
    const isText = typeof bytes === 'string';
    if (!(isText || ArrayBuffer.isView(bytes)) || bytes.length === 0)
      throw new TypeError('write() needs a string or a Uint8Array that is not empty.');
    const data = isText ? bytes : Buffer.from(bytes);
    const text = isText ? bytes : data.toString('hex').replace(/..(?!$)/g, '$& ');
    const [short, whole] = isText
      ? [quoteText(text), JSON.stringify(text)]
      : [`<${quoteText(text).slice(1, -1)}>`, `<${text}>`];
    return this.step(`write(${showControls(short)})`, `write ${showControls(whole)}`, async () => {
      await this.#sendWhole(`write ${showControls(short)}`, () => data);
      if (data.includes('\x03')) this.expectEnd('SIGINT');
    });
  }

  async click(target: Target): Promise<void> {
    const subject = describeTarget('click()', target);
    return this.step(`click(${subject})`, `click ${subject}`, async () => {
      await this.#point(`click ${subject}`, 'press', target);
      await this.#release(() => encodeMouse('release', this.#pointer, this.#lane.modes));
    });
  }

  async wheel(direction: 'up' | 'down', target?: Target): Promise<void> {
    if (direction !== 'up' && direction !== 'down')
      throw new TypeError(`wheel() needs "up" or "down", not ${JSON.stringify(direction)}.`);
    const subject = target === undefined ? '' : describeTarget('wheel()', target);
    const name = `wheel ${direction}${subject && ` at ${subject}`}`;
    return this.step(`wheel("${direction}"${subject && `, ${subject}`})`, name, () =>
      this.#point(name, direction, target),
    );
  }

  resize(columns: number, rows: number = this.rows): Promise<void> {
    return this.step(`resize(${columns}, ${rows})`, `resize ${columns}×${rows}`, () => {
      checkSize(columns, rows);
      return this.#lane.resize(columns, rows);
    });
  }

  async waitFor(condition: Condition, options: WaitOptions = {}): Promise<void> {
    const subject = describeWait(condition);
    await this.#wait(`waitFor(${subject})`, condition, this.#timeoutOf('waitFor', options));
    this.onStep(`wait for ${subject}`);
  }

  async waitForExit(options: WaitOptions = {}): Promise<Exit> {
    const timeout = this.#timeoutOf('waitForExit', options);
    if (!this.#steps.isClosed || !this.#lane.exit) await this.#wait('waitForExit()', undefined, timeout);
    this.#steps.known.exit = true;
    this.onStep('wait for exit');
    return this.#lane.exit as Exit;
  }

  /** Ends the app. It rejects if the app has crashed, failed or lost a key without the test knowing. */
  close(): Promise<void> {
    return this.#steps.close();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Closes the screen for a test that has ended. */
  protected async closeAfter({ failed }: TestOutcome): Promise<void> {
    const unfinished = failed && this.#steps.describeUnfinished();
    await this.close();
    if (unfinished) throw unfinished;
  }

  /** Closes the screen in a process that is exiting. */
  protected closeNow(): void {
    this.#steps.closeNow();
  }

  /** Queues a step. `call` names it in a failure, and `title` in a storyboard. */
  protected step(call: string, title: string, work: () => Promise<void>): Promise<void> {
    return this.#steps.add(call, async () => {
      await work();
      this.onStep(title);
    });
  }

  /** Called after each step and each wait that has succeeded. */
  protected onStep(_title: string): void {}

  /** Reads a part of the screen for the test, unless a step has yet to run or the app has crashed. */
  protected read<Value>(part: string, look: () => Value): Value {
    this.#steps.refuseEarlyRead(part);
    const value = look();
    this.#steps.throwIfCrashed();
    return value;
  }

  /** The test itself ends the app, so a failing exit is no surprise. */
  protected expectEnd(signal: NodeJS.Signals): void {
    this.#steps.wasToldToEnd = true;
    this.#steps.signals.add(signal);
  }

  /** Call it just before the app gets something to react to. */
  protected noteInput(): void {
    this.#stale = this.#lane.scrolledAway;
  }

  async #strike(key: Key, input: Omit<Input, 'encode'>): Promise<void> {
    const lane = this.#lane;
    await this.#send({ ...input, encode: () => key.press(lane.modes) });
    if (lane.modes.kittyFlags) await this.#release(() => key.release(lane.modes));
  }

  #point(name: string, event: MouseEvent, target: Target | undefined): Promise<void> {
    const lane = this.#lane;
    let cell: Cell | undefined;
    return this.#sendWhole(name, () => {
      if (lane.modes.mouse === 'off')
        throw new GaveUp('failed: the app has not turned the mouse on, so a terminal would send it nothing.');
      const { columns, rows } = lane.picture;
      // The terminal may have shrunk under the pointer.
      const resting = { x: Math.min(this.#pointer.x, columns - 1), y: Math.min(this.#pointer.y, rows - 1) };
      this.#pointer = cell ??= locate(target ?? resting, lane.picture);
      const bytes = encodeMouse(event, cell, lane.modes);
      if (bytes) return bytes;
      throw new GaveUp('failed: the app has chosen mouse mode 9, which does not report the wheel.');
    });
  }

  /** Lets go of a key or a button, if the app still wants to hear of that. */
  async #release(encode: () => string | Buffer | undefined): Promise<void> {
    const bytes = this.#lane.exit ? undefined : encode();
    if (bytes)
      await this.#lane.send({
        name: 'release',
        encode: () => bytes,
        isMidRun: false,
        isRelease: true,
        onSent() {},
      });
  }

  #sendWhole(name: string, encode: Input['encode']): Promise<void> {
    return this.#send({ name, encode, isMidRun: false, onSent: () => void this.#steps.keys.push(name) });
  }

  #send(input: Input): Promise<void> {
    const onSent = (): void => {
      this.#steps.wasToldToEnd = false;
      if (!input.isMidRun) this.noteInput();
      input.onSent();
    };
    return this.#lane.send({ ...input, onSent });
  }

  #timeoutOf(caller: string, options: WaitOptions): number {
    rejectUnknownOptions(caller, options, ['timeout']);
    return checkTimeout(caller, options.timeout ?? this.#waitTimeout);
  }

  #wait(call: string, condition: Condition | undefined, timeout: number): Promise<void> {
    const lane = this.#lane;
    let last: Outcome | undefined;
    const holds = async (): Promise<boolean> => {
      if (condition === undefined) return lane.exit !== undefined;
      last = await testCondition(condition, this, this.#stale);
      return last.holds;
    };
    const isShownIn = (picture: Picture): boolean =>
      condition !== undefined &&
      typeof condition !== 'function' &&
      showsText(condition, picture, this.#stale);
    return this.#steps.wait(call, async () => {
      const stall = await lane.until({
        condition,
        holds,
        isShownIn,
        timeout,
        afterSteps: () => this.#steps.done,
      });
      if (!stall) return;
      const [cause, hint] = [last?.error, last?.hint ? ` ${last.hint}` : ''];
      const still = lane.exit ? `the app has ${describeExit(lane.exit)}` : 'nothing is pending';
      if (lane.exit || stall.kind === 'idle')
        throw new GaveUp(`gave up: ${still}, so the screen will not change.${hint}`, { cause });
      const lead = condition === undefined ? 'gave up: the app was still running' : 'gave up';
      throw new GaveUp(`${lead} after ${timeout} ms${stall.detail}.${hint}`, { cause });
    });
  }
}

/** Keys that people hold down, so an app has to take a run of one with no pause for its timers. */
const heldKeys: string[] = ['up', 'down', 'left', 'right', 'pageup', 'pagedown', 'backspace', 'delete'];

/** JSON leaves DEL and the C1 controls as they are, where nobody would see them. */
function showControls(quoted: string): string {
  return quoted.replace(/[\x7f-\x9f]/g, escapeUnit);
}
