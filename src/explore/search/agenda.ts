import { append } from '../../json/lists.js';
import { plain, usualTexts } from '../app/views.js';
import { type Action, kindOf, PROBES } from './actions.js';
import type { Node } from './graph.js';
import type { Newness } from './novelty.js';
import type { Keyboard, Place } from './places.js';

/** The tier of an action that is promising and of one that is doubtful, by the newness of the state. Lower goes first. */
const TIERS = [
  [0, 0],
  [1, 2],
  [3, 5],
  [4, 6],
] as const;
/** Once nothing up to this tier is left, each key has been tried with each value on each screen. */
export const THOROUGH = 2;
const DONE = 7;
/** How many states of one visit are tried early, to prove that a place is a dead end or has a dead key. */
const MOST_FOR_A_PROOF = 150;

/** The rest of the keyboard seldom does anything, but in a large app it must not wait until all else has been tried. */
const VISITS_BEFORE_SWEEPS = 250;
/** This many of a list's first items are tried early, and so is its last. */
const MOST_CHOICES = 15;
const LONGEST_CLEARED = 40;

/** What is left to try, and in which order. */
export class Agenda {
  readonly #texts: readonly string[];
  readonly #tiers = Array.from({ length: DONE }, () => new Map<Keyboard, Set<Node>>());
  /** How often the search has gone to each group of places that look alike. */
  readonly #visits = new Map<Keyboard, number>();
  /** The last state of each run of one key. */
  readonly #ends = new Set<Node>();
  readonly #formSteps = new Set<string>();
  #allVisits = 0;
  readonly #nodes = new Map<Place, Node[]>();
  /** The states of the first visit to each place. */
  readonly #witnesses = new Set<Node>();
  /** The one state of each place in which the whole keyboard is tried. */
  readonly #sweepers = new Map<Place, Node>();

  constructor(texts: readonly string[]) {
    this.#texts = [...new Set([...usualTexts, ...texts])];
  }

  nodesOf(place: Place): readonly Node[] {
    return this.#nodes.get(place) ?? [];
  }

  /** `from` is the state before, if that is on the same place. */
  add(node: Node, from: Node | undefined): void {
    const { place } = node;
    // A field has as many places for its cursor as it has characters.
    if (from?.field && /^(left|right)$/.test(node.via) && node.view === from.view) node.newness = 3;
    // What a key makes of a list's end is tried early, as when it removes the last item.
    if (from && (this.#ends.has(from) || this.#advancesForm(from, node))) this.#hasten(node, 1);
    append(this.#nodes, place, node);
    const nodes = this.nodesOf(place);
    if ((node.entry ?? node) === nodes[0] && nodes.length <= MOST_FOR_A_PROOF) this.#witnesses.add(node);
    if (node.readsKeys && !node.exit && !this.#sweepers.has(place)) this.#sweepers.set(place, node);
    this.file(node);
  }

  /** Call it when a node may have become more urgent. One that has become less so is moved when its turn comes. */
  file(node: Node): void {
    const [waiting, { keyboard }] = [this.#tiers[this.tierOf(node)], node.place];
    waiting?.set(keyboard, (waiting.get(keyboard) ?? new Set<Node>()).add(node));
  }

  /** Takes the states that one key has led through, up to the last. */
  noteRun(key: Action, nodes: readonly Node[]): void {
    this.#ends.add(nodes.at(-1)!);
    // Coming back to the end of a list is dear, so it is tried at once.
    this.#hasten(nodes.at(-1)!, key === 'down' ? 0 : 1);
    if (key === 'down') for (const node of nodes.slice(0, MOST_CHOICES)) this.#hasten(node, 1);
  }

  /** The node that has waited longest in the best tier, on the place that has had the fewest turns. */
  next(): { node: Node; tier: number } | undefined {
    const visits = ([keyboard]: [Keyboard, unknown]): number => this.#visits.get(keyboard) ?? 0;
    for (const [tier, waiting] of this.#tiers.entries()) {
      for (const [keyboard, nodes] of [...waiting].sort((a, b) => visits(a) - visits(b))) {
        // A screen's own choices go before the same choices with other earlier answers.
        const own = tier === 1 ? [...nodes].filter((node) => this.#witnesses.has(node)) : [];
        for (const node of own.length > 0 ? new Set([...own, ...nodes]) : nodes) {
          if (this.tierOf(node) <= tier) return { node, tier };
          nodes.delete(node);
          this.file(node);
        }
        waiting.delete(keyboard);
      }
    }
    return undefined;
  }

  noteVisit({ place: { keyboard } }: Node): void {
    this.#visits.set(keyboard, (this.#visits.get(keyboard) ?? 0) + 1);
    if (++this.#allVisits === VISITS_BEFORE_SWEEPS)
      for (const node of this.#sweepers.values()) this.file(node);
  }

  /** Whether the node is as urgent as the one that `next` has given. */
  isAsUrgent(node: Node, wanted: Node, tier: number): boolean {
    if (tier === 1 && this.#witnesses.has(wanted) && !this.#witnesses.has(node)) return false;
    return (this.#tiers[tier]!.get(node.place.keyboard)?.has(node) ?? false) && this.tierOf(node) <= tier;
  }

  /** The action to take here, if one is worth it at this tier. Those that will likely stay here go first. */
  choose(node: Node, tier: number): Action | undefined {
    const actions = this.pending(node);
    if (!actions.some((action) => this.#tierOf(node, action) <= tier)) return undefined;
    // Coming back for a doubtful key would cost more than the key does.
    const worthIt = actions.filter((action) => this.#tierOf(node, action) <= (tier === 1 ? THOROUGH : tier));
    const stays = (action: Action): boolean =>
      PROBES.includes(action) || !node.place.tallies.get(action)?.effects;
    return worthIt.find((action) => kindOf(action) === 'key' && stays(action)) ?? worthIt[0];
  }

  pending(node: Node): Action[] {
    if (node.exit) return [];
    const { place, field, timers, edges } = node;
    const actions = node.readsKeys ? [...place.keyboard.keys] : [];
    if (field && !field.isFilled) actions.push(...this.#textsFor(node).map((text) => `text:${text}`));
    if (field && field.length > 0 && field.length <= LONGEST_CLEARED) actions.push('clear:');
    if (timers) actions.push(`wait:${timers}`);
    if (this.#sweepers.get(place) === node) actions.push(...place.keyboard.unswept);
    return actions.filter((action) => !edges.has(action));
  }

  tierOf(node: Node): number {
    return Math.min(DONE, ...this.pending(node).map((action) => this.#tierOf(node, action)));
  }

  isPromising(place: Place, action: Action): boolean {
    const { tries = 0, moves = 0 } = place.tallies.get(action) ?? {};
    // What Enter does often depends on an earlier answer.
    return tries < 2 || moves > 0 || action === 'enter';
  }

  #hasten(node: Node, newness: Newness): void {
    if (node.newness > newness) node.newness = newness;
    this.file(node);
  }

  /** Filling one field after another brings no new value, yet it is the only way through a form. */
  #advancesForm(from: Node, { via, place, filled }: Node): boolean {
    const leavesField =
      /^(tab|down|enter)$/.test(via) && usualTexts.slice(0, 2).some((text) => from.via === `text:${text}`);
    if (!leavesField && (kindOf(via) !== 'text' || filled.length < 2)) return false;
    const step = [place.id, ...filled, from.via, via].join();
    return !this.#formSteps.has(step) && Boolean(this.#formSteps.add(step));
  }

  #tierOf(node: Node, action: Action): number {
    const { place } = node;
    if (place.keyboard.unswept.has(action) && !place.keyboard.keys.has(action))
      return this.#allVisits < VISITS_BEFORE_SWEEPS ? THOROUGH : 1;
    // A key that is named and has never worked may be waiting for just this state.
    const isAwaited = [...place.hints.values()].some(
      (hint) => hint.keys.includes(action) && !place.isLive(hint),
    );
    const isPromising = isAwaited || this.isPromising(place, action);
    // A key that has done nothing here is more likely to depend on this screen's own state than on an earlier answer.
    const isFarFetched =
      !isPromising &&
      node.newness === 1 &&
      !node.entry &&
      !node.look.hints.some(({ keys }) => keys.includes(action));
    const tier = isFarFetched ? TIERS[3][0] : TIERS[node.newness][isPromising ? 0 : 1];
    return tier > THOROUGH && this.#witnesses.has(node) && isSuspect(place) ? THOROUGH : tier;
  }

  /** A field may filter a list, so it also gets a word that leaves only the list's last item. */
  #textsFor({ look, view }: Node): string[] {
    const word = plain(view.items).at(-1)?.split(' ')[0];
    return [...new Set([...this.#texts, ...look.suggestedTexts.slice(0, 3), ...(word ? [word] : [])])];
  }
}

function isSuspect(place: Place): boolean {
  return !place.leadsOn || [...place.hints.values()].some((hint) => !place.isLive(hint));
}
