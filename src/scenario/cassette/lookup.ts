import { append } from '../../json/lists.js';
import type { Path } from '../../json/selector.js';
import type { JsonObject } from '../../json/value.js';
import { unwrap } from '../../ndjson/golden/match/ruled.js';
import { isTemplate } from '../../ndjson/golden/placeholders.js';
import type { Entry, StoredRequest } from './file.js';

/** The entries of a cassette that have one and the same request. */
export interface Group {
  pattern: StoredRequest;
  entries: Entry[];
}

/** A place in the stored requests, such as `body.model`. */
interface Place {
  path: Path;
  children: Map<string | number, Place>;
  /** How many groups have each literal value here. */
  counts: Map<unknown, number>;
}

/**
 * Finds the few entries that a request may match, so that replay takes no longer with a large cassette. Each group
 * is filed under the rarest of its literal values.
 */
export class Lookup {
  readonly groups: Group[];
  readonly #filed = new Map<Place, Map<unknown, Group[]>>();

  /** With `mayReorder`, the items of a list have no fixed places. */
  constructor(entries: Entry[], mayReorder: boolean) {
    const equal = new Map<string, Entry[]>();
    for (const entry of entries) append(equal, JSON.stringify(entry.request), entry);
    this.groups = Array.from(equal.values(), (own) => ({ pattern: own[0]!.request, entries: own }));

    const root = placeAt([]);
    for (const { pattern } of this.groups)
      eachLiteral(pattern, root, mayReorder, ({ counts }, value) =>
        counts.set(value, (counts.get(value) ?? 0) + 1),
      );
    const nowhere = placeAt(['none']);
    for (const group of this.groups) {
      let rarest = { place: nowhere, value: undefined as unknown, count: Infinity };
      eachLiteral(group.pattern, root, mayReorder, (place, value) => {
        const count = rarest.count === 1 ? 1 : place.counts.get(value)!;
        if (count < rarest.count) rarest = { place, value, count };
      });
      if (!this.#filed.has(rarest.place)) this.#filed.set(rarest.place, new Map());
      append(this.#filed.get(rarest.place)!, rarest.value, group);
    }
  }

  candidates(request: unknown): Group[] {
    const found: Group[] = [];
    for (const [{ path }, groups] of this.#filed) found.push(...(groups.get(ruledAt(request, path)) ?? []));
    return found;
  }

  /** The groups of the request's own route, if there are any, with those first that share most values with it. */
  nearest(request: unknown): Group[] {
    const root = placeAt([]);
    const ranked = this.groups.map((group) => {
      let [route, values] = [0, 0];
      eachLiteral(group.pattern, root, false, ({ path }, value) => {
        if (ruledAt(request, path) === value) return;
        if (path[0] === 'method' || path[0] === 'path') route++;
        else values++;
      });
      return { group, route, values };
    });
    ranked.sort((a, b) => a.route - b.route || a.values - b.values);
    return ranked.filter(({ route }) => route === ranked[0]!.route).map(({ group }) => group);
  }
}

function placeAt(path: Path): Place {
  return { path, children: new Map(), counts: new Map() };
}

function eachLiteral(
  value: unknown,
  place: Place,
  skipsLists: boolean,
  visit: (place: Place, value: unknown) => void,
): void {
  if (typeof value !== 'object' || value === null)
    return typeof value === 'string' && isTemplate(value) ? undefined : visit(place, value);
  if (skipsLists && Array.isArray(value)) return;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    let child = place.children.get(key);
    if (!child && typeof key === 'string' && isTemplate(key)) continue;
    if (!child) place.children.set(key, (child = placeAt([...place.path, key])));
    eachLiteral((value as JsonObject)[key], child, skipsLists, visit);
  }
}

function ruledAt(request: unknown, path: Path): unknown {
  let node = request;
  for (const step of path) node = (unwrap(node) as JsonObject | undefined)?.[step];
  return unwrap(node);
}
