import { isDeepStrictEqual } from 'node:util';
import { pathReader } from '../../../json/selector.js';
import type { Finding } from '../../../messages/finding.js';
import type { Contract, OrderRule } from '../../document/document.js';
import { matchesEvent } from '../../document/event-name.js';
import { FindingList } from '../finding-list.js';
import type { Show } from '../occurrence.js';
import { watchConstant, watchEvery } from './continuity.js';
import { watchAfter, watchFollowedBy } from './partners.js';
import { watchCount, watchFirst, watchLast } from './position.js';
import type { Watch, Watcher } from './watcher.js';

/** Fresh watchers, for one stream, of all that the contract's order rules promise. */
export function watchOrder(contract: Contract, show: Show, add: (finding: Finding) => void): Watcher[] {
  const isLenient = (contract.unknownEvents ?? 'error') !== 'error';
  const shared = {
    show,
    tolerates: (name: string) => isLenient && !Object.hasOwn(contract.events, name),
    report: (finding: Omit<Finding, 'severity'>) => add({ severity: 'error', ...finding }),
  };
  return (contract.order ?? []).flatMap((rule) => {
    const filtered: Watch = { ...shared, rule, ...filterOf(rule.where) };
    const partners = [
      rule.after && watchAfter(filtered),
      rule.followedBy && watchFollowedBy(filtered),
    ].filter((watcher) => typeof watcher === 'object');
    const own = partners.length > 0 ? { ...filtered, ...filterOf(undefined) } : filtered;
    return [...partners, ...(rule.unless ? waivable(own) : watchAlone(own))];
  });
}

function watchAlone(watch: Watch): Watcher[] {
  const { rule } = watch;
  return [
    (rule.count ?? rule.min ?? rule.max) !== undefined && watchCount(watch),
    rule.first && watchFirst(watch),
    rule.last && watchLast(watch),
    rule.every && watchEvery(watch),
    rule.constant && watchConstant(watch),
  ].filter((watcher) => typeof watcher === 'object');
}

/** Holds findings back to the end, since the event that waives them may yet come. */
function waivable(watch: Watch): Watcher[] {
  const held = new FindingList(Infinity);
  let isWaived = false;
  const waiver: Watcher = {
    listenTo: (name) => (matchesEvent(watch.rule.unless, name) ? () => void (isWaived = true) : undefined),
    end() {
      if (!isWaived) held.toArray().forEach((finding) => watch.report(finding));
    },
  };
  return [
    ...watchAlone({ ...watch, report: (finding) => held.add({ severity: 'error', ...finding }) }),
    waiver,
  ];
}

function filterOf(where: OrderRule['where']): Pick<Watch, 'qualifies' | 'qualification'> {
  const entries = Object.entries(where ?? {});
  const wanted = entries.map(([path, value]) => [pathReader(path), value] as const);
  if (entries.length === 0) return { qualifies: () => true, qualification: '' };
  return {
    qualifies: ({ event }) => wanted.every(([read, value]) => isEqual(read(event), value)),
    qualification: ` with ${entries.map(([path, value]) => `${path} ${JSON.stringify(value)}`).join(' and ')}`,
  };
}

/** As in JSON, -0 is 0. */
function isEqual(a: unknown, b: unknown): boolean {
  return a === b || isDeepStrictEqual(a, b);
}
