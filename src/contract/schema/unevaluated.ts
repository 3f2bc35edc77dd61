import type { JsonObject } from '../../json/value.js';
import type { JsonSchema } from '../document/document.js';
import { matchesPattern } from './pattern.js';

/** What it takes to follow the parts of one standalone schema. */
export interface Parts {
  passes(schema: JsonSchema, value: unknown): boolean;
  targetOf(reference: unknown): JsonSchema;
}

/**
 * The fields or indexes that are left for a schema's `unevaluatedProperties` or `unevaluatedItems`. Ajv's own
 * account is wrong beside `contains`, beside an `if` or a union, and for names that every object inherits.
 */
export function leftOver(
  schema: JsonObject,
  value: JsonObject | unknown[],
  parts: Parts,
): (string | number)[] {
  const applying = new Set([schema]);
  for (const one of applying) {
    for (const inner of onSameValue(one, value, parts)) if (typeof inner === 'object') applying.add(inner);
  }
  const all = [...applying];
  const takesAll = (rest: string, unevaluated: string): boolean =>
    all.some((one) => one[rest] !== undefined || (one !== schema && one[unevaluated] !== undefined));
  if (Array.isArray(value)) {
    if (takesAll('items', 'unevaluatedItems')) return [];
    const takes = ({ prefixItems = [], contains = false }: JsonObject, index: number): boolean =>
      index < (prefixItems as unknown[]).length || parts.passes(contains as JsonSchema, value[index]);
    return [...value.keys()].filter((index) => !all.some((one) => takes(one, index)));
  }
  if (takesAll('additionalProperties', 'unevaluatedProperties')) return [];
  const takes = ({ properties = {}, patternProperties = {} }: JsonObject, name: string): boolean =>
    Object.hasOwn(properties as JsonObject, name) ||
    Object.keys(patternProperties as JsonObject).some((source) => matchesPattern(source, name));
  return Object.keys(value).filter((name) => !all.some((one) => takes(one, name)));
}

/** A part that has to pass counts even if it fails. The verdict is the same, and a wrong field is not also called unknown. */
function onSameValue(schema: JsonObject, value: JsonObject | unknown[], parts: Parts): JsonSchema[] {
  const under = (keyword: string): JsonSchema[] => [schema[keyword] ?? []].flat() as JsonSchema[];
  const passing = (keyword: string): JsonSchema[] => under(keyword).filter((one) => parts.passes(one, value));
  const chosen = (keyword: string): JsonSchema[] => {
    const members = passing(keyword);
    return members.length > 0 ? members : under(keyword);
  };
  const conditional = (): JsonSchema[] =>
    passing('if').length > 0 ? [...under('if'), ...under('then')] : under('else');
  const dependents = Object.entries((schema.dependentSchemas ?? {}) as Record<string, JsonSchema>);
  return [
    ...(schema.$ref === undefined ? [] : [parts.targetOf(schema.$ref)]),
    ...under('allOf'),
    ...chosen('anyOf'),
    ...chosen('oneOf'),
    ...(schema.if === undefined ? [] : conditional()),
    ...dependents.flatMap(([name, needs]) =>
      !Array.isArray(value) && Object.hasOwn(value, name) ? [needs] : [],
    ),
  ];
}
