import { matchesEvent } from '../../document/event-name.js';
import type { Occurrence } from '../occurrence.js';
import { at, called, spell, type Watch, type Watcher } from './watcher.js';

/** `count`, `min` and `max`. */
export function watchCount({ rule, qualifies, qualification, report }: Watch): Watcher {
  const { count, min = count ?? 0, max = count ?? Infinity } = rule;
  const subject = spell(rule.event) + qualification;
  let seen = 0;
  let surplus: Occurrence | undefined;
  const listener = (occurrence: Occurrence): void => {
    if (qualifies(occurrence) && ++seen === max + 1) surplus = occurrence;
  };
  return {
    listenTo: (name) => (matchesEvent(rule.event, name) ? listener : undefined),
    end(last) {
      if (seen >= min && seen <= max) return;
      // `first` and `last` give the better message for an event that never came.
      if (seen === 0 && (rule.first || rule.last)) return;
      const [key, bound] = surplus ? ['max', `at most ${times(max)}`] : ['min', `at least ${times(min)}`];
      const wanted = count === undefined ? bound : `exactly ${times(count)}`;
      report({
        rule: `order/${count === undefined ? key : 'count'}`,
        ...(surplus ? at(surplus) : { event: spell(rule.event), line: last.line }),
        message: `${subject} should occur ${wanted}, but ${seen ? `occurs ${times(seen)}` : 'never does'}.`,
        expected: wanted + qualification,
        seen: times(seen),
      });
    },
  };
}

export function watchFirst(watch: Watch): Watcher {
  const expected = spell(watch.rule.event) + watch.qualification;
  let opener: Occurrence | undefined;
  let match: Occurrence | undefined;
  return {
    listenTo: listenToEdge(watch, (occurrence, matches) => {
      opener ??= occurrence;
      if (matches) match ??= occurrence;
    }),
    end(last) {
      if (match ? match === opener : isOptional(watch)) return;
      const first = opener ?? last;
      const instead = match ? `It comes on line ${match.line}.` : 'It never comes.';
      const message = `The ${watch.scope} should start with ${expected}, not ${called(first)}. ${instead}`;
      watch.report({ rule: 'order/first', ...at(first), message, expected, seen: first.name });
    },
  };
}

export function watchLast(watch: Watch): Watcher {
  const { rule, report } = watch;
  const expected = spell(rule.event) + watch.qualification;
  let match: Occurrence | undefined;
  let straggler: Occurrence | undefined;
  let matches = 0;
  return {
    listenTo: listenToEdge(watch, (occurrence, isMatch) => {
      if (isMatch) {
        matches++;
        match = occurrence;
        straggler = undefined;
      } else straggler ??= occurrence;
    }),
    end(last) {
      if (match ? !straggler : isOptional(watch)) return;
      if (match && straggler && matches >= (rule.count ?? rule.max ?? Infinity)) {
        const message = `${match.name} on line ${match.line} should be the last event, but ${called(straggler)} follows it.`;
        return report({ rule: 'order/last', ...at(straggler), message, expected, seen: straggler.name });
      }
      // Where the terminal event may recur, as it does once a turn, whatever follows it is an unfinished turn.
      const since = match ? ` after the one on line ${match.line}` : '';
      const message = `The ${watch.scope} ended early, with no ${expected}${since}. The last event seen is ${called(last)}.`;
      report({
        rule: match ? 'order/last' : 'order/ended-early',
        ...at(last),
        message,
        expected,
        seen: last.name,
      });
    },
  };
}

function listenToEdge(
  { rule, qualifies, tolerates, isBoundary }: Watch,
  see: (occurrence: Occurrence, matches: boolean) => void,
): Watcher['listenTo'] {
  return (name) => {
    const isSubject = matchesEvent(rule.event, name);
    if (!isSubject && (tolerates(name) || matchesEvent(rule.ignoring, name))) return undefined;
    return (occurrence) => {
      const matches = isSubject && qualifies(occurrence);
      // The ends of a span always come first and last in it, so a rule can only mean what lies between them.
      if (matches || !isBoundary?.(occurrence)) see(occurrence, matches);
    };
  };
}

function isOptional({ rule }: Watch): boolean {
  return (rule.count ?? rule.min) === 0;
}

function times(count: number): string {
  return count === 1 ? 'once' : `${count} times`;
}
