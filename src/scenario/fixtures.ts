import { applyPatch, type Patch } from '../json/patch.js';

/** Holds the functions that `defineFixtures` returns. */
export type Fixtures<Values> = {
  readonly [Name in keyof Values]: (overrides?: Patch<Values[Name]>) => Values[Name];
};

/**
 * Turns named values into functions that return fresh copies, with overrides by dotted path. A path that does
 * not exist is a type error, and throws.
 */
export function defineFixtures<Values extends object>(values: Values): Fixtures<Values> {
  const fixtures = Object.entries(structuredClone(values)).map(([name, value]) => [
    name,
    (overrides: object = {}) => structuredClone(applyPatch(value, overrides, `the fixture "${name}"`)),
  ]);
  return Object.fromEntries(fixtures) as Fixtures<Values>;
}
