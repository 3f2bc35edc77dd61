import { append } from '../../json/lists.js';
import { plain, usualTexts } from '../app/views.js';
import { type Action, kindOf, PROBES } from './actions.js';
import type { Node } from './graph.js';
import type { Place } from './places.js';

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

const LONGEST_CLEARED = 40;

/** What is left to try, and in which order. */
export class Agenda {
  readonly #texts: readonly string[];
  readonly #tiers = Array.from({ length: DONE }, () => new Set<Node>());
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

  add(node: Node): void {
    const { place } = node;
    append(this.#nodes, place, node);
    const nodes = this.nodesOf(place);
    if ((node.entry ?? node) === nodes[0] && nodes.length <= MOST_FOR_A_PROOF) this.#witnesses.add(node);
    if (node.readsKeys && !node.exit && !this.#sweepers.has(place)) this.#sweepers.set(place, node);
    this.file(node);
  }

  /** Call it when a node may have become more urgent. One that has become less so is moved when its turn comes. */
  file(node: Node): void {
    this.#tiers[this.tierOf(node)]?.add(node);
  }

  /** The node that has waited longest in the best tier. */
  next(): { node: Node; tier: number } | undefined {
    for (const [tier, nodes] of this.#tiers.entries()) {
      for (const node of nodes) {
        if (this.tierOf(node) <= tier) return { node, tier };
        nodes.delete(node);
        this.file(node);
      }
    }
    return undefined;
  }

  isWaiting(node: Node, tier: number): boolean {
    return this.#tiers[tier]!.has(node) && this.tierOf(node) <= tier;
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
    return tries < 2 || moves > 0;
  }

  #tierOf(node: Node, action: Action): number {
    const { place } = node;
    if (place.keyboard.unswept.has(action) && !place.keyboard.keys.has(action)) return THOROUGH;
    const isPromising = this.isPromising(place, action);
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
