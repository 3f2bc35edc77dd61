import { MAX_CACHED_KEYS, ShapeCache } from './shapes.js';
import { ExactNumber, type JsonObject } from './value.js';

/**
 * JSON with sorted keys and no spaces: the bytes of fast-json-stable-stringify, which a property test holds it to.
 * That library took most of redaction's time, and it cannot write a bigint or an `ExactNumber`.
 */
export function canonicalJson(value: unknown): string {
  return write(value, newPlace('', { size: 0 })) || 'null';
}

/**
 * `canonicalJson` for many values that are alike. It sorts and quotes each set of keys once,
 * which saves a quarter or more of the CPU time of redacting and writing a long stream.
 */
export function createCanonicalWriter(): (value: unknown) => string {
  let root = newPlace('', { size: 0 });
  return (value) => {
    if (root.budget.size > MAX_CACHED_KEYS) root = newPlace('', { size: 0 });
    return write(value, root) || 'null';
  };
}

/** The JSON for a value that is no object, or `undefined` for one that JSON leaves out. */
export function scalarJson(value: unknown): string | undefined {
  if (typeof value === 'string' && !NEEDS_ESCAPES.test(value)) return `"${value}"`;
  return Number.isFinite(value) || typeof value === 'bigint' ? `${value as number}` : JSON.stringify(value);
}

/** A place in the values written so far, such as `data.files[*].path`. */
interface Place {
  /** What comes before a value here, such as `,"path":`. */
  prefix: string;
  lastScalar: unknown;
  lastText: string;
  item: Place | undefined;
  shapes: ShapeCache<{ keys: string[]; places: Place[] }> | undefined;
  budget: { size: number };
}

const NEEDS_ESCAPES = /["\\\0-\x1f\ud800-\udfff]/;

function newPlace(prefix: string, budget: Place['budget']): Place {
  return { prefix, lastScalar: undefined, lastText: '', item: undefined, shapes: undefined, budget };
}

/** The value after its place's prefix, or nothing for a value that JSON leaves out. */
function write(value: unknown, place: Place): string {
  if (typeof value === 'object' && value !== null) return writeObject(value as JsonObject, place);
  if (value === place.lastScalar) return place.lastText;
  const text = scalarJson(value);
  place.lastScalar = value;
  return (place.lastText = text === undefined ? '' : place.prefix + text);
}

function writeObject(object: JsonObject, place: Place): string {
  if (Array.isArray(object)) {
    const item = (place.item ??= newPlace('', place.budget));
    let text = `${place.prefix}[`;
    for (let at = 0; at < object.length; at++)
      text += (at > 0 ? ',' : '') + (write(object[at], item) || 'null');
    return `${text}]`;
  }
  if (typeof object.toJSON === 'function') {
    return object instanceof ExactNumber ? place.prefix + object.text : write(object.toJSON(), place);
  }
  const entry = (place.shapes ??= new ShapeCache(place.budget)).entryFor(object)!;
  const { keys, places } = (entry.value ??= shapeOf(Object.keys(object).sort(), place));
  let text = '';
  for (let at = 0; at < keys.length; at++) {
    const member = write(object[keys[at]!], places[at]!);
    // The first member's prefix holds the opening brace. If it was left out, a brace replaces the next comma.
    text += at === 0 || text !== '' || member === '' ? member : `${place.prefix}{${member.slice(1)}`;
  }
  return text === '' ? `${place.prefix}{}` : `${text}}`;
}

function shapeOf(keys: string[], { prefix, budget }: Place): { keys: string[]; places: Place[] } {
  budget.size += keys.length;
  return {
    keys,
    places: keys.map((key, at) => newPlace(`${at > 0 ? ',' : `${prefix}{`}${scalarJson(key)}:`, budget)),
  };
}
