import { listOf } from '../../json/lists.js';
import { type Condition, parsePattern, spellCondition } from '../../ndjson/pattern.js';
import type { Contract, EventNames, OrderRule } from '../document/document.js';

const kinds = ['count', 'min', 'max', 'first', 'last', 'after', 'followedBy', 'every', 'constant'] as const;

/** One promise of an order rule, which may make several. */
export interface Guarantee {
  kind: (typeof kinds)[number];
  rule: OrderRule;
  /** The rule's position in `order`. */
  index: number;
  /** The rule's `where`, if it bears on this promise: beside `after` or `followedBy` it is only theirs. */
  where: Condition;
}

export function guaranteesOf({ order = [] }: Contract): Guarantee[] {
  return order.flatMap((rule, index) =>
    kinds
      .filter(
        (kind) => rule[kind] !== undefined && rule[kind] !== false && !(kind === 'min' && rule.min === 0),
      )
      .map((kind) => {
        const isFiltered = kind === 'after' || kind === 'followedBy' || !(rule.after ?? rule.followedBy);
        return { kind, rule, index, where: parsePattern((isFiltered && rule.where) || {}) };
      }),
  );
}

/** The promise as a sentence, without its full stop. `quote` marks up each name, path and value. */
export function spellGuarantee(
  { kind, rule, where }: Guarantee,
  quote: (text: string) => string = (text) => text,
): string {
  const names = (pattern: EventNames | undefined): string => listOf(pattern).map(quote).join(' or ');
  const terms = spellCondition(where, quote);
  const same = listOf(rule.same).map((path) => `the same ${quote(path)}`);
  const having = (all: string[]): string => (all.length > 0 ? ` with ${all.join(' and ')}` : '');
  const subject = names(rule.event) + having(terms);
  const unless = (when: string): string => (rule.unless ? `, unless ${names(rule.unless)} ${when}` : '');

  if (kind === 'after' || kind === 'followedBy') {
    const [relation, when] =
      kind === 'after' ? ['comes after', 'came earlier'] : ['is followed by', 'comes later'];
    return `each ${names(rule.event)} ${relation} ${names(rule[kind])}${having([...terms, ...same])}${unless(when)}`;
  }
  if (kind === 'first' || kind === 'last') {
    const ifPresent = (rule.count ?? rule.min) === 0 ? ', if it occurs' : '';
    const ignoring = rule.ignoring ? `, not counting ${names(rule.ignoring)}` : '';
    return `${subject} comes ${kind}${ifPresent}${ignoring}${unless('occurs')}`;
  }
  if (kind === 'constant') {
    return `${quote(rule.constant!)} never changes${rule.event ? ` on ${subject}` : ''}${unless('occurs')}`;
  }
  if (kind === 'every') {
    return `${subject} occurs at least every ${rule.every}, by ${quote(rule.clock!)}${unless('occurs')}`;
  }
  const how = { count: 'exactly', min: 'at least', max: 'at most' }[kind];
  return `${subject} occurs ${how} ${rule[kind] === 1 ? 'once' : `${rule[kind]} times`}${unless('occurs')}`;
}
