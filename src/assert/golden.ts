import { relative } from 'node:path';
import type { Finding } from '../messages/finding.js';
import { InputError } from '../messages/input-error.js';
import { rejectUnknownOptions } from '../messages/suggest.js';
import { DIFF_OPTIONS, type DiffOptions, summarizeDiff } from '../ndjson/diff/diff.js';
import { compareGolden, type GoldenOptions, type GoldenResult } from '../ndjson/golden/golden.js';
import type { NdjsonInput } from '../ndjson/redact/redact.js';
import type { UpdatePolicy } from './update-mode.js';
import type { Verdict } from './verdict.js';

export interface GoldenVerdict extends Verdict, GoldenResult {}

/** Compares a stream with the golden at an absolute path. `caller` is the name that the user typed. */
export async function judgeGolden(
  caller: string,
  stream: unknown,
  path: string,
  options: DiffOptions,
  { update, acceptWith, onAccept }: UpdatePolicy & Pick<GoldenOptions, 'onAccept'>,
): Promise<GoldenVerdict> {
  rejectUnknownOptions(caller, options, DIFF_OPTIONS);
  const input = Symbol.asyncIterator in Object(stream) ? await readAll(stream) : (stream as NdjsonInput);
  let findings: Finding[];
  try {
    const result = compareGolden(input, path, { ...options, update, onAccept });
    if (result.status !== 'failed') return { ...result, pass: true, message: () => '' };
    findings = result.findings;
  } catch (error) {
    if (!(error instanceof InputError) || error.line === undefined) throw error;
    const message = error.reason.replace(/^./, (first) => first.toUpperCase());
    findings = [{ rule: 'stream/malformed', severity: 'error', line: error.line, message }];
  }

  const report = summarizeDiff(findings);
  const { rule } = findings[0]!;
  let summary = `${report.summary} If the change is meant, accept it with: ${acceptWith}`;
  if (rule.startsWith('stream/')) summary = 'Nothing was compared or written. Fix what produced the stream.';
  if (rule.startsWith('golden/')) summary = `Write it with: ${acceptWith}. Then commit it.`;

  const { formatReports } = await import('../report/findings/formats.js');
  const verb = rule.startsWith('diff/') ? 'does not match' : 'cannot be compared with';
  const file = relative('.', path);
  const shown = report.findings.map((finding) => (finding.file === path ? { ...finding, file } : finding));
  const text = formatReports([{ title: `The stream ${verb} ${file}`, findings: shown, summary }]).trimEnd();
  return { status: 'failed', findings: report.findings, pass: false, message: () => text };
}

/** A stream of text or bytes, or of events, as `redactNdjsonEvents` gives. */
async function readAll(stream: unknown): Promise<NdjsonInput> {
  const items: unknown[] = [];
  for await (const item of stream as AsyncIterable<unknown>) items.push(item);
  if (items.every((item) => typeof item === 'string')) return items.join('');
  return items.every((item) => ArrayBuffer.isView(item)) ? Buffer.concat(items as Uint8Array[]) : items;
}
