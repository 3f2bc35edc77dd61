/** Replacements for members of global objects, which can be taken back. */
export class Overrides {
  readonly #replaced = new WeakMap<object, PropertyDescriptor | undefined>();
  readonly #places: [target: object, key: string][] = [];
  readonly #beneath: Overrides | undefined;

  /** `beneath` is an earlier set of overrides. A function that it has wrapped is not wrapped again. */
  constructor(beneath?: Overrides) {
    this.#beneath = beneath;
  }

  /**
   * Puts a proxy over a function or class, unless one of ours is already on top.
   * A proxy keeps the members that others hang on the function, such as fake timers' marks.
   */
  wrap<Target extends object, Key extends keyof Target & string>(
    target: Target,
    key: Key,
    handler: ProxyHandler<Target[Key] & object>,
  ): void {
    const current = target[key] as Target[Key] & object;
    if (this.#replaced.has(current) || (this.#beneath && this.#beneath.#replaced.has(current))) return;
    const value = new Proxy(current, handler);
    this.#put(target, key, value, { value, writable: true });
  }

  /**
   * Makes a property read as `read()`, or as before if that gives nothing. Assigning to the property ends
   * this.
   */
  intercept(target: object, key: string, read: (receiver: object) => unknown): void {
    const before = Object.getOwnPropertyDescriptor(target, key);
    if (this.#replaced.has(markOf(before))) return;
    function get(this: object): unknown {
      return read(this) ?? before?.get?.call(target) ?? before?.value;
    }
    function set(this: object, value: unknown): void {
      Object.defineProperty(this, key, { value, writable: true, enumerable: true, configurable: true });
    }
    this.#put(target, key, get, { get, set });
  }

  /**
   * Puts the originals back. A member that other code has replaced since is left alone: that code will later
   * restore our replacement, which does no harm.
   */
  restore(): void {
    for (const [target, key] of this.#places) {
      for (let mark; this.#replaced.has((mark = markOf(Object.getOwnPropertyDescriptor(target, key))));) {
        const before = this.#replaced.get(mark);
        if (before) Object.defineProperty(target, key, before);
        else Reflect.deleteProperty(target, key);
      }
    }
  }

  #put(target: object, key: string, mark: object, descriptor: PropertyDescriptor): void {
    const before = Object.getOwnPropertyDescriptor(target, key);
    this.#replaced.set(mark, before);
    if (!this.#places.some((place) => place[0] === target && place[1] === key))
      this.#places.push([target, key]);
    Object.defineProperty(target, key, {
      ...descriptor,
      configurable: true,
      enumerable: before?.enumerable ?? false,
    });
  }
}

function markOf(descriptor: PropertyDescriptor | undefined): object {
  // oxlint-disable-next-line typescript/unbound-method
  return (descriptor?.get ?? descriptor?.value) as object;
}
