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
  /** For each original that was given to `pool`, the placeholders of its group that are still free. */
  readonly #pools = new Map<string, string[]>();
  #trial: { fresh: Map<string, string>; undo: (() => void)[] } | undefined;

  /** During a trial, the placeholders that it has handed out, with their originals. */
  get fresh(): ReadonlyMap<string, string> | undefined {
    return this.#trial?.fresh;
  }

  placeholderFor(kind: NumberedKind, value: string): string {
    // A piece of a string is a view that keeps the whole alive, so the table gets a copy.
    const original = ` ${value}`.slice(1);
    return this.table.get(original) ?? this.#add(original, this.#takePooled(original) ?? this.#next(kind));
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

  /** Each placeholder so far, with its original. */
  originals(): [placeholder: string, original: string][] {
    return this.trial(() => {
      for (const original of this.#pools.keys()) this.known(original);
      return [...this.table].flatMap(([original, id]): [string, string][] =>
        id === original ? [] : [[id, original]],
      );
    });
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
   * For originals that nothing has told apart yet, such as the keys of `{ [a]: 1, [b]: 1 }`: whichever
   * appears next takes the first of their placeholders, so the result does not depend on their random order.
   */
  pool(originals: readonly string[]): void {
    this.epoch++;
    const free = originals.map((original) => this.table.get(original)!).reverse();
    for (const original of originals) {
      this.table.delete(original);
      this.#pools.set(original, free);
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
    const free = this.#pools.size > 0 ? this.#pools.get(original) : undefined;
    const placeholder = free?.pop();
    if (placeholder) this.#trial?.undo.push(() => free!.push(placeholder));
    return placeholder;
  }
}
