import { AsyncLocalStorage } from 'node:async_hooks';

export interface TestOutcome {
  name: string;
  failed: boolean;
}

type Close = (test: TestOutcome) => void | Promise<void>;

// Held on globalThis because a bundler or a linked install can load this module twice.
const shared = globalThis as { [key: symbol]: AsyncLocalStorage<Set<Close>> | undefined };
const open = (shared[Symbol.for('inkproof.lifetime')] ??= new AsyncLocalStorage());

/**
 * Has the runner call `close` when the current test ends, or the current file if no test is running.
 * An error from `close` fails the test. The returned function withdraws the request.
 * Without the vitest plugin nothing calls it, and the caller closes the resource.
 */
export function closeAfterTest(close: Close): () => void {
  const owned = open.getStore();
  owned?.add(close);
  return () => void owned?.delete(close);
}

/** Runs a test or a file, then closes what it left open, newest first. */
export async function runThenClose(run: () => Promise<void>, outcome: () => TestOutcome): Promise<void> {
  const owned = new Set<Close>();
  const errors: unknown[] = [];
  await open.run(owned, run).catch((error: unknown) => errors.push(error));
  for (const close of [...owned].reverse()) {
    const { name, failed } = outcome();
    try {
      if (owned.has(close)) await close({ name, failed: failed || errors.length > 0 });
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw errors.length === 1 ? errors[0] : new AggregateError(errors);
}
