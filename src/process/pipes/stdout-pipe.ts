import { execFileSync } from 'node:child_process';
import { constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/**
 * A real pipe, as a shell makes for `cli | head`. What Node calls a pipe is a socket, and closing
 * one with data unread can give the writer ECONNRESET, not the EPIPE that it is being tested for.
 */
export function createRealPipe(): { reader: Socket; writeEnd: number } {
  const folder = mkdtempSync(join(tmpdir(), 'inkproof-pipe-'));
  try {
    const path = join(folder, 'stdout');
    execFileSync('mkfifo', [path]);
    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    return { writeEnd: openSync(path, constants.O_WRONLY), reader: new Socket({ fd, writable: false }) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
