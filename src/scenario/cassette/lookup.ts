import { canonicalJson } from '../../json/canonical.js';
import { append } from '../../json/lists.js';
import type { Path } from '../../json/selector.js';
import type { JsonObject } from '../../json/value.js';
import { Ruled, unwrap } from '../../ndjson/golden/match/ruled.js';
import { isTemplate, numberedNames } from '../../ndjson/golden/placeholders.js';
import type { Entry, StoredRequest } from './file.js';

/** The entries of a cassette that have one and the same request. */
export interface Group {
  pattern: StoredRequest;
  entries: Entry[];
  /** The names of its numbered placeholders, such as `UUID_1`, in the order of their first appearance. */
  names: string[];
  /** How many of its values hold a placeholder. */
  openCount: number;
  literals: Literal[];
}

interface Literal {
  path: Path;
  value: unknown;
}

/**
 * Finds the few entries that a request may match, so that replay takes no longer with a large cassette. Each group
 * is filed under the rarest of its literal values.
 */
export class Lookup {
  readonly groups: Group[];
  readonly #places = new Map<string, { path: Path; groups: Map<unknown, Group[]> }>();

  /** With `mayReorder`, the items of a list have no fixed places. */
  constructor(entries: Entry[], mayReorder: boolean) {
    const equal = new Map<string, Entry[]>();
    for (const entry of entries) append(equal, canonicalJson(entry.request), entry);
    this.groups = Array.from(equal, ([text, own]) => groupOf(text, own));

    const counts = new Map<string, number>();
    const keys = this.groups.map(({ literals }) =>
      literals.map(({ path, value }) => `${path.join('\0')}\0${String(value)}`),
    );
    for (const key of keys.flat()) counts.set(key, (counts.get(key) ?? 0) + 1);
    this.groups.forEach((group, at) => {
      let [rarest, fewest]: [Literal, number] = [{ path: ['none'], value: undefined }, Infinity];
      group.literals.forEach((literal, index) => {
        const count = counts.get(keys[at]![index]!)!;
        if (count < fewest && !(mayReorder && literal.path.some((step) => typeof step === 'number')))
          [rarest, fewest] = [literal, count];
      });
      const name = JSON.stringify(rarest.path);
      if (!this.#places.has(name)) this.#places.set(name, { path: rarest.path, groups: new Map() });
      append(this.#places.get(name)!.groups, rarest.value, group);
    });
  }

  candidates(request: unknown): Group[] {
    const found: Group[] = [];
    for (const { path, groups } of this.#places.values())
      found.push(...(groups.get(ruledAt(request, path)) ?? []));
    return found;
  }
}

/** How many of the group's literal values the request lacks. Another method or path weighs more than any body. */
export function distance({ literals }: Group, request: unknown): number {
  const differing = literals.filter(({ path, value }) => ruledAt(request, path) !== value);
  return differing.reduce((sum, { path }) => sum + (path[0] === 'method' || path[0] === 'path' ? 1e6 : 1), 0);
}

function groupOf(text: string, entries: Entry[]): Group {
  const pattern = entries[0]!.request;
  const group: Group = {
    pattern,
    entries,
    names: [...new Set(numberedNames(text))],
    openCount: 0,
    literals: [],
  };
  (function collect(value: unknown, path: Path): void {
    if (typeof value === 'string' && isTemplate(value)) group.openCount++;
    else if (typeof value !== 'object' || value === null) group.literals.push({ path, value });
    else {
      for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value))
        if (typeof key === 'number' || !isTemplate(key)) collect(member, [...path, key]);
    }
  })(pattern, []);
  return group;
}

function ruledAt(request: unknown, path: Path): unknown {
  let node = request;
  for (const step of path)
    node = ((node instanceof Ruled ? node.value : node) as JsonObject | undefined)?.[step];
  return unwrap(node);
}
