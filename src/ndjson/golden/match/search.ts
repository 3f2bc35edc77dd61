import { canonicalJson } from '../../../json/canonical.js';
import { append } from '../../../json/lists.js';
import type { Bindings } from '../../diff/bindings.js';
import { numberedNames } from '../placeholders.js';
import { Candidates } from './candidates.js';

/** Patterns and values that have to pair up, in any order. */
export interface Bag {
  patterns: readonly unknown[];
  values: readonly unknown[];
  /** The name that the values stand under. */
  key?: string;
  /** It holds one string, which was put off until more of its IDs are known. */
  isText?: true;
}

export interface BagMatcher {
  readonly ids: Bindings;
  readonly postponed: Bag[];
  /** Binds nothing if it fails. */
  matchItem(bag: Bag, pattern: number, value: number): boolean;
  resolve(pattern: string): string | undefined;
}

/** For each bag and each of its patterns, the position of its value, or -1. */
export type Pairing = number[][];

/**
 * Gives every pattern a value of its bag, so that all IDs agree. After its first dead end the search has a budget
 * in proportion to the work done so far, and no match is the answer beyond it.
 */
export function solve(bags: Bag[], matcher: BagMatcher): Pairing | undefined {
  const search = new Search(bags, matcher);
  const { goals } = search;
  let budget = Infinity;
  for (let at = 0; at < goals.length;) {
    if (search.advance(goals[at]!)) at++;
    else {
      budget = Math.min(budget, 1000 * Math.min(goals.length, 100) + 10 * search.attempts);
      if (at === 0 || search.attempts++ > budget) {
        while (at > 0) search.release(goals[--at]!);
        return undefined;
      }
      search.release(goals[--at]!);
    }
  }
  return search.pairing;
}

/** `solve` if it can, and otherwise a pairing that leaves out the patterns which find no value. */
export function pairGreedily(bags: Bag[], matcher: BagMatcher): Pairing {
  const whole =
    bags.every(({ patterns, values }) => patterns.length <= values.length) && solve(bags, matcher);
  if (whole) return whole;
  const search = new Search(bags, matcher);
  for (const goal of search.goals) search.advance(goal);
  return search.pairing;
}

interface Pool {
  bag: Bag;
  candidates: Candidates;
  isTaken: Uint8Array;
  chosen: number[];
}

/** One pattern that needs a value. */
interface Goal {
  pool: Pool;
  pattern: number;
  /** While the search stands at or beyond this goal: its choices, the next to try, and the state to return to. */
  turn?: { choices: readonly number[]; next: number; mark: number; postponed: number } | undefined;
}

class Search {
  readonly goals: Goal[];
  readonly pairing: Pairing;
  attempts = 0;
  /** For each list of choices, how many at its start are taken. Without it, equal items would take quadratic time. */
  readonly #taken = new Map<readonly number[], number>();

  constructor(
    bags: Bag[],
    readonly matcher: BagMatcher,
  ) {
    const pools = bags.map((bag) => ({
      bag,
      candidates: new Candidates(bag.values, (pattern) => matcher.resolve(pattern)),
      isTaken: new Uint8Array(bag.values.length),
      chosen: bag.patterns.map(() => -1),
    }));
    this.pairing = pools.map(({ chosen }) => chosen);
    const goals = pools.flatMap((pool) => pool.chosen.map((_, pattern) => ({ pool, pattern })));
    this.goals = goals.length > 1 ? inSearchOrder(goals, matcher.ids) : goals;
  }

  /** Gives the goal its next value. */
  advance(goal: Goal): boolean {
    const { pool, pattern } = goal;
    const turn = (goal.turn ??= this.#startTurn(goal));
    while (turn.next < turn.choices.length) {
      const value = turn.choices[turn.next++]!;
      if (pool.isTaken[value]) continue;
      this.attempts++;
      if (!this.matcher.matchItem(pool.bag, pattern, value)) continue;
      pool.isTaken[value] = 1;
      pool.chosen[pattern] = value;
      return true;
    }
    goal.turn = undefined;
    return false;
  }

  release({ pool, pattern, turn }: Goal): void {
    pool.isTaken[pool.chosen[pattern]!] = 0;
    this.#taken.clear();
    this.matcher.ids.undoTo(turn!.mark);
    this.matcher.postponed.length = turn!.postponed;
  }

  #startTurn({ pool, pattern }: Goal): NonNullable<Goal['turn']> {
    const choices = pool.candidates.of(pool.bag.patterns[pattern]);
    let next = this.#taken.get(choices) ?? 0;
    while (pool.isTaken[choices[next]!]) next++;
    this.#taken.set(choices, next);
    return { choices, next, mark: this.matcher.ids.mark, postponed: this.matcher.postponed.length };
  }
}

/** The goals with the fewest choices come first. Each is followed by those that share its IDs, so a wrong choice shows at once. */
function inSearchOrder(goals: Goal[], ids: Bindings): Goal[] {
  const holders = new Map<string, Entry[]>();
  const entries = goals.map((goal): Entry => {
    const pattern = goal.pool.bag.patterns[goal.pattern];
    const text = canonicalJson(pattern);
    const names = [...new Set(numberedNames(text))].filter((name) => ids.get(name) === undefined);
    // A text may have several readings though it has one value, so it waits for all that could bind its IDs.
    const choices = goal.pool.bag.isText
      ? Number.MAX_SAFE_INTEGER - 1000 + Math.min(names.length, 999)
      : goal.pool.candidates.of(pattern).length;
    const entry = { goal, names, choices, company: 0, wildcards: text.split(/<ANY>|<STRING>/).length };
    if (!goal.pool.bag.isText) for (const name of names) append(holders, name, entry);
    return entry;
  });
  for (const entry of entries)
    for (const name of entry.names) entry.company += holders.get(name)?.length ?? 0;
  entries.sort((a, b) => a.choices - b.choices || b.company - a.company || a.wildcards - b.wildcards);

  const ordered = new Set<Entry>();
  for (const first of entries) {
    const related = new Set(ordered.has(first) ? [] : [first]);
    for (const entry of related) {
      ordered.add(entry);
      for (const name of entry.names) {
        for (const holder of holders.get(name) ?? []) related.add(holder);
        holders.delete(name);
      }
    }
  }
  return Array.from(ordered, ({ goal }) => goal);
}

interface Entry {
  goal: Goal;
  /** Its IDs that are not bound yet. */
  names: string[];
  choices: number;
  /** How many goals hold those IDs. */
  company: number;
  wildcards: number;
}
