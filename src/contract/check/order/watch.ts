import type { Finding } from '../../../messages/finding.js';
import { compileCondition, parsePattern, spellCondition } from '../../../ndjson/pattern.js';
import type { Contract } from '../../document/document.js';
import { allowsUnlisted } from '../../document/event-name.js';
import { FindingList } from '../finding-list.js';
import type { Show } from '../occurrence.js';
import { compileChoice } from './choice.js';
import { watchConstant, watchEvery } from './continuity.js';
import { watchAfter, watchFollowedBy } from './partners.js';
import { watchCount, watchFirst, watchLast } from './position.js';
import { watchSpans } from './spans.js';
import type { Watch, Watcher } from './watcher.js';

/** Fresh watchers, for one stream, of all that the contract's order rules promise. */
export function watchOrder(contract: Contract, show: Show, add: (finding: Finding) => void): Watcher[] {
  const shared = {
    show,
    tolerates: (name: string) => allowsUnlisted(contract) && !Object.hasOwn(contract.events, name),
  };
  return (contract.order ?? []).flatMap((rule) => {
    const where = parsePattern(rule.where ?? {});
    const matches = compileCondition(where);
    const terms = spellCondition(where).join(' and ');
    // A rule with conditions is hard to follow from its keys alone.
    const why = rule.description ? `\nThe contract says: ${rule.description.trim()}` : '';
    const watch: Watch = {
      ...shared,
      rule,
      report: (finding) => add({ severity: 'error', ...finding, message: finding.message + why }),
      qualifies: ({ event }) => matches(event),
      qualification: terms && ` with ${terms}`,
      waivers: compileChoice(rule.unless),
      scope: 'stream',
    };
    return rule.between ? watchSpans(watch, watchRule) : watchRule(watch);
  });
}

function watchRule(watch: Watch): Watcher[] {
  const { rule } = watch;
  const partners = [rule.after && watchAfter(watch), rule.followedBy && watchFollowedBy(watch)].filter(
    (watcher) => typeof watcher === 'object',
  );
  // Beside `after` or `followedBy`, `where` describes the partner, so the rule's other promises ignore it.
  const own = partners.length > 0 ? { ...watch, qualifies: () => true, qualification: '' } : watch;
  return [...partners, ...(rule.unless ? waivable(own) : watchAlone(own))];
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
    listenTo(name) {
      const waives = watch.waivers(name);
      return waives && ((occurrence) => void (isWaived ||= waives(occurrence)));
    },
    end() {
      if (!isWaived) held.toArray().forEach((finding) => watch.report(finding));
    },
  };
  return [
    ...watchAlone({ ...watch, report: (finding) => held.add({ severity: 'error', ...finding }) }),
    waiver,
  ];
}
