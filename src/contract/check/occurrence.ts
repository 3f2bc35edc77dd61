import { canonicalJson } from '../../json/canonical.js';
import { restoreExact } from '../../json/exact.js';
import { parseSelector, type Path, pathReader } from '../../json/selector.js';
import type { JsonObject } from '../../json/value.js';

/** A line of a stream, parsed. */
export type EventValue = JsonObject | unknown[];

/** One event, where it stands in its stream. */
export interface Occurrence {
  name: string;
  line: number;
  text: string;
  event: EventValue;
}

/** Writes the value at a path for a message: short, and never a secret. */
export type Show = (value: unknown, path: Path) => string;

export type Listener = (occurrence: Occurrence) => void;

/** Reads fields as one value that `===` and a `Map` can compare. It is `undefined` if any field is missing. */
export function identityReader(paths: readonly string[]): (occurrence: Occurrence) => unknown {
  if (paths.length === 0) return () => true;
  const readers = paths.map(pathReader);
  const only = readers.length === 1 ? readers[0] : undefined;
  return ({ event, text }) => {
    if (only) {
      const value = only(event);
      if (value === undefined || typeof value === 'string' || Number.isSafeInteger(value)) return value;
    }
    // Two 64-bit IDs can round to one double.
    const exact = restoreExact(text, event);
    const values = readers.map((read) => read(exact));
    return values.includes(undefined) ? undefined : `\0${canonicalJson(values)}`;
  };
}

/** A field's value, fit for a message. */
export function shownAt({ event, text }: Occurrence, path: string, show: Show): string {
  return show(pathReader(path)(restoreExact(text, event)), parseSelector(path) as Path);
}
