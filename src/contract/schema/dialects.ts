import { isObject, type JsonObject } from '../../json/value.js';
import { hasFormat } from '../model/formats.js';
import { matchesPattern, toUnicodePattern } from './pattern.js';

/** Where 2020-12 puts the schema that an older draft has under `keyword`. */
export function keywordFor(keyword: string, schema: JsonObject): string {
  if (keyword === 'items' && Array.isArray(schema.items)) return 'prefixItems';
  return renamed.get(keyword) ?? keyword;
}

/** Restates, in place, the keywords of older drafts and of OpenAPI that hold no schema. */
export function restateKeywords(schema: JsonObject): void {
  for (const [exclusive, bound] of exclusiveBounds) {
    if (typeof schema[exclusive] !== 'boolean') continue;
    if (schema[exclusive]) schema[exclusive] = schema[bound];
    delete schema[schema[exclusive] === false ? exclusive : bound];
  }
  if (schema.example !== undefined) {
    schema.examples = [...((schema.examples ?? []) as unknown[]), schema.example];
    delete schema.example;
  }
  if (typeof schema.pattern === 'string') {
    schema.pattern = toUnicodePattern(schema.pattern);
    if (replacesFormat(schema.pattern as string, schema.format)) delete schema.format;
  }
  if (schema.nullable === true) {
    if (schema.type !== undefined) schema.type = [...new Set([schema.type, 'null'].flat())];
    if (Array.isArray(schema.enum)) schema.enum = [...new Set([...schema.enum, null])];
  }
  if (schema.nullable !== undefined) delete schema.nullable;
}

/** Whether `nullable` has to become a union with null, because adding null to the type would not let it pass. */
export function needsNullMember(schema: unknown): boolean {
  if (!isObject(schema) || schema.nullable !== true) return false;
  return ['$ref', 'const', 'allOf', 'anyOf', 'oneOf', 'not', 'if'].some((key) => schema[key] !== undefined);
}

const renamed = new Map([
  ['additionalItems', 'items'],
  ['definitions', '$defs'],
  ['dependencies', 'dependentSchemas'],
]);

const exclusiveBounds = [
  ['exclusiveMinimum', 'minimum'],
  ['exclusiveMaximum', 'maximum'],
] as const;

const clocks = ['10:00', '10:00Z', '10:00:00', '10:00:00.000', '10:00:00.000000'];

/** For each format, text that is nothing like it, and text that is a looser kind of it. */
const samples = new Map([
  ['time', { wrong: '25:61:61', loose: clocks }],
  ['date-time', { wrong: '2020-13-32T10:00:00', loose: clocks.map((clock) => `2020-01-01T${clock}`) }],
  ['email', { wrong: 'a.b', loose: ['a@b', 'é@example.com'] }],
]);

/**
 * Zod names the nearest format beside a pattern that spells out all that it takes, such as a time with no zone.
 * A pattern that only adds a demand, such as `Z$` or `^2020`, leaves the format in force.
 */
function replacesFormat(pattern: string, format: unknown): boolean {
  const { wrong, loose } = samples.get(format as string) ?? {};
  if (wrong === undefined || !pattern.startsWith('^') || !pattern.endsWith('$')) return false;
  const widens = (text: string): boolean =>
    matchesPattern(pattern, text) && !hasFormat(format as string, text);
  return loose!.some(widens) && ![wrong, `${wrong}Z`].some((text) => matchesPattern(pattern, text));
}
