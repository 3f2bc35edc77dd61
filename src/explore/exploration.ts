import type { ReactNode } from 'react';
import { reportsIo } from '../ink/internals/node-members.js';
import { readSettings, type Settings } from '../ink/options.js';
import { checkRuntime } from '../ink/scope/activity.js';
import { finishLeftovers } from '../ink/scope/leftovers.js';
import { Clock } from '../ink/scope/clock.js';
import { closeScope, openScope } from '../ink/scope/open-scope.js';
import { realNow } from '../ink/scope/real-time.js';
import { outsideScope, seededRandom } from '../ink/scope/scope.js';
import { createUnderClock } from '../ink/store.js';
import { counted } from '../messages/plural.js';
import { formatOutline } from '../screen/formats/outline.js';
import { Checks } from './app/checks.js';
import { Guard } from './app/guard.js';
import type { Size, Subject } from './app/session.js';
import { Views } from './app/views.js';
import type { Source } from './source.js';
import { type ExploreOptions, type Plan, readPlan } from './options.js';
import { findDeadEnds, findDeadKeys } from './results/claims.js';
import { type Confirmed, type ExplorerFinding, Replayer } from './results/findings.js';
import { describeFindings } from './results/message.js';
import { listScreens } from './results/outline.js';
import { groupPlaces } from './results/screens.js';
import { THOROUGH } from './search/agenda.js';
import type { Context, Sighting } from './search/context.js';
import { findShortestPaths } from './search/graph.js';
import { type Place, Places } from './search/places.js';
import { Search } from './search/search.js';
import { StatesChanged } from './search/travel.js';

/** Tells which screens the explorer reached. */
export interface ExplorerMap {
  /**
   * Shows each screen once, with a frame and the keys that lead on. It is meant for a snapshot. The start
   * comes first, and the other screens follow by name.
   */
  outline: string;
  /** Lists the names that the outline gives the screens, with the start first. */
  screens: string[];
  /** Counts the different states that were reached, over all sizes. */
  states: number;
  /** Counts the steps of the budget that were used. */
  steps: number;
  /**
   * Is true if every state that was found was also tried in full. It is false if the budget ran out first,
   * which is usual for an app with text fields, or if `bail` stopped the run.
   */
  isComplete: boolean;
  /** Says in two sentences what was reached, and whether anything was left to try. */
  summary: string;
}

/** Carries the `findings` and the `map` when `explore` finds a fault. */
export class ExplorerError extends Error {
  /** Tells this error from others. */
  override readonly name: string = 'ExplorerError';

  constructor(
    message: string,
    /** Tells which screens the explorer reached. */
    readonly map: ExplorerMap,
    /** Lists the faults, one for each cause. */
    readonly findings: ExplorerFinding[],
  ) {
    super(message);
    Object.defineProperties(this, { map: { enumerable: false }, findings: { enumerable: false } });
  }

  /**
   * Gives what vitest sends to its reporters. They would print any other member at length, and the review
   * page draws the outline in `actual`.
   */
  toJSON(): object {
    return { name: this.name, message: this.message, stack: this.stack, actual: this.map.outline };
  }
}

/** How often a long run says how far it is, in real milliseconds. */
const PROGRESS = 10_000;
/** How many sightings of one problem are kept, to find the shortest way to it, and how many problems of one kind. */
const [MOST_SIGHTINGS, MOST_PROBLEMS] = [20, 20];

export async function runExploration(
  source: Source,
  options: ExploreOptions,
  locate: (error: Error) => Error,
): Promise<ExplorerMap> {
  const plan = readPlan(options, source.base.allow);
  if (!reportsIo())
    throw new Error('explore() needs Node, where it can wait for I/O and keep the app from changing files.');
  checkRuntime(true);
  const exploration = new Exploration(source, plan);
  // While any scope is open, the process's globals are not put back and replaced again for each mount.
  const scope = openScope(new Clock(0), 'virtual', 0, Infinity);
  try {
    const { map, findings } = await exploration.run();
    if (findings.length === 0) return map;
    const message = describeFindings(findings, exploration.element, map.summary);
    throw locate(
      new ExplorerError(
        message,
        map,
        findings.map(({ finding }) => finding),
      ),
    );
  } finally {
    await finishLeftovers();
    closeScope(scope);
    exploration.guard.close();
  }
}

class Exploration implements Subject {
  readonly guard: Guard;
  readonly unstable = new Set<string>();
  element: ReactNode;
  readonly #source: Source;
  readonly #plan: Plan;
  readonly #context: Context;
  readonly #searches: Search[] = [];
  readonly #sightings = new Map<string, Sighting[]>();
  #spent = 0;
  #limit = 0;
  #nextProgress = realNow() + PROGRESS;

  constructor(source: Source, plan: Plan) {
    [this.#source, this.#plan, this.guard] = [source, plan, new Guard(plan.allow)];
    const views = new Views(plan.texts);
    this.#context = {
      subject: this,
      views,
      places: new Places(),
      keys: plan.keys,
      texts: plan.texts,
      random: seededRandom(plan.seed),
      createChecks: () => new Checks(views, plan.invariant),
      isOver: () => this.#spent >= this.#limit || this.#hasBailed(),
      notice: (sighting) => this.#notice(sighting),
    };
  }

  capture(): unknown {
    return this.#source.capture();
  }

  prepare([columns, rows]: Size): { element: ReactNode; settings: Settings } {
    const { guard } = this;
    const { base, createStore } = this.#source;
    const own = { ...this.#plan.render, columns, rows, clock: 'virtual', storyboard: false, waitForIo: true };
    const settings: Settings = { ...readSettings('explore', [own], base), guard };
    const surroundings = {
      get folder() {
        return guard.folder;
      },
    };
    const create = (): Settings => {
      this.element = guard.suspend(() => this.#source.create(settings.store, surroundings));
      return settings;
    };
    settings.store = createStore?.(settings);
    // The user's function may make a store of its own, which reads the time or starts a timer.
    if (settings.store) create();
    else createUnderClock(settings, create);
    if (guard.hasFolder) settings.paths = { FOLDER: guard.folder, ...settings.paths };
    return { element: this.element, settings };
  }

  spend(steps: number): void {
    this.#spent += steps;
    if (realNow() < this.#nextProgress) return;
    this.#nextProgress = realNow() + PROGRESS;
    const share = Math.min(99, Math.floor((100 * this.#spent) / this.#plan.steps));
    const line = `explore(): ${share}% of the budget, ${counted(this.#countStates(), 'state')} so far\n`;
    outsideScope(() => process.stderr.write(line));
  }

  async run(): Promise<{ map: ExplorerMap; findings: Confirmed[] }> {
    const { sizes, steps: budget } = this.#plan;
    // Each size gets its share for seeing each value on each screen. What is left goes deeper, at the first size first.
    for (const [index, size] of sizes.entries()) {
      // The first size finds out what the keys do, so its share is double.
      const share = index === 0 ? 2 / (sizes.length + 1) : 1 / (sizes.length - index);
      this.#limit = this.#spent + (budget - this.#spent) * share;
      await this.#search(index, size, index === 0 ? THOROUGH : THOROUGH - 1);
    }
    this.#limit = budget;
    for (const [index, size] of sizes.entries()) await this.#search(index, size, Infinity);
    const [searches, steps] = [this.#searches, Math.min(this.#spent, budget)];
    const screens = groupPlaces(this.#context.places);
    const shortest = new Map(searches.flatMap(({ start }) => (start ? [...findShortestPaths(start)] : [])));
    const findings = await this.#confirm(new Replayer(this.#context, screens, shortest), screens);
    const listed = await listScreens(this.#context, searches, screens, shortest, findings);

    const [states, isComplete] = [
      this.#countStates(),
      !this.#hasBailed() && searches.every((each) => each.isComplete),
    ];
    const reached = `Reached ${counted(listed.length, 'screen')} in ${counted(states, 'state')}, with ${counted(steps, 'step')}.`;
    const rest = isComplete
      ? 'Nothing was left to try.'
      : this.#hasBailed()
        ? 'It stopped at its first finding.'
        : 'The budget ran out first.';
    const names = listed.map(({ name }) => name);
    return {
      map: {
        outline: formatOutline(listed),
        screens: names,
        states,
        steps,
        isComplete,
        summary: `${reached} ${rest}`,
      },
      findings,
    };
  }

  async #search(index: number, size: Size, lastTier: number): Promise<void> {
    try {
      if (!this.#hasBailed()) await (this.#searches[index] ??= new Search(this.#context, size)).run(lastTier);
    } catch (error) {
      if (!(error instanceof StatesChanged)) throw error;
      // What the other sizes know is out of date too.
      for (const [at, { size: own }] of this.#searches.entries())
        this.#searches[at] = new Search(this.#context, own);
      await this.#search(index, size, lastTier);
    }
  }

  /** One finding for each cause. A screen that does not fit, or shows junk, has one finding of that kind. */
  async #confirm(replayer: Replayer, screens: Map<Place, Place[]>): Promise<Confirmed[]> {
    const { allow } = this.#plan;
    const findings: Confirmed[] = [];
    const isKnown = (kind: string, cause: string, place: Place | undefined): boolean =>
      findings.some((each) => {
        const isSameScreen =
          ['overflow', 'junk-text', 'blank', 'dead-end'].includes(kind) &&
          each.screen === (place && screens.get(place));
        return each.finding.kind === kind && (isSameScreen || (cause !== '' && each.cause === cause));
      });
    const keep = (confirmed: Confirmed | undefined): void => void (confirmed && findings.push(confirmed));
    for (const sightings of this.#sightings.values()) {
      const { problem, place } = sightings[0]!;
      if (!isKnown(problem.kind, problem.cause, place)) keep(await replayer.confirm(sightings));
    }
    const deadKeys = new Set<string>();
    for (const search of this.#searches.filter(({ start }) => start)) {
      for (const trap of allow.includes('dead-end') ? [] : findDeadEnds(search, screens)) {
        const isNew = [...trap].every(
          ({ place }) => !isKnown('dead-end', '', place) && !isKnown('blank', '', place),
        );
        if (isNew) keep(await replayer.confirmDeadEnd(search.size, trap));
      }
      for (const dead of allow.includes('dead-key') ? [] : findDeadKeys(search, screens)) {
        const name = `${screens.get(dead.nodes[0]!.place)![0]!.id} ${dead.hint.keys.join()}`;
        if (!deadKeys.has(name) && deadKeys.add(name)) keep(await replayer.confirmDeadKey(search.size, dead));
      }
    }
    return findings;
  }

  #notice(sighting: Sighting): void {
    const { problem, size, place, timers } = sighting;
    const { kind, cause } = problem;
    if (this.#plan.allow.includes(kind)) return;
    const key = [kind, size.join(), cause || place?.id, kind === 'blank' && timers].join('\n');
    const known = this.#sightings.get(key);
    if (known) return void (known.length < MOST_SIGHTINGS && known.push(sighting));
    const ofKind = [...this.#sightings.keys()].filter((each) => each.startsWith(`${kind}\n`));
    if (ofKind.length < MOST_PROBLEMS) this.#sightings.set(key, [sighting]);
  }

  /** A screen may be blank only for a moment, so that is no reason to stop. */
  #hasBailed(): boolean {
    return this.#plan.bail && [...this.#sightings.keys()].some((key) => !key.startsWith('blank'));
  }

  #countStates(): number {
    return this.#searches.reduce((sum, { nodes }) => sum + nodes.size, 0);
  }
}
