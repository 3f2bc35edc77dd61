import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import type { MatcherState } from 'vitest';
import { InputError } from '../json/input-error.js';
import { rejectUnknownOptions } from '../json/suggest.js';
import { DIFF_OPTIONS, type DiffOptions, summarizeDiff } from '../ndjson/diff.js';
import type { Finding } from '../ndjson/finding.js';
import { compareGolden } from '../ndjson/golden.js';
import type { NdjsonInput } from '../ndjson/redact.js';

/** One call of `toMatchNdjson`, for reporters. */
export interface GoldenRecord {
  /** Absolute. */
  path: string;
  findings: Finding[];
}

/** Fills in the record's findings, and gives the failure's message if there are any. */
export async function matchGolden(
  stream: unknown,
  record: GoldenRecord,
  options: DiffOptions,
  snapshots: MatcherState['snapshotState'],
  testId: string,
): Promise<string | undefined> {
  rejectUnknownOptions('toMatchNdjson', options, DIFF_OPTIONS);
  const input = Symbol.asyncIterator in Object(stream) ? await readAll(stream) : (stream as NdjsonInput);
  const existed = existsSync(record.path);
  let findings: Finding[];
  try {
    const result = compareGolden(input, record.path, { ...options, update: snapshots.snapshotUpdateState });
    if (result.status === 'written') (existed ? snapshots.updated : snapshots.added).increment(testId);
    if (result.status !== 'failed') return undefined;
    findings = result.findings;
  } catch (error) {
    if (!(error instanceof InputError) || error.line === undefined) throw error;
    findings = [
      {
        rule: 'stream/malformed',
        severity: 'error',
        line: error.line,
        message: error.reason.replace(/^./, (first) => first.toUpperCase()),
      },
    ];
  }

  const report = summarizeDiff(findings);
  record.findings = report.findings;
  const { rule } = findings[0]!;
  if (rule.startsWith('stream/'))
    report.summary = 'Nothing was compared or written. Fix what produced the stream.';
  else {
    snapshots.unmatched.increment(testId);
    report.summary = rule.startsWith('golden/')
      ? 'Write it with: vitest -u. Then commit it.'
      : `${report.summary} If the change is meant, accept it with: vitest -u`;
  }
  const { formatReports } = await import('../report/findings.js');
  const verb = rule.startsWith('diff/') ? 'does not match' : 'cannot be compared with';
  const title = `The stream ${verb} ${relative('.', record.path)}`;
  const shown = report.findings.map((finding) =>
    finding.file === record.path ? { ...finding, file: relative('.', record.path) } : finding,
  );
  return formatReports([{ title, findings: shown, summary: report.summary }]).trimEnd();
}

/** A stream of text or bytes, or of events, as `redactNdjsonEvents` gives. */
async function readAll(stream: unknown): Promise<NdjsonInput> {
  const items: unknown[] = [];
  for await (const item of stream as AsyncIterable<unknown>) items.push(item);
  if (items.every((item) => typeof item === 'string')) return items.join('');
  return items.every((item) => ArrayBuffer.isView(item)) ? Buffer.concat(items as Uint8Array[]) : items;
}
