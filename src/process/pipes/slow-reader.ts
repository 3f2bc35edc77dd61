import { type Activity, type Look, realNow } from '../../host/activity/activity.js';
import { activityFromProc } from '../../host/activity/linux-activity.js';
import { readWaitForRoom, type WaitForRoom } from '../../host/activity/linux-sleep.js';
import { capacity, type OutputPipe } from './output-pipe.js';

/**
 * Decides when to read a running command's pipe. A reader that keeps up hides, on most runs, that a command
 * exits with output unflushed. This one makes room only once the command has nothing else left to do, so
 * such a command loses the same bytes on every run, and a sound one is not kept waiting.
 */
export class SlowReader {
  #activity: Activity | undefined;
  /** When the output that is now waiting was first looked at. */
  #since: { at: number; look: Look } | undefined;
  /** The thread that was waiting for room at the last read. */
  #writer: string | undefined;
  /** The command always has a timer due soon, as for a spinner, so its timers are not waited for again. */
  #isTicking = false;
  /** Reads in a row that found the pipe full, though no thread was seen to wait for room. */
  #blindReads = 0;
  /** The command retries its writes, or waits in a way that can't be seen, and would be held up at every read. */
  #isEager = false;
  #wasFull = false;

  constructor(
    private readonly pid: number,
    private readonly pipe: OutputPipe,
  ) {}

  /** Whether more output is likely at once. */
  get isStreaming(): boolean {
    return this.#wasFull || this.#isEager;
  }

  /** Whether the writer of the last read has filled the pipe and waits again. It costs far less than `isDue`. */
  isRefilled(): boolean {
    // Asked first, because a writer that has yet to wake still seems to be waiting.
    if (!this.pipe.hasOutput()) return false;
    if (this.#isEager) return true;
    const wait = this.#writer === undefined ? undefined : this.#waitOf(this.#writer);
    return wait !== undefined && (wait === 'blocked' || wait > horizon || this.#isTicking);
  }

  /** `isAwaited` says that a step needs to see the output. */
  isDue(isAwaited: boolean): boolean {
    if (this.#isEager) return true;
    const look = this.#look();
    const since = (this.#since ??= { at: realNow(), look });
    const worked = look.worked - since.look.worked;
    const slept = realNow() - since.at - worked - (look.queued - since.look.queued);
    const writer = look.threads?.find((thread) => this.#waitOf(thread) !== undefined);
    // A thread that is blocked in the write itself can't go on to exit.
    const isStuck =
      writer !== undefined &&
      (this.#isTicking ||
        (look.resting && look.shortestSleep > horizon) ||
        this.#waitOf(writer) === 'blocked');
    const isOverdue = (look.resting && slept > horizon + 50) || worked > longestWork;
    const isUrgent = (isAwaited || this.#blindReads > 0) && (look.resting || worked > longestUrgentWork);
    if (!isStuck && !isOverdue && !isUrgent) return false;
    this.#isEager ||= look === unseen;
    this.#isTicking ||= writer !== undefined && !isStuck && isOverdue;
    this.#writer = writer;
    return true;
  }

  take(): Buffer {
    const chunk = this.pipe.take();
    // Writes that don't fill their pages can leave a full pipe with half as much.
    const isFull = chunk.length >= capacity / 2;
    this.#blindReads = isFull && !this.#writer ? this.#blindReads + 1 : 0;
    this.#isEager ||= this.#blindReads > 3;
    this.#wasFull = isFull;
    this.#since = undefined;
    return chunk;
  }

  #waitOf(thread: string): WaitForRoom | undefined {
    return readWaitForRoom(thread, (fd) => this.pipe.isAt(`/proc/${thread}/fd/${fd}`));
  }

  #look(): Look {
    return (this.#activity ??= activityFromProc(this.pid) ?? (() => unseen))();
  }
}

/** Where /proc shows nothing, the first output is read when it is overdue, and the rest as it comes. */
const unseen: Look = { resting: true, reading: 'no', shortestSleep: 0, bytesRead: 0, worked: 0, queued: 0 };
/** Milliseconds. A timer that is due sooner may be the one that exits, so it gets to run first. */
const horizon = 100;
/** CPU milliseconds after which the output of a command that never rests is read. */
const longestWork = 500;
const longestUrgentWork = 20;
