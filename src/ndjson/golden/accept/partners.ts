import { crc32 } from 'node:zlib';
import { canonicalJson } from '../../../json/canonical.js';
import { isObject } from '../../../json/value.js';
import { pairUnordered } from '../../runs/pairing.js';

/**
 * Pairs items that have no order across runs. Two members of `{ [a]: 1, [b]: 1 }` look the same, so each item is
 * labelled with where else in its run its IDs appear, and with the pair that those IDs have been in before.
 */
export class Partners {
  /** For each run and each token, checksums of its places, without and with the values that stand under it. */
  #places: Map<string, [number, number]>[] | undefined;
  readonly #pairs: Map<string, number>[] = [];
  #count = 0;

  /** Each row holds one event of each run. */
  constructor(readonly rows: readonly { event: unknown }[][]) {}

  /** `result[i][run]` is the index, in that run, of the partner of the first run's item `i`. */
  pair(itemsByRun: unknown[][]): number[][] {
    if (itemsByRun.length === 1 || itemsByRun[0]!.length < 2)
      return itemsByRun[0]!.map((_, at) => itemsByRun.map(() => at));
    const places = (this.#places ??= itemsByRun.map((_, run) => this.#placesIn(run)));
    const ids = itemsByRun.map((items) =>
      items.map((item) =>
        tokensOf(canonicalJson(item)).filter((token) => !places.every((own) => own.has(token))),
      ),
    );
    const labelled = itemsByRun.map((items, run) =>
      items.map((item, at) => {
        const sum = (read: (id: string) => number | undefined): string =>
          `is${ids[run]![at]!.reduce((total, id) => total + (read(id) ?? 0), 0)}`;
        const [place, value] = [0, 1].map((level) => sum((id) => places[run]!.get(id)?.[level]));
        return { item, place, value, pair: sum((id) => this.#pairs[run]?.get(id)) };
      }),
    );
    const rows = pairUnordered(labelled);
    for (const row of rows) {
      const pair = crc32(String(this.#count++));
      row.forEach((at, run) => {
        const known = (this.#pairs[run] ??= new Map());
        for (const id of ids[run]![at]!) if (!known.has(id)) known.set(id, pair);
      });
    }
    return rows;
  }

  #placesIn(run: number): Map<string, [number, number]> {
    const places = new Map<string, [number, number]>();
    const note = (text: string, place: string, below: string): void => {
      for (const token of tokensOf(text)) {
        const [first, second] = places.get(token) ?? [0, 0];
        places.set(token, [first + crc32(place), second + crc32(place + below)]);
      }
    };
    // A place leaves out the indexes on the way to it, and the keys that are no plain words, since those may vary.
    const visit = (value: unknown, place: string): void => {
      if (Array.isArray(value)) for (const item of value) visit(item, `${place}.`);
      else if (!isObject(value)) note(String(value), place, '');
      else {
        for (const [key, member] of Object.entries(value)) {
          note(key, `${place}:`, typeof member === 'object' ? '' : canonicalJson(member));
          visit(member, `${place}.${/^[a-z]+$/.test(key) ? key : ''}`);
        }
      }
    };
    this.rows.forEach((row, at) => visit(row[run]!.event, String(at)));
    return places;
  }
}

function tokensOf(text: string): string[] {
  return text.match(/[\w-]{3,}/g) ?? [];
}
