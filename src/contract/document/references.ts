import { isDeepStrictEqual } from 'node:util';
import type { Path } from '../../json/selector.js';
import { isObject } from '../../json/value.js';
import { didYouMean } from '../../messages/suggest.js';
import { SchemaNode, stepsOf } from '../model/node.js';
import type { Contract, JsonSchema } from './document.js';
import { jsonSchema, schemasUnder } from './schema-shape.js';
import { Mistake } from './shape.js';

type SchemaObject = Record<string, unknown>;

/** An envelope or an event's schema, with the shared definitions that it needs copied into its own `$defs`. */
export function standaloneSchema(contract: Contract, schema: JsonSchema): JsonSchema {
  const shared = contract.$defs;
  if (typeof schema === 'boolean' || !shared) return schema;
  const needed = new Map<string, JsonSchema>();
  const collect = ({ $ref }: SchemaObject): void => {
    const [container, name = ''] = typeof $ref === 'string' ? (stepsOf($ref) ?? []) : [];
    if (container !== '$defs' || needed.has(name) || !Object.hasOwn(shared, name)) return;
    needed.set(name, shared[name]!);
    walkSchema(shared[name], [], collect);
  };
  walkSchema(schema, [], collect);
  if (needed.size === 0) return schema;
  return { ...schema, $defs: { ...Object.fromEntries(needed), ...(schema.$defs as object) } };
}

/** Calls `visit` on `schema` and on every schema inside it. It follows no `$ref`. */
export function walkSchema(
  schema: unknown,
  path: Path,
  visit: (schema: SchemaObject, path: Path) => void,
): void {
  if (Array.isArray(schema)) schema.forEach((item, index) => walkSchema(item, [...path, index], visit));
  if (!isObject(schema)) return;
  visit(schema, path);
  for (const [keyword, value] of Object.entries(schema)) {
    if (schemasUnder(keyword) === 'nested') walkSchema(value, [...path, keyword], visit);
    else if (schemasUnder(keyword) === 'named' && isObject(value)) {
      for (const [name, child] of Object.entries(value)) walkSchema(child, [...path, keyword, name], visit);
    }
  }
}

/** Throws a `Mistake` at the first `$ref` that leads nowhere, or only back to itself. */
export function inspectReferences(contract: Contract): void {
  const shared = contract.$defs ?? {};
  const definitions = new SchemaNode({ $defs: shared }, []);
  for (const [name, schema] of Object.entries(shared))
    inspectWithin(definitions, schema, ['$defs', name], Object.keys(shared));
  const roots: [JsonSchema | undefined, Path][] = [[contract.envelope, ['envelope']]];
  for (const [name, { schema }] of Object.entries(contract.events))
    roots.push([schema, ['events', name, 'schema']]);
  for (const [schema, path] of roots) {
    if (!isObject(schema)) continue;
    for (const [name, own] of Object.entries(schema.$defs ?? {})) {
      if (Object.hasOwn(shared, name) && !isDeepStrictEqual(own, shared[name])) {
        throw new Mistake(
          [...path, '$defs', name],
          `the contract's $defs has another "${name}". Rename one.`,
        );
      }
    }
    const names = [shared, schema.$defs ?? {}].flatMap(Object.keys);
    inspectWithin(new SchemaNode(schema, path, { shared: definitions }), schema, path, names);
  }
}

function inspectWithin(root: SchemaNode, schema: JsonSchema, start: Path, names: string[]): void {
  const isShared = start[0] === '$defs';
  walkSchema(schema, start, (node, path) => {
    if (node.$id !== undefined && (isShared || node !== schema)) {
      throw new Mistake(
        [...path, '$id'],
        'a nested $id would change what each $ref inside it means. Remove it.',
      );
    }
    const reference = node.$ref;
    if (typeof reference !== 'string') return;
    const at = [...path, '$ref'];
    if (!jsonSchema.fits(root.resolve(reference)?.value) || (isShared && reference === '#')) {
      const guess = didYouMean(reference.split('/').at(-1)!, names);
      const hint = guess || ' A $ref stays inside the contract, as in "#/$defs/NAME".';
      throw new Mistake(at, `$ref "${reference}" names no schema.${hint}`);
    }
    if (leadsBack(root, node)) throw new Mistake(at, `$ref "${reference}" leads back to itself without end.`);
  });
}

/** Recursion is fine through a field or an item; on the same value it never ends. */
function leadsBack(root: SchemaNode, origin: SchemaObject): boolean {
  const reached = new Set<unknown>([root.resolve(origin.$ref as string)?.value]);
  for (const node of reached) {
    if (!isObject(node)) continue;
    if (typeof node.$ref === 'string') reached.add(root.resolve(node.$ref)?.value);
    for (const next of [node.allOf, node.anyOf, node.oneOf, node.not, node.if].flat()) reached.add(next);
  }
  return reached.has(origin);
}
