/** Held on globalThis, because a bundler, a linked install or `jest.resetModules` can load a module twice. */
export function shared<Value>(name: string, create: () => Value): Value {
  return ((globalThis as Record<symbol, Value | undefined>)[Symbol.for(`inkproof.${name}`)] ??= create());
}

/** A warm worker leaves what is in this map alone, where it removes every other shared value after each test file. */
export const processValues: Map<string, unknown> = shared('per-process', () => new Map());

/** As `shared`, for a value that holds descriptors and so has to last as long as the process. */
export function perProcess<Value>(name: string, create: () => Value): Value {
  if (!processValues.has(name)) processValues.set(name, create());
  return processValues.get(name) as Value;
}
