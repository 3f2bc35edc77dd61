import { relative } from 'node:path';
import { isAsyncIterable } from '../json/value.js';
import type { Finding } from '../messages/finding.js';
import { InputError } from '../messages/input-error.js';
import { isError } from '../messages/is-error.js';
import { rejectUnknownOptions } from '../messages/suggest.js';
import { DIFF_OPTIONS, summarizeDiff } from '../ndjson/diff/diff.js';
import {
  checkRuns,
  compareGolden,
  compareJob,
  type GoldenResult,
  type MatchOptions,
  type Policy,
} from '../ndjson/golden/golden.js';
import type { Run } from '../ndjson/golden/match/run.js';
import type { NdjsonInput } from '../ndjson/redact/redact.js';
import type { Verdict } from './verdict.js';

export interface GoldenVerdict extends Verdict, GoldenResult {}

export interface GoldenPolicy extends Policy {
  /** Completes "accept it with: " and "Write it with: ". It is called only after a failure. */
  acceptWith(): string | Promise<string>;
}

/** Matches a stream, or a job that gives one, against the golden at an absolute path. `caller` is the name that the user typed. */
export async function judgeGolden(
  caller: string,
  subject: unknown,
  path: string,
  options: MatchOptions,
  policy: GoldenPolicy,
): Promise<GoldenVerdict> {
  rejectUnknownOptions(caller, options, OPTIONS);
  const { runs, ...rest } = options;
  checkRuns(runs);
  let findings: Finding[];
  try {
    const result =
      typeof subject === 'function'
        ? await judgeJob(subject as () => unknown, path, options, policy)
        : compareGolden(
            isAsyncIterable(subject) ? await readAll(subject) : (subject as NdjsonInput),
            path,
            rest,
            policy,
          );
    if (result.status !== 'failed') return { ...result, pass: true, message: () => '' };
    findings = result.findings;
  } catch (error) {
    if (!(error instanceof InputError) || error.line === undefined) throw error;
    const message = error.reason.replace(/^./, (first) => first.toUpperCase());
    findings = [{ rule: 'stream/malformed', severity: 'error', line: error.line, message }];
  }

  const report = summarizeDiff(findings);
  const { rule } = findings[0]!;
  const acceptWith = await policy.acceptWith();
  let summary = `${report.summary} If the change is meant, accept it with: ${acceptWith}`;
  if (rule.startsWith('stream/')) summary = 'Nothing was compared or written. Fix what produced the stream.';
  if (rule.startsWith('golden/')) summary = `Write it with: ${acceptWith}. Then commit it.`;
  if (rule === 'golden/unstable') summary = 'Nothing was written, since the golden would fail on some runs.';
  if (rule === 'golden/foreign') summary = 'Give the golden a file of its own, such as goldens/run.ndjson.';

  const { formatReports } = await import('../report/findings/formats.js');
  const verb = rule.startsWith('diff/')
    ? 'does not match'
    : rule === 'golden/unstable'
      ? 'cannot be written to'
      : 'cannot be compared with';
  const file = relative('.', path);
  const shown = report.findings.map((finding) => (finding.file === path ? { ...finding, file } : finding));
  const text = formatReports([{ title: `The stream ${verb} ${file}`, findings: shown, summary }]).trimEnd();
  return { status: 'failed', findings, pass: false, message: () => text };
}

const OPTIONS = [...DIFF_OPTIONS, 'runs'];

/**
 * The working folder and the environment belong to every test in this process, so a job is called as it is. It runs
 * in different folders if it makes its own, as `runCli` and `createSandbox` do.
 */
async function judgeJob(
  job: () => unknown,
  path: string,
  { runs, ...options }: MatchOptions,
  policy: Policy,
): Promise<GoldenResult> {
  let count = 0;
  async function runAgain(): Promise<Run> {
    count++;
    try {
      const stream = await job();
      return { stream: isAsyncIterable(stream) ? await readAll(stream) : (stream as NdjsonInput), options };
    } catch (cause) {
      const reason = isError(cause) ? cause.message : String(cause);
      const when =
        count === 1
          ? ''
          : ` on run ${count}, while its golden was measured. If it can run only once, pass { runs: 1 }`;
      throw new Error(`The job failed${when}: ${reason}`, { cause });
    }
  }
  return compareJob({ first: await runAgain(), runAgain, runs }, path, policy);
}

/** A stream of text or bytes, or of events. */
async function readAll(stream: AsyncIterable<unknown>): Promise<NdjsonInput> {
  const items: unknown[] = [];
  for await (const item of stream) items.push(item);
  if (items.every((item) => typeof item === 'string')) return items.join('');
  return items.every((item) => ArrayBuffer.isView(item)) ? Buffer.concat(items as Uint8Array[]) : items;
}
