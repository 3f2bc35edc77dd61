export type NumberedKind = 'UUID' | 'ID' | 'TMP';

export const NUMBERED = /<(?:UUID|ID|TMP)_\d{1,9}>/g;
export const PLACEHOLDER = /<[A-Z][A-Z\d_]*>/g;

export function isPlaceholder(value: unknown): boolean {
  return typeof value === 'string' && /^<[A-Z][A-Z\d_]*>$/.test(value);
}

/** `<ID_7>` becomes `<ID_>`, and so on: what is left of a text when it does not matter which ID is which. */
export function withoutNumbers(text: string): string {
  return text.replace(/(<(?:UUID|ID|TMP)_)\d{1,9}>/g, '$1>');
}

/** Gives each distinct value a numbered placeholder, so that redaction keeps which values are the same. */
export class Numbering {
  /** Original to placeholder. */
  readonly table = new Map<string, string>();
  /** Changes whenever a text that was redacted before might now come out differently. */
  epoch = 0;
  #counts: Record<NumberedKind, number> = { UUID: 0, ID: 0, TMP: 0 };
  /** The originals that were given to `pool`. */
  readonly #pools = new Map<string, Pooled>();
  #trial: { fresh: Map<string, string>; undo: (() => void)[] } | undefined;

  /** During a trial, the placeholders that it has handed out, with their originals. */
  get fresh(): ReadonlyMap<string, string> | undefined {
    return this.#trial?.fresh;
  }

  placeholderFor(kind: NumberedKind, value: string): string {
    const known = this.table.get(value);
    if (known) return known;
    // A piece of a string is a view that keeps the whole alive, so the table gets a copy.
    const original = ` ${value}`.slice(1);
    return this.#takePooled(original) ?? this.#add(original, this.#next(kind));
  }

  /** Whether this original has been seen before. */
  has(original: string): boolean {
    return this.table.has(original) || this.#pools.has(original);
  }

  /** A name for the originals that this one could not yet be told apart from, or nothing for a new one. */
  poolOf(original: string): string {
    return this.#pools.get(original)?.name ?? '';
  }

  /** The placeholder of an original that has been seen before. */
  known(original: string): string | undefined {
    return this.#pools.has(original) ? this.placeholderFor('ID', original) : this.table.get(original);
  }

  /** Notes a placeholder that is in the input already, so that no other value gets its number. */
  reserve(placeholder: string): void {
    if (this.table.has(placeholder)) return;
    const [kind, number] = placeholder.slice(1, -1).split('_') as [NumberedKind, string];
    this.#counts[kind] = Math.max(this.#counts[kind], Number(number));
    this.#add(placeholder, placeholder);
  }

  /** Runs `work`, then forgets the numbers that it handed out. */
  trial<T>(work: () => T): T {
    const counts = { ...this.#counts };
    this.epoch++;
    const trial = (this.#trial = { fresh: new Map<string, string>(), undo: [] as (() => void)[] });
    try {
      return work();
    } finally {
      for (const undo of trial.undo.reverse()) undo();
      this.#counts = counts;
      this.#trial = undefined;
      this.epoch++;
    }
  }

  /**
   * Each twin lists the raw IDs of one item, and the items look the same but for those IDs, as in `{ [a]: 1, [b]: 1
   * }`. Whichever item is mentioned next gets the lowest numbers, so their random order does not show.
   */
  pool(twins: readonly string[][]): void {
    const whole = twins.map((twin) => [
      ...new Set(twin.flatMap((one) => this.#pools.get(one)?.twin ?? [one])),
    ]);
    // One that is waiting in another pool cannot be in this one too.
    if (!whole.every((twin) => twin.length === whole[0]!.length && twin.every((one) => this.table.has(one))))
      return;
    if (new Set(whole.flat()).size < whole.length * whole[0]!.length) return;
    this.epoch++;
    const free = whole.map((twin) => twin.map((original) => this.table.get(original)!)).reverse();
    for (const twin of whole) {
      twin.forEach((original, at) => {
        this.table.delete(original);
        this.#pools.set(original, { name: free.at(-1)![at]!, twin, free });
      });
    }
  }

  #next(kind: NumberedKind): string {
    return `<${kind}_${++this.#counts[kind]}>`;
  }

  #add(original: string, placeholder: string): string {
    this.table.set(original, placeholder);
    this.#trial?.fresh.set(placeholder, original);
    this.#trial?.undo.push(() => this.table.delete(original));
    return placeholder;
  }

  #takePooled(original: string): string | undefined {
    const pooled = this.#pools.size > 0 ? this.#pools.get(original) : undefined;
    const placeholders = pooled?.free.pop();
    if (!pooled || !placeholders) return undefined;
    this.#trial?.undo.push(() => pooled.free.push(placeholders));
    pooled.twin.forEach((one, at) => this.#add(one, placeholders[at]!));
    return this.table.get(original);
  }
}

interface Pooled {
  name: string;
  /** The originals that take their placeholders together. */
  twin: string[];
  /** The placeholders of each twin that has not appeared yet, last first. */
  free: string[][];
}
