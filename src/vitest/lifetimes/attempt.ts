import { AsyncLocalStorage } from 'node:async_hooks';
import type { RunnerTestCase } from 'vitest';
import { shared } from '../../host/shared.js';

/** One try at a test. Each retry and each repeat is a new one. */
export class Attempt {
  /** Run after all that the attempt opened is closed, and only if it has passed. */
  readonly onceItPasses: (() => void)[] = [];
  readonly #earlierErrors: number;

  constructor(readonly test: RunnerTestCase) {
    this.#earlierErrors = test.result?.errors?.length ?? 0;
  }

  get failed(): boolean {
    const { result } = this.test;
    return result?.state === 'fail' || (result?.errors?.length ?? 0) > this.#earlierErrors;
  }

  conclude(): void {
    if (!this.failed && this.test.result?.state !== 'skip') for (const work of this.onceItPasses) work();
  }
}

/** The plugin runs each attempt in this scope. The global `expect` cannot tell concurrent tests apart. */
export const runningAttempt: AsyncLocalStorage<Attempt> = shared('attempt', () => new AsyncLocalStorage());
