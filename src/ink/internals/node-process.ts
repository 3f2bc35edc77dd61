// The private parts of Node with which a warm worker finds and stops what a test file has left running.
// The process needs --expose-internals.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createRequire } from 'node:module';
import { clearTimeout } from 'node:timers';
import { requireMembers } from '../../host/members.js';

const require = createRequire(import.meta.url);

/** Timers of one duration are linked in a ring, with their list as one of the links. */
interface TimerLink {
  _idleNext: TimerLink;
}

const node = {
  timers: require('internal/timers') as {
    timerListMap: Record<string, TimerLink>;
    immediateQueue: { head: unknown };
  },
  hooks: require('internal/async_hooks') as { getHookArrays(): [{ disable(): void }[], unknown] },
  process: process as unknown as { _getActiveRequests(): object[] },
};
requireMembers('Node', node, {
  function: ['hooks.getHookArrays', 'process._getActiveRequests'],
  object: ['timers.timerListMap', 'timers.immediateQueue.head'],
});

const bookkeeping = new Set([
  '_cache',
  '_pathCache',
  '_events',
  '_eventsCount',
  'moduleLoadList',
  'channel',
  '_channel',
  '_handleQueue',
  '_pendingMessage',
]);

/** Whether a member of one of Node's objects changes as Node works, and so must not be set back. */
export function isBookkeeping(key: string | symbol): boolean {
  return typeof key === 'string'
    ? bookkeeping.has(key)
    : /^k(ChannelHandle|PendingMessages|ShapeMode)$/.test(key.description ?? '');
}

export function hasWorkUnderWay(): boolean {
  return node.process._getActiveRequests().length > 0 || node.timers.immediateQueue.head !== null;
}

/** Whether a resource that `async_hooks` has reported could still call back. */
export function isStillOpen(resource: {
  hasRef?(): boolean | undefined;
  fd?: number;
  ondone?: unknown;
  buffer?: unknown;
}): boolean {
  // A closed handle has no answer to `hasRef`. A crypto job has `ondone` if it is asynchronous, and zlib holds its chunk.
  return (
    resource.hasRef?.() !== undefined ||
    (resource.fd ?? -1) >= 0 ||
    Boolean(resource.ondone ?? resource.buffer)
  );
}

/** Clears every timer, also those that keep no process alive. */
export function clearAllTimers(): void {
  for (const list of Object.values(node.timers.timerListMap)) {
    const timers: TimerLink[] = [];
    for (let link = list._idleNext; link !== list; link = link._idleNext) timers.push(link);
    for (const timer of timers) clearTimeout(timer as unknown as NodeJS.Timeout);
  }
}

/** The returned function turns off every async hook and `AsyncLocalStorage` that has been turned on since. */
export function watchAsyncHooks(): () => void {
  const own = new Set(node.hooks.getHookArrays()[0]);
  const storages = new Set<AsyncLocalStorage<unknown>>();
  // Before Node 24, each storage that was ever used is kept in a list, and slows every promise down.
  const prototype = AsyncLocalStorage.prototype as unknown as { _enable?: () => void };
  const { _enable: enable } = prototype;
  if (enable) {
    prototype._enable = function (this: AsyncLocalStorage<unknown>): void {
      storages.add(this);
      enable.call(this);
    };
  }
  return () => {
    for (const storage of storages) storage.disable();
    storages.clear();
    for (const hook of node.hooks.getHookArrays()[0].filter((each) => !own.has(each))) hook.disable();
  };
}
