import { append, listOf } from '../../json/lists.js';
import { type Condition, parsePattern } from '../../ndjson/pattern.js';
import type { Contract, EventChoice, EventNames } from '../document/document.js';
import { toMilliseconds } from '../document/duration.js';
import { choicesOf, matchesEvent } from '../document/event-name.js';
import { type Guarantee, guaranteesOf } from '../model/guarantees.js';
import { casesOf } from './patterns.js';

/** Whether every event that meets `narrow` is taken to meet `wide`. */
export type Covers = (narrow: Condition, wide: Condition) => boolean;
export type Expand = (pattern: EventNames | undefined) => Set<string>;

/** For each event that is chosen, the patterns of which it must match one. */
type Chosen = Map<string, Condition[]>;

/** A guarantee with its globs expanded, in the form that two can be compared in. */
export interface Claim {
  guarantee: Guarantee;
  kind: Guarantee['kind'];
  subjects: Set<string>;
  partners: Set<string>;
  unless: Chosen;
  /** Absent for a rule about the whole stream. */
  span: [from: Chosen, to: Chosen] | undefined;
  ignoring: Set<string>;
  where: Condition;
  same: Set<string>;
  bound: number;
  /** The path of a `clock` or a `constant`. */
  field: string | undefined;
}

export function claimsOf(contract: Contract, expand: Expand): Claim[] {
  return guaranteesOf(contract).flatMap((guarantee): Claim[] => {
    const { kind, rule, where } = guarantee;
    const isPaired = kind === 'after' || kind === 'followedBy';
    const claim: Claim = {
      guarantee,
      kind,
      subjects: expand(rule.event ?? '*'),
      partners: expand(isPaired ? rule[kind] : undefined),
      unless: chosenBy(rule.unless, expand),
      span: rule.between && [chosenBy(rule.between.from, expand), chosenBy(rule.between.to, expand)],
      ignoring: expand(rule.ignoring),
      where,
      same: new Set(isPaired ? listOf(rule.same) : []),
      bound:
        kind === 'every'
          ? toMilliseconds(rule.every!)
          : (rule.count ?? rule[kind === 'max' ? 'max' : 'min'] ?? 1),
      field: kind === 'every' ? rule.clock : rule.constant,
    };
    // The rule's events were all removed, and that is reported as a change of its own.
    if (claim.subjects.size === 0) return [];
    if (isPaired) return [...claim.subjects].map((name) => ({ ...claim, subjects: new Set([name]) }));
    if (kind !== 'count' && kind !== 'first' && kind !== 'last') return [claim];
    // A stream that starts or ends with an event has at least one.
    const least = kind === 'count' ? claim.bound : Math.min(claim.bound, 1);
    return [
      { ...claim, kind: kind === 'count' ? 'max' : kind },
      { ...claim, kind: 'min', bound: least },
    ];
  });
}

function chosenBy(choice: EventChoice | undefined, expand: Expand): Chosen {
  const chosen: Chosen = new Map();
  for (const { event, where = {} } of choicesOf(choice))
    for (const name of expand(event)) append(chosen, name, parsePattern(where));
  return chosen;
}

/** One claim for each guarantee of `wanted` that does not follow from `given`. */
export function unmet(wanted: Claim[], given: Claim[], covers: Covers): Claim[] {
  // A claim can follow only from one about the same event, so claims are looked up by event.
  const bySubject = new Map<string, Claim[]>();
  for (const claim of given) for (const name of claim.subjects) append(bySubject, name, claim);
  const follows = (claim: Claim): boolean =>
    [...claim.subjects].some((name) => bySubject.get(name)?.some((other) => implies(other, claim, covers)));
  const isMet = (claim: Claim): boolean =>
    (claim.kind === 'min' && claim.bound === 0) ||
    follows(claim) ||
    // Several rules may each forbid one of the choices.
    (claim.kind === 'max' && casesOf(claim.where).every((where) => follows({ ...claim, where, bound: 0 })));
  return [...new Map(wanted.filter((claim) => !isMet(claim)).map((one) => [one.guarantee, one])).values()];
}

function implies(given: Claim, wanted: Claim, covers: Covers): boolean {
  if (given.kind !== wanted.kind || !choosesWithin(given.unless, wanted.unless, covers)) return false;
  if (!reaches(given, wanted, covers)) return false;
  const isNarrower = within(given.subjects, wanted.subjects) && covers(given.where, wanted.where);
  const isWider = within(wanted.subjects, given.subjects) && covers(wanted.where, given.where);
  switch (wanted.kind) {
    case 'min':
      return isNarrower && given.bound >= wanted.bound;
    case 'every':
      return isNarrower && given.bound <= wanted.bound && given.field === wanted.field;
    case 'constant':
      return isWider && given.field === wanted.field;
    case 'first':
    case 'last':
      return isNarrower && (isWider || given.bound > 0) && within(given.ignoring, wanted.ignoring);
    case 'after':
    case 'followedBy':
      return isNarrower && within(given.partners, wanted.partners) && within(wanted.same, given.same);
    default:
      return isWider && given.bound <= wanted.bound;
  }
}

/** Whether `given` is about the parts of the stream that `wanted` is about. */
function reaches({ span, unless, kind }: Claim, wanted: Claim, covers: Covers): boolean {
  if (span && wanted.span) {
    const isSame = (a: Chosen, b: Chosen): boolean =>
      choosesWithin(a, b, covers) && choosesWithin(b, a, covers);
    return isSame(span[0], wanted.span[0]) && isSame(span[1], wanted.span[1]);
  }
  // These hold for every part of a stream that they hold for, unless an event outside that part waives them.
  return !span && (!wanted.span || (['max', 'constant', 'every'].includes(kind) && unless.size === 0));
}

function choosesWithin(inner: Chosen, outer: Chosen, covers: Covers): boolean {
  const anyOf = (parts: Condition[]): Condition => (parts.length === 1 ? parts[0]! : { kind: 'any', parts });
  return [...inner].every(
    ([name, wheres]) => outer.has(name) && wheres.every((where) => covers(where, anyOf(outer.get(name)!))),
  );
}

function within(inner: Set<string>, outer: Set<string>): boolean {
  return inner.size <= outer.size && [...inner].every((item) => outer.has(item));
}

export function createExpander(names: string[]): Expand {
  const known = new Set(names);
  const matching = (glob: string): string[] =>
    glob.includes('*') ? names.filter((name) => matchesEvent(glob, name)) : known.has(glob) ? [glob] : [];
  return (pattern) => new Set(listOf(pattern).flatMap(matching));
}
