import { applyPatch, type Patch } from '../json/patch.js';

export type Fixtures<Values> = {
  readonly [Name in keyof Values]: (overrides?: Patch<Values[Name]>) => Values[Name];
};

/** One function for each value. Each call gives a fresh copy, with overrides by dotted path. */
export function defineFixtures<Values extends object>(values: Values): Fixtures<Values> {
  const fixtures = Object.entries(structuredClone(values)).map(([name, value]) => [
    name,
    (overrides: object = {}) => structuredClone(applyPatch(value, overrides, `the fixture "${name}"`)),
  ]);
  return Object.fromEntries(fixtures) as Fixtures<Values>;
}
