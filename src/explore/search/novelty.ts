import { type Atom, MINOR, type State } from '../app/state.js';
import type { Place } from './places.js';

/**
 * How new a state is, which is the measure of best-first width search. 0: its place is new. 1: some value is new on
 * its place. 2: some pair of values is. 3: only the whole is.
 */
export type Newness = 0 | 1 | 2 | 3;

/** Past this many, a slot's values count only by their order of size, so that a counter soon brings nothing new. */
const MOST_VALUES = 8;
const [MOST_SLOTS, MOST_PAIRED] = [5000, 40];
/** How many states of one place can be new in each way. With no limit, one place could take the whole budget. */
const MOST_STATES = [1, 60, 200];

interface Seen {
  atoms: Set<number>;
  pairs: Set<number>;
  counts: number[];
}

export class Novelty {
  /** Slots that a timer changes all the time. */
  readonly ticking = new Set<string>();
  readonly #isTyped: (text: string) => boolean;
  readonly #numbers = new Map<string, Map<Atom, number>>();
  readonly #seen = new Map<Place, Seen>();
  #count = 0;

  constructor(isTyped: (text: string) => boolean) {
    this.#isTyped = isTyped;
  }

  judge(state: State, viewKey: string, place: Place): Newness {
    const isFirst = !this.#seen.has(place);
    if (isFirst) this.#seen.set(place, { atoms: new Set(), pairs: new Set(), counts: [0, 0, 0] });
    const { atoms, pairs, counts } = this.#seen.get(place)!;
    if (counts[2]! >= MOST_STATES[2]!) return 3;

    const [atomsBefore, pairsBefore] = [atoms.size, pairs.size];
    const varying: number[] = [];
    for (const [slot, value] of [...state.slots, [`view ${place.id}`, viewKey] as const]) {
      if (slot.includes(MINOR) || this.ticking.has(slot)) continue;
      const numbers = this.#numbersOf(slot);
      if (!numbers) continue;
      const known = numbers.has(value) || numbers.size < MOST_VALUES ? value : orderOf(value);
      if (!numbers.has(known)) numbers.set(known, this.#count++);
      const atom = numbers.get(known)!;
      atoms.add(atom);
      if (
        numbers.size === 1 ||
        varying.length >= MOST_PAIRED ||
        (typeof value === 'string' && this.#isTyped(value))
      )
        continue;
      for (const other of varying) pairs.add(Math.min(atom, other) * 2 ** 24 + Math.max(atom, other));
      varying.push(atom);
    }
    let newness = isFirst ? 0 : atoms.size > atomsBefore ? 1 : pairs.size > pairsBefore ? 2 : 3;
    if (place.isOneOfMany) newness = Math.max(newness, 2);
    if (newness === 1 && counts[1]! >= MOST_STATES[1]!) newness = 2;
    if (newness < 3) counts[newness]!++;
    return newness as Newness;
  }

  #numbersOf(slot: string): Map<Atom, number> | undefined {
    if (!this.#numbers.has(slot) && this.#numbers.size < MOST_SLOTS) this.#numbers.set(slot, new Map());
    return this.#numbers.get(slot);
  }
}

function orderOf(value: Atom): string {
  const size = typeof value === 'string' ? value.length : Number(value);
  return `\0${typeof value} ${Math.sign(size)} ${Math.ceil(Math.log2(Math.abs(size) + 1))}`;
}
