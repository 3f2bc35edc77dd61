/** Which value each numbered placeholder stands for. No two stand for the same one. */
export class Bindings {
  readonly #values = new Map<string, string>();
  readonly #names = new Map<string, string>();
  readonly #trail: string[] = [];

  /** A point that `undoTo` can return to. */
  get mark(): number {
    return this.#trail.length;
  }

  get(name: string): string | undefined {
    return this.#values.get(name);
  }

  nameOf(value: string): string | undefined {
    return this.#names.get(value);
  }

  /** Whether the placeholder stands for this value, or was free to and now does. */
  bind(name: string, value: string): boolean {
    const known = this.#values.get(name);
    if (known !== undefined) return known === value;
    if (this.#names.has(value)) return false;
    this.#values.set(name, value);
    this.#names.set(value, name);
    this.#trail.push(name);
    return true;
  }

  undoTo(mark: number): void {
    while (this.#trail.length > mark) {
      const name = this.#trail.pop()!;
      this.#names.delete(this.#values.get(name)!);
      this.#values.delete(name);
    }
  }
}
