import { type Look, realNow } from './activity.js';

/** A time limit that leaves out the time for which a busy machine kept the app waiting for a CPU. */
export class Deadline {
  readonly #start: number = realNow();
  #starved = 0;

  constructor(
    private readonly timeout: number,
    private readonly first: Look,
  ) {}

  /** The least time that is left. */
  get remaining(): number {
    return this.#start + this.timeout + this.#starved - realNow();
  }

  /** `look` is called only when the time seems to be up. */
  hasPassed(look: () => Look): boolean {
    // Capped, because an app with more busy threads than there are CPUs starves itself.
    if (this.remaining <= 0) this.#starved = Math.min(look().queued - this.first.queued, 5 * this.timeout);
    return this.remaining <= 0;
  }
}
