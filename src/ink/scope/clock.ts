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
    this.remove(timer);
    if (timer.repeats) this.add(timer);
    timer.callback();
  }

  #firstDueBy(time: number): number {
    let [low, high] = [0, this.timers.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.timers[middle] as Timer).due > time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** What `setTimeout` returns to the app. It has the methods of Node's `Timeout`. */
export class Timer {
  readonly id: number = ++lastId;
  readonly delay: number;
  due = 0;
  #isReferenced = true;
  #isCleared = false;
  readonly #clock: Clock;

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

  close(): this {
    this.#isCleared = true;
    this.#clock.remove(this);
    return this;
  }

  refresh(): this {
    this.#clock.remove(this);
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
