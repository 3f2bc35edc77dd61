import { formOfDuration, formOfTime, instantOf, isZeroTime, millisecondsOf, numberIn } from '../../forms.js';

// A form may end in a word that widens what is plausible: `<TS:iso,anytime>` and `<DURATION:number,long>`.

/** The form for a time that had these values, if they share one. `isLive` says that they follow the clock. */
export function recordTimeForm(values: unknown[], isLive: boolean): string | undefined {
  const form = sharedForm(values.map(formOfTime));
  return form && !isLive && instantOf(values[0]) !== undefined ? `${form},anytime` : form;
}

export function recordDurationForm(values: unknown[], key: string): string | undefined {
  const form = sharedForm(values.map(formOfDuration));
  // A count of nanoseconds is soon as large as an epoch in seconds.
  const mayBeFine =
    unitOfKey(key) === undefined ? values.some((value) => numberIn(value) >= 10_000) : unitOfKey(key)! < 1;
  return form?.startsWith('number') && mayBeFine ? `${form},long` : form;
}

/** Why the value is not a time of this form, or `undefined` if it is one. */
export function faultOfTime(value: unknown, expected: string | undefined): string | undefined {
  const form = formOfTime(value);
  if (!form) return 'it is no time';
  if (expected !== undefined && expected !== form && expected !== `${form},anytime`)
    return `its form is now ${form}`;
  const isZero = !form.startsWith('epoch') && isZeroTime(value as string);
  if (expected !== form && !isZero) return undefined;
  const instant = instantOf(value);
  // Later in 1970 is a date like any other, in the goldens of 0.1.0 too.
  if (expected !== form) return instant !== undefined && instant > 60 * DAY ? undefined : ABSURD;
  return (instant === undefined ? isZero : Math.abs(instant - Date.now()) > 366 * DAY) ? ABSURD : undefined;
}

/** Why the value is not a duration of this form, or `undefined` if it is one. `key` is the name that it stands under. */
export function faultOfDuration(
  value: unknown,
  expected: string | undefined,
  key: string = '',
): string | undefined {
  const form = formOfDuration(value);
  if (!form) return 'it is no duration';
  if (expected !== undefined && expected !== form && expected !== `${form},long`)
    return `its form is now ${form}`;
  // A duration whose start was never set is an epoch.
  const number = numberIn(value);
  if (Number.isNaN(number)) return millisecondsOf(value as string)! >= 1e12 ? ABSURD : undefined;
  if (number < 1e9) return undefined;
  const unit = unitOfKey(key);
  if (expected === form || (unit !== undefined && unit >= 1)) return ABSURD;
  // A number this large may be a real duration in nanoseconds, so it is rejected only if, read as an epoch, it is
  // close to now.
  const distance = Math.abs((instantOf(value) ?? Infinity) - Date.now());
  return distance < (number < 1e12 ? DAY / 24 : 2 * 366 * DAY) ? ABSURD : undefined;
}

/** How many milliseconds one unit is, by a key such as `durationMs` or `elapsed_seconds`. */
export function unitOfKey(key: string): number | undefined {
  const word = /(?:[A-Z]?[a-z]+|[A-Z]+)$/.exec(key.slice(-20))?.[0].toLowerCase() ?? '';
  return UNITS.find(([pattern]) => pattern.test(word))?.[1];
}

export const DAY: number = 86_400_000;

const ABSURD = 'it is absurd for this run';
const UNITS: [RegExp, number][] = [
  [/^(?:ns|nano(?:second)?s?)$/, 1e-6],
  [/^(?:us|micro(?:second)?s?)$/, 1e-3],
  [/^(?:ms|msecs?|milli(?:second)?s?)$/, 1],
  [/^(?:s|secs?|seconds)$/, 1000],
];

function sharedForm(forms: (string | undefined)[]): string | undefined {
  return forms.every((form) => form === forms[0]) ? forms[0] : undefined;
}
