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
  if (line.startsWith('running')) return undefined;
  const [number, ...args] = line.trim().split(' ').map(BigInt);
  const call = systemCalls[Number(number)];
  // The thread may move on while it is being read.
  return tolerate(() => decode(call, args, new ThreadView(thread, terminal)));
}

// From the kernel's arch/x86/entry/syscalls/syscall_64.tbl and include/uapi/asm-generic/unistd.h.
// oxfmt-ignore
const systemCalls: Record<number, string> = process.arch === 'x64'
  ? { 0: 'read', 19: 'read', 275: 'read', 1: 'write', 20: 'write', 7: 'poll', 271: 'ppoll', 23: 'select', 270: 'pselect',
      232: 'epoll', 281: 'epoll', 441: 'epoll2', 35: 'nanosleep', 230: 'clock_nanosleep', 202: 'futex' }
  : { 63: 'read', 65: 'read', 76: 'read', 64: 'write', 66: 'write', 73: 'ppoll', 72: 'pselect',
      22: 'epoll', 441: 'epoll2', 101: 'nanosleep', 115: 'clock_nanosleep', 98: 'futex' };

function decode(call: string | undefined, args: bigint[], thread: ThreadView): Sleep | undefined {
  const [a = 0n, b = 0n, c = 0n, d = 0n, e = 0n] = args;
  const watching = (fds: number[], timeout: number): Sleep => ({
    reading: fds.some((fd) => thread.isTerminal(fd)) ? 'watching' : 'no',
    timeout,
  });
  switch (call) {
    case 'read':
      return { reading: thread.isTerminal(int(a)) ? 'blocked' : 'no', timeout: Infinity };
    case 'write':
      return thread.isTerminal(int(a)) ? undefined : watching([], Infinity);
    case 'poll':
      return watching(thread.polled(a, int(b)), milliseconds(c));
    case 'ppoll':
      return watching(thread.polled(a, int(b)), thread.time(c));
    case 'select':
      return watching(thread.selected(b, int(a)), thread.time(e, 1e3));
    case 'pselect':
      return watching(thread.selected(b, int(a)), thread.time(e));
    case 'epoll':
      return watching(thread.epolled(int(a)), milliseconds(d));
    case 'epoll2':
      return watching(thread.epolled(int(a)), thread.time(d));
    case 'nanosleep':
      return watching([], thread.time(a));
    case 'clock_nanosleep':
      return watching([], b & absoluteTime ? until(thread.time(c)) : thread.time(c));
    case 'futex':
      return watching([], b & 0x7fn ? until(thread.time(d)) : thread.time(d));
    default:
      return watching([], Infinity);
  }
}

const absoluteTime = 1n;
const readable = 1;
const startSinceBoot: number = Number(process.hrtime.bigint()) / 1e6 - realNow();

class ThreadView {
  constructor(
    private readonly path: string,
    private readonly terminal: string,
  ) {}

  isTerminal(fd: number): boolean {
    const target = tolerate(() => readlinkSync(`/proc/${this.path}/fd/${fd}`));
    return target === this.terminal || target === '/dev/tty';
  }

  /** The descriptors that an epoll instance watches for input. */
  epolled(epoll: number): number[] {
    const entries = (readProc(`${this.path}/fdinfo/${epoll}`) ?? '').matchAll(
      /^tfd:\s*(\d+) events:\s*(\w+)/gm,
    );
    return [...entries]
      .filter(([, , events]) => parseInt(events!, 16) & readable)
      .map(([, fd]) => Number(fd));
  }

  /** The same, from an array of `struct pollfd`. */
  polled(address: bigint, count: number): number[] {
    const entries = this.#memory(address, count * 8);
    const offsets = Array.from({ length: count }, (_, index) => index * 8);
    return offsets
      .filter((at) => entries.readInt16LE(at + 4) & readable)
      .map((at) => entries.readInt32LE(at));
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
