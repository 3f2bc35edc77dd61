import { closeSync, openSync, readlinkSync, readSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { tolerate } from '../tolerate.js';
import { readProc } from './proc.js';
import { type Look, realNow } from './activity.js';

/** What a sleeping thread waits for. `timeout` is in milliseconds. */
export interface Sleep {
  reading: Look['reading'];
  timeout: number;
}

export const canReadSleeps: boolean = process.platform === 'linux' && ['x64', 'arm64'].includes(process.arch);

/** Decodes the system call that a thread is in. Gives nothing if the thread is running, or is in mid-write. */
export function readSleep(thread: string, terminal: string): Sleep | undefined {
  const line = readProc(`${thread}/syscall`);
  // A setuid program, such as sudo, shows nothing.
  if (line === undefined) return { reading: 'watching', timeout: 0 };
  const wait = decodeLine(line, thread);
  if (!wait) return undefined;
  const hasTerminal = tolerate(() =>
    wait
      .fds(wait.call === 'write' ? writable : readable)
      .some((fd) => isTerminal(`/proc/${thread}/fd/${fd}`, terminal)),
  );
  if (hasTerminal === undefined || (hasTerminal && wait.call === 'write')) return undefined;
  return {
    reading: !hasTerminal ? 'no' : wait.call === 'read' ? 'blocked' : 'watching',
    timeout: wait.timeout,
  };
}

/** A thread is `blocked` in a write, or watches for room among other things for this many milliseconds. */
export type WaitForRoom = 'blocked' | number;

/** Gives nothing unless the thread sleeps until it can write to a descriptor that `isWanted`. */
export function readWaitForRoom(thread: string, isWanted: (fd: number) => boolean): WaitForRoom | undefined {
  const wait = decodeLine(readProc(`${thread}/syscall`) ?? 'running', thread);
  if (!wait || !tolerate(() => wait.fds(writable).some(isWanted))) return undefined;
  return wait.call === 'write' ? 'blocked' : wait.timeout;
}

interface Wait {
  call: string | undefined;
  /** The descriptors for which it awaits that event. */
  fds(event: number): number[];
  timeout: number;
}

function decodeLine(line: string, thread: string): Wait | undefined {
  if (line.startsWith('running')) return undefined;
  const [number, ...args] = line.trim().split(' ').map(BigInt);
  // The thread may move on while it is being read.
  return tolerate(() => decode(systemCalls[Number(number)], args, new ThreadView(thread)));
}

// From the kernel's arch/x86/entry/syscalls/syscall_64.tbl and include/uapi/asm-generic/unistd.h.
// oxfmt-ignore
const systemCalls: Record<number, string> = process.arch === 'x64'
  ? { 0: 'read', 19: 'read', 275: 'read', 1: 'write', 20: 'write', 7: 'poll', 271: 'ppoll', 23: 'select', 270: 'pselect',
      232: 'epoll', 281: 'epoll', 441: 'epoll2', 35: 'nanosleep', 230: 'clock_nanosleep', 202: 'futex' }
  : { 63: 'read', 65: 'read', 76: 'read', 64: 'write', 66: 'write', 73: 'ppoll', 72: 'pselect',
      22: 'epoll', 441: 'epoll2', 101: 'nanosleep', 115: 'clock_nanosleep', 98: 'futex' };

function decode(call: string | undefined, args: bigint[], thread: ThreadView): Wait {
  const [a = 0n, b = 0n, c = 0n, d = 0n, e = 0n] = args;
  const wait = (timeout: number, fds: Wait['fds'] = () => []): Wait => ({ call, fds, timeout });
  const polled: Wait['fds'] = (event) => thread.polled(a, int(b), event);
  const selected: Wait['fds'] = (event) => thread.selected(event === readable ? b : c, int(a));
  const epolled: Wait['fds'] = (event) => thread.epolled(int(a), event);
  switch (call) {
    case 'read':
      return wait(Infinity, (event) => (event === readable ? [int(a)] : []));
    case 'write':
      return wait(Infinity, (event) => (event === writable ? [int(a)] : []));
    case 'poll':
      return wait(milliseconds(c), polled);
    case 'ppoll':
      return wait(thread.time(c), polled);
    case 'select':
      return wait(thread.time(e, 1e3), selected);
    case 'pselect':
      return wait(thread.time(e), selected);
    case 'epoll':
      return wait(milliseconds(d), epolled);
    case 'epoll2':
      return wait(thread.time(d), epolled);
    case 'nanosleep':
      return wait(thread.time(a));
    case 'clock_nanosleep':
      return wait(b & absoluteTime ? until(thread.time(c)) : thread.time(c));
    case 'futex':
      return wait(b & 0x7fn ? until(thread.time(d)) : thread.time(d));
    default:
      return wait(Infinity);
  }
}

function isTerminal(descriptor: string, terminal: string): boolean {
  const target = tolerate(() => readlinkSync(descriptor));
  return target === terminal || target === '/dev/tty';
}

const absoluteTime = 1n;
const readable = 1;
const writable = 4;
const startSinceBoot: number = Number(process.hrtime.bigint()) / 1e6 - realNow();

class ThreadView {
  constructor(private readonly path: string) {}

  /** The descriptors that an epoll instance watches for an event. */
  epolled(epoll: number, event: number): number[] {
    const entries = (readProc(`${this.path}/fdinfo/${epoll}`) ?? '').matchAll(
      /^tfd:\s*(\d+) events:\s*(\w+)/gm,
    );
    return [...entries].filter(([, , events]) => parseInt(events!, 16) & event).map(([, fd]) => Number(fd));
  }

  /** The same, from an array of `struct pollfd`. */
  polled(address: bigint, count: number, event: number): number[] {
    const entries = this.#memory(address, count * 8);
    const offsets = Array.from({ length: count }, (_, index) => index * 8);
    return offsets.filter((at) => entries.readInt16LE(at + 4) & event).map((at) => entries.readInt32LE(at));
  }

  /** The same, from an `fd_set`. */
  selected(address: bigint, count: number): number[] {
    const bits = this.#memory(address, Math.ceil(count / 8));
    return Array.from({ length: count }, (_, fd) => fd).filter((fd) => bits[fd >> 3]! & (1 << (fd & 7)));
  }

  /** A `timespec` in milliseconds, or a `timeval`, which has 1e3 parts to the millisecond. */
  time(address: bigint, parts: number = 1e6): number {
    if (address === 0n) return Infinity;
    const time = this.#memory(address, 16);
    return Number(time.readBigInt64LE(0)) * 1000 + Number(time.readBigInt64LE(8)) / parts;
  }

  #memory(address: bigint, length: number): Buffer {
    const bytes = Buffer.alloc(length);
    if (address === 0n) return bytes;
    const fd = openSync(`/proc/${this.path}/mem`, 'r');
    try {
      readSync(fd, bytes, 0, length, address);
    } finally {
      closeSync(fd);
    }
    return bytes;
  }
}

function int(register: bigint): number {
  return Number(BigInt.asIntN(32, register));
}

function milliseconds(register: bigint): number {
  return int(register) < 0 ? Infinity : int(register);
}

/** A deadline counts from 1970 or from boot, and only the first is ever this large. */
function until(deadline: number): number {
  return Math.max(0, deadline - realNow() - (deadline > 1e12 ? performance.timeOrigin : startSinceBoot));
}
