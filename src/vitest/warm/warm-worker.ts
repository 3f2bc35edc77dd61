import { fileURLToPath } from 'node:url';
import { debuglog, isDeepStrictEqual } from 'node:util';
import type { PoolOptions, PoolWorker } from 'vitest/node';
import { swapEntry } from '../../host/runners/vitest.js';
import type { Answer, Order } from './entry.js';

/** vitest's own `ForksPoolWorker` or `ThreadsPoolWorker`. */
export type WorkerClass = new (options: PoolOptions) => PoolWorker;

const ENTRY = fileURLToPath(new URL('entry.js', import.meta.url));
/** How long a worker may take to stop and to forget a file, in milliseconds, before it is replaced. */
const PATIENCE = 10_000;
const debug = debuglog('inkproof');

/** The main process's end of one warm worker. vitest's own class starts it, and carries its messages and output. */
export class WarmWorker {
  readonly plain: PoolWorker;
  readonly #options: PoolOptions;
  readonly #vitestsEntry: string;
  readonly #ended: Promise<string>;
  #noteEnd!: (reason: string) => void;
  #hasEnded = false;
  #stopping: Promise<void> | undefined;

  private constructor(Plain: WorkerClass, options: PoolOptions) {
    this.#options = options;
    this.plain = new Plain({ ...options, execArgv: [...options.execArgv, '--expose-internals'] });
    this.#vitestsEntry = swapEntry(this.plain, ENTRY);
    this.#ended = new Promise((resolve) => (this.#noteEnd = resolve));
  }

  static async start(Plain: WorkerClass, options: PoolOptions): Promise<WarmWorker> {
    const worker = new WarmWorker(Plain, options);
    await worker.plain.start();
    worker.plain.on('error', (error) => worker.#noteEnd(String(error)));
    worker.plain.on('exit', () => {
      worker.#hasEnded = true;
      worker.#noteEnd('its worker has ended');
    });
    const refusal = await worker.#ask({ inkproof: 'load', entry: worker.#vitestsEntry });
    if (refusal === undefined) return worker;
    await worker.stop();
    throw new Error(
      `A warm worker could not start: ${refusal}. To do without, use inkproof({ warm: false }).`,
    );
  }

  /** Once vitest has `stopped` in it, has it forget its file and load vitest anew. It is retired if it cannot. */
  async forgetAfter(stopped: Promise<void>): Promise<WarmWorker | undefined> {
    const forget = async (): Promise<string | undefined> => {
      await stopped;
      return (
        (await this.#ask({ inkproof: 'reset' })) ?? this.#ask({ inkproof: 'load', entry: this.#vitestsEntry })
      );
    };
    const timer = setTimeout(() => this.#noteEnd('its worker did not answer'), PATIENCE);
    const refusal = await Promise.race([forget(), this.#ended]);
    clearTimeout(timer);
    return (await this.#keepUnless(refusal)) ? this : undefined;
  }

  /** Whether a fresh worker with these options would be the same. If not, this one is retired. */
  async isFitFor({ env, execArgv }: PoolOptions): Promise<boolean> {
    const isSame = isDeepStrictEqual([env, execArgv], [this.#options.env, this.#options.execArgv]);
    return this.#keepUnless(isSame ? await this.#ask({ inkproof: 'check' }) : 'its variables have changed');
  }

  async stop(): Promise<void> {
    // vitest would wait for ever for the exit of a process that a signal has ended already.
    if (!this.#hasEnded) await (this.#stopping ??= this.plain.stop());
  }

  async #keepUnless(refusal: string | undefined): Promise<boolean> {
    if (refusal === undefined) return true;
    debug('A warm worker is retired after a test file, because %s.', refusal);
    await this.stop();
    return false;
  }

  #ask(order: Order): Promise<string | undefined> {
    if (this.#hasEnded || this.#stopping) return this.#ended;
    const answer = new Promise<string | undefined>((resolve) => {
      const listener = (message: Partial<Answer> | undefined): void => {
        if (message?.inkproof !== 'answer') return;
        this.plain.off('message', listener);
        resolve(message.refusal);
      };
      this.plain.on('message', listener);
    });
    this.plain.send(order as never);
    return Promise.race([answer, this.#ended]);
  }
}
