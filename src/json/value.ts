export type JsonObject = Record<string, unknown>;

/** Keeps the digits of a number that JavaScript would round. A 64-bit integer in an event is one. */
export class ExactNumber {
  constructor(
    /** Holds the number as it was written. */
    readonly text: string,
  ) {}

  /** Returns the number as it was written. */
  toString(): string {
    return this.text;
  }

  /** Returns the digits as a string, since `JSON.stringify` cannot write them bare. */
  toJSON(): string {
    return this.text;
  }
}

export function isObject(value: unknown): value is JsonObject {
  return (
    typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber)
  );
}

/** Whether a value is an object that no class made. */
export function isPlainObject(value: unknown): value is JsonObject {
  return isObject(value) && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

export function isNumeric(value: unknown): value is number | ExactNumber {
  return typeof value === 'number' || value instanceof ExactNumber;
}

/** Assignment, except that `__proto__` is a key like any other. */
export function setMember(object: JsonObject, key: string, value: unknown): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

export function mapValues<T, R>(object: Record<string, T>, change: (value: T) => R): Record<string, R> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}

export function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return Symbol.asyncIterator in Object(value);
}
