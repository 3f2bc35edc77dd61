import { runInThisContext } from 'node:vm';

/** Node's own global object. Jest runs each test file in a context that has another. */
export const host = runInThisContext('globalThis') as typeof globalThis;

/**
 * The real `process`. Jest gives a test file a copy, which gets no error or exit events and has its own
 * `env`.
 */
export const hostProcess: NodeJS.Process = host.process;
