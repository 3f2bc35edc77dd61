import { dirname, resolve } from 'node:path';
import { expect, type MatcherState } from 'vitest';
import { setRunnerGoldenCheck } from '../../assert/runner-check.js';
import type { Verdict } from '../../assert/verdict.js';
import { endAfter, testOfMatcher } from '../../host/runners/vitest.js';
import { rememberCaller } from '../../messages/caller.js';
import type { MatchOptions } from '../../ndjson/golden/golden.js';
import type { GoldenRecord } from '../goldens/match.js';
import { runningAttempt } from '../lifetimes/attempt.js';

declare module 'vitest' {
  interface Matchers {
    /**
     * Checks that a stream matches its golden file, and must be awaited. The stream is NDJSON as text, bytes,
     * an async stream or events, or a function that returns one of those. A function runs once to compare,
     * and several times to find what varies when the golden is written.
     *
     * The path is relative to the test file. `vitest -u` accepts a change, and a missing golden is written
     * except in CI. It cannot be used with `.not`.
     */
    toMatchNdjson(golden: string, options?: MatchOptions): Promise<void>;
  }
}

let matching: Promise<typeof import('../goldens/match.js')> | undefined;

expect.extend({ toMatchNdjson });
// Under vitest, `assertMatchesGolden` goes through this matcher, so it follows `-u` and the same limits on
// writing.
setRunnerGoldenCheck((stream, path, options) => toMatchNdjson.call(expect.getState(), stream, path, options));

function toMatchNdjson(
  this: MatcherState,
  stream: unknown,
  golden: string,
  options: MatchOptions = {},
): Promise<Verdict> {
  if (this.isNot) throw new Error('toMatchNdjson cannot be used with .not: any crash would pass.');
  if (typeof golden !== 'string' || golden === '') {
    throw new TypeError("toMatchNdjson needs a golden's path, as in toMatchNdjson('goldens/run.ndjson').");
  }
  const attempt = runningAttempt.getStore();
  const test = attempt?.test ?? testOfMatcher(this);
  const path = resolve(dirname(test?.file.filepath ?? this.testPath ?? '.'), golden);
  const record: GoldenRecord = { path, findings: [] };
  if (test) (test.meta.inkproofGoldens ??= []).push(record);

  // Every test file loads this module, and few of them call the matcher.
  const verdict = (matching ??= import('../goldens/match.js')).then(({ matchGolden }) =>
    matchGolden(stream, record, options, { state: this, test, attempt }),
  );
  endAfter(test, verdict);
  // An error that is thrown after the dynamic import has no line of the test file in its stack.
  const locate = rememberCaller(toMatchNdjson);
  return verdict.catch((error: Error) => Promise.reject(locate(error)));
}
