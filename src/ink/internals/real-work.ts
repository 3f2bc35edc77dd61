import type { ChildProcess } from 'node:child_process';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { basename } from 'node:path';
import type { Input } from '../paint/streams.js';
import type { Timer } from '../scope/clock.js';
import { GRACE, realNow } from '../scope/real-time.js';
import type { Scope } from '../scope/scope.js';
import { WorkLimit } from '../scope/work-limit.js';
import { requireInternals } from './node-members.js';

/** How each kind of real work is recognised, and what it holds back. */

export interface Pending {
  label: string;
  /**
   * `turn`: it runs at once, like rendering. `step`: it will end, and a step waits for it.
   * `clock`: it may end soon, so virtual time waits. `pace`: it may deliver at any time, so virtual time runs no
   * faster than real time. `nothing`: it is idle, but could still deliver.
   */
  hold: 'turn' | 'step' | 'clock' | 'pace' | 'nothing';
  /** For a child process: the timers that were set with it, the earliest last, and whether it has outlasted one. */
  timeouts?: { timers: Timer[]; isOverdue: boolean };
}

/** Says what one piece of work is doing. It is called whenever the app falls quiet, until it says `done`. */
export type Probe = (activeRequests: ReadonlySet<object>) => Pending | 'done' | undefined;

export function activeRequests(): object[] {
  return (process as unknown as { _getActiveRequests(): object[] })._getActiveRequests();
}

/** For one of the resources that `async_hooks` reports. */
export function describeResource(type: string, resource: object): Probe | undefined {
  const label = requestLabels[type];
  if (label) return (active) => (active.has(resource) ? { label, hold: 'step' } : 'done');
  // Before Ink 6.5, React also hands its queued work to its own scheduler, which is no work of the app's.
  if (type === 'Immediate' && Reflect.get(resource, '_onImmediate')?.name !== 'performWorkUntilDeadline')
    return () => (Reflect.get(resource, '_destroyed') ? 'done' : { label: 'setImmediate', hold: 'turn' });
  // An HTTP agent reports a connection that it reuses inside a wrapper.
  if (type === 'TCPWRAP' || type === 'PIPEWRAP')
    return probeSocket((Reflect.get(resource, 'handle') ?? resource) as SocketHandle);
  if (type === 'ZLIB') return probeCompression(new WeakRef(resource));
  if (type === 'WORKER') return probeWorker(resource as SocketHandle);
  return type.endsWith('REQUEST') && !type.startsWith('HTTP') ? probeCryptoJob(resource) : undefined;
}

/** For the messages of Node's diagnostics channels. */
export const channels: Record<string, (message: never, scope: Scope | undefined) => Probe | undefined> = {
  'undici:request:create':
    ({ request }: { request: FetchRequest }) =>
    () => {
      requireInternals('fetch request', request);
      if (request.completed || request.aborted) return 'done';
      // An upgraded request never completes, so its socket is watched instead.
      if (request.upgrade) return 'done';
      return describeHttp(`${request.method} ${request.origin}${request.path}`, fetchHeaders.get(request));
    },
  'undici:request:headers': ({
    request,
    response,
  }: {
    request: FetchRequest;
    response: { headers: Buffer[] };
  }) => void fetchHeaders.set(request, response.headers.join(' ')),
  'http.client.request.start':
    ({ request }: { request: ClientRequest & { res?: IncomingMessage } }) =>
    () => {
      requireInternals('ClientRequest', request);
      if (request.destroyed || request.res?.complete) return 'done';
      return describeHttp(
        `${request.method} ${request.protocol}//${String(request.getHeader('host'))}${request.path}`,
        request.res?.headers['content-type'],
      );
    },
  child_process: ({ process: child }: { process: ChildProcess }, scope) => scope && probeChild(child, scope),
};

interface FetchRequest {
  method: string;
  origin: string;
  path: string;
  upgrade: string | null;
  completed: boolean;
  aborted: boolean;
}

interface SocketHandle {
  bytesRead: number;
  bytesWritten: number;
  hasRef(): boolean | undefined;
}

const requestLabels: Record<string, string> = {
  FSREQCALLBACK: 'a file operation',
  FSREQPROMISE: 'a file operation',
  FILEHANDLECLOSEREQ: 'a file operation',
  GETADDRINFOREQWRAP: 'a DNS look-up',
  GETNAMEINFOREQWRAP: 'a DNS look-up',
  TCPCONNECTWRAP: 'a connection',
  PIPECONNECTWRAP: 'a connection',
  WRITEWRAP: 'a write to a socket',
  SHUTDOWNWRAP: 'a socket closing',
};

const fetchHeaders = new WeakMap<FetchRequest, string>();

function describeHttp(request: string, responseHeaders = ''): Pending {
  // The query may hold a key.
  const label = request.replace(/\?.*/, '');
  return /event-stream|ndjson|jsonl/.test(responseHeaders)
    ? { label: `the stream of ${label}`, hold: 'pace' }
    : { label, hold: 'step' };
}

function probeChild(child: ChildProcess & { _handle?: SocketHandle | null }, scope: Scope): Probe {
  let isClosed = false;
  child.once('close', () => (isClosed = true));
  const timeouts = scope.clock.timeoutsAroundNow();
  const age = new WorkLimit(GRACE);
  const input = scope.app?.stdin as Input | undefined;
  return () => {
    requireInternals('ChildProcess', child);
    if (isClosed || child._handle?.hasRef() === false || !child.spawnfile) return 'done';
    const label = `the child process ${basename(child.spawnfile)}`;
    if (input?.borrowers.get(child)?.isWaiting())
      return { label: `${label}, waiting for input`, hold: 'nothing' };
    const timers = child.killed ? [] : timeouts();
    const first = timers.findLast(({ hasRealTwin }) => !hasRealTwin);
    // A child gets a second at least, so that no host is too slow to start it before a very short timeout.
    const isOverdue = first !== undefined && age.hasSpent(Math.max(first.delay, GRACE));
    return { label, hold: 'step', timeouts: { timers, isOverdue } };
  };
}

/** A worker that answers within a second of its start does so at the same virtual time on every host. */
function probeWorker(worker: SocketHandle): Probe {
  const age = new WorkLimit(GRACE);
  let isNew = true;
  return () => {
    requireInternals('worker handle', worker);
    if (!worker.hasRef()) return 'done';
    isNew &&= !age.hasPassed();
    return { label: 'a worker thread', hold: isNew ? 'clock' : 'pace' };
  };
}

/** A socket that has written and heard nothing since is probably waiting for its answer. */
function probeSocket(socket: SocketHandle): Probe {
  let [read, written, until] = [0, 0, 0];
  let hold: Pending['hold'] = 'step';
  return () => {
    requireInternals('socket handle', socket);
    const isReferenced = socket.hasRef();
    if (isReferenced === undefined) return 'done';
    if (socket.bytesRead > read) [hold, until] = ['clock', realNow() + GRACE];
    else if (socket.bytesWritten > written) [hold, until] = ['step', realNow() + GRACE];
    [read, written] = [socket.bytesRead, socket.bytesWritten];
    if (!isReferenced) return undefined;
    return realNow() < until
      ? { label: 'an answer on a socket', hold }
      : { label: 'an idle socket', hold: 'nothing' };
  };
}

/** zlib keeps the chunk on its handle for as long as the thread pool works on it. */
function probeCompression(handle: WeakRef<{ buffer?: unknown }>): Probe {
  return () => {
    requireInternals('zlib handle');
    const zlib = handle.deref();
    if (!zlib) return 'done';
    return zlib.buffer ? { label: 'compression', hold: 'step' } : undefined;
  };
}

/** Only an asynchronous job is given an `ondone`. */
function probeCryptoJob(job: object): Probe {
  let callback: ((...args: unknown[]) => unknown) | undefined;
  let isDone = false;
  const ondone = (...args: unknown[]): unknown => ((isDone = true), callback?.apply(job, args));
  Object.defineProperty(job, 'ondone', {
    get: () => ondone,
    set(value: typeof callback) {
      callback = value;
    },
  });
  return () => {
    requireInternals('crypto job');
    return callback && !isDone ? { label: 'a crypto job', hold: 'step' } : 'done';
  };
}
