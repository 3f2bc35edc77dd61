import type { PoolOptions, PoolWorker, TestProject, TestSpecification, WorkerRequest } from 'vitest/node';
import { type WorkerClass, WarmWorker } from './warm-worker.js';

const POOL_NAME = 'inkproof';

/** Runs some of a project's test files in workers that are kept from one file to the next. */
export class WarmPool {
  /** Each resolves, once its last file is forgotten, to a worker that can take another. */
  readonly #spares: Promise<WarmWorker | undefined>[] = [];
  readonly #project: TestProject;
  readonly #Plain: WorkerClass;
  #taken: readonly TestSpecification[] = [];
  #waiting = 0;

  constructor(project: TestProject, Plain: WorkerClass) {
    [this.#project, this.#Plain] = [project, Plain];
    const createPoolWorker = (options: PoolOptions): PoolWorker => this.#lend(options);
    Object.assign(project.config, { poolRunner: { name: POOL_NAME, createPoolWorker } });
    project.vitest.onClose(() => this.#retireSpares());
  }

  /** Takes these files of the run that is about to start. The others stay in the project's own pool. */
  take(specifications: readonly TestSpecification[]): void {
    for (const specification of specifications) Object.assign(specification, { pool: POOL_NAME });
    [this.#taken, this.#waiting] = [specifications, specifications.length];
  }

  /** In watch mode the workers stay for the next run. */
  async endRun(): Promise<void> {
    const { config, vitest } = this.#project;
    for (const specification of this.#taken) Object.assign(specification, { pool: config.pool });
    if (!vitest.config.watch) await this.#retireSpares();
  }

  /** vitest asks for a worker for each file, and stops it afterwards. It gets one that only seems to start and stop. */
  #lend(options: PoolOptions): PoolWorker {
    let worker: WarmWorker;
    let release: (() => void) | undefined;
    const listeners: Parameters<PoolWorker['on']>[] = [];
    const { name, cacheFs = false }: PoolWorker = new this.#Plain(options);
    return {
      name,
      cacheFs,
      start: async () => void (worker = await this.#borrow(options)),
      on(...listener): void {
        listeners.push(listener);
        worker.plain.on(...listener);
      },
      off: (...listener) => worker.plain.off(...listener),
      deserialize: (data) => worker.plain.deserialize(data),
      send: (message: WorkerRequest): void => {
        // vitest starts the next file without waiting for this stop, so that file has to know of the worker now.
        if (message.type === 'stop' && this.#needsMore()) {
          const stopped = new Promise<void>((resolve) => (release = resolve));
          this.#spares.push(worker.forgetAfter(stopped));
        }
        worker.plain.send(message);
      },
      async stop(): Promise<void> {
        for (const listener of listeners) worker.plain.off(...listener);
        await (release ? release() : worker?.stop());
      },
    };
  }

  #needsMore(): boolean {
    return this.#project.vitest.config.watch || this.#waiting > this.#spares.length;
  }

  async #borrow(options: PoolOptions): Promise<WarmWorker> {
    this.#waiting--;
    const spare = await this.#spares.shift();
    return spare && (await spare.isFitFor(options)) ? spare : WarmWorker.start(this.#Plain, options);
  }

  async #retireSpares(): Promise<void> {
    await Promise.all(this.#spares.splice(0).map(async (spare) => (await spare)?.stop()));
  }
}
