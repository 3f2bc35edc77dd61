import { createRequire } from 'node:module';
import type { Path } from '../../json/selector.js';
import { isObject } from '../../json/value.js';
import { didYouMean } from '../../messages/suggest.js';
import {
  anything,
  choice,
  conform,
  flag,
  list,
  mapping,
  Mistake,
  nameOf,
  numeric,
  regex,
  type Shape,
  text,
  whole,
} from './shape.js';

/** JSON Schema 2020-12, but strict: a keyword that would be ignored is a mistake, as it would check nothing. */
export const jsonSchema: Shape = {
  noun: 'a JSON Schema (a mapping, true or false)',
  schema: { $ref: 'https://json-schema.org/draft/2020-12/schema' },
  fits: (value) => typeof value === 'boolean' || isObject(value),
  inspect(schema: boolean | Record<string, unknown>, path) {
    if (typeof schema === 'boolean') return;
    for (const [keyword, value] of Object.entries(schema)) {
      if (keyword.startsWith('x-') || value === undefined) continue;
      const shape = keywords.get(keyword)?.shape;
      if (!shape) {
        const hint = advice.get(keyword) ?? didYouMean(keyword, keywords.keys());
        const message = `unknown schema keyword "${keyword}" in ${nameOf(path)}.`;
        throw new Mistake([...path, keyword], message + (hint || ' Fields go under "properties".'));
      }
      conform(shape, value, [...path, keyword]);
    }
    // Zod names formats of its own, and gives each a pattern that does the checking.
    if (typeof schema.format === 'string' && !schema.pattern)
      inspectFormat(schema.format, [...path, 'format']);
  },
};

export function knownFormats(): Record<string, unknown> {
  const library: unknown = createRequire(import.meta.url)('ajv-formats/dist/formats.js');
  return (library as { fullFormats: Record<string, unknown> }).fullFormats;
}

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

const schemas = list(jsonSchema, 1);
const schemasByName = mapping(jsonSchema);
const schemasByPattern = mapping(jsonSchema, regex);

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
  ['string', regex, ['pattern']],
  ['string', whole(0), boundKeywords.string!],
  ['number', numeric, [...boundKeywords.number!, 'exclusiveMinimum', 'exclusiveMaximum']],
  ['number', positive, ['multipleOf']],
  ['annotation', text, ['title', 'description', '$comment', '$schema']],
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
  ['other', schemasByName, ['dependentSchemas', '$defs', 'definitions']],
  ['other', mapping(list(text)), ['dependentRequired']],
  ['other', whole(0), ['minContains', 'maxContains']],
  ['other', text, ['$ref', '$id', 'format', 'contentEncoding', 'contentMediaType']],
];
const keywords = new Map(
  groups.flatMap(([role, shape, names]) => names.map((name) => [name, { role, shape }] as const)),
);

export function roleOf(keyword: string): Role | undefined {
  return keyword.startsWith('x-') ? 'annotation' : keywords.get(keyword)?.role;
}

/** Whether a keyword's value is one schema or a list of them (`nested`), or maps names to schemas (`named`). */
export function schemasUnder(keyword: string): 'nested' | 'named' | undefined {
  const shape = keywords.get(keyword)?.shape;
  if (shape === jsonSchema || shape === schemas) return 'nested';
  return shape === schemasByName || shape === schemasByPattern ? 'named' : undefined;
}

const usePointer = ' Put the schema under $defs, and name it as "#/$defs/NAME".';
const advice = new Map([
  ['nullable', ' Add "null" to its type: [string, "null"].'],
  ['additionalItems', ' JSON Schema 2020-12 has prefixItems and items.'],
  ['dependencies', ' JSON Schema 2020-12 has dependentRequired and dependentSchemas.'],
  ['$anchor', usePointer],
  ['$dynamicAnchor', usePointer],
  ['$dynamicRef', usePointer],
]);

function inspectFormat(format: string, path: Path): void {
  const known = Object.keys(knownFormats());
  if (known.includes(format)) return;
  const hint = didYouMean(format, known) || ' Give a pattern beside it, or remove it.';
  throw new Mistake(path, `unknown format "${format}", which would check nothing.${hint}`);
}
