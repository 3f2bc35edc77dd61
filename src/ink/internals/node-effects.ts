// The places in Node at which code changes something outside its process. Files are caught in Node's native binding,
// which every function of `fs` looks up at each call, so a reference that a package took long ago is covered too.
import { syncBuiltinESMExports } from 'node:module';
import type { Socket } from 'node:net';
import { requireMembers } from '../../host/members.js';
import type { Overrides } from '../../host/overrides.js';
import { hostProcess } from '../../host/runners/host.js';

export type Effect =
  | { kind: 'file-write'; verb: string; path: string; isAppend: boolean }
  | { kind: 'child-process'; words: string[] }
  | { kind: 'signal'; signal: string }
  | { kind: 'network'; verb: 'connect to' | 'listen on' | 'look up' | 'send to'; place: Place };

/** An error for the caller, `discard` to send what is appended to a file nowhere, or nothing to let the effect happen. */
export type Verdict = Error | 'discard' | undefined;

export interface Place {
  host?: string | undefined;
  port?: number | string | undefined;
  /** Of a Unix socket. */
  path?: string | null | undefined;
}

type Functions = Record<string, (...args: never[]) => unknown>;
const load = process.getBuiltinModule.bind(process);
const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC, O_APPEND, O_EXCL } = load('node:fs').constants;

/** For each function of the binding that changes a file: a verb, and which arguments are paths that it changes. */
const fileChanges: [verb: string, paths: number[], names: string][] = [
  ['write', [0], 'mkdtemp'],
  ['write', [1], 'copyFile cpSyncOverrideFile cpSyncCopyDir symlink'],
  ['link', [0, 1], 'link'],
  ['move', [0, 1], 'rename'],
  ['create', [0], 'mkdir'],
  ['delete', [0], 'unlink rmdir rmSync'],
  ['change', [0], 'chmod chown lchown utimes lutimes'],
];
/** For those that open a file: which argument has the flags. */
const fileOpenings = { open: 1, openFileHandle: 1, readFileUtf8: 1, writeFileUtf8: 2 };

/** Asks `judge` before each effect. */
export function interceptEffects(overrides: Overrides, judge: (effect: Effect) => Verdict): void {
  const binding = Reflect.get(hostProcess, 'binding') as (name: string) => Functions;
  const node = { fs: binding('fs'), sync: binding('spawn_sync'), process: hostProcess };
  requireMembers('Node', node, {
    function: ['fs.open', 'fs.openFileHandle', 'fs.unlink', 'sync.spawn', 'process._getActiveHandles'],
  });
  function guard<Args extends unknown[]>(
    owner: object,
    name: string,
    effectsOf: (...args: Args) => Effect[],
    refuse?: (error: Error, self: never) => unknown,
  ): void {
    if (typeof Reflect.get(owner, name) !== 'function') return;
    const call = (outer: (...args: never[]) => unknown, self: unknown, args: Args): unknown => {
      const error = effectsOf(...args).reduce<Verdict>((first, each) => first ?? judge(each), undefined);
      if (error === 'discard') return Reflect.apply(outer, self, args.with(0, load('node:os').devNull));
      if (!error) return self === NEW ? Reflect.construct(outer, args) : Reflect.apply(outer, self, args);
      if (refuse) return refuse(error, self as never);
      throw error;
    };
    overrides.wrap(owner as Functions, name, {
      apply: call,
      construct: (outer, args: Args) => call(outer, NEW, args) as object,
    });
  }

  const changes = (verb: string, paths: unknown[], isAppend = false): Effect[] =>
    paths.flatMap((path) =>
      typeof path === 'number' ? [] : { kind: 'file-write', verb, path: String(path), isAppend },
    );
  for (const [verb, paths, names] of fileChanges) {
    for (const name of names.split(' '))
      guard(node.fs, name, (...args) =>
        changes(
          verb,
          args.filter((_, index) => paths.includes(index)),
        ),
      );
  }
  for (const [name, flags] of Object.entries(fileOpenings)) {
    const writes = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;
    guard(node.fs, name, (...args) => {
      const mode = Number(args[flags]);
      const isAppend = (mode & (O_APPEND | O_RDWR | O_EXCL)) === O_APPEND;
      return changes('write', mode & writes || name === 'writeFileUtf8' ? [args[0]] : [], isAppend);
    });
  }

  const start = (...words: unknown[]): Effect[] => [{ kind: 'child-process', words: words.map(String) }];
  const spawn = ({ file, args = [] }: { file: string; args?: string[] }): Effect[] =>
    start(file, ...args.slice(1));
  guard(node.sync, 'spawn', spawn);
  guard(load('node:child_process').ChildProcess.prototype, 'spawn', spawn, dropChild);
  guard(hostProcess, 'execve', (file) => start(file));
  guard(load('node:worker_threads'), 'Worker', () => start('a worker thread'));
  guard(hostProcess, 'kill', (_pid, signal: string | number = 'SIGTERM') =>
    signal === 0 ? [] : [{ kind: 'signal', signal: String(signal) }],
  );

  const [net, dns, udp] = [load('node:net'), load('node:dns'), load('node:dgram').Socket.prototype];
  const reach = (verb: 'connect to' | 'listen on' | 'look up' | 'send to', place: Place): Effect[] => [
    { kind: 'network', verb, place },
  ];
  guard(net.Socket.prototype, 'connect', (...args) => reach('connect to', placeOf(args)), dropSocket);
  guard(net.Server.prototype, 'listen', (...args) => reach('listen on', placeOf(args)));
  for (const name of ['send', 'connect', 'bind'])
    guard(udp, name, () => reach('send to', { host: 'a UDP socket' }));
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    for (const name of Object.keys(dns.promises).filter((each) => /^(lookup|resolve|reverse)/.test(each)))
      guard(owner, name, (host) => reach('look up', { host: String(host) }));
  }
  syncBuiltinESMExports();
}

/** Where the servers of this process listen, but for those that were told not to keep it alive. */
export function findOwnServers(): Place[] {
  const { Server } = load('node:net');
  const handles = (hostProcess as unknown as { _getActiveHandles(): unknown[] })._getActiveHandles();
  return handles.flatMap((handle): Place | [] => {
    const address = handle instanceof Server ? handle.address() : null;
    return typeof address === 'string' ? { path: address } : address ? { port: address.port } : [];
  });
}

const NEW = Symbol('new');

/** `connect` and `listen` take options, a path, or a port and a host. Node's own callers pass all that as one array. */
function placeOf(args: unknown[]): Place {
  const [first, second] = Array.isArray(args[0]) ? (args[0] as unknown[]) : args;
  if (typeof first === 'object') return first ?? {};
  if (typeof first === 'string' && Number.isNaN(Number(first))) return { path: first };
  return { port: Number(first), host: typeof second === 'string' ? second : undefined };
}

/** The child's handle exists already, and a step would wait for it. */
function dropChild(error: Error, child: { _handle: { close(): void } | null }): never {
  child._handle?.close();
  child._handle = null;
  throw error;
}

/** A connection fails a moment later, and holds back what is written to it until then. */
function dropSocket(error: Error, socket: Socket): Socket {
  Reflect.set(socket, 'connecting', true);
  process.nextTick(() => socket.destroy(error));
  return socket;
}
