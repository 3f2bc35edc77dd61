import { listOf } from '../../../json/lists.js';
import { matchesEvent } from '../../document/event-name.js';
import { spellChoice } from '../../model/guarantees.js';
import { identityReader, type Occurrence, shownAt } from '../occurrence.js';
import type { Chooser } from './choice.js';
import { at, spell, type Watch, type Watcher } from './watcher.js';

export function watchAfter(watch: Watch): Watcher {
  const { rule, qualifies } = watch;
  const identify = identityReader(listOf(rule.same));
  const partners = new Set<unknown>();
  let isWaived = false;
  return {
    listenTo(name) {
      const roles = rolesOf(watch, 'after', name);
      if (!roles) return undefined;
      const { isSubject, isPartner, waives } = roles;
      return (occurrence) => {
        const identity = identify(occurrence);
        if (isSubject && !isWaived && !partners.has(identity)) reportAlone(watch, 'after', occurrence);
        if (isPartner && identity !== undefined && qualifies(occurrence)) partners.add(identity);
        if (waives?.(occurrence)) isWaived = true;
      };
    },
  };
}

export function watchFollowedBy(watch: Watch): Watcher {
  const { rule, qualifies } = watch;
  const identify = identityReader(listOf(rule.same));
  const waiting = new Map<unknown, { first: Waiting; count: number }>();
  return {
    listenTo(name) {
      const roles = rolesOf(watch, 'followedBy', name);
      if (!roles) return undefined;
      const { isSubject, isPartner, waives } = roles;
      return (occurrence) => {
        const identity = identify(occurrence);
        if (waiting.size > 0 && waives?.(occurrence)) waiting.clear();
        if (isPartner && identity !== undefined && qualifies(occurrence)) waiting.delete(identity);
        if (!isSubject) return;
        const earlier = waiting.get(identity);
        if (earlier) earlier.count++;
        else {
          // Only the earliest are ever shown, and holding every event would hold the whole stream.
          const first = waiting.size < 1000 ? occurrence : { name, line: occurrence.line };
          waiting.set(identity, { first, count: 1 });
        }
      };
    },
    end() {
      for (const { first, count } of waiting.values()) reportAlone(watch, 'followedBy', first, count);
    },
  };
}

type Direction = 'after' | 'followedBy';
type Waiting = Pick<Occurrence, 'name' | 'line'> | Occurrence;

function reportAlone(
  { rule, qualification, show, report }: Watch,
  direction: Direction,
  subject: Waiting,
  count = 1,
): void {
  const fields = listOf(rule.same);
  const side = direction === 'after' ? 'an earlier' : 'a later';
  const same =
    fields.length === 0 ? '' : `${qualification ? ' and' : ' with'} the same ${fields.join(' and ')}`;
  const expected = `${side} ${spell(rule[direction])}${qualification}${same}`;
  const values = 'text' in subject ? fields.map((field) => shownAt(subject, field, show)) : [];
  const which = values.length === 0 ? '' : ` (${values.join(', ')})`;
  const waiver = rule.unless ? `, and no ${spellChoice(rule.unless)} excuses it` : '';
  report({
    rule: direction === 'after' ? 'order/after' : 'order/followed-by',
    ...at(subject),
    path: fields[0],
    message: `${subject.name} needs ${expected}${which}, but there is none${waiver}.`,
    expected,
    seen: 'none',
    ...(count > 1 && { count }),
  });
}

/** The parts that an event plays in a rule, or `undefined` if it plays none. */
function rolesOf(
  { rule, waivers }: Watch,
  partner: 'after' | 'followedBy',
  name: string,
): { isSubject: boolean; isPartner: boolean; waives: ReturnType<Chooser> } | undefined {
  const isSubject = matchesEvent(rule.event, name);
  const isPartner = matchesEvent(rule[partner], name);
  const waives = waivers(name);
  return isSubject || isPartner || waives ? { isSubject, isPartner, waives } : undefined;
}
