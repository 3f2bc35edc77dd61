import { runInThisContext } from 'node:vm';

/** Node's own global object. Jest runs each test file in a context that has another. */
export const host = runInThisContext('globalThis') as typeof globalThis;

/** Jest gives a test file a copy of `process`, which hears of no error or exit, and whose variables are its own. */
export const hostProcess: NodeJS.Process = host.process;
