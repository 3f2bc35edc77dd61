import { isNumeric } from '../json/value.js';

// A form is the notation and unit of a time or a duration, and whether it is a number or text. Goldens store these
// names. No name depends on chance, such as the count of a fraction's digits, or on the zone of the host.

/** The name of a time's form, such as `iso` or `epoch-ms`, or `undefined` if the value is no time. */
export function formOfTime(value: unknown): string | undefined {
  const number = numberIn(value);
  if (!Number.isNaN(number)) {
    const unit = epochUnitOf(number);
    return unit && `epoch-${unit[0]}${typeof value === 'string' ? '-text' : ''}`;
  }
  if (typeof value !== 'string' || value.length > 100) return undefined;
  const name = WHOLE_TIMES.find(([, pattern]) => pattern.test(value))?.[0];
  if (name !== 'iso') return name;
  const notation = value[4] === '/' ? 'slashed' : value[10] === ' ' ? 'spaced' : 'iso';
  return /[Z+-]|UTC/i.test(value.slice(16)) ? notation : `${notation}-local`;
}

/** The name of a duration's form, such as `number` or `text`. Any number from zero up may be a duration. */
export function formOfDuration(value: unknown): string | undefined {
  if (numberIn(value) >= 0) return typeof value === 'string' ? 'number-text' : 'number';
  if (typeof value !== 'string' || value.length >= 50) return undefined;
  return WHOLE_DURATIONS.find(([, pattern]) => pattern.test(value))?.[0];
}

/**
 * A time in milliseconds since 1970. One with no zone is read as UTC, so it may be 14 hours out. Gives `undefined`
 * if the value does not tell its day for certain, as with `10:30:00` and `1/2/2027`.
 */
export function instantOf(value: unknown): number | undefined {
  const form = formOfTime(value);
  if (!form || ['clock', 'syslog', 'locale'].includes(form)) return undefined;
  if (form.startsWith('epoch')) return (numberIn(value) / epochUnitOf(numberIn(value))![1]) * 1000;
  const text = value as string;
  const numeric = /^(\d{4})\D?(\d\d)\D?(\d\d)(?:\D(\d\d)\D?(\d\d)(?:[:_-]?(\d\d)(?:[.,](\d+))?)?)?/.exec(
    text,
  );
  const offset =
    form === 'file' ? null : /\d:\d\d[\d:.,]*(?: \d{4}|\s[AP]M)? ?(?:GMT)?([+-])(\d\d?):?(\d\d)?/.exec(text);
  const minutes = offset ? Number(`${offset[1]}1`) * (Number(offset[2]) * 60 + Number(offset[3] ?? 0)) : 0;
  let utc: number;
  if (numeric) {
    const [, year, month, day, hour = '00', minute = '00', second = '00', fraction = '0'] = numeric;
    utc =
      Date.parse(`${year}-${month}-${day}T${hour}:${minute}:00Z`) + 1000 * Number(`${second}.${fraction}`);
  } else {
    const clock = /(?<!\d)\d\d?:\d\d(?::\d\d)?(?:\s[AP]M)?/i.exec(text)![0];
    const date = text.replace(clock, ' ');
    const [day, month, year] = [/\b\d\d?\b/, new RegExp(MONTH), /\d{4}/].map((part) => part.exec(date)![0]);
    utc = Date.parse(`${day} ${month} ${year} ${clock.replace(/\s/, ' ')} UTC`);
  }
  return Number.isNaN(utc) ? undefined : utc - minutes * 60_000;
}

/** The length of a duration that names its units, such as `1m 3s`, `PT2S` or `0:05`. */
export function millisecondsOf(text: string): number | undefined {
  const form = formOfDuration(text);
  if (form === 'clock') return 1000 * text.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
  if (form !== 'text' && form !== 'iso') return undefined;
  let sum = 0;
  for (const [, count, unit] of text.toLowerCase().matchAll(/([\d.]+) ?(milli|[nuµμm]s|[smh])/g))
    sum += Number(count) * (MILLISECONDS[unit!] ?? 1e-3);
  return sum;
}

/** Whether a time is what a clock that was never read gives, or seconds that were taken for milliseconds. */
export function isZeroTime(text: string): boolean {
  if (/^2\d{3}/.test(text)) return false;
  return /(?<!\d|:\d\d[.,])(?:1970|^0001)(?!\d)|1969.12.31|Dec\D+31\b.*1969|31\W(?:Dec\D+|12.)1969|12.31.1969/.test(
    text,
  );
}

/** The value of a number, or of a string that holds only one. Otherwise `NaN`. */
export function numberIn(value: unknown): number {
  if (typeof value === 'number') return value;
  const isNumber = typeof value === 'string' ? /^\d+(?:\.\d+)?(?:e-\d\d?)?$/.test(value) : isNumeric(value);
  return isNumber ? Number(String(value)) : NaN;
}

/** An epoch counts as one from 2001 to 2100. */
function epochUnitOf(value: number): [name: string, perSecond: number] | undefined {
  return EPOCH_UNITS.find(([, perSecond]) => value >= 1e9 * perSecond && value < 4_102_444_800 * perSecond);
}

const EPOCH_UNITS = Object.entries({ s: 1, ms: 1e3, us: 1e6, ns: 1e9 });
const MILLISECONDS: Record<string, number> = { ns: 1e-6, ms: 1, milli: 1, s: 1e3, m: 6e4, h: 3.6e6 };

const DAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)';
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)`;
const OFFSET = String.raw`[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?`;
const DATE = String.raw`\d{4}[-/](?:0[1-9]|1[0-2])[-/](?:0[1-9]|[12]\d|3[01])`;
const HALF_OF_DAY = String.raw`(?:\s(?:[AaPp][Mm]|[ap]\.m\.))?`;
const CLOCK = String.raw`\d\d?:[0-5]\d:[0-5]\d(?:[.,]\d{1,9})?${HALF_OF_DAY}`;

/** Regex source for ISO 8601 and its close relatives, such as the times of SQL and Go. */
export const ISO_TIME: string = String.raw`${DATE}(?:[Tt ]${TIME}(?:\.\d{1,12}|,\d{3,9})?|T(?:[01]\d|2[0-3]):[0-5]\d(?!:))(?:[Zz]|${OFFSET}| [+-]\d{4}(?: [A-Z]{3,4}\b)?(?: m=[+-]\d{1,9}\.\d{1,9})?| UTC)?`;

/** The notations that programs write. */
const MACHINE_TIMES = {
  iso: String.raw`(?<!\d)${ISO_TIME}(?!\d)`,
  // A file's name cannot hold a colon.
  file: String.raw`(?<!\d)20\d\d(?:[01]\d[0-3]\dT[0-2]\d[0-5]\d[0-5]\d(?:\.\d{1,9})?Z|-[01]\d-[0-3]\dT[0-2]\d(?:[-_][0-5]\d){2}(?:(?:[-_.]\d{3,9})?Z)?)`,
  http: String.raw`${DAY}, \d\d?[ -]${MONTH}[ -]\d{4} ${TIME} (?:GMT|UTC|[+-]\d{4})`,
  // As `date` and git write it.
  ctime: String.raw`${DAY} ${MONTH} [ \d]?\d ${TIME}(?: [A-Z]{3,4})? \d{4}(?: [+-]\d{4})?`,
  js: String.raw`${DAY} ${MONTH} [ \d]?\d \d{4} ${TIME} GMT[+-]\d{4}(?: \([\w ]{1,60}\))?`,
  'access-log': String.raw`\d\d/${MONTH}/\d{4}[: ]${TIME}(?: [+-]\d{4})?`,
};

/** The notations for people, which may as well be data. */
const HUMAN_TIMES = {
  long: String.raw`(?:${DAY}[a-z]{0,6},? )?(?:\d\d? ${MONTH}[a-z]{0,6}|${MONTH}[a-z]{0,6} \d\d?),? \d{4}(?:,| at)? \d\d?:[0-5]\d(?::[0-5]\d)?${HALF_OF_DAY}(?: (?:UTC|GMT(?:[+-]\d\d?(?::\d\d)?)?|[A-Z]{1,2}[SD]T)\b)?`,
  locale: String.raw`(?<!\d)(?:\d\d?[./-]\d\d?[./-]\d{4}|\d\d?[./]\d\d?[./]\d\d|\d{4}/\d\d?/\d\d?|${DATE},),? \d\d?:[0-5]\d(?::[0-5]\d(?:[.,]\d{1,9})?)?${HALF_OF_DAY}`,
  syslog: String.raw`${MONTH} [ \d]?\d ${CLOCK}`,
  date: String.raw`(?<!\d)${DATE}(?!\d)`,
  clock: String.raw`(?<![\d:])${CLOCK}(?![\d:])`,
};

const WITH_UNIT = String.raw`\d{1,15}(?:\.\d{1,20})? ?(?:(?:milli)?sec(?:ond)?s?|min(?:ute)?s?|[nuµμm]?s|m|h)`;
const DURATIONS = {
  text: `${WITH_UNIT}(?: ?${WITH_UNIT}){0,3}`,
  iso: String.raw`PT[\d.HM]{1,30}[HMS]`,
  clock: String.raw`\d+:\d\d(?::\d\d)?(?:\.\d+)?`,
};

/** Regex source, with no groups, for a time inside text in a notation that programs write. */
export const MACHINE_TIME_IN_TEXT: string = `(?:${Object.values(MACHINE_TIMES).join('|')})`;
/** The same for every notation but epochs, down to a bare date or a time of day. */
export const TIME_IN_TEXT: string = `(?:${MACHINE_TIME_IN_TEXT}|${Object.values(HUMAN_TIMES).join('|')})`;
/** Regex source, with no groups, for a duration inside text that names its units. */
export const DURATION_IN_TEXT: string = String.raw`(?<![\w.])(?:${DURATIONS.text}|${DURATIONS.iso})(?!\w)`;

const anchored = (sources: Record<string, string>): [string, RegExp][] =>
  Object.entries(sources).map(([name, source]) => [name, new RegExp(`^(?:${source}) ?$`)]);
const WHOLE_TIMES = anchored({ ...MACHINE_TIMES, ...HUMAN_TIMES });
const WHOLE_DURATIONS = anchored(DURATIONS);
