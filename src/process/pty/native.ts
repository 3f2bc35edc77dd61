import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { requireMembers } from '../../host/members.js';

/**
 * The binding under node-pty's class. That class drops output that is unread at exit, and reports
 * the exit on a timer that fake timers stop. The binding is not public API, so the version is pinned.
 */
export interface NativePty {
  fork(
    file: string,
    args: string[],
    env: string[],
    cwd: string,
    columns: number,
    rows: number,
    uid: number,
    gid: number,
    utf8: boolean,
    macOsHelper: string,
    onExit: (code: number, signal: number) => void,
  ): { fd: number; pid: number; pty: string };
  resize(fd: number, columns: number, rows: number, pixelWidth: number, pixelHeight: number): void;
}

interface Pty {
  native: NativePty;
  macOsHelper: string;
}

/** Throws with the reason if there is no PTY to be had. */
export function loadPty(): Pty {
  if (process.platform === 'win32')
    throw new Error('inkproof has no PTY on Windows. Use WSL, or renderScreen.');
  const pty = requirePty(`${process.platform}-${process.arch}`);
  requireMembers('node-pty', pty, { function: ['native.fork', 'native.resize'] });
  return pty;
}

function requirePty(host: string): Pty {
  try {
    const require = createRequire(createRequire(import.meta.url).resolve('@lydell/node-pty'));
    const entry = require.resolve(`@lydell/node-pty-${host}`);
    const { native } = require(entry) as { native: NativePty };
    return { native, macOsHelper: join(dirname(entry), '..', 'prebuilds', host, 'spawn-helper') };
  } catch (error) {
    const reason = (error as Error).message.split('\n', 1)[0];
    throw new Error(
      `The optional package @lydell/node-pty did not load (${reason}). Install without --omit=optional.`,
      {
        cause: error,
      },
    );
  }
}
