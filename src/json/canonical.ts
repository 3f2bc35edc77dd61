import { ExactNumber, type JsonObject } from './value.js';

/**
 * JSON with sorted keys and no spaces: the bytes of fast-json-stable-stringify, which a property test holds it to.
 * That library took most of redaction's time, and it cannot write a bigint or an `ExactNumber`.
 */
export function canonicalJson(value: unknown): string {
  return (isInOrder(value) ? JSON.stringify(value) : writeSorted(value)) ?? 'null';
}

/** Redaction builds its objects in key order, which lets the engine's own serialiser write most events. */
function isInOrder(value: unknown): boolean {
  if (typeof value !== 'object') return typeof value !== 'bigint';
  if (value === null) return true;
  if (Array.isArray(value)) {
    for (const item of value) if (!isInOrder(item)) return false;
    return true;
  }
  if (typeof (value as JsonObject).toJSON === 'function') return false;
  let previous = '';
  for (const key in value) {
    const member = (value as JsonObject)[key];
    if (key < previous || (typeof member !== 'string' && !isInOrder(member))) return false;
    previous = key;
  }
  return true;
}

function writeSorted(input: unknown): string | undefined {
  if (typeof input === 'bigint' || input instanceof ExactNumber) return input.toString();
  const convertible = input as { toJSON?: unknown } | null | undefined;
  const value: unknown = typeof convertible?.toJSON === 'function' ? convertible.toJSON() : input;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${Array.from(value, (item) => writeSorted(item) ?? 'null').join(',')}]`;
  let members = '';
  for (const key of Object.keys(value).sort()) {
    const member = writeSorted((value as JsonObject)[key]);
    if (member !== undefined) members += `${members && ','}${JSON.stringify(key)}:${member}`;
  }
  return `{${members}}`;
}
