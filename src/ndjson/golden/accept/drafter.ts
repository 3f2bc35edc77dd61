import { canonicalJson } from '../../../json/canonical.js';
import { withoutDuplicateMark } from '../../../json/exact.js';
import { isReordered } from '../../../json/lists.js';
import { formatPath, type Step } from '../../../json/selector.js';
import { isObject, type JsonObject, mapValues } from '../../../json/value.js';
import { Redactor } from '../../redact/redactor.js';
import type { Kinds } from '../match/kinds.js';
import { Ruled, unwrap } from '../match/ruled.js';
import type { Run, SeenEvent } from '../match/run.js';
import { type Draft, holesOf, type Leaf, type MapDraft } from './draft.js';
import type { Facts } from './facts.js';
import { Identities } from './identities.js';
import { draftLeaf, type Sample } from './leaves.js';
import { Partners } from './partners.js';

/** A run that has been read. */
export interface ReadRun extends Run {
  events: SeenEvent[];
  kinds: Kinds;
}

/** Drafts a golden's lines from what each run printed for them. With one run, the defaults choose the placeholders. */
export class Drafter {
  /** Rules without which no line can match every run, such as `tags: sort`. */
  readonly needs: Map<string, 'sort' | 'drop' | 'any'> = new Map();
  readonly #redactors: Redactor[];
  /** Most keys and strings recur, and neither vary nor hold anything that the defaults know. */
  readonly #plainLeaves = new Map<string, Leaf>();
  #identities = new Identities();
  #partners = new Partners([]);

  constructor(
    readonly runs: ReadRun[],
    readonly facts: Facts,
  ) {
    this.#redactors = runs.map(({ options, events }) => {
      const redactor = new Redactor({ ...options, rules: undefined, presets: undefined });
      // An ID or a secret may be mentioned before the event that gives it away.
      for (const { event } of events) redactor.event(event);
      return redactor;
    });
  }

  /** Each row holds one event of each run. */
  draftAll(rows: SeenEvent[][]): Draft[] {
    // The first pass finds the IDs, so that the second knows them wherever they are mentioned.
    if (this.runs.length > 1) {
      this.#partners = new Partners(rows);
      const identities = new Identities();
      for (const row of rows) identities.note(holesOf(this.draft(row)));
      this.#identities = identities;
    }
    return rows.map((row) => this.draft(row));
  }

  draft(row: SeenEvent[]): Draft {
    const samples = row.map(({ ruled }, run) => ({
      seen: ruled,
      guess: this.#redactors[run]!.event(bare(ruled)),
    }));
    return this.#value(samples, [], '');
  }

  #value(samples: Sample[], path: Step[], key: string): Draft {
    const values = samples.map(({ seen }) => seen);
    const isRuledWhole = values[0] instanceof Ruled && values[0].says.kind !== undefined;
    const raw = values.map(unwrap);
    // The defaults may hide a whole object, as they do one that holds a password.
    const isOpen = !isRuledWhole && samples.every(({ guess }) => typeof guess === 'object');
    if (isOpen && raw.every(isObject)) return this.#object(samples, path);
    if (isOpen && raw.every((value) => Array.isArray(value) && value.length === (raw[0] as unknown[]).length))
      return this.#array(samples, path, key);
    return this.#leaf(samples, key);
  }

  #leaf(samples: Sample[], key: string): Leaf {
    const { seen } = samples[0]!;
    const isPlain =
      typeof seen === 'string' && samples.every((one) => one.seen === seen && one.guess === seen);
    let leaf = isPlain ? this.#plainLeaves.get(`${key}\0${seen}`) : undefined;
    if (leaf) return leaf;
    const kinds = this.runs.map((run) => run.kinds);
    leaf = draftLeaf(samples, { key, kinds, facts: this.facts, identities: this.#identities });
    if (isPlain) this.#plainLeaves.set(`${key}\0${seen}`, leaf);
    return leaf;
  }

  #array(samples: Sample[], path: Step[], key: string): Draft {
    const values = samples.map(({ seen }) => seen);
    const lists = values.map(unwrap) as unknown[][];
    const isUnordered = values[0] instanceof Ruled && values[0].says.isUnordered === true;
    if (!isUnordered && variesInOrder(samples)) this.needs.set(formatPath(path), 'sort');
    const rows = isUnordered
      ? this.#partners.pair(lists.map((list) => list.map(bare)))
      : lists[0]!.map((_, at) => lists.map(() => at));
    const items = rows.map((row) => {
      const own = row.map((at, run) => ({
        seen: lists[run]![at],
        guess: (samples[run]!.guess as unknown[])[at],
      }));
      return this.#value(own, [...path, { wildcard: '[*]' }], key);
    });
    return { values, items: isUnordered ? byContent(items, (item) => item) : items, isUnordered };
  }

  #object(samples: Sample[], path: Step[]): MapDraft {
    const objects = samples.map(({ seen }) => unwrap(seen) as JsonObject);
    const member = (keys: string[], step: Step): MapDraft['members'][number] => {
      const own = keys.map((key, run) =>
        this.#member(key, objects[run]!, samples[run]!.guess as JsonObject, run),
      );
      const name = this.#leaf(
        own.map(([key]) => key),
        '',
      );
      return [
        name,
        this.#value(
          own.map(([, value]) => value),
          [...path, step],
          keys[0]!,
        ),
      ];
    };
    const shared = Object.keys(objects[0]!).filter((key) =>
      objects.every((object) => Object.hasOwn(object, key)),
    );
    const members = shared.sort().map((key) =>
      member(
        objects.map(() => key),
        key,
      ),
    );
    const isShared = new Set(shared);
    const rest = objects.map((object) => Object.keys(object).filter((key) => !isShared.has(key)));
    if (rest.some((keys) => keys.length !== rest[0]!.length)) {
      // Where every run has keys of its own, they are data, and no rule could name them.
      if (path.length > 0 && rest.every((keys) => keys.length > 0)) this.needs.set(formatPath(path), 'any');
      else for (const key of rest.flat()) this.needs.set(formatPath([...path, key]), 'drop');
    } else if (rest[0]!.length > 0) {
      const pairs = rest.map((keys, run) => keys.map((key) => [key, bare(objects[run]![key])]));
      for (const row of this.#partners.pair(pairs))
        members.push(
          member(
            row.map((at, run) => rest[run]![at]!),
            { wildcard: '*' },
          ),
        );
    }
    // A key that varies sorts anywhere, so such members come after the others, in the order of their content.
    const varies = ([key]: MapDraft['members'][number]): boolean => holesOf(key).length > 0;
    const others = byContent(members.filter(varies), (one) => ({ values: [], members: [one] }));
    return {
      values: samples.map(({ seen }) => seen),
      members: [...members.filter((one) => !varies(one)), ...others],
    };
  }

  /** A key and its value. Where the defaults changed the key, they are asked about this member alone. */
  #member(key: string, object: JsonObject, guess: JsonObject, run: number): [Sample, Sample] {
    const [name, value] = Object.hasOwn(guess, key)
      ? [key, guess[key]]
      : Object.entries(this.#redactors[run]!.event({ [key]: bare(object[key]) }) as JsonObject)[0]!;
    return [
      { seen: key, guess: name === key ? key : withoutDuplicateMark(name) },
      { seen: object[key], guess: value },
    ];
  }
}

/** The value without what the rules say about it. */
function bare(seen: unknown): unknown {
  const value = unwrap(seen);
  if (Array.isArray(value)) return value.map(bare);
  return isObject(value) ? mapValues(value, bare) : value;
}

/** Whether the runs hold the same items in different orders, leaving aside what the defaults take for noise. */
function variesInOrder(samples: Sample[]): boolean {
  if (samples.length < 2) return false;
  const lists = samples.map(({ guess }) =>
    (guess as unknown[]).map((item) => canonicalJson(item).replace(/_\d+>/g, '>')),
  );
  return isReordered(lists);
}

/** Sorts by what is stable, so that a golden does not depend on the order that one run happened to have. */
export function byContent<T>(items: T[], draftOf: (item: T) => Draft): T[] {
  const keyed = items.map((item) => ({ item, key: outline(draftOf(item)) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : +(a.key > b.key))).map(({ item }) => item);
}

function outline(draft: Draft): string {
  if ('items' in draft) return `[${draft.items.map(outline).join()}]`;
  if ('members' in draft) return `{${draft.members.map((member) => member.map(outline).join(':')).join()}}`;
  if (!draft.parts) return canonicalJson(draft.values[0]);
  return `"${draft.parts.map((part) => (typeof part === 'string' ? part : `<${part.kind}>`)).join('')}"`;
}
