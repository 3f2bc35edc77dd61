import { align, byKey, byPosition, byScore, type Matcher } from '../../ndjson/diff/align.js';
import type { Panel } from '../../screen/formats/storyboard.js';

/** An expected item and the actual one that stands for it. One of them is missing if it was added or removed. */
export type Paired<T> = [expected: T | undefined, actual: T | undefined];

/** Titles repeat, as `press down` does, and may be numbered. So a step is known by its frame first. */
export function pairSteps<T extends Panel>(before: readonly T[], after: readonly T[]): Paired<T>[] {
  const by = (keyOf: (panel: T) => string): Matcher => byKey(before.map(keyOf), after.map(keyOf));
  const whole = ({ title, frame }: T): string => `${title}\n${frame}`;
  const rowsAlike = likeness(before, after, ({ frame }) => frame.split('\n'));
  const wordsAlike = likeness(before, after, ({ frame }) => wordsIn(frame));
  const titlesAlike = likeness(before, after, ({ title }) => wordsIn(title));
  return pairUp(before, after, whole, [
    by(whole),
    by(({ frame }) => frame),
    byScore((a, b) => rowsAlike(a, b) + wordsAlike(a, b) + 2 * titlesAlike(a, b)),
    by(({ title }) => title),
  ]);
}

export function pairRows<T extends { text: string }>(before: readonly T[], after: readonly T[]): Paired<T>[] {
  const inkOf = ({ text }: T): string => withoutSpaces(text);
  return pairUp(before, after, inkOf, [
    byKey(before.map(inkOf), after.map(inkOf)),
    byScore(likeness(before, after, ({ text }) => wordsIn(text))),
  ]);
}

/** Spaces of every kind, and characters that show nothing. */
export function withoutSpaces(text: string): string {
  return text.replaceAll(/[\s\p{Default_Ignorable_Code_Point}]/gu, '');
}

function pairUp<T>(
  before: readonly T[],
  after: readonly T[],
  keyOf: (item: T) => string,
  matchers: readonly Matcher[],
): Paired<T>[] {
  const aligned: Paired<T>[] = [];
  let [a, b] = [0, 0];
  const skipTo = (aEnd: number, bEnd: number): void => {
    while (a < aEnd) aligned.push([before[a++], undefined]);
    while (b < bEnd) aligned.push([undefined, after[b++]]);
  };
  for (const pair of align(before.length, after.length, [...matchers, byPosition])) {
    skipTo(...pair);
    aligned.push([before[a++], after[b++]]);
  }
  skipTo(before.length, after.length);
  if (before.length !== after.length || aligned.length === before.length) return aligned;

  // An item that changed into a copy of its neighbour is easier to read as changed than as removed and added.
  const inPlace = before.map((item, at): Paired<T> => [item, after[at]]);
  const countChanges = (pairs: Paired<T>[]): number =>
    pairs.filter(([ours, theirs]) => !ours || !theirs || keyOf(ours) !== keyOf(theirs)).length;
  return countChanges(inPlace) <= countChanges(aligned) ? inPlace : aligned;
}

/** Scores two items from 0 to 1, by the share of their pieces that both have. */
function likeness<T>(
  before: readonly T[],
  after: readonly T[],
  piecesOf: (item: T) => string[],
): (a: number, b: number) => number {
  const sets = new Map<T, Set<string>>();
  const setOf = (item: T): Set<string> =>
    sets.get(item) ?? sets.set(item, new Set(piecesOf(item))).get(item)!;
  return (a, b) => {
    const [ours, theirs] = [setOf(before[a]!), setOf(after[b]!)];
    const shared = [...ours].filter((piece) => theirs.has(piece)).length;
    return shared && shared / (ours.size + theirs.size - shared);
  };
}

function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+/gu) ?? [];
}
