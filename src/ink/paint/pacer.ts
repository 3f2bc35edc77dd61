/**
 * Ink's throttle, on the app's clock. The first commit is drawn at once, and those that follow within the interval
 * share one later frame. Ink's own timer won't do, since a step does not move the clock and would end on an old frame.
 */
export class Pacer {
  /** Whether a commit is waiting for its frame. */
  isHolding = false;
  readonly #interval: number;
  readonly #draw: () => void;
  #opensAt = 0;

  constructor(interval: number, draw: () => void) {
    [this.#interval, this.#draw] = [interval, draw];
  }

  /** When a commit that is being held back gets its frame. */
  get due(): number {
    return this.isHolding ? this.#opensAt : Infinity;
  }

  committed(now: number, isUrgent: boolean): void {
    this.isHolding = true;
    if (isUrgent) this.flush();
    else if (now >= this.#opensAt) {
      this.#opensAt = now + this.#interval;
      this.flush();
    }
  }

  flush(): void {
    if (!this.isHolding) return;
    this.isHolding = false;
    this.#draw();
  }

  /** The clock has reached `due`. The frame that was held back starts the next interval. */
  expire(): void {
    this.#opensAt += this.#interval;
    this.flush();
  }

  /** Takes the interval to be over, as it is by the time that a person has seen the frame and pressed a key. */
  reopen(): void {
    this.#opensAt = 0;
  }
}
