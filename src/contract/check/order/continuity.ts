import { pathReader, valueAt } from '../../../json/selector.js';
import { namesItsZone } from '../../../json/time-zone.js';
import { isObject } from '../../../json/value.js';
import { nearest } from '../../../messages/suggest.js';
import { toMilliseconds } from '../../document/duration.js';
import { matchesEvent } from '../../document/event-name.js';
import { identityReader, type Occurrence, shownAt } from '../occurrence.js';
import { at, spell, type Watch, type Watcher } from './watcher.js';

/** The gaps from the stream's start to the first beat, between beats, and from the last beat to the end. */
export function watchEvery({ rule, qualifies, qualification, show, report }: Watch): Watcher {
  const [clock, limit] = [rule.clock!, toMilliseconds(rule.every!)];
  const readClock = pathReader(clock);
  const subject = spell(rule.event) + qualification;
  const expected = `${subject} at least every ${rule.every}`;
  let since: { time: number; line: number } | undefined;
  let latest: Occurrence | undefined;

  const reportClock = (occurrence: Occurrence): void => {
    const seen = shownAt(occurrence, clock, show);
    const message = `${clock} should be a timestamp, to time ${subject} by, but is ${seen}.`;
    report({ rule: 'order/clock', ...at(occurrence), path: clock, message, expected: 'a timestamp', seen });
  };
  const beat = (occurrence: Occurrence): void => {
    const time = toTime(readClock(occurrence.event));
    if (Number.isNaN(time)) return reportClock(occurrence);
    if (since && time - since.time > limit) {
      const seen = `${Math.round(time - since.time) / 1000}s`;
      const message = `${subject} is due every ${rule.every}, but ${seen} passed without one since line ${since.line}.`;
      report({ rule: 'order/every', ...at(occurrence), path: clock, message, expected, seen });
    }
    since = { time, line: occurrence.line };
    latest = undefined;
  };
  // Parsing every timestamp would be slow, and only the first and the last can widen a gap.
  const other = (occurrence: Occurrence): void => {
    if (readClock(occurrence.event) === undefined) return;
    if (since) latest = occurrence;
    else beat(occurrence);
  };
  const candidate = (occurrence: Occurrence): void => (qualifies(occurrence) ? beat : other)(occurrence);
  return {
    listenTo: (name) => (matchesEvent(rule.event, name) ? candidate : other),
    end(last) {
      if (latest) beat(latest);
      else if (!since && readClock(last.event) === undefined) reportClock(last);
    },
  };
}

export function watchConstant({ rule, qualifies, show, report }: Watch): Watcher {
  const path = rule.constant!;
  const identify = identityReader([path]);
  const shown = (occurrence: Occurrence): string => shownAt(occurrence, path, show);
  let first: { identity: unknown; occurrence: Occurrence } | undefined;
  let change: Occurrence | undefined;
  let misspelling: Misspelling | undefined;
  let count = 0;
  const listener = (occurrence: Occurrence): void => {
    const identity = identify(occurrence);
    if (identity === undefined && !first && occurrence.line <= 100)
      misspelling ??= findMisspelling(path, occurrence);
    if (identity === undefined || !qualifies(occurrence)) return;
    first ??= { identity, occurrence };
    if (identity === first.identity) return;
    change ??= occurrence;
    count++;
  };
  return {
    listenTo: (name) => (matchesEvent(rule.event ?? '*', name) ? listener : undefined),
    end() {
      // A short run may lack the field. But a field with almost that name suggests a typo, which would check nothing.
      if (!first && misspelling) {
        const { occurrence, meant } = misspelling;
        const message = `no event has ${path}, so its "constant" rule checks nothing. Did you mean "${meant}"?`;
        report({ rule: 'order/constant', ...at(occurrence), path, message, expected: path, seen: meant });
      }
      if (!first || !change) return;
      const [expected, seen] = [shown(first.occurrence), shown(change)];
      const message = `${path} should never change, but is ${seen} here and ${expected} on line ${first.occurrence.line}.`;
      report({
        rule: 'order/constant',
        ...at(change),
        path,
        message,
        expected,
        seen,
        ...(count > 1 && { count }),
      });
    },
  };
}

type Misspelling = { occurrence: Occurrence; meant: string };

function findMisspelling(path: string, occurrence: Occurrence): Misspelling | undefined {
  const cut = path.lastIndexOf('.') + 1;
  const parent = cut === 0 ? occurrence.event : valueAt(occurrence.event, path.slice(0, cut - 1));
  // Any two short names are only a few edits apart, which is no sign of a typo.
  const key =
    isObject(parent) && path.length - cut > 4 ? nearest(path.slice(cut), Object.keys(parent)) : undefined;
  return key === undefined ? undefined : { occurrence, meant: path.slice(0, cut) + key };
}

/** A date as text, or seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by size. */
function toTime(value: unknown): number {
  if (typeof value === 'string' && !/^\d+(\.\d+)?$/.test(value)) {
    if (!/\d\d:\d\d/.test(value)) return NaN;
    // A time without a zone would otherwise be the host's, with its daylight-saving jumps.
    return Date.parse(namesItsZone(value) ? value : `${value.replace(/(?<=\d)T/i, ' ')} UTC`);
  }
  const epoch = typeof value === 'string' || typeof value === 'number' ? Number(value) : NaN;
  if (epoch >= 1e17) return epoch / 1e6;
  if (epoch >= 1e14) return epoch / 1e3;
  // A number too small to be a date is milliseconds on a clock of the program's own.
  return epoch >= 1e9 && epoch < 1e11 ? epoch * 1e3 : epoch;
}
