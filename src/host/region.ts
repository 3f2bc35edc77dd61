import { isMainThread } from 'node:worker_threads';
import { namesItsZone } from '../json/time-zone.js';
import { Overrides } from './overrides.js';
import { hostProcess } from './runners/host.js';

type Method = (...args: unknown[]) => unknown;
type Methods = Record<string, Method>;

const dateFormatters = ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'];
const zoneOverrides = new Overrides();
const localeOverrides = new Overrides();
let hostLocale: string | undefined;
let isPinned = false;

/** Makes dates and numbers read as in UTC and en-US. The returned function undoes that. */
export function pinRegion(): () => void {
  if (isPinned) return () => {};
  isPinned = true;
  const { env } = hostProcess;
  const zone = env['TZ'];
  if (isMainThread && zone !== 'UTC') env['TZ'] = 'UTC';
  // Node fixes the locale at start-up, and a worker thread cannot change its time zone either.
  if (!isMainThread && !isUtc()) imitateUtc(zoneOverrides);
  hostLocale ??= new Intl.Collator().resolvedOptions().locale;
  if (hostLocale !== 'en-US') imitateEnglish(localeOverrides);

  return () => {
    isPinned = false;
    localeOverrides.restore();
    zoneOverrides.restore();
    if (zone === undefined) delete env['TZ'];
    else if (zone !== env['TZ']) env['TZ'] = zone;
  };
}

function isUtc(): boolean {
  // London and Reykjavik have UTC's offset at some dates, so three dates are tried to tell them from UTC.
  return [-1e12, 0, 1.72e12].every((time) => new Date(time).getTimezoneOffset() === 0);
}

function imitateEnglish(overrides: Overrides): void {
  const fill = (locales: unknown): unknown => locales ?? 'en-US';
  for (const name of [
    'Collator',
    'DateTimeFormat',
    'DisplayNames',
    'ListFormat',
    'NumberFormat',
    'PluralRules',
    'RelativeTimeFormat',
  ])
    defaultArgument(overrides, Intl, name, 0, fill);
  for (const name of dateFormatters) defaultArgument(overrides, Date.prototype, name, 0, fill);
  for (const { prototype } of [Number, BigInt])
    defaultArgument(overrides, prototype, 'toLocaleString', 0, fill);
  for (const name of ['toLocaleLowerCase', 'toLocaleUpperCase'])
    defaultArgument(overrides, String.prototype, name, 0, fill);
  defaultArgument(overrides, String.prototype, 'localeCompare', 1, fill);
  // The zone's name in this text is in the host's language.
  for (const name of ['toString', 'toTimeString'] as const) {
    overrides.wrap(Date.prototype, name, {
      apply: (method, date) => method.call(date).replace(/\(.*\)$/, '(Coordinated Universal Time)'),
    });
  }
}

function imitateUtc(overrides: Overrides): void {
  const prototype = Date.prototype as unknown as Methods;
  const offsetOf = prototype['getTimezoneOffset'] as () => number;
  const replace = (name: string, method: (date: Date, args: unknown[]) => unknown): void =>
    overrides.wrap(prototype, name, { apply: (_, date: Date, args) => method(date, args) });

  for (const name of Object.getOwnPropertyNames(prototype).filter((each) => /^[gs]etUTC/.test(each)))
    if (name.replace('UTC', '') in prototype)
      replace(name.replace('UTC', ''), (date, args) => prototype[name]?.apply(date, args));
  replace('getTimezoneOffset', () => 0);
  const day = '$1 $3 $2 $4';
  const time = '$5 GMT+0000 (Coordinated Universal Time)';
  for (const [name, form] of Object.entries({
    toDateString: day,
    toTimeString: time,
    toString: `${day} ${time}`,
  }))
    replace(name, (date) => date.toUTCString().replace(/^(\w+), (\d+) (\w+) (\S+) (\S+) GMT$/, form));

  const fill = (options: unknown): object => ({ timeZone: 'UTC', ...(options as object) });
  for (const name of dateFormatters) defaultArgument(overrides, prototype, name, 1, fill);
  defaultArgument(overrides, Intl, 'DateTimeFormat', 1, fill);

  const { parse: parseLocal } = Date;
  const parse = (text: string): number => {
    const parsed = parseLocal(text);
    return namesItsZone(text) ? parsed : parsed - offsetOf.call(new Date(parsed)) * 60_000;
  };
  overrides.wrap(Date, 'parse', { apply: (_, __, [text]) => parse(String(text)) });
  overrides.wrap(globalThis, 'Date', {
    construct(date, args: unknown[], subclass) {
      if (args.length > 1) args = [Date.UTC(...(args as [number, number]))];
      return Reflect.construct(date, typeof args[0] === 'string' ? [parse(args[0])] : args, subclass);
    },
  });
}

function defaultArgument(
  overrides: Overrides,
  owner: object,
  name: string,
  index: number,
  fill: (given: unknown) => unknown,
): void {
  const filled = (args: unknown[]): unknown[] => Object.assign([...args], { [index]: fill(args[index]) });
  overrides.wrap(owner as Methods, name, {
    apply: (method, self, args) => Reflect.apply(method, self, filled(args)),
    construct: (method, args, subclass) => Reflect.construct(method, filled(args), subclass),
  });
}
