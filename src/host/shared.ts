/** Held on globalThis, because a bundler, a linked install or `jest.resetModules` can load a module twice. */
export function shared<Value>(name: string, create: () => Value): Value {
  return ((globalThis as Record<symbol, Value | undefined>)[Symbol.for(`inkproof.${name}`)] ??= create());
}
