import type { Stall } from '../screen/driver/lane.js';
import { type App, endlessLoop, MOST_COMMITS_IN_A_ROW } from './app.js';
import { hasReactWork } from './internals/react-work.js';
import { activeRequests, type Pending } from './internals/real-work.js';
import type { Keyboard } from './keyboard.js';
import { activityOf, isProcessActive, nextCallback, nextTurn } from './scope/activity.js';
import type { Timer } from './scope/clock.js';
import { GRACE, RealDate, realNow } from './scope/real-time.js';
import { WorkLimit } from './scope/work-limit.js';

/** The share of a wait's limit for which an open stream or a worker keeps the clock from running ahead. */
const PATIENCE = 0.75;
/** How often, in real milliseconds, to see whether a timer that is being held back may fire. */
const POLL = 20;

/** Lets an app run: until it is quiet, through a stretch of virtual time, or until something holds. */
export class Runner {
  readonly #app: App;
  readonly #keyboard: Keyboard;
  readonly #waitsForIo: boolean;

  constructor(app: App, keyboard: Keyboard, waitsForIo: boolean) {
    [this.#app, this.#keyboard, this.#waitsForIo] = [app, keyboard, waitsForIo];
  }

  beginStep(): void {
    const { clock, spin, fileTimes } = this.#app.scope;
    clock.beginStep();
    spin.restart();
    fileTimes.beginStep();
  }

  /** Runs promises, renders, I/O and zero-delay timers until none is left. False if that takes more than `timeout`. */
  settle(timeout: number): Promise<boolean> {
    return this.#settle(new WorkLimit(timeout));
  }

  /** A frame that Ink's throttle holds back is drawn too, unless the step goes on to a timer that is due before it. */
  async #settle(limit: WorkLimit, nextStop = (): number | undefined => undefined): Promise<boolean> {
    const app = this.#app;
    const { pacer } = app.canvas;
    for (let renders = 0, quietTurns = 0; ;) {
      await nextTurn();
      app.canvas.verify();
      app.throwIfCrashed();
      if (!app.scope.isOpen) return true;
      const pending = this.#pending();
      const holds = (hold: Pending['hold']): boolean => pending.some((each) => each.hold === hold);
      const { next, elapsed } = app.scope.clock;

      if (holds('turn')) renders = 0;
      else if (hasReactWork()) {
        if (++renders > MOST_COMMITS_IN_A_ROW) app.crash(endlessLoop());
      } else if (this.#waitsForIo && holds('step')) {
        renders = quietTurns = 0;
        if (next && pending.some(({ timeouts }) => timeouts?.isOverdue)) this.#fire(next);
        else await pause(limit, pending);
      } else if (this.#keyboard.deliver()) quietTurns = 0;
      else if (next && next.due <= elapsed) this.#fire(next);
      else if (pacer.isHolding && nextStop() === undefined) app.act(() => pacer.flush());
      else if (pacer.due <= (nextStop() ?? -1)) app.act(() => pacer.expire());
      // What the test has just written to an open socket arrives within two turns.
      else if (pending.length === 0 || ++quietTurns > 2) return true;
      if (limit.hasPassed() && !app.failure) return false;
    }
  }

  async advance(milliseconds: number, timeout: number): Promise<boolean> {
    const { clock } = this.#app.scope;
    const end = clock.elapsed + milliseconds;
    const nextStop = (): number | undefined =>
      clock.next && clock.next.due <= end ? clock.next.due : undefined;
    for (;;) {
      if (!(await this.#settle(new WorkLimit(timeout), nextStop))) return false;
      if (!this.#app.scope.isOpen) return true;
      if (!clock.next || clock.next.due > end) break;
      this.#fire(clock.next);
    }
    clock.moveTo(end);
    return true;
  }

  /** Lets the app run, and its clock with it, until the condition holds. If it never does, the result says why. */
  async until(holds: () => boolean | Promise<boolean>, timeout: number): Promise<Stall['kind'] | undefined> {
    const stall = await this.#until(holds, timeout);
    // A child that has outlasted the whole wait is taken to hang, which is what the app's timeout is for.
    return stall === 'timeout' && this.#timeChildOut() ? this.#until(holds, timeout) : stall;
  }

  /** Virtual time jumps to the next timer only when no real work is pending, so an app's timeout never fires before its I/O has answered. */
  async #until(holds: () => boolean | Promise<boolean>, timeout: number): Promise<Stall['kind'] | undefined> {
    const { clock } = this.#app.scope;
    const [start, startOnClock] = [realNow(), clock.elapsed];
    let limit = new WorkLimit(timeout);
    let isPatient = true;
    for (;;) {
      if (!(await this.#settle(limit))) return 'timeout';
      const { commits } = this.#app;
      if (await holds()) return undefined;
      if (!this.#app.scope.isOpen) return 'idle';
      if (limit.hasPassed()) return 'timeout';
      if (commits !== this.#app.commits || hasReactWork()) continue;

      const pending = this.#pending();
      const { next } = clock;
      const isHeld =
        (realNow() < start + GRACE && activeRequests().length > 0) ||
        pending.some(({ hold }) => hold !== 'nothing' && hold !== 'pace');
      const isPaced = isPatient && pending.some(({ hold }) => hold === 'pace');
      if (next && pending.some(({ timeouts }) => timeouts?.isOverdue)) this.#fire(next);
      else if (next && !isHeld && (!isPaced || limit.hasSpent(next.due - startOnClock))) this.#fire(next);
      // What the test waits for may be the app's answer to this very silence.
      else if (next && !isHeld && limit.hasSpent(timeout * PATIENCE))
        [isPatient, limit] = [false, new WorkLimit(timeout)];
      else if (pending.length === 0 && !isProcessActive()) return 'idle';
      else await pause(limit, pending);
    }
  }

  /** For a failure's message. */
  describePending(): string[] {
    const counts = new Map<string, number>();
    const timers = this.#app.scope.clock.timers.map(
      ({ delay, repeats }) => `${repeats ? 'an interval' : 'a timer'} of ${delay} ms`,
    );
    for (const label of [...this.#pending().map((each) => each.label), ...timers.reverse()])
      counts.set(label, (counts.get(label) ?? 0) + 1);
    return Array.from(counts, ([label, count]) => (count > 1 ? `${label} (×${count})` : label)).slice(0, 10);
  }

  /** For a failure's message. */
  describeFileTimes(): string[] {
    const { ahead } = this.#app.scope.fileTimes;
    if (ahead === undefined) return [];
    return [
      `the app read ${new RealDate(ahead).toISOString()}, which is ahead of its clock. ` +
        'Only times from this test run follow the clock: set this one with utimes, or pass a later { now }',
    ];
  }

  /** Runs the clock to the earliest timeout that the app has set on a child process. False if there is none. */
  #timeChildOut(): boolean {
    const { clock } = this.#app.scope;
    const due = Math.min(
      ...this.#pending()
        .flatMap(({ timeouts }) => timeouts?.timers ?? [])
        .map((timer) => timer.due),
    );
    if (due === Infinity) return false;
    while (clock.next && clock.next.due <= due && !this.#app.failure) this.#fire(clock.next);
    return true;
  }

  #pending(): Pending[] {
    return activityOf(this.#app.scope)!.pending();
  }

  #fire(timer: Timer): void {
    const { clock } = this.#app.scope;
    clock.moveTo(timer.due);
    this.#app.act(() => clock.fire(timer));
  }
}

/** Waits for something to happen. Some work lets a timer fire by lasting long enough, and no callback says so. */
function pause(limit: WorkLimit, pending: Pending[]): Promise<void> {
  const isTimed = pending.some(
    ({ hold, timeouts }) => hold === 'pace' || hold === 'clock' || timeouts?.timers.length,
  );
  return nextCallback(realNow() + Math.min(limit.remaining, isTimed ? POLL : GRACE));
}
