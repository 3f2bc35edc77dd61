import { cached } from './cached.js';
import { fieldsOf } from './limits.js';
import { possibleVariants } from './possible.js';
import type { Primitive, Variant } from './variant.js';

const knownTags = new WeakMap<Variant, Map<string, Primitive[]>>();

/** The fields with listed values, by which a union's members are told apart. */
export function tagsOf(variant: Variant): Map<string, Primitive[]> {
  return cached(knownTags, variant, () => {
    const tags = new Map<string, Primitive[]>();
    for (const [name, { schemas, required }] of fieldsOf(variant)) {
      if (!required) continue;
      const lists = possibleVariants(schemas).map((inner) => inner.values);
      if (lists.every((list) => list !== undefined)) tags.set(name, lists.flat());
    }
    return tags;
  });
}
