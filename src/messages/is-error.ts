import { isNativeError } from 'node:util/types';

/** Under Jest, a test file has an `Error` of its own, so `instanceof` misses the errors that Node throws. */
export function isError(value: unknown): value is Error {
  return isNativeError(value) || value instanceof Error;
}
