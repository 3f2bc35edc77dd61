import { AsyncLocalStorage } from 'node:async_hooks';

export interface Live {
  /** Milliseconds for each command, and for each wait on a screen. */
  timeout: number;
}

// Held on globalThis because a bundler or a linked install can load this module twice.
const shared = globalThis as { [key: symbol]: AsyncLocalStorage<Live> | undefined };

/**
 * Holds a value only inside `describeLive`. It follows the async context, so that an ordinary suite running
 * at the same time keeps its private HOME.
 */
export const liveSuite: AsyncLocalStorage<Live> = (shared[Symbol.for('inkproof.live')] ??=
  new AsyncLocalStorage());
