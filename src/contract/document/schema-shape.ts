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
      const shape = keywords.get(keyword);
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

/** The keywords whose value is a schema or a list of them. */
export const nestingKeywords: readonly string[] = [
  'not',
  'if',
  'then',
  'else',
  'items',
  'contains',
  'additionalProperties',
  'propertyNames',
  'unevaluatedItems',
  'unevaluatedProperties',
  'contentSchema',
  'allOf',
  'anyOf',
  'oneOf',
  'prefixItems',
];

/** The keywords whose value maps names to schemas. */
export const namingKeywords: readonly string[] = [
  'properties',
  'patternProperties',
  'dependentSchemas',
  '$defs',
  'definitions',
];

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

const groups: [Shape, readonly string[]][] = [
  [jsonSchema, nestingKeywords],
  [mapping(jsonSchema), namingKeywords],
  [list(jsonSchema, 1), ['allOf', 'anyOf', 'oneOf', 'prefixItems']],
  [mapping(jsonSchema, regex), ['patternProperties']],
  [type, ['type']],
  [regex, ['pattern']],
  [anything, ['const', 'default']],
  [list(anything, 1), ['enum']],
  [list(anything), ['examples']],
  [list(text), ['required']],
  [mapping(list(text)), ['dependentRequired']],
  [numeric, ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum']],
  [positive, ['multipleOf']],
  [whole(0), ['minLength', 'maxLength', 'minItems', 'maxItems', 'minContains', 'maxContains']],
  [whole(0), ['minProperties', 'maxProperties']],
  [flag, ['uniqueItems', 'deprecated', 'readOnly', 'writeOnly']],
  [text, ['$ref', '$schema', '$id', '$comment', 'title', 'description', 'format']],
  [text, ['contentEncoding', 'contentMediaType']],
];
const keywords = new Map(groups.flatMap(([shape, names]) => names.map((name) => [name, shape] as const)));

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
