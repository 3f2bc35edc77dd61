import { AsyncLocalStorage } from 'node:async_hooks';
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expect, type MatcherState, type RunnerTestCase } from 'vitest';
import type { DiffOptions } from '../ndjson/diff.js';
import type { Finding } from '../ndjson/finding.js';

/** One call of `toMatchNdjson`, for reporters. */
export interface GoldenRecord {
  /** Absolute. */
  path: string;
  findings: Finding[];
}

declare module 'vitest' {
  interface Matchers {
    /**
     * Redacts NDJSON (text, bytes, a stream or events) and compares it with a golden, which is relative to the
     * test file. `vitest -u` accepts a change, and a missing golden is written except in CI.
     */
    toMatchNdjson(golden: string, options?: DiffOptions): Promise<void>;
  }
  interface TaskMeta {
    inkproofGoldens?: GoldenRecord[];
  }
}

/** The plugin runs each test in this scope. The global `expect` cannot tell concurrent tests apart. */
export const runningTest = new AsyncLocalStorage<RunnerTestCase>();

expect.extend({ toMatchNdjson });

function toMatchNdjson(
  this: MatcherState,
  stream: unknown,
  golden: string,
  options: DiffOptions = {},
): Promise<{ pass: boolean; message: () => string }> {
  if (this.isNot) throw new Error('toMatchNdjson cannot be used with .not: any crash would pass.');
  if (typeof golden !== 'string' || golden === '') {
    throw new TypeError("toMatchNdjson needs a golden's path, as in toMatchNdjson('goldens/run.ndjson').");
  }
  const task = runningTest.getStore() ?? (this.task as RunnerTestCase | undefined);
  const path = resolve(dirname(this.testPath ?? task?.file.filepath ?? '.'), golden);
  const record: GoldenRecord = { path, findings: [] };
  if (task) (task.meta.inkproofGoldens ??= []).push(record);

  // Every test file loads this module, and few of them call the matcher.
  const verdict = import('../assert/golden.js').then(async ({ judgeGolden }) => {
    const snapshots = this.snapshotState;
    const existed = existsSync(path);
    const policy = { update: snapshots.snapshotUpdateState, acceptWith: 'vitest -u' };
    const result = await judgeGolden('toMatchNdjson', stream, path, options, policy);
    record.findings = result.findings;
    if (result.status === 'written')
      (existed ? snapshots.updated : snapshots.added).increment(task?.id ?? '');
    if (!result.pass && !result.findings[0]!.rule.startsWith('stream/'))
      snapshots.unmatched.increment(task?.id ?? '');
    return result;
  });
  // If the test forgets to await, it still ends after the comparison, so that a failure fails the run.
  if (task) (task.promises ??= []).push(verdict.catch(() => {}));
  // An error from after the import has no frame in the test file.
  const caller = new Error();
  return verdict.then(
    ({ pass, message }) => ({ pass, message }),
    (error: Error) => {
      error.stack = caller.stack?.replace(/^.*/, () => String(error));
      throw error;
    },
  );
}
