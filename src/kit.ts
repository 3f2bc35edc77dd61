import type { ReactNode } from 'react';
import { startExploring } from './explore/explore.js';
import type { ExplorerMap } from './explore/exploration.js';
import type { ExploreOptions } from './explore/options.js';
import type { Surroundings } from './explore/source.js';
import { rejectUnknownOptions } from './messages/suggest.js';
import {
  readSettings,
  type RenderArguments,
  renderOptionNames,
  type RenderOptions,
  type Settings,
  splitArguments,
} from './ink/options.js';
import { type Hook, type HookArguments, openHook } from './ink/render-hook.js';
import { type InkScreen, openScreen } from './ink/render-screen.js';
import { type Snapshot, takeAtWidths, takeSnapshot, type WidthsOptions } from './ink/render-snapshot.js';
import { createUnderClock, patchKnownStore, type StatePatch } from './ink/store.js';

/**
 * Configures `createSnapshotKit`. A render option that is given here applies to every call, unless the call
 * overrides it.
 */
export interface KitOptions<Store, Patch, Captured> extends RenderOptions<Store> {
  /**
   * Returns a new store on each call. It runs under the app's clock. The timers, promises and I/O that the
   * store starts pass to the first screen that gets it, provided that the test awaits nothing in between.
   */
  createStore?: () => Store;
  /**
   * Applies `makeStoreForSnapshot`'s argument to a store that is not zustand's or nanostores'. The type of
   * `patch` becomes the type of that argument. Redux Toolkit and classes need this option.
   */
  patchStore?: (store: Store, patch: Patch) => unknown;
  /**
   * Returns a value that the test can read as `captured`. `renderSnapshot` calls it just before unmounting.
   */
  capture?: () => Captured;
}

/** Holds the functions that `createSnapshotKit` returns. */
export interface SnapshotKit<Store, Patch, Captured> {
  /**
   * Creates a new store, and applies the patch to it.
   *
   * For zustand and nanostores, a patch has keys and dotted paths. It may set a top-level key that the state
   * lacks, since an optional field is absent until it is set. It throws for a dotted path that leads nowhere,
   * and for a known key of six or more letters with two of them swapped. Only the state's type catches other
   * slips.
   */
  makeStoreForSnapshot: (patch?: Patch) => Store;
  /**
   * Renders an element with the kit's options, runs its effects and returns its picture, synchronously. It
   * throws a component's error, and throws if the frame is empty.
   */
  renderSnapshot: (element: ReactNode, ...args: RenderArguments<Store>) => Snapshot<Captured>;
  /**
   * Mounts an element with the kit's options, and resolves to a screen that takes keys and has its own clock.
   */
  renderScreen: (element: ReactNode, ...args: RenderArguments<Store>) => Promise<InkScreen<Captured>>;
  /** Mounts a hook with the kit's options, in a component that draws nothing. */
  renderHook: <Result, Props = undefined>(
    useHook: (props: Props) => Result,
    ...args: HookArguments<Store, Props>
  ) => Promise<Hook<Result, Props, Captured>>;
  /** Returns an element's frames at several sizes, as one string for one snapshot. */
  renderAtWidths: (element: ReactNode, ...args: RenderArguments<Store, WidthsOptions<Store>>) => string;
  /** Walks through the app to find crashes, overflows and dead ends. Each mount gets a fresh store. */
  explore: (
    create: (store: Store, surroundings: Surroundings) => ReactNode,
    options?: ExploreOptions<Store>,
  ) => Promise<ExplorerMap>;
}

type KnownPatch<Store> = Store extends { getState(): infer State }
  ? StatePatch<State>
  : Store extends { get(): infer State }
    ? StatePatch<State>
    : never;

/** Binds the render functions and a store factory to one app's store, providers and options. */
export function createSnapshotKit<Store extends object, Patch = KnownPatch<Store>, Captured = undefined>(
  options: KitOptions<Store, Patch, Captured> = {},
): SnapshotKit<Store, Patch, Captured> {
  rejectUnknownOptions('createSnapshotKit', options, [
    'createStore',
    'patchStore',
    'capture',
    ...renderOptionNames,
  ]);
  const {
    createStore,
    patchStore = patchKnownStore,
    capture = (): Captured => undefined as Captured,
    ...base
  } = options;
  const kitSettings = readSettings('createSnapshotKit', [base]);
  const made = new WeakSet<Store>();

  function makeStoreForSnapshot(patch?: Patch): Store {
    return makeStore(kitSettings, patch);
  }

  function makeStore(settings: Settings, patch?: Patch): Store {
    if (!createStore) throw new TypeError('makeStoreForSnapshot needs a createStore in createSnapshotKit.');
    return createUnderClock(settings, () => {
      const store = createStore();
      if (made.has(store))
        throw new Error(
          'createStore returned the same store twice, so one test would see the state of another. Create a new one on each call.',
        );
      made.add(store);
      if (patch !== undefined) patchStore(store, patch);
      return store;
    });
  }

  /** Providers need a store even where the test has no use for one. */
  function withStore(args: readonly unknown[]): unknown[] {
    // A plain object could be a store or the options, unless this kit made it.
    if (made.has(args[0] as Store)) return [args[0], args[1]];
    const { store, options: own } = splitArguments(args);
    return [store ?? (createStore && base.wrapper ? makeStoreForSnapshot() : undefined), own];
  }

  const settingsFor = (caller: string, args: readonly unknown[]): Settings =>
    readSettings(caller, withStore(args), base);
  const explore: SnapshotKit<Store, Patch, Captured>['explore'] = (create, own = {}) =>
    startExploring(explore, create, own as ExploreOptions, {
      base: base as RenderOptions,
      createStore: createStore && makeStore,
      create: (store, surroundings) => create(store as Store, surroundings),
      capture,
    });
  return {
    explore,
    makeStoreForSnapshot,
    renderSnapshot: (element, ...args) => takeSnapshot(element, settingsFor('renderSnapshot', args), capture),
    renderScreen: async (element, ...args) => openScreen(element, settingsFor('renderScreen', args), capture),
    renderHook: async (useHook, ...args) => openHook(useHook, withStore(args), base, capture),
    renderAtWidths: (element, ...args) => takeAtWidths(element, withStore(args), base),
  };
}
