import { cached } from '../../json/cached.js';
import { boundKeywords } from '../document/schema-shape.js';
import { matchesPattern } from '../schema/pattern.js';
import type { SchemaNode } from './node.js';
import { limits, type Variant } from './variant.js';

/** The ends of a number's range, or of a length. An absent end is infinite. */
export interface Range {
  min: number;
  max: number;
  minExclusive: boolean;
  maxExclusive: boolean;
}

export interface Field {
  required: boolean;
  /** All of these hold for the field's value. */
  schemas: SchemaNode[];
  /** Where the field is named. */
  declaration: SchemaNode;
}

/** Every value that the variant's parts give to one keyword. */
export function valuesOf<T>({ type, parts }: Variant, keyword: string): T[] {
  const values: T[] = [];
  for (const { keywords } of parts) {
    const value = keywords[keyword] as T | undefined;
    if (value !== undefined && limits(type, keyword, value) && !values.includes(value)) values.push(value);
  }
  return values;
}

export function isInteger(variant: Variant): boolean {
  return variant.type === 'number' && valuesOf<number>(variant, 'multipleOf').some(Number.isInteger);
}

/** The range that the bound keywords state. */
export function statedRange(variant: Variant): Range {
  const [lower = '', upper = ''] = boundKeywords[variant.type] ?? [];
  const min = Math.max(variant.type === 'number' ? -Infinity : 0, ...valuesOf<number>(variant, lower));
  const max = Math.min(...valuesOf<number>(variant, upper));
  if (variant.type !== 'number') return { min, max, minExclusive: false, maxExclusive: false };
  const above = Math.max(...valuesOf<number>(variant, 'exclusiveMinimum'));
  const below = Math.min(...valuesOf<number>(variant, 'exclusiveMaximum'));
  return {
    min: Math.max(min, above),
    max: Math.min(max, below),
    minExclusive: above >= min && above > -Infinity,
    maxExclusive: below <= max && below < Infinity,
  };
}

/** The stated range, narrowed by what other keywords imply: an integer above 0 is at least 1. */
export function rangeOf(variant: Variant): Range {
  const range = statedRange(variant);
  if (isInteger(variant)) {
    const min = range.minExclusive ? Math.floor(range.min) + 1 : Math.ceil(range.min);
    const max = range.maxExclusive ? Math.ceil(range.max) - 1 : Math.floor(range.max);
    // Past 2^53, adding one changes nothing.
    const minExclusive = range.minExclusive && min === range.min;
    return { min, max, minExclusive, maxExclusive: range.maxExclusive && max === range.max };
  }
  if (variant.type === 'object') range.min = Math.max(range.min, requiredOf(variant).size);
  if (variant.type === 'array') {
    for (const part of variant.parts) {
      if (part.keywords.items === false) range.max = Math.min(range.max, part.members('prefixItems').length);
    }
  }
  return range;
}

export function inRange({ min, max, minExclusive, maxExclusive }: Range, size: number): boolean {
  return (minExclusive ? size > min : size >= min) && (maxExclusive ? size < max : size <= max);
}

export function requiredOf(variant: Variant): Set<string> {
  return new Set(valuesOf<string[]>(variant, 'required').flat());
}

/** The fields that `properties` or `required` name, in the order written. */
export function fieldsOf(variant: Variant): Map<string, Field> {
  return cached(knownFields, variant, () => {
    const fields = new Map<string, Field>();
    if (variant.type !== 'object') return fields;
    const required = requiredOf(variant);
    const declare = (name: string, declaration: SchemaNode): void => {
      if (fields.has(name)) return;
      fields.set(name, { required: required.has(name), schemas: fieldSchemas(variant, name), declaration });
    };
    for (const [name, node] of variant.parts.flatMap((part) => part.entries('properties')))
      declare(name, node);
    for (const item of variant.parts.flatMap((part) => part.members('required')))
      declare(item.value as string, item);
    return fields;
  });
}

/** What holds for the field with this name, declared or not. */
export function fieldSchemas(variant: Variant, name: string): SchemaNode[] {
  return variant.parts.flatMap((part) =>
    applying(part, (pattern) => matchesPattern(pattern, name), part.child('properties')?.child(name)),
  );
}

export function namePatterns({ parts }: Variant): string[] {
  return [...new Set(parts.flatMap((part) => part.entries('patternProperties').map(([pattern]) => pattern)))];
}

/** What holds for an undeclared field whose name matches just these of the `patternProperties`. */
export function otherFieldSchemas(variant: Variant, matching: readonly string[]): SchemaNode[] {
  return variant.parts.flatMap((part) => applying(part, (pattern) => matching.includes(pattern)));
}

/** How many leading items have a schema of their own. */
export function tupleLength({ parts }: Variant): number {
  return Math.max(0, ...parts.map((part) => part.members('prefixItems').length));
}

export function itemSchemas({ parts }: Variant, index: number): SchemaNode[] {
  return parts.flatMap((part) => part.child('prefixItems')?.child(index) ?? part.child('items') ?? []);
}

const knownFields = new WeakMap<Variant, Map<string, Field>>();

function applying(part: SchemaNode, matches: (pattern: string) => boolean, own?: SchemaNode): SchemaNode[] {
  const schemas = own ? [own] : [];
  for (const [pattern, schema] of part.entries('patternProperties')) {
    if (matches(pattern)) schemas.push(schema);
  }
  if (schemas.length > 0) return schemas;
  const rest = part.child('additionalProperties');
  return rest ? [rest] : [];
}
