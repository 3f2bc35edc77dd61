import { existsSync, readFileSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import type { Finding } from '../../messages/finding.js';
import { InputError } from '../../messages/input-error.js';
import { maskSecretsIn } from '../../secrets/shapes.js';
import { diffEvents, type DiffOptions } from '../diff/diff.js';
import { readLines } from '../lines.js';
import { type NdjsonInput, redactLocated, redactToText } from '../redact/redact.js';
import type { Located } from '../redact/stream-rules.js';

export type UpdateMode = 'none' | 'new' | 'all';

export interface GoldenOptions extends DiffOptions {
  /** Which goldens may be written: `new` is the missing ones, and `all` the changed ones too. Default: `none`. */
  update?: UpdateMode | undefined;
  /** Gets a stream that passes, and takes over the writing of its golden. Default: a change is written at once. */
  onAccept?: ((stream: AcceptedStream) => void) | undefined;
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

/** Redacts a stream and compares it with its golden, or writes the golden. A malformed stream throws. */
export function compareGolden(
  stream: NdjsonInput,
  golden: string,
  options: GoldenOptions = {},
): GoldenResult {
  const { update = 'none', onAccept } = options;
  const text = redactToText(stream, options);
  // Its golden would go on matching a command that crashed before its first line.
  if (text === '') return fail({ rule: 'stream/empty', message: 'The stream has no events.' });

  const compare = (bytes: Buffer): GoldenResult =>
    bytes.equals(Buffer.from(text))
      ? { status: 'matched', findings: [] }
      : compareStored(bytes, redactLocated(stream, options), golden, options);
  const matches = (other: string): boolean => compare(Buffer.from(other)).status === 'matched';

  const stored = existsSync(golden) ? readFileSync(golden) : undefined;
  const result = stored
    ? compare(stored)
    : fail({ rule: 'golden/missing', file: golden, message: 'The golden does not exist yet.' });
  if (result.status === 'matched') {
    onAccept?.({ text: String(stored), isChange: false, matches });
    return result;
  }
  if (update === 'none' || (update === 'new' && stored)) return result;

  if (onAccept) onAccept({ text, isChange: true, matches });
  else writeFileSync(golden, text);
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
