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

export interface KitOptions<Store, Patch, Captured> extends RenderOptions<Store> {
  /** Returns a new store on each call. Default: the app has none. */
  createStore?: () => Store;
  /** Applies `makeStoreForSnapshot`'s argument. Default: what zustand and nanostores need. */
  patchStore?: (store: Store, patch: Patch) => unknown;
  /** Read before unmounting, and returned as `captured`. Default: nothing. */
  capture?: () => Captured;
}

export interface SnapshotKit<Store, Patch, Captured> {
  makeStoreForSnapshot: (patch?: Patch) => Store;
  renderSnapshot: (element: ReactNode, ...args: RenderArguments<Store>) => Snapshot<Captured>;
  renderScreen: (element: ReactNode, ...args: RenderArguments<Store>) => Promise<InkScreen<Captured>>;
  renderHook: <Result, Props = undefined>(
    useHook: (props: Props) => Result,
    ...args: HookArguments<Store, Props>
  ) => Promise<Hook<Result, Props, Captured>>;
  renderAtWidths: (element: ReactNode, ...args: RenderArguments<Store, WidthsOptions<Store>>) => string;
  /** Each of the explorer's mounts gets a fresh store. */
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

/** The render functions and a store factory, bound to one app's store, providers and default options. */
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
