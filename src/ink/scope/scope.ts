import { AsyncLocalStorage } from 'node:async_hooks';
import { Overrides } from '../../host/overrides.js';
import { releaseWithJestFile } from '../../host/runners/jest.js';
import type { Effect, Verdict } from '../internals/node-effects.js';
import type { Clock } from './clock.js';

/** What an app's code sees in place of the process's globals, through all of its promises and callbacks. */
export interface Scope {
  isOpen: boolean;
  readonly clock: Clock;
  /** Set with `clock: 'real'`: the real timers to clear when the scope closes. */
  readonly realTimers: Set<NodeJS.Timeout> | undefined;
  /** While this is set, it collects the short timers that hold an Escape key back. */
  escapeTimers?: Clock | undefined;
  readonly random: () => number;
  readonly spin: { noteRead(): void; restart(): void };
  readonly fileTimes: {
    readonly ahead: number | undefined;
    beginStep(): void;
    translate(stamp: number): number | undefined;
    translateChange(stamp: number, file: string, size: number): number | undefined;
  };
  /** Set while the explorer runs the app. */
  guard?: EffectJudge | undefined;
  /** What to do when the scope closes. */
  readonly releases: (() => void)[];
  /** Absent while a store is being created. */
  app?: ScopedApp;
  /**
   * The scope that takes over this one's timers and I/O. For a store, it is that of the screen which received the
   * store. A closed app has one while its leftover timers run.
   */
  heir?: Scope;
}

/** Decides what the app must not do. */
export interface EffectJudge {
  judge(effect: Effect): Verdict;
}

export interface ScopedApp {
  /** The app's own `process.exitCode`. */
  exitCode: typeof process.exitCode;
  readonly stdin: NodeJS.ReadStream;
  readonly stdout: NodeJS.WriteStream;
  readonly stderr: NodeJS.WriteStream;
  /** Puts console output above the live area, as Ink does. */
  print(text: string): void;
  /** What the app has added for its process's `exit` event. */
  readonly exitListeners: Set<unknown>;
  /** Takes what React passes to `console.error`. The result is whether to print it too. */
  hearReact(args: unknown[]): boolean;
  exitProcess(code: number): never;
  crash(error: unknown): void;
}

export const scopes = new AsyncLocalStorage<Scope | undefined>();

/**
 * A module may keep a reference to a function such as `setTimeout` as it loads, before any screen is open.
 * So these replacements are never taken back. Outside a scope they call the original.
 */
export const lasting: Overrides = new Overrides();

releaseWithJestFile(() => {
  lasting.restore();
  scopes.disable();
});

/** From Node 24, a rejection is reported in the scope of whoever rejected it, which may be the test. */
export const promiseOwners: WeakMap<object, Scope> = new WeakMap();

export function currentScope(): Scope | undefined {
  let scope = scopes.getStore();
  while (scope?.heir) scope = scope.heir;
  return scope?.isOpen ? scope : undefined;
}

/** Runs our own work where it gets real time and is not mistaken for the app's. */
export function outsideScope<T>(work: () => T): T {
  return scopes.run(undefined, work);
}

/** mulberry32. Snapshots hold its numbers, so it must never change. */
export function seededRandom(seed: number): () => number {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}
