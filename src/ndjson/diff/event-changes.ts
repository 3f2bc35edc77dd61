import { append } from '../../json/lists.js';
import { isObject } from '../../json/value.js';
import { NUMBERED, withoutNumbers } from '../redact/numbering.js';
import { formatRedactedNdjson } from '../redact/redact.js';
import type { Located } from '../redact/stream-rules.js';
import { align, byKey, byPosition, byScore, type Matcher, type Pair } from './align.js';
import { type FieldChange, FieldComparer, isOtherId } from './field-changes.js';
import { findFormChanges, type FormChange } from './form-changes.js';

/** How a stream differs from the expected one. `line` is a line of the actual stream. */
export type EventChange = { line: number } & (
  | { kind: 'added'; seen: Located }
  | { kind: 'removed'; expected: Located }
  | { kind: 'moved'; expected: Located; seen: Located }
  | { kind: 'form'; expected: Located; seen: Located; form: FormChange }
  | { kind: 'field'; expected: Located; seen: Located; field: FieldChange }
);

/**
 * Lists how two lists of redacted events differ, in as few changes as it can find.
 * Two events are paired first if `contentOf` gives the same result for their canonical JSON.
 */
export function findChanges(
  expected: readonly Located[],
  seen: readonly Located[],
  nameOf: (event: unknown) => string,
  contentOf: (text: string) => string = withoutNumbers,
): EventChange[] {
  const [aTexts, bTexts] = [expected, seen].map((side) =>
    formatRedactedNdjson(side.map(({ event }) => event))
      .split('\n')
      .slice(0, -1),
  );
  if (aTexts!.length === bTexts!.length && aTexts!.every((text, at) => text === bTexts![at]))
    return expected.flatMap((one, at) => formChangesOf(one, seen[at]!));
  function toSide(events: readonly Located[], texts: string[]): Side {
    const names = events.map(({ event }) => withoutNumbers(nameOf(event)));
    return { events, texts, contents: texts.map(contentOf), names, leaves: new Map() };
  }
  const [a, b] = [toSide(expected, aTexts!), toSide(seen, bTexts!)];
  const explain = (matchers: Matcher[], comparer = new FieldComparer()): EventChange[] =>
    changesFor(align(expected.length, seen.length, matchers), a, b, comparer);

  const similar = byScore((at, other) => similarity(a, at, b, other));
  const usual = [byKey(a.contents, b.contents), similar, byKey(a.names, b.names), similar];
  let best = explain(usual);
  // The streams differ only in how their IDs are numbered. That happens only if the input held placeholders.
  if (best.length === 0) return explain([byPosition], new FieldComparer(false));

  // Among events that look alike, the first pairing may have chosen the wrong ones.
  const alternatives: Matcher[][] = [];
  const isShifted = best.some(({ kind }) => kind !== 'field' && kind !== 'form');
  if (isShifted && expected.length === seen.length && a.names.every((name, at) => name === b.names[at])) {
    alternatives.push([byPosition]);
  }
  if (isShifted && best.some(isChangeOfId))
    alternatives.push([byKey(withCompany(a), withCompany(b)), ...usual]);
  for (const matchers of alternatives) {
    const changes = explain(matchers);
    if (changes.length < best.length) best = changes;
  }
  return best;
}

export function isChangeOfId(change: EventChange): boolean {
  return change.kind === 'field' && isOtherId(change.field);
}

interface Side {
  events: readonly Located[];
  texts: string[];
  contents: string[];
  names: string[];
  leaves: Map<number, Set<string>>;
}

function formChangesOf(expected: Located, seen: Located): EventChange[] {
  return findFormChanges(expected, seen).map((form) => ({
    kind: 'form',
    line: seen.line,
    expected,
    seen,
    form,
  }));
}

function changesFor(pairs: Pair[], a: Side, b: Side, comparer: FieldComparer): EventChange[] {
  const changes: EventChange[] = [];
  function compare(at: number, other: number): void {
    const [expected, seen] = [a.events[at]!, b.events[other]!];
    changes.push(...formChangesOf(expected, seen));
    if (comparer.agree(a.texts[at]!, b.texts[other]!)) return;
    for (const field of comparer.compare(expected.event, seen.event)) {
      changes.push({ kind: 'field', line: seen.line, expected, seen, field });
    }
  }

  const removed = new Map<string, { at: number; line: number }[]>();
  const added: number[] = [];
  let [at, other] = [0, 0];
  for (const [aNext, bNext] of [...pairs, [a.events.length, b.events.length] as Pair]) {
    const line = b.events[other]?.line ?? (b.events.at(-1)?.line ?? 0) + 1;
    for (; at < aNext; at++) append(removed, a.contents[at]!, { at, line });
    for (; other < bNext; other++) added.push(other);
    if (at < a.events.length) compare(at++, other++);
  }

  for (const gone of removed.values()) gone.reverse();
  const arrivals = added.map((index) => ({ index, from: removed.get(b.contents[index]!)?.pop()?.at }));
  for (const gone of removed.values()) {
    for (const { at, line } of gone.reverse())
      changes.push({ kind: 'removed', line, expected: a.events[at]! });
  }
  for (const { index, from } of arrivals) {
    const seen = b.events[index]!;
    if (from === undefined) changes.push({ kind: 'added', line: seen.line, seen });
    else {
      changes.push({ kind: 'moved', line: seen.line, expected: a.events[from]!, seen });
      compare(from, index);
    }
  }
  const order = (change: EventChange): number =>
    change.kind === 'removed' ? change.expected.line : Infinity;
  return changes.sort((x, y) => x.line - y.line || (order(x) === order(y) ? 0 : order(x) - order(y)));
}

/** Scores a pair of events. Those with the same name may always pair, and others need half their fields in common. */
function similarity(a: Side, at: number, b: Side, other: number): number {
  const [ours, theirs] = [leavesAt(a, at), leavesAt(b, other)];
  let shared = 0;
  for (const leaf of ours) if (theirs.has(leaf)) shared++;
  const share = shared / Math.max(ours.size, theirs.size, 1);
  return a.names[at] === b.names[other] ? 1 + share : share >= 0.5 ? share : 0;
}

function leavesAt(side: Side, at: number): Set<string> {
  let leaves = side.leaves.get(at);
  if (leaves) return leaves;
  // Pairing moves forward, so older entries are not needed again.
  if (side.leaves.size > 1000) side.leaves.clear();
  side.leaves.set(at, (leaves = new Set()));
  const collect = (value: unknown, key: string): void => {
    if (!isObject(value) && !Array.isArray(value)) leaves.add(withoutNumbers(`${key}=${String(value)}`));
    else for (const [name, member] of Object.entries(value)) collect(member, name);
  };
  collect(side.events[at]!.event, '');
  return leaves;
}

/** Each event's content, with that of the first few events in which each of its IDs appears. */
function withCompany({ texts, contents }: Side): string[] {
  const holders = new Map<string, number[]>();
  const ids = texts.map((text) => [...new Set(text.match(NUMBERED))]);
  ids.forEach((own, at) => own.forEach((id) => append(holders, id, at)));
  const digest = (at: number): string => contents[at]!.slice(0, 500);
  return ids.map((own, at) => {
    const rare = own.slice(0, 4).filter((id) => holders.get(id)!.length <= 4);
    return [contents[at], ...rare.flatMap((id) => holders.get(id)!.map(digest))].join('\n');
  });
}
