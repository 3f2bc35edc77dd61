import { format, type Schema, validate } from '@cfworker/json-schema';
import type { JsonObject } from '../../json/value.js';
import type { JsonSchema } from '../document/document.js';
import { hasFormat, isNumberFormat } from '../model/formats.js';
import { matchesPattern } from './pattern.js';
import { targetOf, walkSchema } from './standalone.js';

/**
 * A test that needs no compiling, so that a short stream is checked sooner than Ajv would load. Its yes is final,
 * and its no leaves the verdict to Ajv. It is `undefined` for a schema that the two could read differently.
 */
export function interpretSchema(standalone: JsonSchema): ((event: unknown) => boolean) | undefined {
  const root = JSON.parse(JSON.stringify(standalone)) as JsonSchema;
  const targets: Record<string, Schema | boolean> = {};
  let isPlain = true;
  walkSchema(root, (schema) => {
    isPlain &&= !leftToAjv.some((keyword) => keyword in schema) && !isNumberFormat(schema.format as string);
    if (schema.$ref !== undefined) targets[schema.$ref as string] = targetOf(root, schema.$ref) as Schema;
    if (schema.format !== undefined || schema.pattern !== undefined) useOwnTextTests(schema);
  });
  if (!isPlain) return undefined;
  return (event) => {
    try {
      return validate(event, root as Schema, '2020-12', targets).valid;
    } catch {
      // It throws for a key with a lone surrogate, and runs out of stack sooner than Ajv does.
      return false;
    }
  };
}

const leftToAjv = [
  'multipleOf',
  'patternProperties',
  'uniqueItems',
  'contains',
  'unevaluatedItems',
  'unevaluatedProperties',
];

/** The library has formats of its own and puts no bound on a pattern, so both become one format of ours. */
function useOwnTextTests(schema: JsonObject): void {
  const { format: name, pattern } = schema as Record<string, string | undefined>;
  const key = `inkproof ${JSON.stringify([name, pattern])}`;
  format[key] = (text) =>
    (pattern === undefined || matchesPattern(pattern, text)) && (name === undefined || hasFormat(name, text));
  schema.format = key;
  delete schema.pattern;
}
