import { matchesPattern } from '../schema/pattern.js';
import { isMultiple } from '../schema/multiple.js';
import { hasFormat } from './formats.js';
import { fieldSchemas, inRange, itemSchemas, rangeOf, requiredOf, valuesOf } from './limits.js';
import type { SchemaNode } from './node.js';
import { intersect, isUnlimited, type Primitive, TooComplex, type Variant, variantsOf } from './variant.js';

/**
 * The variants of `schemas` in their simplest form: the impossible ones are gone, each listed value
 * passes the other keywords, and an exclusion or condition stays only where it may matter.
 */
export function possibleVariants(schemas: readonly SchemaNode[]): Variant[] {
  return simplify(variantsOf(schemas));
}

/** False only where it is certain that no value matches. */
export function isPossible(schemas: SchemaNode[]): boolean {
  try {
    return possibleVariants(schemas).length > 0;
  } catch (error) {
    if (error instanceof TooComplex) return true;
    throw error;
  }
}

export function simplify(variants: readonly Variant[]): Variant[] {
  const simple: Variant[] = [];
  for (const variant of variants.flatMap(decideConditions)) {
    if (isImpossible(variant)) continue;
    if (!variant.values) {
      const excluded = variant.excluded.filter((other) => overlaps(variant, variantsOf([other])));
      simple.push(excluded.length === variant.excluded.length ? variant : { ...variant, excluded });
      continue;
    }
    const unlisted = { ...variant, values: undefined };
    const values = variant.values.filter((value) => admits(unlisted, value));
    const same = simple.find((other) => other.type === variant.type && other.values);
    if (same) same.values = [...new Set([...same.values!, ...values])];
    else simple.push({ type: variant.type, values, parts: [], excluded: [], conditions: [], opaque: [] });
  }
  return simple;
}

/**
 * False only where it is certain that no value matches both. It leaves the variant's exclusions and
 * conditions out, since the answer is used to drop them.
 */
export function overlaps(variant: Variant, others: readonly Variant[]): boolean {
  return intersect([{ ...variant, excluded: [], conditions: [] }], others).some(
    (both) => !isImpossible(both),
  );
}

/** Whether a value of the variant's type matches it. */
export function admits(variant: Variant, value: Primitive, depth = 0): boolean {
  if (depth > maxNesting) throw new TooComplex('a $ref leads back to itself');
  if (variant.values && !variant.values.includes(value)) return false;
  const matches = (schema: SchemaNode | undefined): boolean =>
    !schema ||
    variantsOf([schema]).some((other) => other.type === variant.type && admits(other, value, depth + 1));
  return (
    passesKeywords(variant, value) &&
    !variant.excluded.some(matches) &&
    variant.conditions.every(({ when, consequence, alternative }) =>
      matches(matches(when) ? consequence : alternative),
    )
  );
}

const maxNesting = 100;
/** How far into required fields to look for a contradiction. A union's tag is seldom deeper. */
const tagDepth = 3;

/** True only where it is certain. */
function isImpossible(variant: Variant, depth = tagDepth): boolean {
  const { values } = variant;
  if (values) return !values.some((value) => admits(variant, value));
  // A tag rules most of a union's members out, and is the cheaper test by far.
  return contradicts(variant, depth) || variant.excluded.some((other) => covers(other, variant, 0));
}

function contradicts(variant: Variant, depth: number): boolean {
  const { type } = variant;
  if (variant.parts.length === 0) return false;
  const { min, max, minExclusive, maxExclusive } = rangeOf(variant);
  if (min > max || (min === max && (minExclusive || maxExclusive))) return true;
  if (depth === 0) return false;
  const fails = (schemas: SchemaNode[]): boolean =>
    variantsOf(schemas).every((inner) => isImpossible(inner, depth - 1));
  if (type === 'array') return min > 0 && fails(itemSchemas(variant, 0));
  return type === 'object' && [...requiredOf(variant)].some((name) => fails(fieldSchemas(variant, name)));
}

/** Whether every value of `variant` matches `schema`, going by types, listed values and required fields alone. */
function covers(schema: SchemaNode, variant: Variant, depth: number): boolean {
  return variantsOf([schema]).some((wide) => {
    if (wide.type !== variant.type || wide.opaque.length > 0) return false;
    if (variant.values) return variant.values.every((value) => admits(wide, value));
    if (wide.type !== 'object' || !isUnlimited({ ...wide, parts: [] })) return isUnlimited(wide);
    const required = requiredOf(variant);
    return wide.parts.every(
      (part) =>
        !Object.keys(part.keywords).some((key) => /Properties$|^propertyNames$/.test(key)) &&
        part.members('required').every(({ value }) => required.has(value as string)) &&
        part
          .entries('properties')
          .every(
            ([name, field]) =>
              depth > 0 &&
              variantsOf(fieldSchemas(variant, name)).every((inner) => covers(field, inner, depth - 1)),
          ),
    );
  });
}

/** Replaces each `if` whose outcome is known by the side that applies. */
function decideConditions(start: Variant): Variant[] {
  const decided: Variant[] = [];
  const pending = [start];
  for (let steps = 0; pending.length > 0; steps++) {
    if (steps > 10_000) throw new TooComplex('its conditions do not end');
    const variant = pending.shift()!;
    const sides: SchemaNode[] = [];
    const conditions = variant.conditions.filter(({ when, consequence, alternative }) => {
      if (variant.values) return true;
      const holds = covers(when, variant, tagDepth);
      if (!holds && overlaps(variant, variantsOf([when]))) return true;
      const side = holds ? consequence : alternative;
      if (side) sides.push(side);
      return false;
    });
    if (conditions.length === variant.conditions.length) decided.push(variant);
    else pending.push(...intersect([{ ...variant, conditions }], variantsOf(sides)));
  }
  return decided;
}

function passesKeywords(variant: Variant, value: Primitive): boolean {
  if (variant.parts.length === 0 || value === null || typeof value === 'boolean') return true;
  if (!valuesOf<string>(variant, 'format').every((name) => hasFormat(name, value))) return false;
  if (typeof value === 'number') {
    const divides = valuesOf<number>(variant, 'multipleOf').every((step) => isMultiple(value, step));
    return divides && inRange(rangeOf(variant), value);
  }
  const fits = valuesOf<string>(variant, 'pattern').every((pattern) => matchesPattern(pattern, value));
  return fits && inRange(rangeOf(variant), Array.from(value).length);
}
