import { fieldsOf } from './limits.js';
import { possibleVariants } from './possible.js';
import type { Primitive, Variant } from './variant.js';

const knownTags = new WeakMap<Variant, Map<string, Primitive[]>>();

/** The fields with listed values, by which a union's members are told apart. */
export function tagsOf(variant: Variant): Map<string, Primitive[]> {
  let tags = knownTags.get(variant);
  if (tags) return tags;
  tags = new Map();
  for (const [name, { schemas, required }] of fieldsOf(variant)) {
    const values = required ? possibleVariants(schemas).map((inner) => inner.values) : [undefined];
    if (!values.includes(undefined))
      tags.set(
        name,
        values.flatMap((list) => list!),
      );
  }
  knownTags.set(variant, tags);
  return tags;
}
