import { listOf } from '../../json/lists.js';
import { type Condition, parsePattern, spellCondition } from '../../ndjson/pattern.js';
import type { Contract, EventChoice, EventNames, OrderRule, Span } from '../document/document.js';
import { choicesOf } from '../document/event-name.js';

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
export function spellGuarantee(guarantee: Guarantee, quote: Quote = unquoted): string {
  const { between } = guarantee.rule;
  return (between ? `${spellSpan(between, quote)}, ` : '') + spellPromise(guarantee, quote);
}

/** Such as `from each started to the next ended`. */
export function spellSpan({ from, to }: Span, quote: Quote = unquoted): string {
  if (from === undefined) return `up to the first ${spellChoice(to, quote)}`;
  if (to === undefined) return `from the first ${spellChoice(from, quote)} on`;
  return `from each ${spellChoice(from, quote)} to the next ${spellChoice(to, quote)}`;
}

/** Such as `error/* or done with ok false`. */
export function spellChoice(choice: EventChoice | undefined, quote: Quote = unquoted): string {
  return choicesOf(choice)
    .map(({ event, where = {} }) => {
      const names = listOf(event).map(quote).join(' or ');
      return names + having(spellCondition(parsePattern(where), quote));
    })
    .join(' or ');
}

type Quote = (text: string) => string;

const unquoted: Quote = (text) => text;

function having(terms: string[]): string {
  return terms.length > 0 ? ` with ${terms.join(' and ')}` : '';
}

function spellPromise({ kind, rule, where }: Guarantee, quote: Quote): string {
  const names = (pattern: EventNames | undefined): string => listOf(pattern).map(quote).join(' or ');
  const terms = spellCondition(where, quote);
  const same = listOf(rule.same).map((path) => `the same ${quote(path)}`);
  const subject = names(rule.event) + having(terms);
  const unless = (when: string): string =>
    rule.unless ? `, unless ${spellChoice(rule.unless, quote)} ${when}` : '';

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
