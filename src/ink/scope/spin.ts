import { dirname } from 'node:path';
import { filesThatCalled } from './caller.js';
import type { Clock } from './clock.js';
import { realNow, realSetImmediate } from './real-time.js';
import { outsideScope } from './scope.js';
import { WorkLimit } from './work-limit.js';

/*
 * A loop that reads the clock until some time has passed would never end on a clock that stands still. So a very
 * long run of reads moves the clock. Only the count of reads decides that, so every host gets the same times.
 */

/** Far more than an app reads between two renders, unless it is spinning. */
const READS_BEFORE_FIRST_SPIN = 250_000;
/** An app that has spun once will do it again, and is believed sooner. */
const READS_BEFORE_LATER_SPINS = 2000;
const READS_PER_TICK = 1000;
/** The real milliseconds after which a run of reads is timed, in case it is too slow ever to reach the count. */
const SLOW_RUN = 100;

export class SpinWatch {
  readonly #clock: Clock;
  readonly #timeout: number;
  #threshold = READS_BEFORE_FIRST_SPIN;
  #reads = 0;
  /** Where the clock stood at the first read of this run, and at the latest. */
  #from = 0;
  #at = 0;
  #since = 0;
  #limit: WorkLimit | undefined;

  constructor(clock: Clock, timeout: number) {
    [this.#clock, this.#timeout] = [clock, timeout];
  }

  restart(): void {
    this.#reads = 0;
    this.#limit = undefined;
    this.#from = this.#at = this.#clock.elapsed;
  }

  /** The app is about to read its clock. */
  noteRead(): void {
    if (this.#at !== this.#clock.elapsed) this.restart();
    if (++this.#reads % 8 !== 0) return;
    if (this.#reads === 8) this.#since = realNow();
    else if (realNow() - this.#since > SLOW_RUN) this.#refuseEndlessRun();
    if (this.#reads % READS_PER_TICK !== 0) return;
    if (isReactReading()) this.restart();
    else if (this.#reads >= this.#threshold) this.#tick();
  }

  /** Ticks are 1 ms for the first second, 10 ms up to ten seconds, and so on. A long spin ends soon, and a round one on time. */
  #tick(): void {
    this.#threshold = READS_BEFORE_LATER_SPINS;
    const digits = String(Math.floor(this.#at - this.#from)).length;
    this.#at = this.#clock.elapsed += 10 ** Math.max(0, Math.min(digits - 3, 3));
  }

  #refuseEndlessRun(): void {
    if (!this.#limit) {
      this.#limit = new WorkLimit(this.#timeout);
      // Code that lets the event loop turn can be stopped by its step.
      outsideScope(() => realSetImmediate(() => ([this.#limit, this.#since] = [undefined, realNow()])));
    }
    if (!this.#limit.hasPassed()) return;
    if (isReactReading()) return this.restart();
    throw new Error(
      `The app has been reading its clock in a loop for ${this.#timeout} ms, and the virtual clock stands still while the app runs.\n\n` +
        "If the loop waits for time to pass, pass { clock: 'real' }. If it is only slow, raise the timeout option.",
    );
  }
}

/** React times each component that it renders. Such a read shows that the app's own code has returned. */
function isReactReading(): boolean {
  const files = filesThatCalled(isReactReading, 8);
  // The frames between this one and the reader's are inkproof's own, and their files are all in one folder.
  const caller = files.find((file) => file !== '[native code]' && dirname(file) !== dirname(files[0]!)) ?? '';
  return /[\\/](react|react-reconciler|scheduler)\.development\.js/.test(caller);
}
