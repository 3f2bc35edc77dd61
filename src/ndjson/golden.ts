import { existsSync, readFileSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { InputError } from '../json/input-error.js';
import { diffEvents, type DiffOptions } from './diff.js';
import type { Finding } from './finding.js';
import { readLines } from './lines.js';
import { type NdjsonInput, redactLocated, redactToText } from './redact.js';
import { maskSecretsIn } from './secrets.js';
import type { Located } from './stream-rules.js';

export type UpdateMode = 'none' | 'new' | 'all';

export interface GoldenOptions extends DiffOptions {
  /** Which goldens may be written: `new` is the missing ones, and `all` the changed ones too. Default: `none`. */
  update?: UpdateMode | undefined;
}

export interface GoldenResult {
  status: 'matched' | 'written' | 'failed';
  /** Empty unless it failed. Lines are those of the stream. */
  findings: Finding[];
}

/** Redacts a stream and compares it with its golden, or writes the golden. A malformed stream throws. */
export function compareGolden(
  stream: NdjsonInput,
  golden: string,
  options: GoldenOptions = {},
): GoldenResult {
  const { update = 'none' } = options;
  const text = redactToText(stream, options);
  // Its golden would go on matching a command that crashed before its first line.
  if (text === '') return fail({ rule: 'stream/empty', message: 'The stream has no events.' });

  const stored = existsSync(golden) ? readFileSync(golden) : undefined;
  if (stored?.equals(Buffer.from(text))) return { status: 'matched', findings: [] };
  const result = stored
    ? compareStored(stored, redactLocated(stream, options), golden, options)
    : fail({ rule: 'golden/missing', file: golden, message: 'The golden does not exist yet.' });
  if (result.status === 'matched' || update === 'none' || (update === 'new' && stored)) return result;

  writeFileSync(golden, text);
  return { status: 'written', findings: [] };
}

function compareStored(stored: Buffer, seen: Located[], golden: string, options: DiffOptions): GoldenResult {
  const expected: Located[] = [];
  try {
    // Not redacted again: a rule that was added since would hide that the golden is out of date.
    readLines(stored, {
      exact: true,
      onLine: (event, line) => expected.push({ event: maskSecretsIn(event), line }),
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const message = `The golden cannot be read: ${error.reason}`;
    return fail({ rule: 'golden/malformed', file: golden, line: error.line, message });
  }
  const findings = diffEvents(expected, seen, options);
  return { status: findings.length === 0 ? 'matched' : 'failed', findings };
}

function fail(finding: Omit<Finding, 'severity'>): GoldenResult {
  return { status: 'failed', findings: [{ severity: 'error', ...finding }] };
}
