import { canonicalJson } from '../../../json/canonical.js';
import { formOfTime, instantOf, TIME_IN_TEXT } from '../../forms.js';
import type { Located } from '../../redact/stream-rules.js';
import { DAY } from '../match/timing.js';

/** Finds each time in a text, epochs too. */
export const ANY_TIME: RegExp = new RegExp(
  String.raw`${TIME_IN_TEXT}|(?<![\d.])[1-4]\d{9}(?:\d{3}){0,3}(?:\.\d+)?(?!\d)`,
  'g',
);

/** Whether the clock showed this time while this process ran. One with no zone may be in UTC or in the host's zone. */
export function isClockReading(value: unknown): boolean {
  const form = formOfTime(value);
  if (!form) return false;
  const [from, to] = [Date.now() - 1000 * process.uptime() - SLACK, Date.now() + SLACK];
  const instant = instantOf(value);
  const hasZone = /^(?:epoch|iso$|http|js)/.test(form);
  return [0, hasZone ? 0 : new Date().getTimezoneOffset() * 60_000].some((offset) => {
    if (instant !== undefined)
      return instant + offset <= to && instant + offset + (form === 'date' ? DAY : 0) >= from;
    const [, hour, minute, second, half] =
      /(\d\d?):(\d\d):(\d\d)\S*(?:\s([AP])M)?/i.exec(value as string) ?? [];
    const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === 'P' ? 12 : 0) : Number(hour);
    const sinceMidnight = ((hours * 60 + Number(minute)) * 60 + Number(second)) * 1000;
    return modulo(sinceMidnight + offset - from, DAY) <= to - from;
  });
}

/** Whether a time is near enough to now that one which varies must follow the clock, as an expiry does. */
export function isRecent(value: unknown): boolean {
  return Math.abs((instantOf(value) ?? Infinity) - Date.now()) < 100 * DAY;
}

/**
 * Quick runs all fall in one second, and then "an hour from now" looks like a fixed date. If the runs so far share a
 * time that could be such a one, this waits for the next second, so that the last run tells. `since` is when they began.
 */
export function letClockTick(runs: Located[][], since: number): void {
  const [first, last] = [runs[0]!, runs.at(-1)!].map(
    (events) => new Set(events.flatMap(({ event }) => canonicalJson(event).match(ANY_TIME) ?? [])),
  );
  const now = Date.now();
  let wait = 0;
  for (const time of first!) {
    const instant = last!.has(time) && !isClockReading(time) ? instantOf(time) : undefined;
    if (instant === undefined) continue;
    // People count from now in whole minutes, unless the time is close.
    const isDoubtful = Math.abs(instant - now) < DAY || modulo(now - instant, 60_000) <= now - since + 1000;
    if (isDoubtful) wait = Math.max(wait, instant % 1000 === 0 ? 1001 - (now % 1000) : 2);
  }
  // Unlike a timer, this ends under fake timers too.
  if (wait > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
}

// A time may be rounded to its minute.
const SLACK = 61_000;

function modulo(number: number, divisor: number): number {
  return ((number % divisor) + divisor) % divisor;
}
