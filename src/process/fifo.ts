import { spawnSync } from 'node:child_process';
import { closeSync, constants, existsSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { perProcess } from '../host/shared.js';

/** Both ends of a real pipe, as a shell makes for `a | b`. What Node calls a pipe is a socket. */
export interface Pipe {
  readEnd: number;
  writeEnd: number;
  /** Says that every holder has closed both ends, or else that one may not have. Call it once. */
  retire(isUnused: boolean): void;
}

/** Node can't make a pipe, so this opens a FIFO. `readFlags` are added to those of the read end. */
export function openPipe(readFlags: number = 0): Pipe {
  if (!canReopen) return withFifos(1, ([path]) => ({ ...openEnds(path!, readFlags), retire: () => {} }));
  if (spares.length === 0)
    spares.push(...withFifos(3, (paths) => paths.map((path) => openSync(path, O_PATH))));
  const fifo = spares.pop()!;
  return {
    ...openEnds(`/proc/self/fd/${fifo}`, readFlags),
    retire: (isUnused) => (isUnused ? void spares.push(fifo) : closeSync(fifo)),
  };
}

/**
 * Starting `mkfifo` costs a tenth of a short run, so on Linux a FIFO serves again. These descriptors only
 * name one that is no longer on disk. The kernel makes a fresh pipe each time that it is opened.
 */
const spares: number[] = perProcess('spare-fifos', () => []);
const canReopen: boolean = process.platform === 'linux' && existsSync('/proc/self/fd');
const O_PATH = 0o10000000;

function openEnds(path: string, readFlags: number): Omit<Pipe, 'retire'> {
  // Opening one end waits for the other, unless it is a read end that doesn't block.
  const first = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeEnd = openSync(path, constants.O_WRONLY);
  const readEnd = openSync(path, constants.O_RDONLY | readFlags);
  closeSync(first);
  return { readEnd, writeEnd };
}

function withFifos<Result>(count: number, open: (paths: string[]) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), 'inkproof-pipe-'));
  try {
    const paths = Array.from({ length: count }, (_, index) => join(folder, String(index)));
    const env = { PATH: `/usr/bin:/bin:${process.env['PATH']}` };
    const { error, status, stderr } = spawnSync('mkfifo', paths, { env, encoding: 'utf8' });
    if (status !== 0) throw new Error(`inkproof needs mkfifo, to make a pipe: ${error?.message ?? stderr}`);
    return open(paths);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
