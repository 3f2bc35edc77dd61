import { canonicalJson } from '../../json/canonical.js';
import { append } from '../../json/lists.js';
import { isObject } from '../../json/value.js';
import { NUMBERED, type Numbering, withoutNumbers } from './numbering.js';

/**
 * Redacts items that have no order of their own, and returns them in an order that depends only on what is
 * stable in them. IDs are numbered in that order, so a trial run finds it first.
 */
export function redactUnordered<T, R>(
  items: readonly T[],
  redact: (item: T) => R,
  numbering: Numbering,
): R[] {
  if (items.length < 2) return items.map(redact);
  const rank = (): Ranked<T, R>[] => rankItems(items, redact, numbering);
  // Inside another trial, the numbers will be discarded, so one pass is enough.
  if (numbering.fresh) return rank().map(({ result }) => result);

  const ranked = numbering.trial(rank);
  const results = ranked.map(({ item, result, ids }) => (ids.size > 0 ? redact(item) : result));
  const twins = new Map<string, string[][]>();
  for (const { key, own, shared } of ranked) if (own.length > 0) append(twins, `${key}\0${shared}`, own);
  for (const originals of twins.values()) if (originals.length > 1) numbering.pool(originals);
  return results;
}

interface Ranked<T, R> {
  item: T;
  result: R;
  key: string;
  /** The placeholders in it that the trial handed out. */
  ids: Set<string>;
  /** The originals of those that no other item has, and the other placeholders. */
  own: string[];
  shared: string;
}

function rankItems<T, R>(items: readonly T[], redact: (item: T) => R, numbering: Numbering): Ranked<T, R>[] {
  const fresh = numbering.fresh!;
  const holders = new Map<string, string[]>();
  const ranked = items.map((item): Ranked<T, R> => {
    const result = redact(item);
    const ids = new Set<string>();
    const key = describe(result, (text) =>
      text.replace(NUMBERED, (id) => (fresh.has(id) ? (ids.add(id), withoutNumbers(id)) : id)),
    );
    for (const id of ids) append(holders, id, key);
    return { item, result, key, ids, own: [], shared: '' };
  });

  // Items that differ only in their IDs are told apart by where else those IDs appear.
  const { hash } = process.getBuiltinModule('node:crypto');
  const company = new Map<string, string>();
  for (const [id, keys] of holders) {
    if (keys.length > 1) company.set(id, hash('sha256', keys.sort().join('\n')));
  }
  for (const entry of ranked) {
    const ids = [...entry.ids];
    const digests = ids.flatMap((id) => company.get(id) ?? []);
    // An ID that an earlier event had is not like a new one, even if it has no number yet.
    const pools = ids.map((id) => numbering.poolOf(fresh.get(id)!));
    entry.key += `\0${digests.sort().join()}\0${pools.join()}`;
    const isOwn = (id: string): boolean => !company.has(id) && fresh.get(id) !== id;
    entry.own = ids.filter(isOwn).map((id) => fresh.get(id)!);
    entry.shared = ids.filter((id) => !isOwn(id)).join();
  }
  return ranked.sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0));
}

/** Like canonical JSON, but members are sorted after `blind` has taken the numbers out of their keys. */
function describe(value: unknown, blind: (text: string) => string): string {
  if (Array.isArray(value)) return `[${value.map((item) => describe(item, blind)).join()}]`;
  if (!isObject(value)) return blind(canonicalJson(value));
  const members = Object.keys(value).map((key) => `${describe(key, blind)}:${describe(value[key], blind)}`);
  return `{${members.sort().join()}}`;
}
