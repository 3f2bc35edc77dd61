import { performance } from 'node:perf_hooks';
import { Deadline } from '../../host/activity/deadline.js';
import { activityFromProc } from '../../host/activity/linux-activity.js';
import { readProc } from '../../host/activity/proc.js';
import { realNow } from './real-time.js';
import { outsideScope } from './scope.js';

/** A `Deadline` for this process, with its threads and its children. */
export class WorkLimit {
  readonly #deadline: Deadline;
  readonly #first: Times;
  readonly #start = realNow();

  constructor(readonly timeout: number) {
    this.#first = latest && realNow() - latest.at < LOOK_LASTS ? latest : outsideScope(look);
    this.#deadline = outsideScope(() => new Deadline(timeout, { queued: 0 }, 20 * timeout));
  }

  get remaining(): number {
    return outsideScope(() => this.#deadline.remaining);
  }

  hasPassed(): boolean {
    return this.hasSpent(this.timeout);
  }

  hasSpent(milliseconds: number): boolean {
    // A step asks on every turn, and nearly always this is the answer.
    if (realNow() - this.#start < milliseconds) return false;
    return outsideScope(() => this.#deadline.hasSpent(milliseconds, () => ({ queued: this.#starved() })));
  }

  /** Several threads can wait at once, so their sum may exceed the time that has passed. This thread's own work always counts. */
  #starved(): number {
    const [first, now] = [this.#first, look()];
    return Math.max(0, Math.min(now.queued - first.queued, now.at - first.at - (now.worked - first.worked)));
  }
}

/** In milliseconds: when the look was taken, this thread's time on a CPU, and all threads' time waiting for one. */
interface Times {
  at: number;
  worked: number;
  queued: number;
}

/** A look takes longer than most steps. Starting from one that is this many milliseconds old only makes a limit more patient. */
const LOOK_LASTS = 250;

let latest: Times | undefined;
let measure: (() => Omit<Times, 'at'>) | undefined;

function look(): Times {
  measure ??= fromScheduler() ?? estimate;
  return (latest = { ...measure(), at: realNow() });
}

function fromScheduler(): typeof measure {
  const activity = activityFromProc(process.pid, '');
  if (!activity) return undefined;
  return () => ({
    queued: activity().queued,
    worked: Number.parseInt(readProc('thread-self/schedstat') ?? '0') / 1e6,
  });
}

/** Without the scheduler's record, the wait for a CPU is the time for which the event loop had work and used none. */
function estimate(): Omit<Times, 'at'> {
  const { user, system } = process.cpuUsage();
  const worked = (user + system) / 1000;
  return { worked, queued: performance.eventLoopUtilization().active - worked };
}
