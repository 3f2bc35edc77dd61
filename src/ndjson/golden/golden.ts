// The work on a golden is in three folders:
// 1. `match` walks a golden and a raw stream together, and binds each ID where it first appears. What could match in
//    several ways, such as unordered events, is put off until the end, where one search with a budget pairs it all.
// 2. `accept` turns aligned runs into a draft of each line. The redaction defaults run only here, and to word
//    findings.
// 3. `revise` pairs the old golden's lines with the drafts, and keeps every part that still matches. The other parts
//    are the findings of a failed comparison.
import { writeFileSync } from 'atomically';
import { readOptionalFile } from '../../host/optional-file.js';
import type { UpdateMode } from '../../host/runners/test-runner.js';
import type { Finding } from '../../messages/finding.js';
import { InputError } from '../../messages/input-error.js';
import type { DiffOptions } from '../diff/diff.js';
import type { NdjsonInput } from '../redact/redact.js';
import { acceptRuns, readRun, showsSecret } from './accept/accept.js';
import { letClockTick } from './accept/clock.js';
import type { ReadRun } from './accept/drafter.js';
import { Facts } from './accept/facts.js';
import { isGolden } from './file.js';
import { matchesRun, type Run } from './match/run.js';
import { findDifferences } from './revise/differences.js';

/** Configures `toMatchNdjson`. */
export interface MatchOptions extends DiffOptions {
  /**
   * Sets how often a function runs when its golden is written. What varies between the runs becomes a
   * placeholder. With one run, placeholders are chosen by each value's shape and key, as in redaction.
   * @default 3
   */
  runs?: number | undefined;
}

export interface Policy {
  /** Which goldens may be written: `new` is the missing ones, and `all` the changed ones too. Default: `none`. */
  update?: UpdateMode | undefined;
  /** Gets a stream that passes, and takes over the writing of its golden. Default: a change is written at once. */
  onAccept?: ((stream: AcceptedStream) => void) | undefined;
  /** If the golden differs or is missing and may not be written, this gets the text that would accept this one run. */
  onPending?: ((text: string, stored: string | undefined) => void) | undefined;
}

export interface AcceptedStream {
  /** What the golden has to hold. */
  text: string;
  /** The golden does not hold that yet. */
  isChange: boolean;
  /** Whether the stream would also pass against a golden with this text. */
  matches: (text: string) => boolean;
}

export interface GoldenResult {
  status: 'matched' | 'written' | 'failed';
  /** Empty unless it failed. Lines are those of the stream. */
  findings: Finding[];
}

export interface Job {
  first: Run;
  runAgain: () => Promise<Run>;
  /** As in `MatchOptions`. */
  runs?: number | undefined;
}

/** Matches one stream against its golden, or writes the golden. A malformed stream throws. */
export function compareGolden(
  stream: NdjsonInput,
  path: string,
  options: DiffOptions = {},
  policy: Policy = {},
): GoldenResult {
  const run = { stream, options };
  const next = compare(run, path, policy);
  return 'status' in next ? next : accept([next.run], new Facts(), next.stored, path, policy);
}

/** Matches a job's first run against its golden. Only to write the golden does it run the job again, one run at a time. */
export async function compareJob(job: Job, path: string, policy: Policy): Promise<GoldenResult> {
  const since = Date.now();
  const next = compare(job.first, path, policy);
  if ('status' in next) return next;
  const { runs: count = DEFAULT_RUNS } = job;
  const facts = new Facts();
  const runs = [next.run];
  while (runs.length < count) {
    if (runs.length === count - 1)
      letClockTick(
        runs.map(({ events }) => events),
        since,
      );
    runs.push(readRun(await facts.time(job.runAgain)));
  }
  return accept(runs, facts, next.stored, path, policy);
}

export function checkRuns(runs: unknown): void {
  if (runs !== undefined && !(Number.isInteger(runs) && (runs as number) >= 1))
    throw new InputError('runs has to be a whole number from 1.');
}

const DEFAULT_RUNS = 3;
const EMPTY = { rule: 'stream/empty', message: 'The stream has no events.' };

/** The verdict, or what is needed to write the golden. */
function compare(
  run: Run,
  path: string,
  { update = 'none', onAccept, onPending }: Policy,
): GoldenResult | { run: ReadRun; stored: string | undefined } {
  const stored = readOptionalFile(path);
  const isMatch = stored !== undefined && matchesRun(stored, run);
  if (isMatch && !(update === 'all' && showsSecret(stored, readRun(run)))) {
    onAccept?.({ text: stored, isChange: false, matches: (text) => matchesRun(text, run) });
    return { status: 'matched', findings: [] };
  }
  const read = readRun(run);
  // Its golden would go on matching a command that crashed before its first line.
  if (read.events.length === 0) return fail(EMPTY);
  if (stored !== undefined && !isGolden(path, stored)) {
    const message = 'This file is no golden, so it is never overwritten.';
    return fail({ rule: 'golden/foreign', file: path, message });
  }
  if (update === 'all' || (update === 'new' && stored === undefined)) return { run: read, stored };

  const text = onPending && acceptRuns([read], new Facts(), stored ?? '', path);
  if (typeof text === 'string') onPending!(text, stored);
  return stored === undefined
    ? fail({ rule: 'golden/missing', file: path, message: 'The golden does not exist yet.' })
    : { status: 'failed', findings: findDifferences(stored, read, path) };
}

function accept(
  runs: ReadRun[],
  facts: Facts,
  stored: string | undefined,
  path: string,
  { onAccept }: Policy,
): GoldenResult {
  if (runs.some(({ events }) => events.length === 0)) return fail(EMPTY);
  const text = acceptRuns(runs, facts, stored ?? '', path);
  if (typeof text !== 'string') return { status: 'failed', findings: text };
  const isChange = text !== stored;
  if (onAccept) onAccept({ text, isChange, matches: (other) => runs.every((run) => matchesRun(other, run)) });
  else if (isChange) writeFileSync(path, text);
  return { status: isChange ? 'written' : 'matched', findings: [] };
}

function fail(finding: Omit<Finding, 'severity'>): GoldenResult {
  return { status: 'failed', findings: [{ severity: 'error', ...finding }] };
}
