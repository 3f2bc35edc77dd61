import { Readable, Writable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { WriteStream } from 'node:tty';

interface Size {
  readonly columns: number;
  readonly rows: number;
}

/** A stdout or stderr that is true to the terminal's size and has a TTY's methods. */
export function createOutput(size: Size, write: (text: string) => void): NodeJS.WriteStream {
  return new Output(size, write) as unknown as NodeJS.WriteStream;
}

/** A child process that has inherited stdin. */
export interface Borrower {
  isWaiting(): boolean;
  deliver(bytes: string): void;
}

/** A stdin that is a TTY. */
export class Input extends Readable {
  readonly isTTY: boolean = true;
  isRaw = false;
  /** While one of these waits for input, it gets the keys. */
  readonly borrowers: Map<object, Borrower> = new Map();

  #heldAnswers = '';

  get hasReader(): boolean {
    return (
      this.listenerCount('readable') > 0 || (this.listenerCount('data') > 0 && this.readableFlowing === true)
    );
  }

  get waitingBorrower(): Borrower | undefined {
    return this.borrowers.size === 0
      ? undefined
      : [...this.borrowers.values()].findLast((each) => each.isWaiting());
  }

  /** Runs the app's handlers before it returns, so that their errors are the caller's. */
  deliver(bytes: string | Buffer): void {
    this.push(bytes);
    if (this.listenerCount('readable') > 0) this.emit('readable');
    else this.read();
  }

  /** The terminal's answer to a query. As in a terminal, it waits while nothing reads stdin. */
  answer(bytes: string): void {
    if (this.hasReader) this.push(bytes);
    else this.#heldAnswers += bytes;
  }

  /** The answers that have been waiting, once something reads stdin. */
  takeAnswers(): string {
    const answers = this.#heldAnswers && this.hasReader ? this.#heldAnswers : '';
    if (answers) this.#heldAnswers = '';
    return answers;
  }

  setRawMode(isRaw: boolean): this {
    this.isRaw = isRaw;
    return this;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }

  override _read(): void {}
}

class Output extends Writable {
  readonly isTTY: boolean = true;
  readonly #size: Size;
  readonly #write: (text: string) => void;
  readonly #decoder = new StringDecoder();

  constructor(size: Size, write: (text: string) => void) {
    super({ decodeStrings: false });
    this.#size = size;
    this.#write = write;
    // Every component that follows the size adds a listener.
    this.setMaxListeners(0);
  }

  get columns(): number {
    return this.#size.columns;
  }

  get rows(): number {
    return this.#size.rows;
  }

  getColorDepth(): number {
    return 24;
  }

  hasColors(): boolean {
    return true;
  }

  override _write(chunk: string | Buffer, _: string, done: () => void): void {
    this.#write(this.#decoder.write(chunk));
    done();
  }
}

for (const name of ['cursorTo', 'moveCursor', 'clearLine', 'clearScreenDown', 'getWindowSize'] as const)
  Reflect.set(Output.prototype, name, Reflect.get(WriteStream.prototype, name));
