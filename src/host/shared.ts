/** Held on globalThis, because a bundler, a linked install or `jest.resetModules` can load a module twice. */
export function shared<Value>(name: string, create: () => Value): Value {
  return ((globalThis as Record<symbol, Value | undefined>)[Symbol.for(`inkproof.${name}`)] ??= create());
}

/** A warm worker leaves what is in this map alone, where it removes every other shared value after each test file. */
export const lastingValues: Map<string, unknown> = shared('lasting', () => new Map());

/** As `shared`, for a value that holds descriptors and so has to last as long as the process. */
export function lasting<Value>(name: string, create: () => Value): Value {
  if (!lastingValues.has(name)) lastingValues.set(name, create());
  return lastingValues.get(name) as Value;
}
