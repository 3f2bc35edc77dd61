import { isPlainObject } from './value.js';

/**
 * Copies plain objects and arrays at every depth, so that neither the app nor the test can change what the
 * other holds. Unlike `structuredClone`, it keeps functions and class instances as they are.
 */
export function copyData<T>(value: T, copies: Map<unknown, unknown> = new Map()): T {
  if (!Array.isArray(value) && !isPlainObject(value)) return value;
  if (!copies.has(value)) {
    const copy = (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>;
    copies.set(value, copy);
    for (const key of Object.keys(copy)) copy[key] = copyData(copy[key], copies);
  }
  return copies.get(value) as T;
}
