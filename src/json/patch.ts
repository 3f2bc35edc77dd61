import { didYouMean } from '../messages/suggest.js';

type Leaf = Date | Map<unknown, unknown> | Set<unknown> | ((...args: never[]) => unknown);

/** Dotted paths into `T`, to five levels. An array's items are named by index. */
type DottedPath<T, Depth extends unknown[] = []> = Depth['length'] extends 5
  ? never
  : T extends Leaf
    ? never
    : T extends readonly (infer Item)[]
      ? `${number}` | `${number}.${DottedPath<Item, [...Depth, 0]>}`
      : T extends object
        ? { [K in keyof T & string]-?: K | `${K}.${DottedPath<T[K], [...Depth, 0]>}` }[keyof T & string]
        : never;

type Child<T, Key> = T extends readonly (infer Item)[] ? Item : Key extends keyof T ? T[Key] : never;
type ValueAt<T, Path> = Path extends `${infer Head}.${infer Rest}`
  ? ValueAt<Child<T, Head>, Rest>
  : Child<T, Path>;

/** New values for parts of `T`, each named by a key or a dotted path such as `'pull_request.number'`. */
export type Patch<T> = { [Path in DottedPath<T>]?: ValueAt<T, Path> };

/**
 * A copy of `value` with the patch applied. Untouched branches are shared, and nothing is mutated.
 * A path that does not exist throws: a misspelled override would otherwise change nothing.
 */
export function applyPatch<T>(value: T, patch: object, subject: string): T {
  let patched: unknown = value;
  for (const [path, replacement] of Object.entries(patch)) {
    const replace = (node: unknown, steps: string[], depth: number): unknown => {
      const step = steps[depth];
      if (step === undefined) return replacement;
      const parent = Object(node) as Record<string, unknown>;
      if (parent !== node || !Object.hasOwn(parent, step)) {
        const where = depth === 0 ? 'it' : steps.slice(0, depth).join('.');
        const hint = parent === node ? didYouMean(step, Object.keys(parent)) : '';
        throw new TypeError(`Cannot set "${path}" in ${subject}: ${where} has no "${step}".${hint}`);
      }
      const child = replace(parent[step], steps, depth + 1);
      if (Array.isArray(node)) return node.with(Number(step), child);
      return Object.setPrototypeOf({ ...parent, [step]: child }, Object.getPrototypeOf(parent));
    };
    patched = replace(patched, Object.hasOwn(Object(patched), path) ? [path] : path.split('.'), 0);
  }
  return patched as T;
}
