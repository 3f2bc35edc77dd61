import { canonicalJson } from '../../../json/canonical.js';
import { append } from '../../../json/lists.js';
import { mapStrings } from '../../../json/map-strings.js';
import { findChanges } from '../../diff/event-changes.js';
import type { Located } from '../../redact/stream-rules.js';
import { Candidates } from '../match/candidates.js';
import type { Kinds } from '../match/kinds.js';
import { Matcher } from '../match/matcher.js';
import { blocksOf, type Group, type SeenEvent } from '../match/run.js';
import { pairGreedily } from '../match/search.js';
import { withoutIdentity } from '../placeholders.js';

export interface Pairing<Line extends Located> {
  /** The run's events, with those of each unordered block in the order of the golden. */
  events: SeenEvent[];
  /** The golden's line for each event that has one. */
  lineOf: Map<SeenEvent, Line>;
  moved: Set<SeenEvent>;
  /** The golden's lines that have no event, each with the line of the stream where it is missed. */
  removed: Map<Line, number>;
}

export interface PairingContext {
  kinds: Kinds;
  groups: Group[];
  nameOf: (event: unknown) => string;
  /** The event as a new golden would hold it. `numberOf` gives the number for an ID's raw value. */
  sketch(event: SeenEvent, numberOf: (value: string) => number): unknown;
}

/** Finds which line of a golden stands for which event of a run that does not match it. */
export function pairEvents<Line extends Located>(
  lines: Line[],
  events: SeenEvent[],
  context: PairingContext,
): Pairing<Line> {
  const { groups, kinds } = context;
  if (groups.length === 0) return pairInOrder(lines, events, context);

  // The events that do have an order show which ID is which. Then the others can be put in the golden's order.
  const inGroup = <T extends Located>(list: T[], group: Group | undefined): T[] =>
    list.filter(({ event }) => groups.find(({ applies }) => applies(event)) === group);
  const matcher = new Matcher(kinds);
  for (const [event, line] of pairInOrder(inGroup(lines, undefined), inGroup(events, undefined), context)
    .lineOf)
    matcher.matchNow(line.event, event.ruled);
  const sides = groups.map((group) => [inGroup(lines, group), inGroup(events, group)] as const);
  const bags = sides.map(([own, seen]) => ({
    patterns: own.map(({ event }) => event),
    values: seen.map(({ ruled }) => ruled),
  }));
  const places = new Map<SeenEvent | undefined, number>();
  pairGreedily(bags, matcher).forEach((chosen, group) => {
    const [own, seen] = sides[group]!;
    chosen.forEach((value, at) => places.set(seen[value], own[at]!.line));
  });
  const free = new Set(sides.flatMap(([own]) => own.map(({ line }) => line)));
  for (const [event, line] of places) if (event) free.delete(line);
  const arranged = blocksOf(events, groups).flatMap(({ group, lanes }) =>
    group ? arrange(lanes, places, free) : lanes[0]!,
  );
  return pairInOrder(lines, arranged, context);
}

/** A lane that matches no line takes the place of a line that nothing matched, since it is most likely that one, changed. */
function arrange(
  lanes: SeenEvent[][],
  places: Map<SeenEvent | undefined, number>,
  free: Set<number>,
): SeenEvent[] {
  const placed = lanes.flatMap((lane) => {
    let place = lane.map((event) => places.get(event)).find((line) => line !== undefined);
    if (place === undefined) free.delete((place = free.values().next().value ?? Number.MAX_SAFE_INTEGER));
    // Never before the event that precedes it, so that a change of order within a lane shows.
    return lane.map((event, at) => ({
      event,
      place: (place = at === 0 ? place! : Math.max(place!, places.get(event) ?? 0)),
    }));
  });
  return placed.sort((a, b) => a.place - b.place).map(({ event }) => event);
}

/** Writes each event in the golden's own terms, so that the two can be aligned as any two redacted streams are. */
function pairInOrder<Line extends Located>(
  lines: Line[],
  events: SeenEvent[],
  context: PairingContext,
): Pairing<Line> {
  const numbers = new Map<string, number>();
  const numberOf = (value: string): number => numbers.get(value) ?? numbers.set(value, numbers.size + 1).size;
  const projections = project(lines, events, new Matcher(context.kinds), numberOf);
  const expected = lines.map(({ event, line }) => ({ event: renumber(event, (name) => name), line }));
  const seen = events.map((one, at) => ({
    event: projections[at] ?? renumber(context.sketch(one, numberOf), (name) => name),
    line: one.line,
  }));
  const lineFor = new Map<Located, Line>(expected.map((one, at) => [one, lines[at]!]));
  const eventFor = new Map<Located, SeenEvent>(seen.map((one, at) => [one, events[at]!]));
  const pairing: Pairing<Line> = { events, lineOf: new Map(), moved: new Set(), removed: new Map() };
  const odd = new Set<Located>();
  for (const change of findChanges(expected, seen, context.nameOf)) {
    if (change.kind === 'removed') pairing.removed.set(lineFor.get(change.expected)!, change.line);
    if (change.kind === 'moved') {
      pairing.moved.add(eventFor.get(change.seen)!);
      pairing.lineOf.set(eventFor.get(change.seen)!, lineFor.get(change.expected)!);
    }
    if (change.kind === 'removed' || change.kind === 'moved') odd.add(change.expected);
    if (change.kind === 'added' || change.kind === 'moved') odd.add(change.seen);
  }
  const partners = expected.filter((one) => !odd.has(one));
  seen
    .filter((one) => !odd.has(one))
    .forEach((one, at) => pairing.lineOf.set(eventFor.get(one)!, lineFor.get(partners[at]!)!));
  return pairing;
}

/** For each event that matches some line by itself, that line, with the numbers of the event's own IDs. */
function project(
  lines: Located[],
  events: SeenEvent[],
  matcher: Matcher,
  numberOf: (value: string) => number,
): unknown[] {
  const projections: unknown[] = [];
  const tryLine = (line: Located | undefined, at: number): boolean => {
    if (!line || !matcher.matchNow(line.event, events[at]!.ruled)) return false;
    projections[at] = renumber(line.event, (name) =>
      name.replace(/\d+/, String(numberOf(matcher.ids.get(name) ?? ''))),
    );
    matcher.ids.undoTo(0);
    return true;
  };
  // Most events match the line after the one that the event before them matched, or a line soon after that.
  for (let [at, next] = [0, 0]; at < events.length; at++) {
    const skipped = NEARBY.find((skip) => tryLine(lines[next + skip], at));
    if (skipped !== undefined) next += skipped + 1;
  }
  const left = [...events.keys()].filter((at) => projections[at] === undefined);
  const candidates = new Candidates(
    left.map((at) => events[at]!.ruled),
    (pattern) => matcher.resolve(pattern),
  );
  const alike = new Map<string, Located[]>();
  if (left.length > 0)
    for (const line of lines) append(alike, withoutIdentity(canonicalJson(line.event)), line);
  let budget = 100_000 + 10 * events.length;
  for (const [line] of alike.values()) {
    for (const found of budget > 0 ? candidates.of(line!.event) : []) {
      if (projections[left[found]!] === undefined && budget-- > 0) tryLine(line, left[found]!);
    }
  }
  return projections;
}

const NEARBY = [0, 1, 2, 3];

/** Also takes off each ID's form, which only its first appearance has. */
function renumber(event: unknown, rename: (name: string) => string): unknown {
  return mapStrings(event, (text) =>
    text.includes('<')
      ? text.replace(/<((?:ID|UUID|TMP)_\d{1,9})(?::[a-z]+)?>/g, (_, name: string) => `<${rename(name)}>`)
      : text,
  );
}
