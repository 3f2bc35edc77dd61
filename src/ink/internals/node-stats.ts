import { type BigIntStats, Stats } from 'node:fs';
import { RealDate } from '../scope/real-time.js';
import { currentScope } from '../scope/scope.js';

/*
 * Every form of `stat` ends in a constructor that assigns the times to a new object. Setters on the prototype
 * that `Stats` and `BigIntStats` share see them all, and no function of `node:fs` has to be replaced.
 */

const base = Object.getPrototypeOf(Stats.prototype) as object;
const names = ['atime', 'mtime', 'ctime', 'birthtime'] as const;

/** Puts the file times that an app reads on its clock. The returned function undoes that. */
export function interceptFileTimes(): () => void {
  // Another runtime may build its stats in another way.
  if (!Object.hasOwn(base, 'isFile') || 'mtimeMs' in base) return () => {};
  Object.defineProperties(base, setters);
  return () => {
    for (const key in setters) Reflect.deleteProperty(base, key);
  };
}

/** The times that were translated, by object and by name. Node assigns the milliseconds before the other forms. */
const translated = new WeakMap<object, Record<string, number>>();

function translate(stats: Stats | BigIntStats, name: string, stamp: number): number | undefined {
  const scope = currentScope();
  if (!scope || scope.realTimers) return undefined;
  const time =
    name === 'mtime'
      ? scope.fileTimes.translateChange(stamp, `${stats.dev} ${stats.ino}`, Number(stats.size))
      : scope.fileTimes.translate(stamp);
  if (time !== undefined) translated.set(stats, { ...translated.get(stats), [name]: time });
  return time;
}

function setter(
  key: string,
  convert: (stats: Stats, given: unknown) => unknown,
): [string, PropertyDescriptor] {
  function set(this: Stats, given: unknown): void {
    const value = convert(this, given) ?? given;
    Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
  }
  return [key, { set, configurable: true }];
}

const setters: PropertyDescriptorMap = Object.fromEntries(
  names.flatMap((name) => [
    setter(`${name}Ms`, (stats, given) => {
      const time = translate(stats, name, Number(given));
      return time !== undefined && typeof given === 'bigint' ? BigInt(time) : time;
    }),
    setter(`${name}Ns`, (stats) => {
      const time = translated.get(stats)?.[name];
      return time === undefined ? undefined : BigInt(time) * 1_000_000n;
    }),
    // Newer versions of Node make the date from the milliseconds when it is first read, and never come here.
    setter(name, (stats) => {
      const time = translated.get(stats)?.[name];
      return time === undefined ? undefined : new RealDate(time);
    }),
  ]),
);
