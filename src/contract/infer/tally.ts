import { hasFormat } from '../model/formats.js';
import type { StabilityTest } from './words.js';

/** What has been seen at one place in the events. Its size does not grow with their number. */
export class Tally {
  count = 0;
  /** How many of the values were of each kind. */
  readonly kinds = { null: 0, boolean: 0, integer: 0, fraction: 0, string: 0, array: 0, object: 0 };
  /** How often each text or integer occurred, while they are few and short. */
  values: Map<string | number, number> | undefined = new Map();
  /** The formats that every string seen so far has. */
  formats: readonly string[] = ['date-time', 'uuid'];
  readonly fields = new Map<string, Tally>();
  /** The values under keys that are data, such as IDs or paths. */
  others: Tally | undefined;
  items: Tally | undefined;
  /** The items of whole lines that are arrays. */
  readonly positions: Tally[] = [];

  constructor(
    private readonly isStable: StabilityTest,
    private readonly depth = 0,
  ) {}

  add(value: unknown): void {
    this.count++;
    if (typeof value === 'string') {
      this.kinds.string++;
      if (this.values) this.#note(value, 1);
      for (const format of this.formats) {
        if (!hasFormat(format, value)) this.formats = this.formats.filter((other) => other !== format);
      }
    } else if (typeof value === 'number') {
      if (!Number.isInteger(value)) this.kinds.fraction++;
      else if (++this.kinds.integer && this.values) this.#note(value, 1);
    } else if (typeof value === 'boolean') this.kinds.boolean++;
    else if (value === null) this.kinds.null++;
    else if (Array.isArray(value)) {
      this.kinds.array++;
      // In a line that is an array, each position has a meaning of its own, as a field does.
      if (this.depth === 0)
        value.slice(0, maxPositions).forEach((item, at) => (this.positions[at] ??= this.#child()).add(item));
      else if (this.depth < maxDepth) for (const item of value) (this.items ??= this.#child()).add(item);
    } else {
      this.kinds.object++;
      if (this.depth === maxDepth) return;
      const object = value as Record<string, unknown>;
      for (const key in object) (this.fields.get(key) ?? this.#place(key)).add(object[key]);
    }
  }

  /** One tally of all that `tallies` have seen. */
  static merge(tallies: readonly Tally[]): Tally {
    const sum = new Tally(tallies[0]!.isStable, tallies[0]!.depth);
    for (const tally of tallies) sum.#absorb(tally);
    return sum;
  }

  #absorb(other: Tally): void {
    this.count += other.count;
    for (const kind of Object.keys(this.kinds) as (keyof Tally['kinds'])[])
      this.kinds[kind] += other.kinds[kind];
    this.formats = this.formats.filter((format) => other.formats.includes(format));
    if (!other.values) this.values = undefined;
    for (const [value, times] of other.values ?? []) this.#note(value, times);
    for (const [key, field] of other.fields) {
      if (!this.fields.has(key)) this.fields.set(key, this.#child());
      this.fields.get(key)!.#absorb(field);
    }
    if (other.others) (this.others ??= this.#child()).#absorb(other.others);
    if (other.items) (this.items ??= this.#child()).#absorb(other.items);
  }

  #note(value: string | number, times: number): void {
    this.values?.set(value, (this.values.get(value) ?? 0) + times);
    if (this.values && (this.values.size > maxValues || String(value).length > 40)) this.values = undefined;
  }

  #place(key: string): Tally {
    const isRoot = this.depth === 0;
    const isData =
      this.fields.size >= (isRoot ? 1000 : 100) || dataKey.test(key) || (!isRoot && mapKey.test(key));
    if (isData || (!/^[a-z_]{1,20}$/.test(key) && !this.isStable(key)))
      return (this.others ??= this.#child());
    const field = this.#child();
    this.fields.set(key, field);
    return field;
  }

  #child(): Tally {
    return new Tally(this.isStable, this.depth + 1);
  }
}

const maxDepth = 8;
const maxPositions = 20;
const maxValues = 8;
const dataKey = /\d{6}|^.{80}|^[\da-f]{8}-/s;
/** Paths, file names, numbers, addresses and versioned names. */
const mapKey = /[/\\]|^\d|\d{4}|.@|-\d|\.(?:[cm]?[jt]sx?|json|md|txt|ya?ml|py|go|rs|css|html|lock|toml)$/;
