import { isDeepStrictEqual } from 'node:util';
import type { Path } from '../../json/selector.js';
import { isObject } from '../../json/value.js';
import { didYouMean } from '../../messages/suggest.js';
import { modelOf } from '../model/events.js';
import { type SchemaNode, stepsOf } from '../model/node.js';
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
  const { definitions, envelope, events } = modelOf(contract);
  for (const definition of definitions.values()) inspectWithin(definition, Object.keys(shared));
  for (const root of [...envelope, ...[...events.values()].flatMap(({ own }) => own)]) {
    const { keywords, path } = root;
    for (const [name, own] of Object.entries(keywords.$defs ?? {})) {
      if (Object.hasOwn(shared, name) && !isDeepStrictEqual(own, shared[name])) {
        throw new Mistake(
          [...path, '$defs', name],
          `the contract's $defs has another "${name}". Rename one.`,
        );
      }
    }
    inspectWithin(root, [shared, keywords.$defs ?? {}].flatMap(Object.keys));
  }
}

function inspectWithin(root: SchemaNode, names: string[]): void {
  const isShared = root.path[0] === '$defs';
  walkSchema(root.value, root.path, (node, path) => {
    if (node.$id !== undefined && (isShared || node !== root.value)) {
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
