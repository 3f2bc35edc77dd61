import { isDeepStrictEqual } from 'node:util';
import { canonicalJson } from '../../json/canonical.js';
import { append } from '../../json/lists.js';
import type { Path } from '../../json/selector.js';
import { isObject, type JsonObject } from '../../json/value.js';
import { NUMBERED, withoutNumbers } from '../redact/numbering.js';
import { align, byKey, byPosition, type Pair } from './align.js';
import { Bindings } from './bindings.js';

/** A field that differs. A side that lacks the field has `undefined`. */
export interface FieldChange {
  path: Path;
  expected: unknown;
  seen: unknown;
}

/** Whether all that changed is which ID stands here. */
export function isOtherId({ expected, seen }: FieldChange): boolean {
  return (
    typeof expected === 'string' &&
    typeof seen === 'string' &&
    withoutNumbers(expected) === withoutNumbers(seen)
  );
}

/**
 * Compares redacted events field by field. An inserted event shifts the numbers of later IDs, so numbers need
 * not be equal: each ID of one stream has to stand for one ID of the other, throughout.
 */
export class FieldComparer {
  readonly #ids = new Bindings();
  #changes: FieldChange[] = [];

  constructor(readonly mayRenumber = true) {}

  compare(expected: unknown, seen: unknown): FieldChange[] {
    this.#changes = [];
    this.#values(expected, seen, []);
    return this.#changes;
  }

  /** Whether two texts are equal but for their IDs' numbers, and those agree with every pair so far. */
  agree(expected: string, seen: string): boolean {
    const ids = this.mayRenumber && expected.includes('<') && expected.match(NUMBERED);
    if (!ids) return expected === seen;
    if (expected !== seen && withoutNumbers(expected) !== withoutNumbers(seen)) return false;
    const others = expected === seen ? ids : (seen.match(NUMBERED) ?? []);
    return ids.every((id, at) => this.#ids.bind(id, others[at]!));
  }

  #values(expected: unknown, seen: unknown, path: Path): void {
    if (isObject(expected) && isObject(seen)) return this.#objects(expected, seen, path);
    if (Array.isArray(expected) && Array.isArray(seen)) return this.#arrays(expected, seen, path);
    const isSame =
      typeof expected === 'string' && typeof seen === 'string'
        ? this.agree(expected, seen)
        : expected === seen || isDeepStrictEqual(expected, seen);
    if (!isSame) this.#changes.push({ path, expected, seen });
  }

  #objects(expected: JsonObject, seen: JsonObject, path: Path): void {
    const left = new Set(Object.keys(seen));
    const withIds: string[] = [];
    const compareMember = (key: string, other: string | undefined): void => {
      const member = other !== undefined && left.delete(other) ? seen[other] : undefined;
      this.#values(expected[key], member, [...path, member === undefined ? key : other!]);
    };
    const renumbered = (key: string): string => key.replace(NUMBERED, (id) => this.#ids.get(id)!);
    for (const key of Object.keys(expected)) {
      if (!this.mayRenumber || !key.includes('<')) compareMember(key, key);
      else if ((key.match(NUMBERED) ?? []).some((id) => this.#ids.get(id) === undefined)) withIds.push(key);
      else compareMember(key, renumbered(key));
    }
    if (withIds.length > 0) {
      // Keys with new IDs pair up in the order of their numbers.
      const inOrder = new Intl.Collator('en', { numeric: true }).compare;
      const candidates = new Map<string, string[]>();
      for (const key of [...left].sort(inOrder).reverse()) append(candidates, withoutNumbers(key), key);
      for (const key of withIds.sort(inOrder)) {
        const other = candidates.get(withoutNumbers(key))?.pop();
        compareMember(key, other !== undefined && this.agree(key, other) ? other : undefined);
      }
    }
    for (const key of left)
      this.#changes.push({ path: [...path, key], expected: undefined, seen: seen[key] });
  }

  #arrays(expected: unknown[], seen: unknown[], path: Path): void {
    const keys = (items: unknown[]): string[] => items.map((item) => withoutNumbers(canonicalJson(item)));
    const matchers =
      expected.length === seen.length ? [byPosition] : [byKey(keys(expected), keys(seen)), byPosition];
    const ends: Pair = [expected.length, seen.length];
    let [a, b] = [0, 0];
    for (const [aNext, bNext] of [...align(...ends, matchers), ends]) {
      for (; a < aNext; a++) this.#values(expected[a], undefined, [...path, a]);
      for (; b < bNext; b++) this.#values(undefined, seen[b], [...path, b]);
      this.#values(expected[a++], seen[b], [...path, b++]);
    }
  }
}
