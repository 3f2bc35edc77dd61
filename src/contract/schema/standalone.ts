import { type Path, valueAt } from '../../json/selector.js';
import { isObject, type JsonObject } from '../../json/value.js';
import type { Contract, JsonSchema } from '../document/document.js';
import { schemasUnder } from '../document/schema-shape.js';
import { stepsOf } from './pointer.js';

/** An envelope or an event's schema, with the shared definitions that it needs copied into its own `$defs`. */
export function standaloneSchema(contract: Contract, schema: JsonSchema): JsonSchema {
  const shared = contract.$defs;
  if (typeof schema === 'boolean' || !shared) return schema;
  const needed = new Map<string, JsonSchema>();
  const collect = ({ $ref }: JsonObject): void => {
    const [container, name = ''] = typeof $ref === 'string' ? stepsOf($ref)! : [];
    if (container !== '$defs' || needed.has(name) || !Object.hasOwn(shared, name)) return;
    needed.set(name, shared[name]!);
    walkSchema(shared[name], collect);
  };
  walkSchema(schema, collect);
  if (needed.size === 0) return schema;
  return { ...schema, $defs: { ...Object.fromEntries(needed), ...(schema.$defs as object) } };
}

/** The schema that a `$ref` in a standalone schema names. */
export function targetOf(root: JsonSchema, reference: unknown): JsonSchema {
  return valueAt(root, stepsOf(reference as string)!) as JsonSchema;
}

/** Every field name that a schema mentions, at any depth. */
export function fieldNamesIn(root: JsonSchema): Set<string> {
  const names: string[][] = [];
  walkSchema(root, ({ properties = {}, required = [], dependentRequired = {}, dependentSchemas = {} }) => {
    for (const keyed of [properties, dependentRequired, dependentSchemas])
      names.push(Object.keys(keyed as JsonObject));
    names.push(required as string[], ...Object.values(dependentRequired as Record<string, string[]>));
  });
  return new Set(names.flat());
}

/** Calls `visit` on `schema` and on every schema inside it. It follows no `$ref`. */
export function walkSchema(
  schema: unknown,
  visit: (schema: JsonObject, path: Path) => void,
  path: Path = [],
): void {
  if (Array.isArray(schema)) schema.forEach((item, index) => walkSchema(item, visit, [...path, index]));
  if (!isObject(schema)) return;
  visit(schema, path);
  for (const keyword of Object.keys(schema)) {
    const kind = schemasUnder(keyword);
    if (kind === 'nested') walkSchema(schema[keyword], visit, [...path, keyword]);
    if (kind !== 'named') continue;
    const members = schema[keyword] as JsonObject;
    for (const name of Object.keys(members)) walkSchema(members[name], visit, [...path, keyword, name]);
  }
}
