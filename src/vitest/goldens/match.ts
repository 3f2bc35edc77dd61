import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { writeFileSync } from 'atomically';
import type { MatcherState, RunnerTestCase } from 'vitest';
import { judgeGolden } from '../../assert/golden.js';
import type { Verdict } from '../../assert/verdict.js';
import { execCommand, findPackageManager } from '../../host/packages/package-manager.js';
import { countSnapshot, updateModeOf } from '../../host/runners/vitest.js';
import type { Finding } from '../../messages/finding.js';
import type { AcceptedStream, MatchOptions } from '../../ndjson/golden/golden.js';
import { digest } from '../../report/stored/digest.js';
import { Attempt } from '../lifetimes/attempt.js';
import { claimGolden } from './claims.js';

/** One call of `toMatchNdjson`, for reporters. */
export interface GoldenRecord {
  /** Absolute. */
  path: string;
  findings: Finding[];
  /** Set if `-u` would not write the golden. */
  isReadOnly?: true;
  /** The failure was thrown, so the test went no further. */
  endsTest?: true;
  /** The first line of the failure's message. */
  headline?: string;
  /** What accepting would write. `before` is the digest of the stored golden, and `newLines` are not in it yet. */
  pending?: { before: string | undefined; after: string; newLines: string[]; isJob: boolean };
}

declare module 'vitest' {
  interface TaskMeta {
    inkproofGoldens?: GoldenRecord[];
  }
}

/** Where `toMatchNdjson` was called. There is no attempt without the plugin, and no test in `beforeAll`. */
interface Call {
  state: MatcherState;
  test: RunnerTestCase | undefined;
  attempt: Attempt | undefined;
}

/** Compares a stream with its golden, fills in the record, and writes the golden where vitest would write a snapshot. */
export async function matchGolden(
  stream: unknown,
  record: GoldenRecord,
  options: MatchOptions,
  call: Call,
): Promise<Verdict> {
  const { state, test } = call;
  // Neither may write a golden: `expect.poll` can see an unfinished stream, and `test.fails` expects a wrong one.
  const guard = state.poll ? 'expect.poll' : test?.fails ? 'test.fails' : undefined;
  const update = guard ? 'none' : updateModeOf(state);
  async function acceptWith(): Promise<string> {
    const command = execCommand(await findPackageManager('.'), ['vitest', '-u']);
    return guard ? `${command}, after you take the check out of ${guard}` : command;
  }

  function keepPending(after: string, stored: string | undefined): void {
    const before = stored === undefined ? undefined : digest(stored);
    const old = new Set(stored?.split(/\r?\n/));
    const newLines =
      stored === undefined ? [] : after.split(/\r?\n/).filter((line) => line && !old.has(line));
    record.pending = { before, after, newLines, isJob: typeof stream === 'function' };
  }

  let accepted: AcceptedStream | undefined;
  const { pass, message, findings } = await judgeGolden('toMatchNdjson', stream, record.path, options, {
    update,
    acceptWith,
    onAccept: (result) => (accepted = result),
    // Only the plugin's reporter keeps pending changes.
    onPending: call.attempt && !guard ? keepPending : undefined,
  });
  const isReadOnly = guard !== undefined || findings[0]?.rule === 'golden/foreign';
  Object.assign(record, { findings }, isReadOnly && { isReadOnly });
  if (!pass) record.headline = message().split('\n', 1)[0]!;
  if (!pass && !state.soft) record.endsTest = true;
  if (!pass && !guard && !findings[0]!.rule.startsWith('stream/')) countSnapshot(state, 'unmatched', test);
  // Under -u, a golden that matches is claimed too: a later test must not rewrite it.
  if (accepted && (accepted.isChange || update === 'all')) {
    const store = storeGolden.bind(undefined, record.path, accepted, call);
    if (test && mayRetry(test)) (call.attempt ?? followAttempt(test)).onceItPasses.push(store);
    else store();
  }
  return { pass, message };
}

function storeGolden(path: string, { text, isChange, matches }: AcceptedStream, { state, test }: Call): void {
  const file = relative('.', test?.file.filepath ?? state.testPath ?? '.');
  const earlier = claimGolden(path, { test: test ? `"${test.name}" in ${file}` : file, text });
  if (earlier && !matches(earlier.text)) {
    throw new Error(
      `${relative('.', path)} cannot hold this stream: ${earlier.test} has matched it with another. Give each stream a golden of its own.`,
    );
  }
  if (earlier || !isChange) return;
  countSnapshot(state, existsSync(path) ? 'updated' : 'added', test);
  writeFileSync(path, text);
}

function mayRetry({ retry }: RunnerTestCase): boolean {
  return ((typeof retry === 'object' ? retry.count : retry) ?? 0) > 0;
}

/** Without the plugin nothing tracks attempts, so this makes one that concludes when the test finishes. */
function followAttempt(test: RunnerTestCase): Attempt {
  const attempt = new Attempt(test);
  test.context.onTestFinished(() => attempt.conclude());
  return attempt;
}
