import { closeAfterTest } from '../../host/lifetime.js';
import { Activity, nextCallback, nextTurn } from './activity.js';
import type { Clock, Timer } from './clock.js';
import { followCallbacks, withExitCodeOf } from './exit-code.js';
import { closeScope, openScope, runInScope } from './open-scope.js';
import { GRACE, realNow } from './real-time.js';
import type { Scope, ScopedApp } from './scope.js';

/*
 * A debounce or throttle at the top of a module outlives the app, and sets no new timer while it believes that its
 * last one is still to come. So the short timers that an app leaves behind are run before another app starts.
 */

/** A longer timer is a timeout or a scheduled job, which should not happen behind the test's back. */
const LONGEST_DELAY = 10_000;
/** A debounce may set its timer again before it ends. A poll would do so for ever. */
const ROUNDS = 3;

const waiting = new Set<Scope>();

/** Keeps the timers of an app that has closed, until its test ends or another screen opens. */
export function keepLeftovers(scope: Scope): void {
  if (shortTimersOf(scope.clock).length === 0) return;
  waiting.add(scope);
  finishLeftoversAfterTest();
}

export function finishLeftoversAfterTest(): void {
  closeAfterTest(finishLeftovers, () => {});
}

/** Runs the timers before it returns, and resolves when their I/O has ended. What they print or throw belongs to no test. */
export async function finishLeftovers(): Promise<void> {
  const closed = [...waiting];
  waiting.clear();
  const finish = (scope: Scope): Promise<unknown> =>
    revive(scope, (fire) => {
      for (let round = 0; round < ROUNDS; round++) {
        const timers = shortTimersOf(scope.clock);
        scope.clock.dropped.length = 0;
        for (const timer of timers) if (!timer.isCleared) fire(timer);
      }
    });
  await Promise.all(closed.map(finish));
}

/** Moves the clock of an app that has closed, so that a test can see whether unmounting cancelled a timer. */
export async function advanceLeftovers(scope: Scope, milliseconds: number): Promise<void> {
  const { clock } = scope;
  const end = clock.elapsed + milliseconds;
  const errors = await revive(scope, async (fire) => {
    while (clock.next && clock.next.due <= end) {
      fire(clock.next);
      await nextTurn();
    }
    clock.moveTo(end);
  });
  if (errors.length > 0) throw errors[0];
}

function shortTimersOf({ timers, dropped }: Clock): Timer[] {
  return [...dropped, ...timers]
    .reverse()
    .filter(
      ({ repeats, delay, isCleared, hasRealTwin }) =>
        !repeats && !isCleared && !hasRealTwin && delay <= LONGEST_DELAY,
    );
}

const exited = new Error('process.exit() was called by a timer that outlived its app.');

/** Gives the closed app's code a scope again, in which it reaches neither a frame nor the test run. Resolves to its errors. */
async function revive(closed: Scope, work: (fire: (timer: Timer) => void) => unknown): Promise<unknown[]> {
  const { clock } = closed;
  const { stdin, stdout, stderr } = closed.app as ScopedApp;
  const errors: unknown[] = [];
  const crash = (error: unknown): void => void errors.push(error);
  const exitProcess = (): never => {
    throw exited;
  };
  const scope = (closed.heir = openScope(clock, 'virtual', 0, GRACE));
  scope.guard = closed.guard;
  const app = (scope.app = {
    stdin,
    stdout,
    stderr,
    exitCode: undefined,
    exitListeners: new Set(),
    print() {},
    hearReact: () => false,
    crash,
    exitProcess,
  });
  const callbacks = followCallbacks(app);
  const activity = new Activity(scope);
  try {
    await work((timer) => {
      try {
        clock.moveTo(timer.due);
        withExitCodeOf(app, () => runInScope(scope, () => clock.fire(timer)));
      } catch (error) {
        crash(error);
      }
    });
    for (const until = realNow() + GRACE; realNow() < until;) {
      await nextTurn();
      const holds = activity.pending().map(({ hold }) => hold);
      if (holds.includes('turn')) continue;
      if (!holds.includes('step')) break;
      await nextCallback(until);
    }
  } finally {
    callbacks.collect();
    callbacks.stop();
    closeScope(scope);
  }
  return errors;
}
