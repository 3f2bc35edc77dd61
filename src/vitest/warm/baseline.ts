import { EventEmitter } from 'node:events';
import { isProxy } from 'node:util/types';
import { isBookkeeping } from '../../ink/internals/node-process.js';

interface Entry {
  name: string;
  prototype: object | null;
  isExtensible: boolean;
  members: Map<PropertyKey, PropertyDescriptor>;
}

/** Node's functions that change the whole process in a way that no property shows. */
const irreversible =
  /^(set(?!Timeout$|Interval$|Immediate$|Prototype)[A-Za-z]+|register(Hooks)?|dlopen|initgroups|disconnect)$/;

/** The state of the global object, the language's objects and Node's modules before any test file has run. */
export class Baseline {
  /** Why the state cannot be restored, once that is known. */
  damage: string | undefined;
  readonly #entries = new Map<object, Entry>();
  /** Each puts back something that is not kept in a property. */
  readonly #restorers: (() => void)[] = [];
  readonly #undos: (() => void)[] = [];

  constructor() {
    this.#softenDefinitions();
    const iterables = [[], '', new Map(), new Set(), ''.matchAll(/ /g)];
    const unnamed = [function* () {}, async function () {}, async function* () {}];
    for (const sample of [...iterables.map((each) => each[Symbol.iterator]()), ...unnamed])
      this.add(Object.getPrototypeOf(sample), 'an intrinsic', true);
  }

  /** Adds an object and all that its properties lead to. What a getter gives is added when it is first read. */
  add(value: unknown, name: string, isPrototype = false): void {
    const object = value as object;
    if (Object(value) !== value || this.#entries.has(object) || isProxy(object)) return;
    // The variables are restored by themselves, and the others hold nothing but their contents.
    if (object === process.env || ArrayBuffer.isView(object)) return;
    const prototype = Object.getPrototypeOf(object) as object | null;
    const entry: Entry = { name, prototype, isExtensible: Object.isExtensible(object), members: new Map() };
    this.#entries.set(object, entry);
    if (object instanceof EventEmitter && !isPrototype) this.#addListeners(object);

    for (const key of keysOf(object)) {
      let member = Object.getOwnPropertyDescriptor(object, key)!;
      if (member.get && !isPrototype && object !== RegExp) member = this.#watchAccessor(object, key, member);
      else if (!isPrototype && member.writable && irreversible.test(String(key)))
        member = this.#watchCall(object, key, member);
      entry.members.set(key, member);
      // A private member of an instance, such as a stream's buffer, changes as Node works.
      const isPrivate = typeof key === 'symbol' || key.startsWith('_');
      if (typeof member.value === 'function' || !isPrivate || typeof object === 'function')
        this.add(member.value, key === 'prototype' ? `${name}.prototype` : String(key), key === 'prototype');
    }
    this.add(prototype, `the prototype of ${name}`, typeof prototype !== 'function');
  }

  /** Puts everything back. If something cannot be, `damage` says what. */
  restore(): void {
    for (const undo of [...this.#undos.splice(0), ...this.#restorers]) undo();
    for (const [object, { name, prototype, isExtensible, members }] of this.#entries) {
      if (Object.isExtensible(object) !== isExtensible) this.damage ??= `it froze ${name}`;
      if (Object.getPrototypeOf(object) !== prototype) Reflect.setPrototypeOf(object, prototype);
      for (const key of Reflect.ownKeys(object)) {
        if (!members.has(key) && !isBookkeeping(key) && !Reflect.deleteProperty(object, key))
          this.damage ??= `it defined ${String(key)} on ${name} for good`;
      }
      for (const [key, member] of members) {
        if (
          !isSame(Object.getOwnPropertyDescriptor(object, key), member) &&
          !Reflect.defineProperty(object, key, member)
        )
          this.damage ??= `it changed ${String(key)} of ${name} for good`;
      }
    }
  }

  #addListeners(emitter: EventEmitter): void {
    const before = new Map(emitter.eventNames().map((event) => [event, emitter.rawListeners(event)]));
    this.#restorers.push(() => {
      for (const event of new Set([...emitter.eventNames(), ...before.keys()])) {
        const [now, own] = [emitter.rawListeners(event), before.get(event) ?? []];
        for (const listener of now) if (!own.includes(listener)) emitter.off(event, listener as () => void);
        if (own.some((listener) => !now.includes(listener)))
          this.damage ??= `it removed a listener for ${String(event)}`;
      }
    });
  }

  #watchCall(object: object, key: PropertyKey, member: PropertyDescriptor): PropertyDescriptor {
    if (typeof member.value !== 'function') return member;
    const apply = (target: () => unknown, self: unknown, args: unknown[]): unknown => {
      this.damage ??= `it called ${String(key)}()`;
      return Reflect.apply(target, self, args);
    };
    const watched = { ...member, value: new Proxy(member.value, { apply }) };
    Object.defineProperty(object, key, watched);
    return watched;
  }

  /** Many of Node's getters load a module, or print a warning, so none is called until a test calls it. */
  #watchAccessor(object: object, key: PropertyKey, member: PropertyDescriptor): PropertyDescriptor {
    // oxlint-disable-next-line typescript/unbound-method
    const { get, set } = member as Required<PropertyDescriptor>;
    if (!member.configurable) {
      if (!set) return member;
      const look = (): unknown => withoutDeprecations(() => get.call(object));
      const before = look();
      this.add(before, String(key));
      this.#restorers.push(() => Object.is(look(), before) || set.call(object, before));
      return member;
    }
    let state: 'unread' | 'reading' | 'read' = 'unread';
    const read = (self: unknown): unknown => {
      if (state !== 'unread') return get.call(self);
      state = 'reading';
      const wasInPlace = Object.getOwnPropertyDescriptor(object, key)?.get === watched.get;
      const value: unknown = get.call(self);
      state = 'read';
      this.add(value, String(key));
      // A lazy getter puts its value in its own place.
      if (wasInPlace)
        this.#entries.get(object)!.members.set(key, Object.getOwnPropertyDescriptor(object, key)!);
      return value;
    };
    const write = (self: unknown, value: unknown): void => {
      if (state !== 'reading') {
        const before = read(self);
        this.#undos.unshift(() => set.call(self, before));
      }
      set.call(self, value);
    };
    const watched: PropertyDescriptor = {
      ...member,
      get(): unknown {
        return read(this ?? object);
      },
      ...(member.set && {
        set(value: unknown): void {
          write(this ?? object, value);
        },
      }),
    };
    Object.defineProperty(object, key, watched);
    return watched;
  }

  /**
   * vitest, signal-exit, graceful-fs and others mark the global object with a property that cannot be deleted, which
   * would cost a worker for each file. Such a property, if it is vitest's or has a symbol for its key, stays deletable.
   */
  #softenDefinitions(): void {
    const apply = (
      define: typeof Object.defineProperty,
      _: unknown,
      args: [object, PropertyKey, object],
    ): object => {
      const [object, key, member] = args;
      const isMark =
        (typeof key === 'symbol' || /^__vitest/i.test(String(key))) &&
        this.#entries.has(object) &&
        !Object.hasOwn(object, key);
      return define(object, key, isMark ? { ...member, configurable: true } : member);
    };
    // oxlint-disable-next-line typescript/unbound-method
    Object.defineProperty = new Proxy(Object.defineProperty, { apply });
  }
}

/** A getter such as that of `crypto.fips` warns whoever reads it, and no test has. */
function withoutDeprecations(read: () => unknown): unknown {
  if (process.noDeprecation) return read();
  process.noDeprecation = true;
  try {
    return read();
  } finally {
    delete process.noDeprecation;
  }
}

function keysOf(object: object): (string | symbol)[] {
  return Reflect.ownKeys(object).filter((key) => !isBookkeeping(key));
}

function isSame(now: PropertyDescriptor | undefined, before: PropertyDescriptor): boolean {
  return (
    now !== undefined &&
    Object.is(now.value, before.value) &&
    now.get === before.get &&
    now.set === before.set &&
    now.writable === before.writable &&
    now.enumerable === before.enumerable &&
    now.configurable === before.configurable
  );
}
