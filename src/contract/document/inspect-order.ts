import { listOf } from '../../json/lists.js';
import type { Path } from '../../json/selector.js';
import { didYouMean } from '../../messages/suggest.js';
import type { Contract, EventChoice, OrderRule } from './document.js';
import { matchesEvent } from './event-name.js';
import { Mistake } from './shape.js';

/** Throws a `Mistake` at an order rule that names no event, or has a key that would do nothing. */
export function inspectOrder(contract: Contract): void {
  const names = Object.keys(contract.events);
  contract.order?.forEach((rule, index) => {
    inspectKeys(rule, ['order', index]);
    const inspectNames = (choice: EventChoice | undefined, ...keys: Path): void =>
      listOf(choice).forEach((one, item) => {
        const at = Array.isArray(choice) ? [...keys, item] : keys;
        if (typeof one !== 'string') return inspectNames(one.event, ...at, 'event');
        if (names.some((name) => matchesEvent(one, name))) return;
        const hint = didYouMean(one, names) || ' List it under "events".';
        throw new Mistake(['order', index, ...at], `"${one}" names no event of this contract.${hint}`);
      });
    for (const key of ['event', 'after', 'followedBy', 'unless', 'ignoring'] as const)
      inspectNames(rule[key], key);
    for (const key of ['from', 'to'] as const) inspectNames(rule.between?.[key], 'between', key);
  });
}

const guarantees = ['count', 'min', 'max', 'first', 'last', 'after', 'followedBy', 'every'] as const;

/** Each key, and those of which it needs one beside it. */
const needs: [keyof OrderRule, (keyof OrderRule)[]][] = [
  ...guarantees.map((key): [keyof OrderRule, ['event']] => [key, ['event']]),
  ['where', ['event']],
  ['same', ['after', 'followedBy']],
  ['ignoring', ['first', 'last']],
  ['every', ['clock']],
  ['clock', ['every']],
];

function inspectKeys(rule: OrderRule, path: Path): void {
  const has = (key: keyof OrderRule): boolean => rule[key] !== undefined && rule[key] !== false;
  for (const [key, others] of needs) {
    if (has(key) && !others.some(has)) {
      throw new Mistake([...path, key], `"${key}" needs "${others.join('" or "')}" in the same rule.`);
    }
  }
  if (!guarantees.some(has) && !has('constant')) {
    throw new Mistake(path, `this rule promises nothing. Add one of ${guarantees.join(', ')}, constant.`);
  }
  if (rule.between && (rule.between.from ?? rule.between.to) === undefined) {
    throw new Mistake([...path, 'between'], '"between" needs "from", "to" or both.');
  }
  if (has('count') && (has('min') || has('max'))) {
    throw new Mistake([...path, 'count'], 'a rule takes "count", or "min" and "max", but not both.');
  }
  if ((rule.min ?? 0) > (rule.max ?? Infinity)) {
    throw new Mistake([...path, 'min'], '"min" is above "max", so no stream could pass.');
  }
}
