import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { expect } from 'vitest';
import type { CheckOptions } from '../../contract/check/check.js';
import type { Contract } from '../../contract/document/document.js';
import { endAfter, testOfMatcher } from '../../host/runners/vitest.js';
import { runningAttempt } from '../lifetimes/attempt.js';

declare module 'vitest' {
  interface Matchers {
    /**
     * Checks that a stream keeps a contract. The contract is a loaded one, `builtin:NAME`, or a path from the
     * test file or else the working folder. The check is synchronous for a string or bytes. Await it for an
     * async stream.
     */
    toSatisfyContract(contract: Contract | string | URL, options?: CheckOptions): unknown;
  }
}

let judge: typeof import('./contract-check.js') | undefined;

expect.extend({
  toSatisfyContract(stream: string, source: Contract | string | URL, options?: CheckOptions) {
    // Every test file loads this one, and few of them check a contract.
    judge ??= createRequire(import.meta.url)('./contract-check.js') as typeof import('./contract-check.js');
    const result = judge.judgeContract('toSatisfyContract', stream, source, options, (path) => {
      const beside = resolve(dirname(this.testPath ?? '.'), path);
      return existsSync(beside) ? beside : path;
    });
    if (result instanceof Promise) endAfter(runningAttempt.getStore()?.test ?? testOfMatcher(this), result);
    return result;
  },
});
