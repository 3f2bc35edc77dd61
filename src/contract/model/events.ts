import type { Contract, EventDefinition } from '../document/document.js';
import { globsOf, lineTypesOf, listedEvents, matchesEvent } from '../document/event-name.js';
import { createIdentifier, type Identity, schemaAt } from './identity.js';
import { SchemaNode } from './node.js';

/** A contract's schemas as nodes. */
export interface Model {
  /** The envelope's schema, as a list that is empty if the contract has none. */
  envelope: SchemaNode[];
  /** All that holds for a line of any name: it is an object or an array, and matches the envelope. */
  anyLine: SchemaNode[];
  events: Map<string, EventModel>;
  /** The schema of each glob under `events`, as a list that is empty if it has none. */
  globs: Map<string, SchemaNode[]>;
  /** The schemas of the globs that cover a name. */
  covering(name: string): SchemaNode[];
  definitions: Map<string, SchemaNode>;
}

export interface EventModel {
  name: string;
  definition: EventDefinition;
  /** The schemas of the globs that cover the event, and then its own. */
  own: SchemaNode[];
  identity: Identity;
  /** All that holds for its lines: the envelope, its name, its own schema and its version. */
  lineSchemas(): SchemaNode[];
}

export function modelOf(contract: Contract): Model {
  const shared = new SchemaNode({ $defs: contract.$defs }, []);
  const root = (schema: unknown, ...path: string[]): SchemaNode[] =>
    schema === undefined ? [] : [new SchemaNode(schema, path, { shared })];
  const envelope = root(contract.envelope, 'envelope');
  const pinned = ({ version }: EventDefinition, own: SchemaNode[]): SchemaNode[] =>
    version === undefined || contract.versionField === undefined
      ? []
      : [new SchemaNode(schemaAt(contract.versionField, { const: version }, [...envelope, ...own]), [])];
  const schemaOf = (key: string): SchemaNode[] => root(contract.events[key]!.schema, 'events', key, 'schema');
  const globs = new Map(globsOf(contract).map((glob) => [glob, schemaOf(glob)]));
  const covering = (name: string): SchemaNode[] =>
    [...globs].flatMap(([glob, schemas]) => (matchesEvent(glob, name) ? schemas : []));
  const identify = createIdentifier(contract);
  const listed = [...listedEvents(contract)];
  const events = listed.map(([name, definition]): [string, EventModel] => {
    const own = [...covering(name), ...(globs.has(name) ? [] : schemaOf(name))];
    let identity: Identity | undefined;
    const event: EventModel = {
      name,
      definition,
      own,
      get identity(): Identity {
        return (identity ??= identify(name, [...envelope, ...own]));
      },
      lineSchemas: () => [...envelope, event.identity.schema, ...own, ...pinned(definition, own)],
    };
    return [name, event];
  });
  const types = new Set(listed.flatMap(([, event]) => lineTypesOf(contract, event)));
  const anyLine = [...envelope, new SchemaNode({ type: types.size > 0 ? [...types] : 'object' }, [])];
  const definitions = new Map(shared.entries('$defs'));
  return { envelope, anyLine, events: new Map(events), globs, covering, definitions };
}
