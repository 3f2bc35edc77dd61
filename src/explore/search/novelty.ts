import { append } from '../../json/lists.js';
import { type Atom, ITEM, MINOR, type State } from '../app/state.js';
import type { Keyboard, Place } from './places.js';

/**
 * How new a state is, which is the measure of best-first width search. 0: its place is new. 1: some value is new on
 * its place. 2: some pair of values is. 3: only the whole is.
 */
export type Newness = 0 | 1 | 2 | 3;

/** Past this many, a slot's values count only by their order of size, so that a counter soon brings nothing new. */
const MOST_VALUES = 8;
/** A list whose items all shift changes many values at once. Only this many such states of one place count as new. */
const MOST_FOR_A_LIST = 4;
/** A number that has gone up on the way out of this many places, and never down, only counts changes. */
const PLACES_OF_A_VERSION = 4;
const [MOST_SLOTS, MOST_PAIRED] = [1000, 40];
/** How many states of one place can be new in each way. With no limit, one place could take the whole budget. */
const MOST_STATES = [1, 60, 200];

interface Seen {
  /** For each slot, a number for each of its values. */
  atoms: Map<string, Map<Atom, number>>;
  lists: Map<string, number>;
  pairs: Set<number>;
  counts: number[];
}

export class Novelty {
  /** Slots that change all the time, as a spinner's frame and a store's version do. */
  readonly ticking = new Set<string>();
  readonly #isTyped: (text: string) => boolean;
  /** Places that look alike share a keyboard, and so what has been seen. */
  readonly #seen = new Map<Keyboard, Seen>();
  /** For each number, the places on leaving which it went up, or nothing once it has gone down. */
  readonly #risers = new Map<string, Set<Place> | undefined>();
  #count = 0;

  constructor(isTyped: (text: string) => boolean) {
    this.#isTyped = isTyped;
  }

  noteLeaving(place: Place, before: State, after: State): void {
    for (const [slot, now] of after.slots) {
      const was = before.slots.get(slot);
      if (typeof now !== 'number' || typeof was !== 'number' || now === was) continue;
      if (now < was || !this.#risers.has(slot)) this.#risers.set(slot, now < was ? undefined : new Set());
      if ((this.#risers.get(slot)?.add(place).size ?? 0) >= PLACES_OF_A_VERSION) this.ticking.add(slot);
      else if (now < was) this.ticking.delete(slot);
    }
  }

  judge(state: State, viewKey: string, place: Place): Newness {
    const isFirst = !this.#seen.has(place.keyboard);
    if (isFirst)
      this.#seen.set(place.keyboard, {
        atoms: new Map(),
        lists: new Map(),
        pairs: new Set(),
        counts: [0, 0, 0],
      });
    const { atoms, lists, pairs, counts } = this.#seen.get(place.keyboard)!;
    if (counts[2]! >= MOST_STATES[2]!) return 3;

    const pairsBefore = pairs.size;
    const changedItems = new Map<string, string[]>();
    let hasNewValue = false;
    const varying: number[] = [];
    for (const [slot, value] of [...state.slots, [`view ${place.id}`, viewKey] as const]) {
      if (slot.includes(MINOR) || this.ticking.has(slot)) continue;
      if (!atoms.has(slot) && atoms.size < MOST_SLOTS) atoms.set(slot, new Map());
      const numbers = atoms.get(slot);
      if (!numbers) continue;
      const known = numbers.has(value) || numbers.size < MOST_VALUES ? value : orderOf(value);
      if (!numbers.has(known)) {
        numbers.set(known, this.#count++);
        if (slot.includes(ITEM)) append(changedItems, slot.slice(0, slot.indexOf(ITEM)), slot);
        else hasNewValue = true;
      }
      const atom = numbers.get(known)!;
      if (
        numbers.size === 1 ||
        varying.length >= MOST_PAIRED ||
        (typeof value === 'string' && this.#isTyped(value))
      )
        continue;
      for (const other of varying) pairs.add(Math.min(atom, other) * 2 ** 24 + Math.max(atom, other));
      varying.push(atom);
    }
    for (const [list, slots] of changedItems) {
      if (slots.length > 1) lists.set(list, (lists.get(list) ?? 0) + 1);
      hasNewValue ||= slots.length === 1 || lists.get(list)! <= MOST_FOR_A_LIST;
    }
    let newness = isFirst ? 0 : hasNewValue ? 1 : pairs.size > pairsBefore ? 2 : 3;
    if (place.isOneOfMany) newness = Math.max(newness, 2);
    if (newness === 1 && counts[1]! >= MOST_STATES[1]!) newness = 2;
    if (newness < 3) counts[newness]!++;
    return newness as Newness;
  }
}

function orderOf(value: Atom): string {
  const size = typeof value === 'string' ? value.length : Number(value);
  return `\0${typeof value} ${Math.sign(size)} ${Math.ceil(Math.log2(Math.abs(size) + 1))}`;
}
