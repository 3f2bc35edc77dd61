import { parseSelector } from '../../json/selector.js';
import type { Contract, EventDefinition } from '../document/document.js';
import { SchemaNode } from './node.js';
import { isPossible } from './possible.js';

/** A contract's schemas as nodes. */
export interface Model {
  /** The envelope's schema, as a list that is empty if the contract has none. */
  envelope: SchemaNode[];
  /** All that holds for a line of any name: it is an object that matches the envelope. */
  anyLine: SchemaNode[];
  events: Map<string, EventModel>;
  definitions: Map<string, SchemaNode>;
}

export interface EventModel {
  name: string;
  definition: EventDefinition;
  /** The event's own schema, as a list that is empty if it has none. */
  own: SchemaNode[];
  identity: Identity;
  /** All that holds for its lines: the envelope, its name, its own schema and its version. */
  lineSchemas(): SchemaNode[];
}

/** What an event's name says of a line: it is an object with these values at the discriminator's paths. */
interface Identity {
  schema: SchemaNode;
  values: Map<string, string>;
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
  const events = Object.entries(contract.events).map(([name, definition]): [string, EventModel] => {
    const own = root(definition.schema, 'events', name, 'schema');
    let identity: Identity | undefined;
    const event: EventModel = {
      name,
      definition,
      own,
      get identity(): Identity {
        return (identity ??= identify(name, contract.discriminator, [...envelope, ...own]));
      },
      lineSchemas: () => [...envelope, event.identity.schema, ...own, ...pinned(definition, own)],
    };
    return [name, event];
  });
  const anyLine = [...envelope, new SchemaNode({ type: 'object' }, [])];
  return { envelope, anyLine, events: new Map(events), definitions: new Map(shared.entries('$defs')) };
}

/** The schema of an object that holds `leaf` at a dotted path, which `schemas` may declare as one flat key. */
export function schemaAt(path: string, leaf: unknown, schemas: SchemaNode[], required = true): unknown {
  const isFlat =
    path.includes('.') && schemas.some((schema) => schema.fingerprint.includes(JSON.stringify(path)));
  const steps = isFlat ? [path] : parseSelector(path);
  if (!steps.every((step) => typeof step === 'string')) return true;
  return steps.reduceRight(
    (inner, step) => ({ type: 'object', properties: { [step]: inner }, required: required ? [step] : [] }),
    leaf,
  );
}

/** A name does not say which paths gave its parts, so this takes the first reading that the schemas allow. */
function identify(name: string, paths: readonly string[], schemas: SchemaNode[]): Identity {
  let tries = 0;
  for (const reading of readings(name.split('/'), paths)) {
    const allOf = reading.map(([path, text]) => schemaAt(path, { enum: spelledAs(text) }, schemas));
    const schema = new SchemaNode({ type: 'object', allOf }, []);
    if (isPossible([...schemas, schema])) return { schema, values: new Map(reading) };
    if (++tries === 50) break;
  }
  return { schema: new SchemaNode({ type: 'object' }, []), values: new Map() };
}

/** Each way to share the parts among the paths. A value may hold "/", and a path may be absent. */
function* readings(parts: string[], [path, ...later]: readonly string[]): Generator<[string, string][]> {
  if (parts.length === 0) yield [];
  if (parts.length === 0 || path === undefined) return;
  for (let taken = 1; taken <= parts.length; taken++) {
    for (const rest of readings(parts.slice(taken), later)) {
      yield [[path, parts.slice(0, taken).join('/')], ...rest];
    }
  }
  yield* readings(parts, later);
}

function spelledAs(text: string): unknown[] {
  if (text === 'true' || text === 'false') return [text, text === 'true'];
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? [text, Number(text)] : [text];
}
