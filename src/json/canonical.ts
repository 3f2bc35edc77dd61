import { ExactNumber, type JsonObject } from './value.js';

/**
 * JSON with sorted keys and no spaces: the bytes of fast-json-stable-stringify, which a property test holds it to.
 * That library took most of redaction's time, and it cannot write a bigint or an `ExactNumber`.
 */
export function canonicalJson(value: unknown): string {
  return write(value) ?? 'null';
}

const NEEDS_ESCAPES = /["\\\0-\x1f\ud800-\udfff]/;

/** Gives `undefined` for a value that JSON leaves out. */
function write(value: unknown): string | undefined {
  if (typeof value === 'string' && !NEEDS_ESCAPES.test(value)) return `"${value}"`;
  if (Number.isFinite(value) || typeof value === 'bigint') return `${value as number}`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) text += (text && ',') + canonicalJson(item);
    return `[${text}]`;
  }
  const object = value as JsonObject;
  if (typeof object.toJSON === 'function')
    return object instanceof ExactNumber ? object.text : write(object.toJSON());
  for (const key of Object.keys(object).sort()) {
    const member = write(object[key]);
    if (member !== undefined) text += `${text && ','}${write(key)}:${member}`;
  }
  return `{${text}}`;
}
