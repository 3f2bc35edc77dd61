import type { Action } from './actions.js';
import type { Agenda } from './agenda.js';
import { Answers } from './answers.js';
import type { Context } from './context.js';
import type { Edge, Node, Stroke } from './graph.js';
import type { Keyboard } from './places.js';

/** Tours start after this many steps and get this share of the rest, until so many in a row have passed no new state. */
const [BEFORE_TOURS, SHARE, MOST_IDLE] = [600, 0.15, 12];
/** A tour ends after this many screens, or after this many that it has been on before. */
const [MOST_STOPS, MOST_REPEATS] = [30, 6];
const MOST_PASSED = 3000;

/** How a tour moves the app. */
export interface Guide {
  /** How many steps the search has taken, tours included. */
  steps(): number;
  /** Starts the app again, and gives its state if it can go on. */
  restart(): Promise<Node | undefined>;
  /** Gives the state after the stroke, if the app can go on. That is the same state if the stroke doesn't suit it. */
  take(from: Node, stroke: Stroke): Promise<Node | undefined>;
}

/**
 * A tour goes from the start through one screen after another, with answers that have led on before. In few steps it
 * carries an early answer to the end, and mixes answers that lie far apart. The states that it passes are checked and
 * not kept, since they would crowd out the search's own. Only the way to a new place is kept.
 */
export class Tours {
  readonly #answers = new Answers();
  readonly #passed = new Set<string>();
  /** During a tour, the steps since it was last in a state that is kept. */
  #detour: { from: Node; action: Action; edge: Edge }[] | undefined;
  #steps = 0;
  #idle = 0;

  constructor(
    private readonly nodes: Map<string, Node>,
    private readonly agenda: Agenda,
    private readonly guide: Guide,
  ) {}

  get isDue(): boolean {
    return this.#idle < MOST_IDLE && this.#steps < SHARE * (this.guide.steps() - BEFORE_TOURS);
  }

  get isOn(): boolean {
    return this.#detour !== undefined;
  }

  async run({ random, isOver }: Context): Promise<void> {
    const { guide } = this;
    const [steps, passed] = [guide.steps(), this.#passed.size];
    const visited = new Set<Keyboard>();
    let at = await guide.restart();
    this.#detour = [];
    for (
      let stops = 0;
      at && stops < Math.min(MOST_STOPS, visited.size + MOST_REPEATS) && !isOver();
      stops++
    ) {
      const { place } = at;
      const answer = this.#answers.choose(place, visited.add(place.keyboard), random);
      if (!answer) break;
      for (const stroke of answer) if (at?.place === place) at = await guide.take(at, stroke);
    }
    this.#detour = undefined;
    this.#steps += guide.steps() - steps;
    this.#idle = this.#passed.size > passed ? 0 : this.#idle + 1;
  }

  pass({ id }: Node): void {
    if (this.#passed.size < MOST_PASSED) this.#passed.add(id);
  }

  /** Hears of every step of the search. `isNew` says that the step has led to a state that is kept from now on. */
  note(from: Node, action: Action, edge: Edge, isNew: boolean): void {
    const { to } = edge;
    if (!to) return;
    this.#answers.note(from, action, to);
    if (this.nodes.get(to.id) !== to) return void this.#detour?.push({ from, action, edge });
    const detour = this.#detour?.splice(0) ?? [];
    if (isNew) for (const step of detour) this.#keep(step.from, step.action, step.edge);
  }

  /** A detour may pass one state twice, and then has two nodes for it. */
  #keep(from: Node, action: Action, edge: Edge): void {
    const to = edge.to!;
    if (!this.nodes.has(to.id)) {
      this.nodes.set(to.id, to);
      this.agenda.add(to, undefined);
    }
    const kept = this.nodes.get(to.id)!;
    for (const [onward, next] of to.edges) if (!kept.edges.has(onward)) kept.edges.set(onward, next);
    const { edges } = this.nodes.get(from.id)!;
    if (!edges.has(action)) edges.set(action, { ...edge, to: kept });
  }
}
