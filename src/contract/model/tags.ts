import { cached } from '../../json/cached.js';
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

/** Whether both variants have this tag, with no value in common. */
export function differInTag(a: Variant, b: Variant, name: string): boolean {
  const [values, others] = [tagsOf(a).get(name), tagsOf(b).get(name)];
  return values !== undefined && others !== undefined && !others.some((value) => values.includes(value));
}
