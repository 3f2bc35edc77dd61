import type { Session } from './session.js';
import { changedSlots, type State } from './state.js';
import { extend, type Move } from './steps.js';

/** A timeout that is further off than this is not waited for while other timers tick. */
const LONGEST_WAIT = 10 * 60_000;

export interface Wait {
  move: Move;
  /** The timers went on and on, and showed nothing new. */
  isIdle: boolean;
  /** The slots that changed again and again, such as a spinner's frame. */
  ticking: string[];
}

/**
 * Lets time pass, timer by timer, until `isNews` says so, a timeout has fired, or the app is as it was before.
 * Timers that only repeat get `mostTicks`.
 */
export async function wait(
  session: Session,
  mostTicks: number,
  isNews: (state: State) => boolean,
): Promise<Wait> {
  const { clock, trail } = session;
  const start = clock.elapsed;
  const timeouts = clock.timers.filter(({ repeats, due }) => !repeats && due - start <= LONGEST_WAIT);
  const seen = new Set([session.state.id]);
  const changes = new Map<string, number>();
  let [ticks, isIdle] = [0, false];
  while (clock.next) {
    if ((isIdle = ticks >= mostTicks && !timeouts.some((timer) => clock.timers.includes(timer)))) break;
    const [before, due] = [session.state, clock.next.due];
    const firing = clock.timers.filter((timer) => timer.due === due && !timer.repeats);
    await session.perform([['advance', Math.ceil(due - clock.elapsed)], 1]);
    ticks++;
    if (session.failure || session.exit || isNews(session.state) || seen.has(session.state.id)) break;
    // A timeout that sets its own successor is as good as an interval.
    if (!firing.every(({ delay }) => clock.timers.some((timer) => timer.delay === delay))) break;
    seen.add(session.state.id);
    for (const slot of changedSlots(before, session.state)) changes.set(slot, (changes.get(slot) ?? 0) + 1);
  }
  const move: Move = [['advance', Math.ceil(clock.elapsed - start)], ticks];
  session.trail = extend(trail, [move]);
  return { move, isIdle, ticking: [...changes].flatMap(([slot, count]) => (count >= 3 ? slot : [])) };
}
