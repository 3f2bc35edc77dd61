import type { Path } from '../../json/selector.js';
import { isObject, type JsonObject } from '../../json/value.js';
import { didYouMean } from '../../messages/suggest.js';
import { formatNames } from '../model/formats.js';
import { toUnicodePattern } from '../schema/pattern.js';
import {
  anything,
  choice,
  conform,
  either,
  flag,
  list,
  mapping,
  Mistake,
  nameOf,
  numeric,
  parsedBy,
  record,
  regex,
  type Shape,
  text,
  whole,
} from './shape.js';

/** JSON Schema of any draft, but strict: a keyword that would be ignored is a mistake, as it would check nothing. */
export const jsonSchema: Shape = {
  noun: 'a JSON Schema (a mapping, true or false)',
  schema: { $ref: 'https://json-schema.org/draft/2020-12/schema' },
  fits: (value) => typeof value === 'boolean' || isObject(value),
  inspect(schema: boolean | Record<string, unknown>, path) {
    if (typeof schema === 'boolean') return;
    for (const [keyword, value] of Object.entries(schema)) {
      if (keyword.startsWith('x-') || value === undefined) continue;
      const shape = otherDialects.get(keyword) ?? dropped.get(keyword) ?? keywords.get(keyword)?.shape;
      if (!shape || (keyword === 'id' && (!text.fits(value) || typeName.fits(value)))) {
        const hint =
          advice.get(keyword) ??
          didYouMean(keyword, [...keywords.keys(), ...otherDialects.keys(), ...dropped.keys()]);
        const message = `unknown schema keyword "${keyword}" in ${nameOf(path)}.`;
        throw new Mistake(
          [...path, keyword],
          message + (hint || ' Fields go under "properties", and a keyword of your own starts with "x-".'),
        );
      }
      conform(shape, value, [...path, keyword]);
      const clash = describeClash(keyword, schema);
      if (clash) throw new Mistake([...path, keyword], `"${keyword}" ${clash}.`);
    }
    // Zod names formats of its own, and gives each a pattern that does the checking.
    if (typeof schema.format === 'string' && !schema.pattern)
      inspectFormat(schema.format, [...path, 'format']);
  },
};

const typeName = choice('object', 'array', 'string', 'number', 'integer', 'boolean', 'null');
const type: Shape = {
  ...anything,
  inspect(value: unknown, path) {
    if ([value].flat().includes(null)) throw new Mistake(path, `${nameOf(path)} needs quotes around "null".`);
    conform(Array.isArray(value) ? list(typeName, 1) : typeName, value, path);
  },
};
const positive: Shape = {
  ...numeric,
  noun: 'a number above 0',
  fits: (value) => numeric.fits(value) && (value as number) > 0,
};

const pattern = parsedBy(toUnicodePattern, regex);
const schemas = list(jsonSchema, 1);
const schemasByName = mapping(jsonSchema);
const schemasByPattern = mapping(jsonSchema, pattern);

/** The keywords that bound a value of each type. */
export const boundKeywords: Partial<Record<string, [min: string, max: string]>> = {
  number: ['minimum', 'maximum'],
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems'],
  object: ['minProperties', 'maxProperties'],
};

/** The type that a keyword limits by itself. An `annotation` limits nothing, and the model treats each `other` apart. */
type Role = 'object' | 'array' | 'string' | 'number' | 'annotation' | 'other';

const groups: [Role, Shape, string[]][] = [
  ['object', schemasByName, ['properties']],
  ['object', schemasByPattern, ['patternProperties']],
  ['object', jsonSchema, ['additionalProperties', 'propertyNames']],
  ['object', list(text), ['required']],
  ['object', whole(0), boundKeywords.object!],
  ['array', jsonSchema, ['items', 'contains']],
  ['array', schemas, ['prefixItems']],
  ['array', flag, ['uniqueItems']],
  ['array', whole(0), boundKeywords.array!],
  ['string', pattern, ['pattern']],
  ['string', whole(0), boundKeywords.string!],
  ['number', numeric, [...boundKeywords.number!, 'exclusiveMinimum', 'exclusiveMaximum']],
  ['number', positive, ['multipleOf']],
  ['annotation', text, ['title', 'description', '$comment']],
  ['annotation', flag, ['deprecated', 'readOnly', 'writeOnly']],
  ['annotation', anything, ['default']],
  ['annotation', list(anything), ['examples']],
  ['other', type, ['type']],
  ['other', anything, ['const']],
  ['other', list(anything, 1), ['enum']],
  ['other', schemas, ['allOf', 'anyOf', 'oneOf']],
  [
    'other',
    jsonSchema,
    ['not', 'if', 'then', 'else', 'unevaluatedItems', 'unevaluatedProperties', 'contentSchema'],
  ],
  ['other', schemasByName, ['dependentSchemas', '$defs']],
  ['other', mapping(list(text)), ['dependentRequired']],
  ['other', whole(0), ['minContains', 'maxContains']],
  ['other', text, ['$ref', 'format', 'contentEncoding', 'contentMediaType']],
];
const keywords = new Map(
  groups.flatMap(([role, shape, names]) => names.map((name) => [name, { role, shape }] as const)),
);

/** What older drafts, OpenAPI and generators may also write. The loader restates it, so no other code meets it. */
const otherDialects = new Map<string, Shape>([
  ['items', either(jsonSchema, list(jsonSchema))],
  ['prefixItems', list(jsonSchema)],
  ['additionalItems', jsonSchema],
  ['definitions', schemasByName],
  ['dependencies', mapping(either(jsonSchema, list(text)))],
  ['exclusiveMinimum', either(numeric, flag)],
  ['exclusiveMaximum', either(numeric, flag)],
  ['nullable', flag],
  ['example', anything],
]);

/** Keywords that name a schema or say how to show it. No check and no generated file needs them. */
const dropped = new Map<string, Shape>([
  ['$schema', text],
  ['$id', text],
  ['id', text],
  ['$anchor', text],
  // It only helps a parser to pick a member of the union beside it, which does the checking.
  [
    'discriminator',
    record({ propertyName: [text, 'It names the tag.'], mapping: [mapping(anything), ''] }, ['propertyName']),
  ],
  ['externalDocs', mapping(text)],
  ['markdownDescription', text],
  ['deprecationMessage', text],
  ['enumNames', list(text)],
  ['enumDescriptions', list(text)],
  ['markdownEnumDescriptions', list(text)],
]);

export function isDropped(keyword: string): boolean {
  return dropped.has(keyword);
}

export function roleOf(keyword: string): Role | undefined {
  return keyword.startsWith('x-') ? 'annotation' : keywords.get(keyword)?.role;
}

/** Whether a keyword's value is one schema or a list of them (`nested`), or maps names to schemas (`named`). */
export function schemasUnder(keyword: string): 'nested' | 'named' | undefined {
  const shape = keywords.get(keyword)?.shape;
  if (shape === jsonSchema || shape === schemas) return 'nested';
  return shape === schemasByName || shape === schemasByPattern ? 'named' : undefined;
}

const usePointer = ' Put the schema under $defs, and name it with { $ref: "#/$defs/NAME" }.';
const advice = new Map([
  ['id', ''],
  ['$dynamicAnchor', usePointer],
  ['$dynamicRef', usePointer],
  ['$recursiveAnchor', usePointer],
  ['$recursiveRef', usePointer],
]);

/** Why a keyword of another dialect cannot be restated, given the keywords beside it. */
function describeClash(keyword: string, schema: JsonObject): string | undefined {
  const needs = (partner: string): string => `would check nothing without ${partner} beside it`;
  const repeats = (other: string): string => `is the older form of the "${other}" beside it. Keep one`;
  switch (keyword) {
    case 'discriminator':
      return schema.oneOf || schema.anyOf ? undefined : needs('"oneOf" or "anyOf"');
    case 'additionalItems':
      return Array.isArray(schema.items) ? undefined : needs('a list under "items"');
    case 'items':
      return Array.isArray(schema.items) && schema.prefixItems ? repeats('prefixItems') : undefined;
    case 'dependencies':
      return ['dependentRequired', 'dependentSchemas'].filter((other) => schema[other]).map(repeats)[0];
    case 'exclusiveMinimum':
    case 'exclusiveMaximum': {
      const bound = keyword.slice('exclusive'.length).toLowerCase();
      return schema[keyword] === true && schema[bound] === undefined ? needs(`"${bound}"`) : undefined;
    }
  }
  return undefined;
}

function inspectFormat(format: string, path: Path): void {
  const known = formatNames();
  if (known.includes(format)) return;
  const hint = `${didYouMean(format, known)} For a format of your own, give a pattern beside it, or write "x-format".`;
  throw new Mistake(path, `unknown format "${format}", which would check nothing.${hint}`);
}
