import { setMember } from '../../json/value.js';
import type { Schema } from './schema.js';

/** Moves each sizeable object that is described more than once into `$defs`. It edits `roots` in place. */
export function extractDefinitions(roots: Schema[]): Record<string, Schema> {
  const uses = new Map<string, number>();
  const count = (schema: Schema): void => {
    const text = JSON.stringify(schema);
    uses.set(text, (uses.get(text) ?? 0) + 1);
    // The parts of a repeated object move into its definition with it, so they need none of their own.
    if (uses.get(text) === 1 || !isSizeable(schema))
      for (const [, child] of childrenOf(schema, '')) count(child);
  };
  for (const root of roots) for (const [, child] of childrenOf(root, '')) count(child);

  const names = new Map<string, string>();
  const definitions: Record<string, Schema> = {};
  const extract = (parent: Schema, parentName: string): void => {
    for (const [name, schema, replace] of childrenOf(parent, parentName)) {
      const text = JSON.stringify(schema);
      if (!isSizeable(schema) || uses.get(text)! < 2) extract(schema, name);
      else {
        if (!names.has(text)) {
          const base = name.replaceAll(/\W|^_+/g, '') || 'value';
          let free = base;
          for (let number = 2; Object.hasOwn(definitions, free); number++) free = `${base}${number}`;
          names.set(text, free);
          definitions[free] = schema;
          extract(schema, name);
        }
        replace({ $ref: `#/$defs/${names.get(text)}` });
      }
    }
  };
  for (const root of roots) extract(root, '');
  return definitions;
}

type Child = [name: string, schema: Schema, replace: (schema: Schema) => void];

function isSizeable({ properties = {} }: Schema): boolean {
  return Object.keys(properties).length >= 3;
}

function childrenOf(parent: Schema, name: string): Child[] {
  const { properties = {} } = parent;
  const fields = Object.entries(properties).map(([key, schema]): Child => [
    key,
    schema,
    (next) => setMember(properties, key, next),
  ]);
  const items = (['items', 'additionalProperties'] as const).flatMap((keyword): Child[] =>
    parent[keyword] ? [[`${name}_item`, parent[keyword], (next) => void (parent[keyword] = next)]] : [],
  );
  const { prefixItems = [] } = parent;
  const positions = prefixItems.map((schema, at): Child => [
    'item',
    schema,
    (next) => void (prefixItems[at] = next),
  ]);
  return [...fields, ...items, ...positions];
}
