import { executionAsyncId } from 'node:async_hooks';
import { countLeading } from '../../json/lists.js';

/** After this many in one step, a zero delay counts as Node's 1 ms, so that a timer loop can't hold the step. */
const ZERO_DELAYS_PER_STEP = 100;
/** `clearTimeout` takes the IDs of real timers too, so ours start far above theirs. */
let lastId = 2 ** 40;

/** Virtual time. It stands still until a timer is fired or it is moved. */
export class Clock {
  /** Milliseconds since the screen opened: its `performance.now()`. */
  elapsed = 0;
  /** The timers are sorted with the next one last, where it is cheapest to remove. */
  readonly timers: Timer[] = [];
  /** The timers that were waiting when the app's process ended. */
  readonly dropped: Timer[] = [];
  lastFired: Timer | undefined;
  /** Called while the clock still shows the time that it is leaving. */
  beforeMove: (() => void) | undefined;
  /** Gives the clock of the calling app. A module may refresh a timer that it set under an earlier screen. */
  ofCaller: (() => Clock | undefined) | undefined;
  #zeroDelays = 0;

  constructor(
    /** The date when the screen opened, in milliseconds. */
    public epoch: number,
  ) {}

  get now(): number {
    return this.epoch + Math.floor(this.elapsed);
  }

  get next(): Timer | undefined {
    return this.timers.at(-1);
  }

  beginStep(): void {
    this.#zeroDelays = 0;
  }

  /** Time never goes back: an app that spins may have taken it past `elapsed` already. */
  moveTo(elapsed: number): void {
    if (elapsed <= this.elapsed) return;
    this.beforeMove?.();
    this.elapsed = elapsed;
  }

  dropTimers(): void {
    this.dropped.push(...this.timers.splice(0));
  }

  /** Gives a function that lists the waiting timeouts which the running code sets next, or has just set. */
  timeoutsAroundNow(): () => Timer[] {
    const [first, origin] = [lastId, executionAsyncId()];
    return () =>
      this.timers.filter((timer) => !timer.repeats && timer.id >= first && timer.origin === origin);
  }

  add(timer: Timer): void {
    const isImmediate = timer.delay === 0 && !timer.repeats && this.#zeroDelays++ < ZERO_DELAYS_PER_STEP;
    timer.due = this.elapsed + (isImmediate ? 0 : Math.max(1, timer.delay));
    this.timers.splice(this.#firstDueBy(timer.due), 0, timer);
  }

  remove(timer: Timer): void {
    const index = this.timers.indexOf(timer, this.#firstDueBy(timer.due));
    if (index !== -1) this.timers.splice(index, 1);
  }

  /** Runs a timer now, whenever it is due. */
  fire(timer: Timer): void {
    this.lastFired = timer;
    this.remove(timer);
    if (timer.repeats) this.add(timer);
    timer.callback();
  }

  #firstDueBy(time: number): number {
    return countLeading(this.timers, ({ due }) => due > time);
  }
}

/** What `setTimeout` returns to the app. It has the methods of Node's `Timeout`. */
export class Timer {
  readonly id: number = ++lastId;
  readonly delay: number;
  /** The callback or continuation that set it. */
  readonly origin: number = executionAsyncId();
  due = 0;
  /** Set where a real timer does the same job, and so fires once enough real time has passed. */
  hasRealTwin = false;
  #isReferenced = true;
  #isCleared = false;
  #clock: Clock;

  constructor(
    clock: Clock,
    readonly callback: () => void,
    delay: unknown,
    readonly repeats: boolean,
  ) {
    const milliseconds = Math.trunc(Number(delay));
    this.delay = milliseconds > 0 && milliseconds < 2 ** 31 ? milliseconds : 0;
    this.#clock = clock;
    clock.add(this);
  }

  get isCleared(): boolean {
    return this.#isCleared;
  }

  close(): this {
    this.#isCleared = true;
    this.#clock.remove(this);
    return this;
  }

  refresh(): this {
    this.#clock.remove(this);
    this.#clock = this.#clock.ofCaller?.() ?? this.#clock;
    if (!this.#isCleared) this.#clock.add(this);
    return this;
  }

  ref(): this {
    this.#isReferenced = true;
    return this;
  }

  unref(): this {
    this.#isReferenced = false;
    return this;
  }

  hasRef(): boolean {
    return this.#isReferenced;
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
