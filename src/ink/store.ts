import { copyData } from '../json/copy.js';
import { applyPatch, type Patch } from '../json/patch.js';
import { isPlainObject } from '../json/value.js';
import type { Settings } from './options.js';
import { Activity } from './scope/activity.js';
import { Clock } from './scope/clock.js';
import { closeScope, openScope, runInScope } from './scope/open-scope.js';
import type { Scope } from './scope/scope.js';

/**
 * Keeps state, with `getState`, `setState` and `subscribe`. It suits React's
 * `useSyncExternalStore(store.subscribe, store.getState)`.
 */
export interface SnapshotStore<State> {
  /** Returns the current state. */
  getState: () => State;
  /** Merges a patch of keys and dotted paths into an object state, and replaces any other state. */
  setState: (patch: StatePatch<State> | ((state: State) => StatePatch<State>)) => void;
  /** Calls the listener after each `setState`, and returns a function that unsubscribes it. */
  subscribe: (listener: (state: State) => void) => () => void;
}

/** Gives a state new values, by key or by dotted path. */
export type StatePatch<State> = State extends readonly unknown[]
  ? State
  : State extends object
    ? Patch<State>
    : State;

/** Creates a small store, for an app that has none. The state is copied, so stores share nothing. */
export function makeStoreForSnapshot<State>(initial: State): SnapshotStore<State> {
  let state = copyData(initial);
  const listeners = new Set<(state: State) => void>();
  return {
    getState: () => state,
    setState(patch): void {
      state = patchState(
        state,
        typeof patch === 'function' ? (patch as (state: State) => unknown)(state) : patch,
      );
      for (const listener of Array.from(listeners)) listener(state);
    },
    subscribe(listener): () => void {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

/** Patches a zustand or nanostores store. */
export function patchKnownStore(store: object, patch: unknown): void {
  const methods = store as Record<string, ((state?: unknown) => unknown) | undefined>;
  const [get, set] = methods['getState'] && methods['setState'] ? ['getState', 'setState'] : ['get', 'set'];
  if (typeof methods[get] !== 'function' || typeof methods[set] !== 'function' || !('subscribe' in store)) {
    throw new TypeError(
      'makeStoreForSnapshot cannot patch this store: it is neither a zustand nor a nanostores one. ' +
        'Give createSnapshotKit a patchStore: (store, patch) => { … }.',
    );
  }
  methods[set](patchState(methods[get](), patch));
}

const STORE_SEED = 2;
const origins = new WeakMap<object, Scope>();

/** Creates a store under the fixed clock. The timers, promises and I/O that it starts pass to the screen that gets it. */
export function createUnderClock<Store extends object>(
  { now, clock: kind, timeout, guard }: Settings,
  create: () => Store,
): Store {
  const scope = openScope(new Clock(now), kind, STORE_SEED, timeout);
  scope.guard = guard;
  new Activity(scope);
  try {
    const store = runInScope(scope, create);
    origins.set(store, scope);
    return store;
  } finally {
    scope.realTimers?.clear();
    closeScope(scope);
  }
}

/** Gives the scope that the store was created in. Only the first screen that asks gets it. */
export function takeOriginOf(store: object): Scope | undefined {
  const origin = origins.get(store);
  origins.delete(store);
  return origin;
}

function patchState<State>(state: State, patch: unknown): State {
  if (!isPlainObject(state) || !isPlainObject(patch)) return patch as State;
  // An optional field is absent until it is set, so a new key is let in unless it looks like a slip.
  const keys = Object.keys(state);
  const added = Object.keys(patch).filter(
    (key) => !key.includes('.') && !keys.includes(key) && !isSlip(key, keys),
  );
  const widened = { ...Object.fromEntries(added.map((key) => [key, undefined])), ...state };
  return applyPatch(widened, patch, "the store's state");
}

/**
 * Whether the key is a known one with two neighbouring letters swapped. Keys under six letters are exempt, since a
 * swap often gives another real word, as with `form` and `from`.
 */
function isSlip(key: string, keys: string[]): boolean {
  const swapped = (at: number): string => key.slice(0, at) + key[at + 1] + key[at] + key.slice(at + 2);
  return (
    /^[a-z]{6,}$/i.test(key) &&
    Array.from(key.slice(1), (_, at) => swapped(at)).some((each) => keys.includes(each))
  );
}
