import { spawnSync } from 'node:child_process';
import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { Socket, type SocketConstructorOpts } from 'node:net';
import { constants as os } from 'node:os';
import { StringDecoder } from 'node:string_decoder';
import { clearInterval, setInterval } from 'node:timers';
import { ReadStream } from 'node:tty';
import { tolerate } from '../../host/tolerate.js';
import type { Exit } from '../../screen/screen.js';
import type { Launch } from '../launch.js';
import { forkWithoutTerminals } from '../open-terminals.js';
import { loadPty } from './native.js';

export interface TerminalListener {
  output(text: string): void;
  /** Comes after the last output. */
  exit(exit: Exit): void;
}

/** How the kernel treats input. */
export interface InputMode {
  /** Bytes reach the app as they come, not a line at a time. */
  raw: boolean;
  echo: boolean;
  /** Ctrl+C and the like become signals. */
  signals: boolean;
}

/** A process on a PTY, as bytes in and text out. */
export class PseudoTerminal {
  readonly pid: number;
  /** Such as `/dev/pts/3`. */
  readonly path: string;
  readonly #master: number;
  /** Held open because, once the last holder closes it, Node takes a short read for the end of the output. */
  readonly #slave: number;
  readonly #reader: { readonly destroyed: boolean; destroy(): void };
  readonly #buffer: Buffer = Buffer.allocUnsafe(65_536);
  readonly #decoder: StringDecoder = new StringDecoder();
  #isOpen = true;
  #lastMode: InputMode = { raw: false, echo: true, signals: true };

  constructor(
    { file, args, env, cwd }: Launch,
    columns: number,
    rows: number,
    private readonly listener: TerminalListener,
  ) {
    const { native, macOsHelper } = loadPty();
    const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
    const child = forkWithoutTerminals(() =>
      native.fork(file, args, variables, cwd, columns, rows, -1, -1, true, macOsHelper, (code, signal) =>
        this.#finish(code, signal),
      ),
    );
    this.pid = child.pid;
    this.path = child.pty;
    this.#master = child.fd;
    this.#slave = openSync(child.pty, constants.O_RDWR | constants.O_NOCTTY);
    // Bun's ReadStream is a file stream, which closes the terminal the first time that it finds nothing to read.
    this.#reader = ReadStream.prototype instanceof Socket ? this.#listen() : this.#poll();
  }

  /** Delivers all that the app has written so far, and says whether there was any. */
  drain(): boolean {
    let reads = 0;
    // Bounded, for an app that prints without end. The kernel holds far less than this.
    while (reads < 256 && this.#isReadable()) {
      const length = unlessNotReady(() => readSync(this.#master, this.#buffer));
      if (length === 0) break;
      this.#deliver(length);
      reads++;
    }
    return reads > 0;
  }

  /** Returns how many of the bytes the kernel had room for. */
  write(bytes: Buffer): number {
    return this.#isReadable() ? unlessNotReady(() => writeSync(this.#master, bytes)) : 0;
  }

  resize(columns: number, rows: number): void {
    loadPty().native.resize(this.#master, columns, rows, 0, 0);
  }

  /** Node has no `tcgetattr`, and every POSIX system has `stty`. After the exit, it is the mode that the app left. */
  inputMode(): InputMode {
    if (!this.#isOpen) return this.#lastMode;
    const env = { PATH: `/usr/bin:/bin:${process.env['PATH']}`, LC_ALL: 'C' };
    const { stdout, error } = spawnSync('stty', ['-a'], {
      stdio: [this.#slave, 'pipe', 'ignore'],
      env,
      encoding: 'utf8',
    });
    if (error) throw new Error(`spawnScreen needs stty, to read the terminal's mode: ${error.message}`);
    const flags = stdout.split(/\s+/);
    // macOS revokes the terminal when the app exits, and stty then lists nothing.
    const isOff = (flag: string): boolean => flags.includes(`-${flag}`);
    return (this.#lastMode = { raw: isOff('icanon'), echo: !isOff('echo'), signals: !isOff('isig') });
  }

  #listen(): ReadStream {
    // `onread` has no buffer of its own, so what it delivers stays in order with what `drain` reads.
    const onread = { buffer: this.#buffer, callback: (length: number) => this.#deliver(length) };
    const stream = new ReadStream(this.#master, { onread } as SocketConstructorOpts);
    // macOS revokes the terminal when the app exits. The exit is reported by itself.
    return stream.on('error', () => {}).resume();
  }

  #poll(): { destroyed: false; destroy(): void } {
    const timer = setInterval(() => this.drain(), 1);
    return {
      destroyed: false,
      destroy: (): void => {
        clearInterval(timer);
        closeSync(this.#master);
      },
    };
  }

  #isReadable(): boolean {
    return this.#isOpen && !this.#reader.destroyed;
  }

  #deliver(length: number): boolean {
    this.listener.output(this.#decoder.write(this.#buffer.subarray(0, length)));
    return true;
  }

  #finish(code: number, signalNumber: number): void {
    this.drain();
    this.listener.output(this.#decoder.end());
    // Most apps are killed as their screen closes, and nobody asks what those have left.
    if (signalNumber !== os.signals.SIGKILL) tolerate(() => this.inputMode());
    this.#isOpen = false;
    this.#reader.destroy();
    closeSync(this.#slave);
    const signal = (Object.keys(os.signals) as NodeJS.Signals[]).find(
      (name) => os.signals[name] === signalNumber,
    );
    this.listener.exit({ exitCode: signalNumber ? null : code, signal: signal ?? null, error: undefined });
  }
}

function unlessNotReady(transfer: () => number): number {
  return tolerate(transfer, ['EAGAIN', 'EIO']) ?? 0;
}
