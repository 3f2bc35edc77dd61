import type { ChildProcess } from 'node:child_process';
import { closeSync } from 'node:fs';
import type { Writable } from 'node:stream';
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';
import spawn from 'cross-spawn';
import type { Launch } from '../launch.js';
import { spawnWithoutTerminals } from '../open-terminals.js';
import { killTree } from '../process-tree.js';
import { realNow } from '../../host/activity/activity.js';
import { OutputPipe } from './output-pipe.js';
import { SlowReader } from './slow-reader.js';

export interface OutputListener {
  /** Whether something waits to see the output, so that it must not be left in the pipe for long. */
  isWaiting(): boolean;
  receive(stream: 'stdout' | 'stderr', chunk: Buffer): void;
}

/** A process whose stdout and stderr are real pipes. On Windows they are Node's own, which are real there. */
export class PipedChild {
  readonly child: ChildProcess;
  readonly #pipes: { stdout: OutputPipe; stderr: OutputPipe } | undefined;
  #isKilled = false;
  #wake = (): void => {};

  constructor({ file, args, cwd, env }: Launch, { isStdoutClosed }: { isStdoutClosed: boolean }) {
    if (process.platform === 'win32') {
      this.child = spawn(file, args, { cwd, env });
      return;
    }
    const { stdout, stderr } = (this.#pipes = { stdout: new OutputPipe(), stderr: new OutputPipe() });
    if (isStdoutClosed) stdout.close();
    let hasStarted = false;
    try {
      // A group of its own lets one signal reach everything that the command starts.
      this.child = spawnWithoutTerminals(['pipe', stdout.writeEnd, stderr.writeEnd], (stdio) =>
        spawn(file, args, { cwd, env, detached: true, stdio }),
      );
      hasStarted = this.child.pid !== undefined;
    } finally {
      for (const pipe of [stdout, stderr]) {
        closeSync(pipe.writeEnd);
        if (!hasStarted) pipe.close();
      }
    }
  }

  get stdin(): Writable {
    return this.child.stdin!;
  }

  get hasExited(): boolean {
    return (this.child.exitCode ?? this.child.signalCode) !== null;
  }

  closeStdout(): void {
    this.#pipes?.stdout.close();
    this.child.stdout?.destroy();
  }

  /** Kills all that the command started. Reading then stops, even if some process has escaped with a pipe. */
  kill(): void {
    killTree(this.child.pid!);
    this.#isKilled = true;
    this.#wake();
  }

  /** Resolves once the command has exited, and every process that held its pipes has closed them. */
  async readToEnd(listener: OutputListener): Promise<void> {
    // A command need not read its input.
    this.stdin.on('error', () => {});
    this.child.once('exit', () => this.#wake());
    await (this.#pipes ? this.#readPipes(this.#pipes, listener) : this.#readStreams(listener));
    this.stdin.destroy();
  }

  async #readStreams(listener: OutputListener): Promise<void> {
    for (const name of streams)
      this.child[name]!.on('data', (chunk: Buffer) => listener.receive(name, chunk));
    await new Promise<void>((resolve) => {
      this.child.once('close', resolve);
      this.#wake = (): void => void (this.#isKilled && this.hasExited && resolve());
    });
    for (const name of streams) this.child[name]!.destroy();
  }

  /** Node can't tell that a pipe has output without reading it, so this polls. How often it does changes no result. */
  async #readPipes(pipes: Record<'stdout' | 'stderr', OutputPipe>, listener: OutputListener): Promise<void> {
    const outputs = streams.map((name) => ({
      name,
      pipe: pipes[name],
      reader: new SlowReader(this.child.pid!, pipes[name]),
    }));
    await this.#pause(1);
    for (let idleRounds = 1; ;) {
      const isLast = this.hasExited && this.#isKilled;
      const hasRead = outputs
        .map((output) => this.#readIfDue(output, listener, idleRounds === 0))
        .includes(true);
      if (isLast || (this.hasExited && outputs.every(({ pipe }) => !pipe.isOpen))) break;
      idleRounds = hasRead ? 0 : idleRounds + 1;
      if (hasRead) await new Promise((resolve) => setImmediate(resolve));
      else await this.#pause(Math.min(listener.isWaiting() ? 2 : 8, 1 + idleRounds / 4));
    }
    for (const { pipe } of outputs) pipe.close();
  }

  /** Once the command has exited, what is left is read as it comes. */
  #readIfDue({ name, pipe, reader }: Output, listener: OutputListener, isInFlood: boolean): boolean {
    const isRefilled = (): boolean => (this.hasExited ? pipe.hasOutput() : reader.isRefilled());
    if (!pipe.hasOutput()) return false;
    if (!this.hasExited && !(isInFlood && isRefilled()) && !reader.isDue(listener.isWaiting())) return false;
    const end = realNow() + longestTurn;
    do listener.receive(name, reader.take());
    while (reader.isStreaming && soon(isRefilled) && realNow() < end);
    return true;
  }

  #pause(milliseconds: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, milliseconds);
      this.#wake = (): void => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}

interface Output {
  name: 'stdout' | 'stderr';
  pipe: OutputPipe;
  reader: SlowReader;
}

const streams = ['stdout', 'stderr'] as const;
/** Milliseconds for which a flood of output is read before the event loop gets a turn. */
const longestTurn = 5;
const neverSet = new Int32Array(new SharedArrayBuffer(4));

/** A writer refills a pipe in far less than the millisecond that a timer takes, so this waits in shorter steps. */
function soon(holds: () => boolean): boolean {
  for (let tries = 0; tries < 10; tries++) {
    if (holds()) return true;
    if (tries > 1) Atomics.wait(neverSet, 0, 0, 0.02);
  }
  return false;
}
