import { canonicalJson } from '../../json/canonical.js';
import { isObject } from '../../json/value.js';
import { stepsOf } from '../schema/pointer.js';

export type Step = string | number;

/** A schema at its place in a contract. One place has one node, so its `id` can key a cache. */
export class SchemaNode {
  readonly id: number = nextId++;
  /** A boolean schema reads as its equivalent object. */
  readonly keywords: Readonly<Record<string, unknown>>;
  readonly #children = new Map<string, SchemaNode>();
  #fingerprint: string | undefined;
  readonly #root: SchemaNode;
  readonly #shared: SchemaNode | undefined;

  /** `parent` is absent for a whole schema, such as an event's. `shared` holds the contract's `$defs`. */
  constructor(
    readonly value: unknown,
    readonly path: readonly Step[],
    { parent, shared }: { parent?: SchemaNode; shared?: SchemaNode } = {},
  ) {
    this.keywords = isObject(value) ? value : {};
    this.#root = parent ? parent.#root : this;
    this.#shared = parent ? parent.#shared : shared;
  }

  child(step: Step): SchemaNode | undefined {
    const { value } = this;
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, step)) return undefined;
    const inner = (value as Record<Step, unknown>)[step];
    if (inner === undefined) return undefined;
    let child = this.#children.get(String(step));
    if (!child) {
      child = new SchemaNode(inner, [...this.path, step], { parent: this });
      this.#children.set(String(step), child);
    }
    return child;
  }

  /** The schemas under a keyword such as `anyOf` or `properties`, each with its index or name. */
  entries(keyword: string): [string, SchemaNode][] {
    const holder = this.child(keyword);
    if (!holder || typeof holder.value !== 'object' || holder.value === null) return [];
    return Object.keys(holder.value).flatMap((key): [string, SchemaNode][] => {
      const child = holder.child(key);
      return child ? [[key, child]] : [];
    });
  }

  members(keyword: string): SchemaNode[] {
    return this.entries(keyword).map(([, member]) => member);
  }

  /** A schema that says in other words what a keyword here says. Findings about it point here. */
  restated(value: unknown): SchemaNode {
    return new SchemaNode(value, this.path, { parent: this });
  }

  /** What `$ref` points to. */
  get target(): SchemaNode | undefined {
    const { $ref } = this.keywords;
    return typeof $ref === 'string' ? this.resolve($ref) : undefined;
  }

  /** Equal for two schemas that are written alike, down to every definition that they reach. */
  get fingerprint(): string {
    if (this.#fingerprint !== undefined) return this.#fingerprint;
    const texts = new Map([['', canonicalJson(this.value)]]);
    for (const text of texts.values()) {
      for (const [, quoted] of text.matchAll(/"\$ref":("(?:[^"\\]|\\.)*")/g)) {
        if (texts.has(quoted!)) continue;
        texts.set(quoted!, canonicalJson(this.resolve(JSON.parse(quoted!) as string)?.value ?? null));
      }
    }
    return (this.#fingerprint = [...texts.values()].join('\n'));
  }

  /** What a `$ref` in this schema names: a place in the whole schema, or else in the contract's `$defs`. */
  resolve(ref: string): SchemaNode | undefined {
    const steps = stepsOf(ref);
    if (!steps) return undefined;
    const from = (start: SchemaNode | undefined): SchemaNode | undefined =>
      steps.reduce((node, step) => node?.child(step), start);
    return from(this.#root) ?? from(this.#shared);
  }
}

/** Follows each schema that is only a `$ref`, drops repeats, and so gives one spelling to one set of schemas. */
export function settle(schemas: readonly SchemaNode[]): SchemaNode[] {
  const settled = schemas.map((start) => {
    let node = start;
    const seen = new Set<SchemaNode>();
    while (Object.keys(node.keywords).length === 1 && node.target && !seen.has(node)) {
      seen.add(node);
      node = node.target;
    }
    return node;
  });
  return settled.length < 2 ? settled : [...new Set(settled)];
}

export function keyOf(schemas: readonly SchemaNode[]): string {
  return schemas
    .map(({ id }) => id)
    .sort((a, b) => a - b)
    .join();
}

let nextId = 0;
