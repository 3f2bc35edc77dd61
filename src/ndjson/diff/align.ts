import { createRequire } from 'node:module';
import { append, countLeading } from '../../json/lists.js';

/** An index into each of two lists. */
export type Pair = [a: number, b: number];

/** The items between two pairs: `a` from `aStart` up to `aEnd`, and likewise `b`. */
export interface Gap {
  aStart: number;
  aEnd: number;
  bStart: number;
  bEnd: number;
}

/** One way to pair items of a gap, in order. */
export type Matcher = (gap: Gap) => Pair[];

/** Pairs items in order. Each matcher works in the gaps that the ones before it left. */
export function align(aLength: number, bLength: number, matchers: readonly Matcher[]): Pair[] {
  const pairs: Pair[] = [];
  function fill(gap: Gap, level: number): void {
    const matcher = matchers[level];
    if (!matcher || gap.aStart === gap.aEnd || gap.bStart === gap.bEnd) return;
    let { aStart, bStart } = gap;
    for (const [a, b] of matcher(gap)) {
      fill({ aStart, aEnd: a, bStart, bEnd: b }, level + 1);
      pairs.push([a, b]);
      [aStart, bStart] = [a + 1, b + 1];
    }
    fill({ ...gap, aStart, bStart }, level + 1);
  }
  fill({ aStart: 0, aEnd: aLength, bStart: 0, bEnd: bLength }, 0);
  return pairs;
}

/** Pairs as many items with equal keys as it can. */
export function byKey<Key>(aKeys: readonly Key[], bKeys: readonly Key[]): Matcher {
  return byEnds(
    (a, b) => aKeys[a] === bKeys[b],
    ({ aStart, aEnd, bStart, bEnd }) =>
      commonSubsequence(aKeys.slice(aStart, aEnd), bKeys.slice(bStart, bEnd)).map(([a, b]) => [
        aStart + a,
        bStart + b,
      ]),
  );
}

/** Pairs the items that fit at the start and at the end, and leaves those between to `inMiddle`. */
export function byEnds(fits: (a: number, b: number) => boolean, inMiddle: Matcher = () => []): Matcher {
  return ({ aStart, aEnd, bStart, bEnd }) => {
    const head: Pair[] = [];
    const tail: Pair[] = [];
    while (aStart < aEnd && bStart < bEnd && fits(aStart, bStart)) head.push([aStart++, bStart++]);
    while (aStart < aEnd && bStart < bEnd && fits(aEnd - 1, bEnd - 1)) tail.push([--aEnd, --bEnd]);
    return [...head, ...inMiddle({ aStart, aEnd, bStart, bEnd }), ...tail.reverse()];
  };
}

export function byPosition({ aStart, aEnd, bStart, bEnd }: Gap): Pair[] {
  const length = Math.min(aEnd - aStart, bEnd - bStart);
  return Array.from({ length }, (_, at) => [aStart + at, bStart + at]);
}

/** The pairs with the highest total score, where 0 forbids a pair. It is quadratic, so it skips a large gap. */
export function byScore(score: (a: number, b: number) => number): Matcher {
  return ({ aStart, aEnd, bStart, bEnd }) => {
    const [rows, columns] = [aEnd - aStart, bEnd - bStart];
    if (rows * columns > 15 * (rows + columns)) return [];
    const best = Array.from({ length: rows + 1 }, () => Array.from({ length: columns + 1 }, () => 0));
    for (let a = rows - 1; a >= 0; a--) {
      for (let b = columns - 1; b >= 0; b--) {
        const paired = best[a + 1]![b + 1]! + score(aStart + a, bStart + b);
        best[a]![b] = Math.max(paired, best[a + 1]![b]!, best[a]![b + 1]!);
      }
    }
    const pairs: Pair[] = [];
    for (let a = 0, b = 0; a < rows && b < columns;) {
      const own = score(aStart + a, bStart + b);
      if (own > 0 && best[a]![b] === best[a + 1]![b + 1]! + own) pairs.push([aStart + a++, bStart + b++]);
      else if (best[a]![b] === best[a + 1]![b]) a++;
      else b++;
    }
    return pairs;
  };
}

const MAX_EDITS = 500;
let myers: typeof import('diff').diffArrays | undefined;

function commonSubsequence<Key>(aKeys: Key[], bKeys: Key[]): Pair[] {
  // A key that only one side has can pair with nothing, and without those little is usually left to search.
  const inB = indexesByKey(bKeys);
  const aIndexes = [...aKeys.keys()].filter((at) => inB.has(aKeys[at]!));
  if (aIndexes.length === 0) return [];
  const inA = new Set(aKeys);
  const bIndexes = [...bKeys.keys()].filter((at) => inA.has(bKeys[at]!));

  // Loaded on first use, since equal streams never need it.
  myers ??= (createRequire(import.meta.url)('diff/lib/diff/array.js') as typeof import('diff')).diffArrays;
  const changes = myers(
    aIndexes.map((at) => inB.get(aKeys[at]!)),
    bIndexes.map((at) => inB.get(bKeys[at]!)),
    { maxEditLength: MAX_EDITS },
  );
  if (!changes) {
    // Too far apart for an exact search: pair each key's first occurrences, then its second, and so on.
    const pairs = aIndexes.map((at) => [at, inB.get(aKeys[at]!)!.pop()]);
    return longestIncreasing(pairs.filter((pair): pair is Pair => pair[1] !== undefined));
  }
  const pairs: Pair[] = [];
  let [a, b] = [0, 0];
  for (const { added, removed, count } of changes) {
    if (added) b += count;
    else if (removed) a += count;
    else for (let step = 0; step < count; step++) pairs.push([aIndexes[a++]!, bIndexes[b++]!]);
  }
  return pairs;
}

/** Where each key stands, last first. */
function indexesByKey<Key>(keys: Key[]): Map<Key, number[]> {
  const indexes = new Map<Key, number[]>();
  for (let at = keys.length - 1; at >= 0; at--) append(indexes, keys[at]!, at);
  return indexes;
}

function longestIncreasing(pairs: Pair[]): Pair[] {
  interface Chain {
    pair: Pair;
    previous: Chain | undefined;
  }
  const ends: Chain[] = [];
  for (const pair of pairs) {
    const length = countLeading(ends, (end) => end.pair[1] < pair[1]);
    ends[length] = { pair, previous: ends[length - 1] };
  }
  const longest: Pair[] = [];
  for (let chain = ends.at(-1); chain; chain = chain.previous) longest.push(chain.pair);
  return longest.reverse();
}
