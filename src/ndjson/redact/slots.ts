import { withoutDuplicateMark } from '../../json/exact.js';
import { advance } from '../../json/selector.js';
import { MAX_CACHED_KEYS, ShapeCache } from '../../json/shapes.js';
import type { JsonObject } from '../../json/value.js';
import { type Purpose, purposeOfKey, type Role, roleOfKey } from './fields.js';
import type { FieldRule } from './rules.js';

/** An object's keys in sorted order, each with its slot. */
export interface Shape {
  keys: string[];
  slots: Slot[];
}

/**
 * A place in an event, such as `data.files[*].path`. Streams repeat a few layouts, so what follows from the
 * keys alone (their order, their roles, the rules that select them) is worked out once for each place.
 */
export class Slot {
  /** The rules that select this place, then those that reach it from above. */
  readonly rules: FieldRule[];
  readonly #tree: Tree;
  /** For each rule of the tree, how far its selector has matched. */
  readonly #positions: number[][];
  #children: Map<string | number, Slot> | undefined;
  #shapes: ShapeCache<Shape> | undefined;
  #anyItem: Slot | undefined;

  static root(rules: FieldRule[]): Slot {
    const indexes = new Set(rules.flatMap(({ steps }) => steps.map(Number).filter(Number.isInteger)));
    const positions = rules.map(() => [0]);
    return new Slot({ rules, indexes, size: 0 }, positions, [], undefined, 0);
  }

  private constructor(
    tree: Tree,
    positions: number[][],
    inherited: FieldRule[],
    readonly role: Role | undefined,
    readonly depth: number,
    readonly purpose?: Purpose,
  ) {
    this.#tree = tree;
    this.#positions = positions;
    const own = tree.rules.filter(({ steps }, index) => positions[index]!.includes(steps.length));
    this.rules = own.length === 0 ? inherited : [...new Set([...own, ...inherited])];
    tree.size++;
  }

  /** Keys that are data would grow the tree without end, so a tree that is too large is replaced. */
  get isOvergrown(): boolean {
    return this.#tree.size > MAX_CACHED_KEYS;
  }

  item(index: number): Slot {
    if (this.#tree.indexes.size === 0 || !this.#tree.indexes.has(index)) {
      return (this.#anyItem ??= this.#descend(-1, this.role, this.purpose));
    }
    return this.#child(index, () => this.#descend(index, this.role, this.purpose));
  }

  member(key: string, siblings: readonly string[] = []): Slot {
    const name = withoutDuplicateMark(key);
    const create = (): Slot =>
      this.#descend(name, roleOfKey(name, this.role, siblings.includes('pid')), purposeOfKey(name, siblings));
    // The meaning of these keys depends on those beside them, so their slots are not shared.
    return siblings.length > 0 && /name$|^path$/i.test(name) ? create() : this.#child(name, create);
  }

  /** `undefined` when a key may itself be volatile, since such keys have no order or slot to reuse. */
  shapeOf(object: JsonObject, mayBeVolatile: (key: string) => boolean): Shape | undefined {
    const entry = (this.#shapes ??= new ShapeCache(this.#tree)).entryFor(object, mayBeVolatile);
    if (!entry || entry.value) return entry?.value;
    const keys = Object.keys(object).sort();
    const siblings = keys.filter((key) => key === 'pid' || key === 'method');
    return (entry.value = { keys, slots: keys.map((key) => this.member(key, siblings)) });
  }

  #child(key: string | number, create: () => Slot): Slot {
    let child = (this.#children ??= new Map()).get(key);
    if (!child) this.#children.set(key, (child = create()));
    return child;
  }

  #descend(key: string | number, role: Role | undefined, purpose: Purpose | undefined): Slot {
    const tree = this.#tree;
    const positions = tree.rules.map(({ steps }, index) => advance(steps, this.#positions[index]!, key));
    const inherited = this.rules.filter(({ action }) => action !== 'sort' && typeof action !== 'function');
    return new Slot(tree, positions, inherited, role, this.depth + 1, purpose);
  }
}

interface Tree {
  rules: FieldRule[];
  /** The array indexes that some selector names. All others share one slot. */
  indexes: Set<number>;
  size: number;
}
