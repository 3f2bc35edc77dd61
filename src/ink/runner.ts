import type { Stall } from '../screen/driver/lane.js';
import { type App, endlessLoop, MOST_COMMITS_IN_A_ROW } from './app.js';
import { hasReactWork } from './internals/react-work.js';
import { activeRequests, GRACE, type Pending } from './internals/real-work.js';
import type { Keyboard } from './keyboard.js';
import { activityOf, isProcessActive, nextCallback, nextTurn } from './scope/activity.js';
import type { Timer } from './scope/clock.js';
import { realNow } from './scope/real-time.js';

/** Lets an app run: until it is quiet, through a stretch of virtual time, or until something holds. */
export class Runner {
  readonly #app: App;
  readonly #keyboard: Keyboard;
  readonly #waitsForIo: boolean;

  constructor(app: App, keyboard: Keyboard, waitsForIo: boolean) {
    [this.#app, this.#keyboard, this.#waitsForIo] = [app, keyboard, waitsForIo];
  }

  /** Runs promises, renders, I/O and zero-delay timers until none is left. False if the real `deadline` came first. */
  async settle(deadline: number): Promise<boolean> {
    const app = this.#app;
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
        await nextCallback(Math.min(deadline, realNow() + GRACE));
      } else if (this.#keyboard.deliver()) quietTurns = 0;
      else if (next && next.due <= elapsed) this.#fire(next);
      // What the test has just written to an open socket arrives within two turns.
      else if (pending.length === 0 || ++quietTurns > 2) return true;
      if (realNow() > deadline && !app.failure) return false;
    }
  }

  async advance(milliseconds: number, timeout: number): Promise<boolean> {
    const { clock } = this.#app.scope;
    const end = clock.elapsed + milliseconds;
    for (;;) {
      if (!(await this.settle(realNow() + timeout))) return false;
      if (!clock.next || clock.next.due > end) break;
      this.#fire(clock.next);
    }
    clock.elapsed = end;
    return true;
  }

  /** Virtual time moves to the next timer only when no real work is pending, so an app's timeout never fires before its I/O has answered. */
  async until(holds: () => boolean | Promise<boolean>, deadline: number): Promise<Stall['kind'] | undefined> {
    const start = realNow();
    for (;;) {
      if (!(await this.settle(deadline))) return 'timeout';
      const { commits } = this.#app;
      if (await holds()) return undefined;
      if (!this.#app.scope.isOpen) return 'idle';
      if (realNow() > deadline) return 'timeout';
      if (commits !== this.#app.commits || hasReactWork()) continue;

      const pending = this.#pending();
      const isTestBusy = realNow() < start + GRACE && activeRequests().length > 0;
      const { next } = this.#app.scope.clock;
      if (next && !isTestBusy && pending.every(({ hold }) => hold === 'nothing')) this.#fire(next);
      else if (pending.length === 0 && !isProcessActive()) return 'idle';
      else await nextCallback(Math.min(deadline, realNow() + GRACE));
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

  #pending(): Pending[] {
    return activityOf(this.#app.scope)!.pending();
  }

  #fire(timer: Timer): void {
    const { clock } = this.#app.scope;
    clock.elapsed = Math.max(clock.elapsed, timer.due);
    this.#app.act(() => clock.fire(timer));
  }
}
