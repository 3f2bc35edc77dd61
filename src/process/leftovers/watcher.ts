import { spawn, spawnSync } from 'node:child_process';
import { closeSync, ftruncateSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { openScratchFile } from '../../host/scratch-file.js';
import { perProcess } from '../../host/shared.js';
import { openPipe } from '../fifo.js';
import { spawnWithoutTerminals } from '../open-terminals.js';
import type { Leftover } from './leftover.js';

/** A line of the ledger. One with no leftover strikes out the earlier line with its id. */
export interface Entry {
  id: number;
  leftover?: Leftover;
}

/**
 * Has `leftover` cleared away if this process or thread ends with no chance to do so itself, as on SIGKILL.
 * The returned function cancels that.
 */
export function clearAwayIfKilled(leftover: Leftover): () => void {
  if (process.platform === 'win32') return () => {};
  // One watcher serves a worker however often it loads inkproof.
  return perProcess('watcher', () => new Watcher()).add(leftover);
}

/**
 * A shell in a session of its own, asleep on a pipe whose other end only this thread holds. However the
 * thread ends, the pipe closes. The shell then runs sweep.js if the ledger lists anything, and exits.
 * It is no child of this process, and keeps no event loop alive.
 */
class Watcher {
  readonly #ledger: number = openScratchFile('write');
  readonly #pending = new Set<number>();
  #size = 0;
  #nextId = 0;

  constructor() {
    const sweep = [process.execPath, fileURLToPath(new URL('sweep.js', import.meta.url))];
    // With none of our variables, it is not taken for a process of some sandbox that this one runs in.
    const env = { PATH: '/usr/bin:/bin', LD_LIBRARY_PATH: process.env['LD_LIBRARY_PATH'] };
    const options = { env, cwd: '/', detached: true };
    const args = ['-c', script, 'inkproof-watcher', ...sweep];
    const lifeline = isMainThread ? openPipe().readEnd : 'pipe';
    spawnWithoutTerminals(['ignore', 'ignore', 'ignore', this.#ledger, lifeline], (stdio) => {
      if (lifeline === 'pipe') {
        // A thread that is stopped closes its handles, then waits for the apps on its terminals to end, and
        // only then closes plain descriptors. So there the pipe has to be a handle.
        (spawn('/bin/sh', args, { ...options, stdio }).stdio[4] as Socket).unref();
      } else {
        spawnSync('/bin/sh', args, { ...options, stdio });
        closeSync(lifeline);
      }
    });
  }

  add(leftover: Leftover): () => void {
    const id = this.#nextId++;
    this.#pending.add(id);
    this.#append({ id, leftover });
    return () => {
      if (!this.#pending.delete(id)) return;
      if (this.#pending.size > 0) this.#append({ id });
      else ftruncateSync(this.#ledger, (this.#size = 0));
    };
  }

  /** Writing at a position leaves the offset, which the watcher shares, at the start. */
  #append(entry: Entry): void {
    this.#size += writeSync(this.#ledger, `\n${JSON.stringify(entry)}`, this.#size);
  }
}

/** The second `read` takes the ledger's first line, which is empty, and fails if there is none. */
const script = '{ read -r line <&4; read -r line <&3 && exec "$@" <&3; } &';
