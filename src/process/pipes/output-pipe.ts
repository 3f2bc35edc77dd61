import { closeSync, constants, fstatSync, readSync, statSync } from 'node:fs';
import { tolerate } from '../../host/tolerate.js';
import { openPipe, type Pipe } from '../fifo.js';

/** The pipe behind a command's stdout or stderr. Nothing is read from it until that is asked for. */
export class OutputPipe {
  readonly #pipe: Pipe = openPipe(constants.O_NONBLOCK);
  readonly #identity = fstatSync(this.#pipe.readEnd, { bigint: true });
  /** The first byte of what is waiting. Taking it makes no room, since the kernel frees only whole pages. */
  #first = 0;
  #buffer: Buffer = Buffer.allocUnsafe(capacity);
  #isOpen = true;

  /** For the command. The caller closes it. */
  get writeEnd(): number {
    return this.#pipe.writeEnd;
  }

  /** False once every writer has gone and all is read, or after `close()`. */
  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Whether a path, such as one under /proc/1/fd, leads to this pipe. */
  isAt(path: string): boolean {
    const found = tolerate(() => statSync(path, { bigint: true }));
    return found?.ino === this.#identity.ino && found.dev === this.#identity.dev;
  }

  hasOutput(): boolean {
    if (this.#first === 0) this.#first = this.#read(0, 1);
    return this.#first > 0;
  }

  /** Empties the pipe in one read, so that the writer can't add to it meanwhile. */
  take(): Buffer {
    const length = this.#first + this.#read(this.#first, capacity - this.#first);
    this.#first = 0;
    if (length < capacity) return Buffer.from(this.#buffer.subarray(0, length));
    const full = this.#buffer;
    this.#buffer = Buffer.allocUnsafe(capacity);
    return full;
  }

  /** A later write fails with EPIPE. */
  close(): void {
    this.#first = 0;
    this.#end(false);
  }

  #read(offset: number, length: number): number {
    if (!this.#isOpen) return 0;
    const count = tolerate(
      () => readSync(this.#pipe.readEnd, this.#buffer, offset, length, null),
      ['EAGAIN'],
    );
    if (count === 0) this.#end(true);
    return count ?? 0;
  }

  #end(haveWritersGone: boolean): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    closeSync(this.#pipe.readEnd);
    this.#pipe.retire(haveWritersGone);
  }
}

/** What a pipe holds, unless its writer has enlarged it. */
export const capacity = 65_536;
