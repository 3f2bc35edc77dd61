import { AsyncLocalStorage } from 'node:async_hooks';
import { shared } from '../host/shared.js';

export interface Live {
  /** Milliseconds for each command, and for each wait on a screen. */
  timeout: number;
}

/**
 * Holds a value only inside `describeLive`. It follows the async context, so that an ordinary suite running
 * at the same time keeps its private HOME.
 */
export const liveSuite: AsyncLocalStorage<Live> = shared('live', () => new AsyncLocalStorage());
