import { AsyncLocalStorage } from 'node:async_hooks';

export interface Live {
  /** Milliseconds for each command, and for each wait on a screen. */
  timeout: number;
}

// Held on globalThis because a bundler or a linked install can load this module twice.
const shared = globalThis as { [key: symbol]: AsyncLocalStorage<Live> | undefined };

/** Set within `describeLive`, and by async context, so that a suite running beside it keeps its private HOME. */
export const liveSuite: AsyncLocalStorage<Live> = (shared[Symbol.for('inkproof.live')] ??=
  new AsyncLocalStorage());
