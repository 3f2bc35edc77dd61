import { isObject } from '../../json/value.js';
import { roleOf } from '../document/schema-shape.js';
import { isNumberFormat } from './formats.js';
import type { SchemaNode } from './node.js';
import { rivalsOf } from './rivals.js';

const jsonTypes = ['object', 'array', 'string', 'number', 'boolean', 'null'] as const;
export type JsonType = (typeof jsonTypes)[number];
export type Primitive = string | number | boolean | null;

/**
 * One way to satisfy a schema, for values of one type. A schema is the union of its variants, so
 * `$ref`, `allOf`, `anyOf`, lists of types and their order leave no trace.
 */
export interface Variant {
  type: JsonType;
  /** Whether a `type` keyword names this type, which is otherwise only not ruled out. */
  isDeclared?: boolean | undefined;
  /** The only values allowed, where they can be listed. */
  values?: readonly Primitive[] | undefined;
  /** The schemas whose own keywords limit this type. All of them hold. */
  parts: readonly SchemaNode[];
  /** Schemas that the value does not match: a `not`, or the other members of a `oneOf`. */
  excluded: readonly SchemaNode[];
  conditions: readonly Condition[];
  /** Schemas with a keyword whose effect is not worked out. Only an equal schema is known to mean the same. */
  opaque: readonly SchemaNode[];
}

export interface Condition {
  when: SchemaNode;
  consequence: SchemaNode | undefined;
  alternative: SchemaNode | undefined;
}

/** Thrown where unions multiply, or references loop, past what can be worked through. */
export class TooComplex extends Error {}

/** The variants of values that match all of `schemas`. Some may be impossible: see `possibleVariants`. */
export function variantsOf(schemas: readonly SchemaNode[]): readonly Variant[] {
  return schemas.map(expand).reduce(intersect, anything);
}

export function intersect(left: readonly Variant[], right: readonly Variant[]): readonly Variant[] {
  if (left === anything) return right;
  if (right === anything) return left;
  const both: Variant[] = [];
  for (const a of left) {
    for (const b of right) {
      if (a.type !== b.type) continue;
      const allowed = a.values && b.values && new Set(b.values);
      const values = allowed ? a.values?.filter((value) => allowed.has(value)) : (a.values ?? b.values);
      if (values?.length === 0) continue;
      both.push({
        type: a.type,
        isDeclared: a.isDeclared || b.isDeclared,
        values,
        parts: join(a.parts, b.parts),
        excluded: join(a.excluded, b.excluded),
        conditions: join(a.conditions, b.conditions),
        opaque: join(a.opaque, b.opaque),
      });
    }
    if (both.length > maxVariants) throw new TooComplex(`its unions combine in over ${maxVariants} ways`);
  }
  return both;
}

/** Whether every value of the variant's type matches it. */
export function isUnlimited({ type, values, parts, excluded, conditions, opaque }: Variant): boolean {
  const count = parts.length + excluded.length + conditions.length + opaque.length;
  return count === 0 && values?.length === allValues[type]?.length;
}

/** Whether values of every type may match. */
export function isUntyped(variants: readonly Variant[]): boolean {
  return jsonTypes.every((type) => variants.some((variant) => variant.type === type));
}

/** The variants that the author had in mind: `{ required: [id] }` means an object. None, if anything will do. */
export function intended(variants: readonly Variant[]): readonly Variant[] {
  if (!isUntyped(variants)) return variants;
  const limited = variants.filter(({ parts }) => parts.length > 0);
  // A union may name every type on purpose, as the schema of any JSON value does.
  const namesAll = variants.every(({ isDeclared, values }) => isDeclared || values);
  return namesAll && limited.length > 0 ? variants : limited;
}

/** Whether a keyword says anything about values of this type. */
export function limits(type: JsonType, keyword: string, value: unknown): boolean {
  if (keyword !== 'format') return roleOf(keyword) === type;
  return type === (isNumberFormat(value as string) ? 'number' : 'string');
}

const maxVariants = 2000;

const allValues: Partial<Record<JsonType, Primitive[]>> = { boolean: [true, false], null: [null] };

const anything: readonly Variant[] = jsonTypes.map((type) => ({
  type,
  values: allValues[type],
  parts: [],
  excluded: [],
  conditions: [],
  opaque: [],
}));

const expanded = new WeakMap<SchemaNode, readonly Variant[] | 'expanding'>();

function expand(node: SchemaNode): readonly Variant[] {
  const known = expanded.get(node);
  if (known === 'expanding') throw new TooComplex('a $ref leads back to itself');
  if (known) return known;
  expanded.set(node, 'expanding');
  try {
    const variants = node.value === false ? [] : closeOver(node, factors(node).reduce(intersect, anything));
    expanded.set(node, variants);
    return variants;
  } catch (error) {
    expanded.delete(node);
    throw error;
  }
}

/** Each keyword's variants. The schema is their intersection. */
function factors(node: SchemaNode): (readonly Variant[])[] {
  const { keywords, target } = node;
  const found = [ownVariants(node), ...node.members('allOf').map(expand)];
  if (target) found.push(expand(target));
  if ('const' in keywords) found.push(listed(node, [keywords.const]));
  if (Array.isArray(keywords.enum)) found.push(listed(node, keywords.enum));
  if (keywords.anyOf) found.push(node.members('anyOf').flatMap(expand));
  if (keywords.oneOf) {
    const members = node.members('oneOf');
    const rivals = rivalsOf(members, expand);
    found.push(
      members.flatMap((member) =>
        expand(member).map((variant) => ({
          ...variant,
          excluded: [...variant.excluded, ...rivals(variant).filter((other) => other !== member)],
        })),
      ),
    );
  }
  return found;
}

function ownVariants(node: SchemaNode): readonly Variant[] {
  const { keywords } = node;
  const types = keywords.type === undefined ? undefined : [keywords.type].flat();
  const not = node.child('not');
  const when = node.child('if');
  const conditions = when ? [{ when, consequence: node.child('then'), alternative: node.child('else') }] : [];

  return anything.flatMap(({ type, values }): Variant[] => {
    const whole = type === 'number' && types?.includes('integer') && !types.includes('number');
    if (types && !whole && !types.includes(type)) return [];
    const limited = Object.entries(keywords).some(([key, value]) => limits(type, key, value));
    const parts = limited ? [node] : [];
    if (whole) parts.push(node.restated({ multipleOf: 1 }));
    return [
      {
        type,
        isDeclared: types !== undefined,
        values,
        parts,
        excluded: not ? [not] : [],
        conditions: type === 'object' ? [...conditions, ...dependencies(node)] : conditions,
        opaque: type === 'array' && 'unevaluatedItems' in keywords ? [node] : [],
      },
    ];
  });
}

function dependencies(node: SchemaNode): Condition[] {
  return ['dependentRequired', 'dependentSchemas']
    .flatMap((keyword) => node.entries(keyword))
    .map(([name, needs]) => ({
      when: needs.restated({ required: [name] }),
      consequence: Array.isArray(needs.value) ? needs.restated({ required: needs.value }) : needs,
      alternative: undefined,
    }));
}

/** A constant object or array becomes the schema that only it matches, so that lists hold primitives alone. */
function listed(node: SchemaNode, values: unknown[]): Variant[] {
  const primitives = anything.flatMap((variant) => {
    const own = values.filter(
      (value) => Object(value) !== value && (value === null ? 'null' : typeof value) === variant.type,
    );
    return own.length > 0 ? [{ ...variant, values: [...new Set(own as Primitive[])] }] : [];
  });
  const containers = values.flatMap((value): object[] => {
    if (Array.isArray(value)) {
      const prefixItems = value.map((item: unknown) => ({ const: item }));
      return [{ type: 'array', prefixItems, items: false, minItems: value.length }];
    }
    if (!isObject(value)) return [];
    const properties = Object.fromEntries(Object.keys(value).map((key) => [key, { const: value[key] }]));
    return [{ type: 'object', properties, required: Object.keys(value), additionalProperties: false }];
  });
  return [...primitives, ...containers.flatMap((schema) => expand(node.restated(schema)))];
}

/** Where it is known which schemas a value matched, `unevaluatedProperties` is `additionalProperties` over all the parts. */
function closeOver(node: SchemaNode, variants: readonly Variant[]): readonly Variant[] {
  const rest = node.keywords.unevaluatedProperties;
  if (rest === undefined) return variants;
  return variants.map((variant) => {
    if (variant.type !== 'object') return variant;
    if (!isPlain(node) || variant.conditions.length + variant.opaque.length > 0) {
      return { ...variant, opaque: join(variant.opaque, [node]) };
    }
    if (variant.parts.some((part) => 'additionalProperties' in part.keywords)) return variant;
    const named = (keyword: string): object =>
      Object.fromEntries(variant.parts.flatMap((part) => part.entries(keyword).map(([key]) => [key, true])));
    const closing = node.restated({
      properties: named('properties'),
      patternProperties: named('patternProperties'),
      additionalProperties: rest,
    });
    return { ...variant, parts: [...variant.parts, closing] };
  });
}

function isPlain(node: SchemaNode): boolean {
  const inner = [...node.members('allOf'), ...node.members('oneOf'), ...(node.target ? [node.target] : [])];
  return !['anyOf', 'const', 'enum'].some((key) => key in node.keywords) && inner.every(isPlain);
}

function join<T>(left: readonly T[], right: readonly T[]): readonly T[] {
  if (left.length === 0) return right;
  return right.length === 0 ? left : [...new Set([...left, ...right])];
}
