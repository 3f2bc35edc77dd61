import type { Format } from 'ajv';
import { knownFormats } from '../document/schema-shape.js';

/** Whether a value passes the checker's test of a `format`. */
export function hasFormat(name: string, value: string | number): boolean {
  const format = (formats ??= knownFormats())[name] as Format | undefined;
  const test = typeof format === 'object' && 'validate' in format ? format.validate : format;
  if (test instanceof RegExp) return test.test(String(value));
  return typeof test !== 'function' || (test as (value: unknown) => unknown)(value) === true;
}

let formats: Record<string, unknown> | undefined;
