import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, resolve } from 'node:path';
import { expect, type RunnerTestCase } from 'vitest';
import type { CheckOptions, CheckResult } from '../contract/check.js';
import type { Contract } from '../contract/document.js';

declare module 'vitest' {
  interface Matchers {
    /**
     * Checks a stream against a loaded contract, `builtin:NAME`, or a path from the test file or else the
     * working folder. It is synchronous for a string or bytes. Await it for an async stream.
     */
    toSatisfyContract(contract: Contract | string | URL, options?: CheckOptions): unknown;
  }
}

expect.extend({
  toSatisfyContract(stream: string, source: Contract | string | URL, options?: CheckOptions) {
    if (!source) {
      throw new TypeError(
        "toSatisfyContract needs a contract, as in toSatisfyContract('contracts/app.contract.yaml').",
      );
    }
    // Every test file loads this one, and few of them check a contract.
    const require = createRequire(import.meta.url);
    const { checkStream } = require('../contract/check.js') as typeof import('../contract/check.js');
    const { reportOf } = require('../contract/verdict.js') as typeof import('../contract/verdict.js');
    const { formatReports } = require('../report/findings.js') as typeof import('../report/findings.js');

    const name = typeof source === 'object' && 'name' in source ? source.name : String(source);
    const conclude = (result: CheckResult): { pass: boolean; message: () => string } => {
      const title = `Expected the stream ${result.ok ? 'not ' : ''}to satisfy ${name}`;
      return { pass: result.ok, message: () => formatReports([reportOf(title, result)]).trimEnd() };
    };
    const beside = typeof source === 'string' && resolve(dirname(this.testPath ?? '.'), source);
    const result = checkStream(beside && existsSync(beside) ? beside : source, stream, options) as
      | CheckResult
      | Promise<CheckResult>;
    if (!(result instanceof Promise)) return conclude(result);
    // If the test forgets to await, it still ends after the check, so that a failure fails the run.
    const task = this.task as RunnerTestCase | undefined;
    if (task) (task.promises ??= []).push(result.catch(() => {}));
    return result.then(conclude);
  },
});
