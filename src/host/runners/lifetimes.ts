import { AsyncLocalStorage } from 'node:async_hooks';
import { basename } from 'node:path';
import { inspect } from 'node:util';
import { isPromise } from 'node:util/types';
import { shared } from '../shared.js';

export interface TestOutcome {
  name: string;
  failed: boolean;
}

export type Close = (test: TestOutcome) => void | Promise<void>;

/** What a test, a file or a fixture has opened and not yet closed. */
export class Lifetime {
  /** Maps each function that closes something to the one to call instead when the process is exiting. */
  readonly #open = new Map<Close, Close>();
  #hasEnded = false;

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** The returned function withdraws `close`. */
  add(close: Close, closeNow: Close = close): () => void {
    this.#open.set(close, closeNow);
    return () => void this.#open.delete(close);
  }

  /** Whatever `work` opens, at once or in its promises and callbacks, belongs to this lifetime. */
  run<T>(work: () => T): T {
    return running.run(this, work);
  }

  /** Closes all that is open, newest first, and then throws what went wrong. */
  async end({ name, failed }: TestOutcome): Promise<void> {
    this.#hasEnded = true;
    const errors: unknown[] = [];
    for (const close of [...this.#open.keys()].reverse()) {
      try {
        if (this.#open.delete(close)) await close({ name, failed: failed || errors.length > 0 });
      } catch (error) {
        errors.push(error);
      }
    }
    throwAll(errors);
  }

  /** Does what `end` does, in a process that is exiting. It cannot wait, so it throws only synchronous errors. */
  endNow({ name, failed }: TestOutcome): void {
    const errors: unknown[] = [];
    for (const [close, closeNow] of [...this.#open].reverse()) {
      try {
        const closing = this.#open.delete(close) && closeNow({ name, failed: failed || errors.length > 0 });
        if (isPromise(closing)) closing.catch(() => {});
      } catch (error) {
        errors.push(error);
      }
    }
    throwAll(errors);
  }
}

export const running: AsyncLocalStorage<Lifetime> = shared('lifetime', () => new AsyncLocalStorage());

/** For what is opened outside any test: at the top of a file, in a before-all hook, or by a plain script. */
export const fileLifetime: Lifetime = shared('file-lifetime', () => new Lifetime());

/** A test's lifetime. If its runner never ends it, the end of the file does. */
export function beginTest(name: string): { lifetime: Lifetime; end: (failed: boolean) => Promise<void> } {
  const lifetime = new Lifetime();
  const withdraw = fileLifetime.add(
    ({ failed }) => lifetime.end({ name, failed }),
    ({ failed }) => lifetime.endNow({ name, failed }),
  );
  return {
    lifetime,
    end(failed): Promise<void> {
      withdraw();
      return lifetime.end({ name, failed });
    },
  };
}

export function fileOutcome(path: string | undefined, failed = false): TestOutcome {
  return { name: basename(path ?? 'script'), failed };
}

function throwAll(errors: unknown[]): void {
  if (errors.length === 0) return;
  if (errors.length === 1) throw errors[0];
  // Some runners print only an error's own message.
  const messages = errors.map((error) => (error as Error | undefined)?.message ?? inspect(error));
  throw new AggregateError(errors, messages.join('\n\n'));
}
