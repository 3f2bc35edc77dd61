import { isDeepStrictEqual } from 'node:util';
import { tolerate } from '../../host/tolerate.js';
import { cached } from '../../json/cached.js';
import { type Path, valueAt } from '../../json/selector.js';
import { isObject, type JsonObject } from '../../json/value.js';
import { didYouMean } from '../../messages/suggest.js';
import { pointerTo, stepsOf } from '../schema/pointer.js';
import type { Contract, JsonSchema } from './document.js';
import { SchemaTree, type Site } from './normal-form.js';
import { jsonSchema } from './schema-shape.js';
import { conform, Mistake } from './shape.js';

/**
 * The contract with each schema as JSON Schema 2020-12, and each `$ref` as a pointer from the top of its schema or
 * into the contract's `$defs`. Throws a `Mistake` at the first `$ref` that leads nowhere, or only back to itself.
 */
export function withNormalSchemas(contract: Contract): Contract {
  const shared = new SchemaTree({ $defs: contract.$defs ?? {} }, []);
  const sharedNames = Object.keys(contract.$defs ?? {});
  const links = new Links(shared);
  links.connect(shared);
  const rewrite = (schema: JsonSchema, ...path: Path): JsonSchema => {
    inspectOwnDefinitions(schema, path, contract.$defs ?? {});
    const tree = new SchemaTree(schema, path, sharedNames);
    links.connect(tree);
    return tree.root.normal;
  };
  const normal = { ...contract };
  if (contract.envelope !== undefined) normal.envelope = rewrite(contract.envelope, 'envelope');
  normal.events = Object.fromEntries(
    Object.entries(contract.events).map(([name, event]) => [
      name,
      event.schema === undefined
        ? event
        : { ...event, schema: rewrite(event.schema, 'events', name, 'schema') },
    ]),
  );
  if (contract.$defs) normal.$defs = shared.root.keywords.$defs as Record<string, JsonSchema>;
  links.inspectLoops();
  return normal;
}

function inspectOwnDefinitions(schema: JsonSchema, path: Path, shared: Record<string, JsonSchema>): void {
  for (const [name, own] of Object.entries(valueAt(schema, ['$defs']) ?? {})) {
    if (Object.hasOwn(shared, name) && !isDeepStrictEqual(own, shared[name])) {
      throw new Mistake([...path, '$defs', name], `the contract's $defs has another "${name}". Rename one.`);
    }
  }
}

/** Finds the schema that each `$ref` names. */
class Links {
  readonly #targets = new Map<Site, Site>();
  readonly #trees: SchemaTree[] = [];
  readonly #byPath = new Map<SchemaTree, Map<string, Site>>();

  constructor(private readonly shared: SchemaTree) {}

  connect(tree: SchemaTree): void {
    this.#trees.push(tree);
    for (const site of tree.sites) {
      const reference = site.keywords.$ref;
      if (typeof reference !== 'string') continue;
      const target = this.#byPointer(reference, site, tree) ?? this.#byName(reference, site, tree);
      if (!target) throw this.#missing(reference, site, tree);
      this.#targets.set(site, target);
      const isRight = stepsOf(reference)?.join('\0') === target.pointer.join('\0');
      if (!isRight) site.keywords.$ref = pointerTo(target.pointer);
    }
  }

  /** Recursion is fine through a field or an item; on the same value it never ends. */
  inspectLoops(): void {
    if (this.#targets.size === 0) return;
    const onSameValue = new Map<Site, Site[]>([...this.#targets].map(([site, target]) => [site, [target]]));
    for (const site of this.#trees.flatMap(({ sites }) => sites)) {
      const { parent, path } = site;
      if (parent && inPlaceKeywords.includes(path[parent.path.length] as string))
        cached(onSameValue, parent, () => []).push(site);
    }
    for (const [origin, target] of this.#targets) {
      const reached = new Set([target]);
      for (const site of reached) for (const next of onSameValue.get(site) ?? []) reached.add(next);
      if (!reached.has(origin)) continue;
      const { $ref } = origin.written as { $ref: string };
      throw new Mistake([...origin.path, '$ref'], `$ref "${$ref}" leads back to itself without end.`);
    }
  }

  /** A generated schema may have been pasted into a larger one, so a pointer has several places to start from. */
  #byPointer(reference: string, site: Site, tree: SchemaTree): Site | undefined {
    const steps = stepsOf(reference);
    if (!steps) return undefined;
    const around = ancestorsOf(site).filter((one) => one !== this.shared.root);
    const document = around.find((one) => idOf(one) !== undefined || valueAt(one.written, ['$schema']));
    const isDefinition = steps[0] === '$defs' || steps[0] === 'definitions';
    return (
      (document && this.#below(document, steps, tree)) ??
      (tree === this.shared ? undefined : this.#below(tree.root, steps, tree)) ??
      (steps.length > 1 ? this.#below(this.shared.root, steps, this.shared) : undefined) ??
      (isDefinition ? around : around.slice(-1)).reduce<Site | undefined>(
        (found, start) => found ?? this.#below(start, steps, tree),
        undefined,
      )
    );
  }

  /** Follows a `$ref` that names a schema by its `$id` or `$anchor`. */
  #byName(reference: string, site: Site, tree: SchemaTree): Site | undefined {
    const [, id = '', fragment = ''] = /^([^#]*)#?(.*)$/s.exec(reference)!;
    const address = addressOf(id, baseOf(site));
    const isPointer = fragment === '' || fragment.startsWith('/');
    const isNamed = (one: Site): boolean =>
      (isPointer ? idOf(one) !== undefined : anchorOf(one) === fragment) && baseOf(one) === address;
    for (const holder of [tree, this.shared]) {
      // TypeBox writes a schema out again, with its `$id`, wherever it is used.
      const enclosing = holder === tree ? ancestorsOf(site).find(isNamed) : undefined;
      const [named, ...others] = enclosing ? [enclosing] : holder.sites.filter(isNamed);
      if (!named) continue;
      if (others.some(({ written }) => !isDeepStrictEqual(written, named.written))) {
        throw new Mistake([...site.path, '$ref'], `$ref "${reference}" names two schemas. Rename one.`);
      }
      const steps = isPointer ? stepsOf(`#${fragment}`) : [];
      return steps && this.#below(named, steps, holder);
    }
    return undefined;
  }

  #below(start: Site, steps: string[], tree: SchemaTree): Site | undefined {
    const written = valueAt(start.written, steps);
    if (!jsonSchema.fits(written)) return undefined;
    const path = [...start.path, ...steps];
    const sites = cached(
      this.#byPath,
      tree,
      () => new Map(tree.sites.map((one) => [pointerTo(one.path), one])),
    );
    return cached(sites, pointerTo(path), () => {
      conform(jsonSchema, written, path);
      const site = tree.adopt(written as JsonSchema, path, start);
      // The contract's own definitions were connected first, and this one is new among them.
      if (tree !== this.#trees.at(-1)) this.connect(tree);
      return site;
    });
  }

  #missing(reference: string, site: Site, tree: SchemaTree): Mistake {
    const name = reference.split('/').at(-1)!;
    const names = [this.shared, tree].flatMap(({ root }) =>
      Object.keys((root.normal as JsonObject).$defs ?? {}),
    );
    const guess = names.includes(name) ? ` Did you mean "#/$defs/${name}"?` : didYouMean(name, names);
    const hint = guess || ' A $ref stays inside the contract, as in "#/$defs/NAME".';
    return new Mistake([...site.path, '$ref'], `$ref "${reference}" names no schema.${hint}`);
  }
}

const inPlaceKeywords = [
  'allOf',
  'anyOf',
  'oneOf',
  'not',
  'if',
  'then',
  'else',
  'dependentSchemas',
  'dependencies',
];

/** The site itself, and then each one around it. */
function ancestorsOf(site: Site): Site[] {
  return site.parent ? [site, ...ancestorsOf(site.parent)] : [site];
}

/** Draft 4 spells `$id` as `id`. Until 2019, an anchor was an ID that starts with `#`. */
function identify({ written }: Site): string[] {
  return isObject(written) ? ((written.$id ?? written.id ?? '') as string).split('#') : [];
}

function idOf(site: Site): string | undefined {
  return identify(site)[0] || undefined;
}

function anchorOf(site: Site): unknown {
  return valueAt(site.written, ['$anchor']) ?? identify(site)[1];
}

/** The address that a `$ref` at this site is relative to. Nothing is ever fetched from it. */
function baseOf(site: Site | undefined): string {
  return site ? addressOf(idOf(site) ?? '', baseOf(site.parent)) : 'contract:/';
}

function addressOf(id: string, base: string): string {
  return id === '' ? base : (tolerate(() => new URL(id, base).href) ?? id);
}
