import { createHook, executionAsyncResource } from 'node:async_hooks';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { isPromise } from 'node:util/types';
import { loadingModules } from '../../host/runners/vitest.js';
import { reportsIo, requireInternals } from '../internals/node-members.js';
import {
  isWaitingTimer,
  takeEarlyTimer,
  takeReadlineTimer,
  twinChildTimer,
} from '../internals/node-timers.js';
import {
  activeRequests,
  channels,
  describeResource,
  type Pending,
  type Probe,
} from '../internals/real-work.js';
import { GRACE, realClearTimeout, realNow, realSetImmediate, realSetTimeout } from './real-time.js';
import { currentScope, outsideScope, promiseOwners, type Scope } from './scope.js';

/** The real work that one app has under way: files, the network, child processes. */
export class Activity {
  /** How often the app has begun work on a file, a connection or a process. */
  started = 0;
  readonly #probes: Set<Probe>;
  /** A test file that opens a screen at its top level is still loading, and no step may wait for that. */
  readonly #loadingAtStart: ReadonlySet<string> = new Set(loadingModules());

  /** Watches the work that `scope` starts, and carries on with what the `earlier` scope had under way. */
  constructor(scope: Scope, earlier?: Scope) {
    const inherited = activityOf(earlier);
    this.#probes = new Set(inherited && inherited.#probes);
    activities.set(scope, this);
    if (watched.size === 0) startWatching();
    watched.add(this);
  }

  track(probe: Probe | undefined): void {
    if (probe) this.#probes.add(probe);
  }

  /** Bun does not report a `setImmediate` through `async_hooks`, so the override does. */
  noteImmediate(immediate: object): void {
    if (!reportsIo()) this.track(describeResource('Immediate', immediate));
  }

  pending(): Pending[] {
    const requests = new Set(this.#probes.size > 0 ? activeRequests() : []);
    const pending: Pending[] = [];
    for (const probe of this.#probes) {
      const state = probe(requests);
      if (state === 'done') this.#probes.delete(probe);
      else if (state) pending.push(state);
    }
    if (loadingModules().some((id) => !this.#loadingAtStart.has(id)))
      pending.push({ label: 'an import', hold: 'step' });
    if (!reportsIo()) pending.push(unreported);
    return pending;
  }

  stop(): void {
    watched.delete(this);
    if (watched.size === 0) stopWatching();
  }
}

export function activityOf(scope: Scope | undefined): Activity | undefined {
  return scope && activities.get(scope);
}

/** Throws unless a step can tell when the app's work has ended, as far as it has been asked to wait for that. */
export function checkRuntime(waitsForIo: boolean): void {
  if (reportsIo()) {
    for (const kind of ['process', 'Timeout', 'Immediate', 'readline'] as const) requireInternals(kind);
  } else if (waitsForIo) {
    throw new Error(
      `renderScreen cannot wait for an app's I/O under ${process.versions['bun'] ? 'Bun' : 'this runtime'}, which does not report it through async_hooks. ` +
        'Run this test under Node, or pass { waitForIo: false } and use waitFor() after a step that starts I/O. ' +
        'renderSnapshot needs neither.',
    );
  }
}

/** A test's mock may imitate I/O with a real timer. So such a timer holds virtual time back, for a second at most. */
export function noteTestTimer(handle: unknown): void {
  const until = realNow() + GRACE;
  const pending: Pending = { label: 'a real timer', hold: 'clock' };
  for (const activity of watched)
    activity.track(() => (isWaitingTimer(handle) && realNow() < until ? pending : 'done'));
}

/** Whether anything in the process, the test's own work included, could still reach an app. */
export function isProcessActive(): boolean {
  const active = process
    .getActiveResourcesInfo()
    .filter((type) => !/^(PipeWrap|TTYWrap|MessagePort|TCPServerWrap)$/.test(type));
  // Each wait that is asleep has a timer, which keeps the process alive and can reach no app.
  return active.length > waiters.size;
}

/** Resolves after promises and ready I/O callbacks have run. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => ours.add(outsideScope(() => realSetImmediate(resolve))));
}

/** Resolves when any callback in the process has run, or at the real time `until`. */
export function nextCallback(until: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      realClearTimeout(timer);
      waiters.delete(wake);
      if (waiters.size === 0) callbacks.disable();
      resolve();
    };
    const timer = outsideScope(() => realSetTimeout(wake, reportsIo() ? until - realNow() : POLL));
    ours.add(timer);
    waiters.add(wake);
    callbacks.enable();
  });
}

/** Where I/O may be under way at any time, a wait never calls the app idle, or lets a timeout overtake its I/O. */
const unreported: Pending = {
  label: 'any I/O, which this runtime does not report, so only advance() moves the clock',
  hold: 'clock',
};
/** How often to look, in real milliseconds, where no callback is reported. */
const POLL = 2;

const activities = new WeakMap<Scope, Activity>();
const watched = new Set<Activity>();
const waiters = new Set<() => void>();
const ours = new WeakSet<object>();

const creations = createHook({
  init(_id, type, _trigger, resource) {
    const scope = currentScope();
    if (!scope) return;
    if (type === 'PROMISE') return void promiseOwners.set(resource, scope);
    if (type === 'Timeout' && scope.escapeTimers) takeReadlineTimer(resource, scope.escapeTimers);
    if (type === 'Timeout' && !scope.realTimers) {
      takeEarlyTimer(resource as NodeJS.Timeout, scope.clock);
      const probe = twinChildTimer(resource as NodeJS.Timeout, scope.clock);
      activityOf(scope)?.track(probe);
    }
    const activity = activityOf(scope);
    if (activity && /^(FS|TCP|PIPE|PROCESS|HTTP|WRITE)/.test(type)) activity.started++;
    activity?.track(describeResource(type, resource));
  },
});

const callbacks = createHook({
  after() {
    const resource = executionAsyncResource();
    if (!isPromise(resource) && !ours.has(resource)) for (const wake of waiters) wake();
  },
});

const listeners = Object.entries(channels).map(([name, describe]) => ({
  name,
  listener: (message: unknown): void => {
    const scope = currentScope();
    const probe = describe(message as never, scope);
    activityOf(scope)?.track(probe);
  },
}));

function startWatching(): void {
  creations.enable();
  if (reportsIo()) for (const { name, listener } of listeners) subscribe(name, listener);
}

function stopWatching(): void {
  creations.disable();
  for (const { name, listener } of listeners) unsubscribe(name, listener);
}
