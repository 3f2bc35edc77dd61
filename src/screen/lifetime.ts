import { AsyncLocalStorage } from 'node:async_hooks';

export interface TestOutcome {
  name: string;
  failed: boolean;
}

type Close = (test: TestOutcome) => void | Promise<void>;

// Held on globalThis because a bundler or a linked install can load this module twice.
const shared = globalThis as { [key: symbol]: AsyncLocalStorage<Lifetime> | undefined };
const current = (shared[Symbol.for('inkproof.lifetime')] ??= new AsyncLocalStorage());

/**
 * Has the runner call `close` when the current test ends, or the current file if no test is running.
 * An error from `close` fails the test. The returned function withdraws the request.
 * Without the vitest plugin nothing calls it, and the caller closes the resource.
 */
export function closeAfterTest(close: Close): () => void {
  return current.getStore()?.add(close) ?? ((): void => {});
}

/** What a test, a file or a fixture has opened and not yet closed. */
export class Lifetime {
  readonly #open = new Set<Close>();

  /** The returned function withdraws `close`. */
  add(close: Close): () => void {
    this.#open.add(close);
    return () => void this.#open.delete(close);
  }

  /** Whatever `work` opens, at once or in its promises and callbacks, belongs to this lifetime. */
  run<T>(work: () => T): T {
    return current.run(this, work);
  }

  /** Closes all that is open, newest first, and then throws what went wrong. */
  async end({ name, failed }: TestOutcome): Promise<void> {
    const errors: unknown[] = [];
    for (const close of [...this.#open].reverse()) {
      try {
        if (this.#open.delete(close)) await close({ name, failed: failed || errors.length > 0 });
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors.length === 1 ? errors[0] : new AggregateError(errors);
  }
}
