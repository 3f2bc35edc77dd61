import { type JsonObject, setMember } from './value.js';

/** A copy of a JSON value with each string changed, keys too. `name` is the key that a value stands under. */
export function mapStrings<T>(
  value: T,
  change: (text: string, name: string | undefined) => string,
  name: string = '',
): T {
  if (typeof value === 'string') return change(value, name) as T;
  if (typeof value !== 'object' || value === null) return value;
  // A date or an exact number is one value, and a copy would lose its class.
  if (typeof (value as JsonObject)['toJSON'] === 'function') return value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change, name)) as T;
  const result: JsonObject = {};
  for (const key in value) setMember(result, change(key, undefined), mapStrings(value[key], change, key));
  return result as T;
}
