import { callsMock } from '../../host/runners/mocks.js';
import type { FindingKind, Problem } from '../app/problems.js';
import { Session, type Size } from '../app/session.js';
import { extend, type Move, type Path, type Step, stepsOf } from '../app/steps.js';
import { wait } from '../app/wait.js';
import type { Context, Sighting } from '../search/context.js';
import type { Node } from '../search/graph.js';
import type { Place } from '../search/places.js';
import { notAlike } from '../search/travel.js';
import type { DeadKey } from './claims.js';
import { shrink } from './shrink.js';

/**
 * Describes a fault, with the steps that lead to it. The explorer has replayed it, and shrunk it to the
 * fewest steps.
 */
export interface ExplorerFinding {
  /**
   * Names the kind of fault:
   *
   * - `crash`: a render, effect, handler or timer threw, or nothing handled a rejection.
   * - `overflow`: `toFit` fails.
   * - `dead-end`: no key but Ctrl+C, and no wait, leads to an exit or back to the start.
   * - `dead-key`: a screen names a key that does nothing in any state of that screen.
   * - `blank`: the app runs and shows nothing, even after its timers.
   * - `junk-text`: `undefined`, `NaN` or `[object Object]` is on the screen.
   * - `invariant`: your own check threw.
   * - `react-warning` and `dirty-terminal`: the check of every screen with that name failed.
   */
  kind: FindingKind;
  /** Says what is wrong. */
  message: string;
  /** Holds the frame that the steps lead to. For a crash, it is the frame before the last step. */
  frame: string;
  /** Gives the width of the terminal in which the fault shows. */
  columns: number;
  /** Gives the height of the terminal in which the fault shows. */
  rows: number;
  /**
   * Lists the calls that lead to the fault from a fresh `renderScreen` of this size, such as
   * `[['press', 'down'], ['type', 'demo'], ['advance', 3000]]`.
   */
  steps: Step[];
}

export interface Confirmed {
  finding: ExplorerFinding;
  cause: string;
  error: unknown;
  screen: readonly Place[] | undefined;
}

/** How many ticks of its timers a blank screen or a dead end gets to come to life. */
const PATIENCE = 3000;

/** Replays what a search has seen, from a fresh app, and shrinks the steps. */
export class Replayer {
  readonly #context: Context;
  readonly #screens: ReadonlyMap<Place, readonly Place[]>;
  readonly #shortest: ReadonlyMap<Node, Path | undefined>;

  constructor(
    context: Context,
    screens: ReadonlyMap<Place, readonly Place[]>,
    shortest: ReadonlyMap<Node, Path | undefined>,
  ) {
    [this.#context, this.#screens, this.#shortest] = [context, screens, shortest];
  }

  /** The sightings are of one problem at one size. A screen that is blank only for a while gives nothing. */
  async confirm(sightings: readonly Sighting[]): Promise<Confirmed | undefined> {
    const { problem, size, place, trail } = sightings[0]!;
    const { kind, cause } = problem;
    const screen = place && this.#screens.get(place);
    const judge = async (session: Session): Promise<Problem | undefined> => {
      const problems = session.takeProblems();
      if (!session.failure)
        problems.push(...(await this.#context.createChecks().run(session, true)).problems);
      const found = problems.find((each) => each.kind === kind && each.cause === cause);
      if (kind === 'blank' && found) return (await this.#staysPut(session, screen)) ? found : undefined;
      return cause !== '' || this.#screenOf(session) === screen ? found : undefined;
    };
    const paths = sightings.map(({ from, moves }) => extend(from && this.#pathTo(from), moves));
    const confirmed = await this.#confirm(size, [shortestOf(paths), trail], screen, judge);
    if (confirmed || kind === 'blank') return confirmed;
    throw notAlike(trail, `At first that gave a finding of the kind ${kind}, and the next time it did not.`);
  }

  async confirmDeadEnd(size: Size, trap: ReadonlySet<Node>): Promise<Confirmed | undefined> {
    const ids = new Set(Array.from(trap, ({ id }) => id));
    const places = [...new Set(Array.from(trap, ({ place }) => this.#screens.get(place)!).flat())];
    const path = shortestOf(Array.from(trap, (node) => this.#pathTo(node)));
    const screen = this.#screens.get([...trap].find((node) => this.#pathTo(node) === path)!.place);
    const describe = (): string =>
      'No key but Ctrl+C, and no wait, leads from here to an exit or back to the start.';
    const keys = [...new Set(places.flatMap((place) => [...place.keyboard.keys]))].flatMap((key) => [
      key,
      key,
      key,
    ]);
    const judge = async (session: Session): Promise<Problem | undefined> => {
      if (this.#screenOf(session) !== screen) return undefined;
      // Fewer steps may lead to this screen with other answers, in a state that the search has not tried.
      const isStuck =
        ids.has(session.state.id) || (!session.clock.next && (await this.#staysPut(session, places, keys)));
      return isStuck ? { kind: 'dead-end', cause: '', describe } : undefined;
    };
    // The search cannot see a count that is kept in a closure, or wait for long.
    const isTrapped = await this.#run(size, stepsOf(path?.before), async (session) => {
      const earlier = new Set(session.calls);
      if (path) await session.perform([path.step, 0]);
      let staysPut = await this.#staysPut(session, places);
      const leaves = await callsMock(async () => (staysPut &&= await this.#staysPut(session, places, keys)));
      return staysPut && !leaves && session.calls.every((name) => earlier.has(name));
    });
    return isTrapped ? this.#confirm(size, [path], screen, judge) : undefined;
  }

  confirmDeadKey(size: Size, { hint, nodes }: DeadKey): Promise<Confirmed | undefined> {
    const screen = this.#screens.get(nodes[0]!.place);
    const key = hint.keys[0]!;
    const describe = (): string =>
      `The screen says ${JSON.stringify(hint.text)}, but ${key} does nothing in any state of it.`;
    const judge = async (session: Session): Promise<Problem | undefined> => {
      if (session.failure || this.#screenOf(session) !== screen || !session.liveArea.includes(hint.text))
        return undefined;
      const [{ id }, calls] = [session.state, session.calls.length];
      const presses = [...hint.keys, ...hint.keys].map((each): Move => [['press', each], 1]);
      const hasActed = (await callsMock(() => session.perform(...presses))) || session.calls.length > calls;
      return !hasActed && !session.failure && session.state.id === id
        ? { kind: 'dead-key', cause: '', describe }
        : undefined;
    };
    return this.#confirm(size, [shortestOf(nodes.map((node) => this.#pathTo(node)))], screen, judge).then(
      (confirmed) => {
        confirmed?.finding.steps.push(['press', key]);
        return confirmed;
      },
    );
  }

  /** Shrinks the first of the paths that leads to the problem. */
  async #confirm(
    size: Size,
    paths: (Path | undefined)[],
    screen: readonly Place[] | undefined,
    judge: (session: Session) => Problem | undefined | Promise<Problem | undefined>,
  ): Promise<Confirmed | undefined> {
    const holds = async (steps: Step[]): Promise<boolean> =>
      (await this.#run(size, steps, judge)) !== undefined;
    for (const path of paths) {
      if (!(await holds(stepsOf(path)))) continue;
      const steps = await shrink(stepsOf(path), holds);
      const frameAfter = (some: Step[]): Promise<string | undefined> =>
        this.#run(size, some, (session) => (session.failure ? undefined : session.screen.frame));
      const frame = (await frameAfter(steps)) ?? (await frameAfter(steps.slice(0, -1))) ?? '';
      return this.#run(size, steps, async (session) => {
        const problem = await judge(session);
        if (!problem) throw notAlike(path, 'A finding showed in one replay and not in the next.');
        const { kind, cause, error } = problem;
        return {
          finding: { kind, message: problem.describe(), frame, columns: size[0], rows: size[1], steps },
          cause,
          error,
          screen,
        };
      });
    }
    return undefined;
  }

  async #run<Result>(
    size: Size,
    steps: readonly Step[],
    look: (session: Session) => Result,
  ): Promise<Awaited<Result>> {
    const session = await Session.open(this.#context.subject, size);
    try {
      await session.perform(...steps.map((step): [Step, number] => [step, 0]));
      return await look(session);
    } finally {
      await session.close();
    }
  }

  /** Whether the app stays on these places through the keys, or with none, through a long wait. */
  async #staysPut(session: Session, places: readonly Place[] = [], keys?: string[]): Promise<boolean> {
    const isThere = (): boolean =>
      !session.failure && !session.exit && places.includes(this.#placeOf(session)!);
    for (const key of keys ?? [])
      if (isThere() && session.readsKeys) await session.perform([['press', key], 0]);
    for (let ticks = 0; !keys && ticks < PATIENCE && isThere() && session.clock.next;) {
      const { id } = session.state;
      ticks += (await wait(session, PATIENCE - ticks, () => !isThere())).move[1];
      if (isThere() && session.state.id === id) break;
    }
    return isThere();
  }

  #placeOf(session: Session): Place | undefined {
    return this.#context.places.find(this.#context.views.of(session.state.tree));
  }

  #screenOf(session: Session): readonly Place[] | undefined {
    return session.failure ? undefined : this.#screens.get(this.#placeOf(session)!);
  }

  #pathTo(node: Node): Path | undefined {
    return this.#shortest.has(node) ? this.#shortest.get(node) : node.path;
  }
}

function shortestOf(paths: readonly (Path | undefined)[]): Path | undefined {
  return paths.reduce((best, path) => (stepsOf(path).length < stepsOf(best).length ? path : best));
}
