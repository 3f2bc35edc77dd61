import { crc32 } from 'node:zlib';
import { append } from '../../json/lists.js';
import { type Outline, outlineRuns } from './outlines.js';

/**
 * Pairs items that have no order of their own. `result[i][run]` is the index, in that run, of the partner of the
 * first run's item `i`. Every run has to have as many items.
 */
export function pairUnordered(itemsByRun: readonly (readonly unknown[])[]): number[][] {
  const runs = outlineRuns(itemsByRun).map((outlines) => withCompany(outlines));
  const partners = runs.map((other) => pairOutlines(runs[0]!, other, new Map()));
  return runs[0]!.map((_, at) => partners.map((partner) => partner[at]!));
}

/** Adds a finer key, which tells items that differ only in their IDs apart by where else those IDs appear. */
export function withCompany(
  outlines: readonly Outline[],
  placeOf: (at: number) => number = () => 0,
): Outline[] {
  // Sums of checksums do not depend on the order of the items.
  const company = new Map<string, number>();
  outlines.forEach(({ keys, ids }, at) => {
    const checksum = ids.length > 0 ? crc32(keys[0]!, placeOf(at)) : 0;
    for (const id of ids) company.set(id, (company.get(id) ?? 0) + checksum);
  });
  return outlines.map(({ keys, ids }) => {
    const sum = ids.reduce((total, id) => total + company.get(id)!, 0);
    return { keys: [`${keys[0]}\0${sum}`, ...keys], ids };
  });
}

/**
 * For each of `ours`, the index of its partner among as many of `theirs`: by the finest key that finds one, and
 * otherwise in order. `sameIds` maps our IDs to theirs. It decides between equal keys, and grows with each pair.
 */
export function pairOutlines(
  ours: readonly Outline[],
  theirs: readonly Outline[],
  sameIds: Map<string, string>,
): number[] {
  const partners = ours.map(() => -1);
  const taken = new Set<number>();
  for (let level = 0; taken.size < ours.length; level++) {
    // The free items by key, and by key and ID, last first.
    const free = new Map<string, number[]>();
    for (let at = theirs.length - 1; at >= 0; at--) {
      if (taken.has(at)) continue;
      const { keys, ids } = theirs[at]!;
      for (const id of ['', ...new Set(ids)]) append(free, `${id}\0${keys[level]}`, at);
    }
    ours.forEach(({ keys, ids }, at) => {
      if (partners[at] !== -1) return;
      let fewest: number[] | undefined;
      for (const id of ['', ...ids.flatMap((own) => sameIds.get(own) ?? [])]) {
        const holders = free.get(`${id}\0${keys[level]}`) ?? [];
        while (taken.has(holders.at(-1)!)) holders.pop();
        if (holders.length > 0 && holders.length <= (fewest?.length ?? Infinity)) fewest = holders;
      }
      if (!fewest) return;
      taken.add((partners[at] = fewest.pop()!));
      const others = theirs[partners[at]]!.ids;
      if (others.length !== ids.length) return;
      ids.forEach((id, index) => sameIds.has(id) || sameIds.set(id, others[index]!));
    });
  }
  return partners;
}
