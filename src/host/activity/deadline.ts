import { type Look, realNow } from './activity.js';

type Waited = Pick<Look, 'queued'>;

/** A time limit that leaves out the time for which a busy machine kept the app waiting for a CPU. */
export class Deadline {
  readonly #start: number = realNow();
  #starved = 0;

  constructor(
    private readonly timeout: number,
    private readonly first: Waited,
    /** There is a cap, because an app with more busy threads than there are CPUs starves itself. */
    private readonly mostStarved: number = 5 * timeout,
  ) {}

  /** The least time that is left. */
  get remaining(): number {
    return this.timeout - this.#spent;
  }

  /** `look` is called only when the time seems to be up. */
  hasPassed(look: () => Waited): boolean {
    return this.hasSpent(this.timeout, look);
  }

  /** As `hasPassed`, for a point on the way to the limit. */
  hasSpent(milliseconds: number, look: () => Waited): boolean {
    if (this.#spent >= milliseconds)
      this.#starved = Math.min(look().queued - this.first.queued, this.mostStarved);
    return this.#spent >= milliseconds;
  }

  get #spent(): number {
    return realNow() - this.#start - this.#starved;
  }
}
