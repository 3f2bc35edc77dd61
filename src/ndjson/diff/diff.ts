import { canonicalJson } from '../../json/canonical.js';
import { formatPath } from '../../json/selector.js';
import type { Finding } from '../../messages/finding.js';
import { rejectUnknownOptions } from '../../messages/suggest.js';
import { createEventNamer, USUAL_DISCRIMINATOR } from '../event-name.js';
import { type NdjsonInput, REDACT_OPTIONS, redactLocated, type RedactOptions } from '../redact/redact.js';
import type { Located } from '../redact/stream-rules.js';
import { type EventChange, findChanges, isChangeOfId } from './event-changes.js';

/** Configures `diffNdjson`. */
export interface DiffOptions extends RedactOptions {
  /**
   * Lists the fields whose values name an event. Without it, they are `type`, `subtype`, `event`,
   * `event.type`, `data.event`, `kind`, `action`, `Action` and `reason`.
   * @default `type`, `event` and the like.
   */
  discriminator?: readonly string[] | undefined;
}

export const DIFF_OPTIONS = [...REDACT_OPTIONS, 'discriminator'];

/**
 * Redacts two streams, and lists how the second differs from the first. An empty list means that they are
 * equal. Each finding's line is in the second stream.
 */
export function diffNdjson(expected: NdjsonInput, seen: NdjsonInput, options: DiffOptions = {}): Finding[] {
  rejectUnknownOptions('diffNdjson', options, DIFF_OPTIONS);
  const before = redactLocated(expected, { ...options, file: 'the first stream' });
  const after = redactLocated(seen, { ...options, file: options.file ?? 'the second stream' });
  return diffEvents(before, after, options);
}

/** Compares events that are redacted already. */
export function diffEvents(
  expected: readonly Located[],
  seen: readonly Located[],
  { discriminator = USUAL_DISCRIMINATOR, file }: DiffOptions,
): Finding[] {
  const nameOf = createEventNamer(discriminator);
  return toFindings(findChanges(expected, seen, nameOf), nameOf, file);
}

export function toFindings(
  changes: readonly EventChange[],
  nameOf: (event: unknown) => string,
  file: string | undefined,
): Finding[] {
  return changes.map((change) => ({
    severity: 'error',
    ...(file !== undefined && { file }),
    line: change.line,
    event: nameOf((change.kind === 'removed' ? change.expected : change.seen).event) || undefined,
    ...describe(change),
  }));
}

/** The first findings, for a person to read, and a sentence that counts them all. */
export function summarizeDiff(findings: readonly Finding[]): { findings: Finding[]; summary: string } {
  const count = `${findings.length.toLocaleString('en')} difference${findings.length === 1 ? '' : 's'}`;
  const summary =
    findings.length > MAX_SHOWN ? `${count}, of which these are the first ${MAX_SHOWN}.` : `${count}.`;
  return { findings: findings.slice(0, MAX_SHOWN), summary };
}

/** Two texts, cut if need be so that their first difference shows. */
export function excerptsAround(a: string, b: string, width: number): [string, string] {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const from = Math.max(a.length, b.length) > width && same > width / 2 ? same - Math.floor(width / 3) : 0;
  return [excerpt(a, from, width), excerpt(b, from, width)];
}

const MAX_SHOWN = 100;
const WIDTH = 100;

function describe(change: EventChange): Pick<Finding, 'rule' | 'message' | 'path' | 'expected' | 'seen'> {
  if (change.kind === 'added') {
    const seen = canonicalJson(change.seen.event);
    return { rule: 'diff/event-added', message: `New event: ${excerpt(seen, 0, 3 * WIDTH)}`, seen };
  }
  if (change.kind === 'removed') {
    const expected = canonicalJson(change.expected.event);
    const message = `Missing event (line ${change.expected.line} of the expected stream): ${excerpt(expected, 0, 3 * WIDTH)}`;
    return { rule: 'diff/event-removed', message, expected };
  }
  if (change.kind === 'moved') {
    const [expected, seen] = [`line ${change.expected.line}`, `line ${change.seen.line}`];
    // When events around it moved too, an event may be out of order and still on its old line.
    const message =
      expected === seen
        ? 'This event is out of order: in the expected stream, different events come before it.'
        : `This event moved from ${expected} of the expected stream.`;
    return { rule: 'diff/event-moved', message, expected, seen };
  }
  if (change.kind === 'form') {
    const { placeholder, expected, seen } = change.form;
    const path = formatPath(change.form.path) || undefined;
    const message = `${path ?? 'The event'} changed the form of its ${placeholder}: ${expected} → ${seen}`;
    return { rule: 'diff/form-changed', message, path, expected, seen };
  }

  const path = formatPath(change.field.path) || undefined;
  const subject = path ?? 'The event';
  const [expected, seen] = [canonicalJson(change.field.expected), canonicalJson(change.field.seen)];
  if (change.field.expected === undefined) {
    return { rule: 'diff/field-added', message: `${subject} is new: ${excerpt(seen)}`, path, seen };
  }
  if (change.field.seen === undefined) {
    const message = `${subject} is missing. It was ${excerpt(expected)}`;
    return { rule: 'diff/field-removed', message, path, expected };
  }
  const note = isChangeOfId(change) ? ' (another ID than the expected one)' : '';
  const message = `${subject} ${excerptsAround(expected, seen, WIDTH).join(' → ')}${note}`;
  return { rule: 'diff/field-changed', message, path, expected, seen };
}

function excerpt(text: string, from = 0, width = WIDTH): string {
  return `${from > 0 ? '…' : ''}${text.slice(from, from + width)}${text.length > from + width ? '…' : ''}`;
}

/** Whether a difference's message says more than its values do, such as why one does not match its placeholder. */
export function hasRemark({ rule, message }: Finding): boolean {
  // A value is JSON, so a closing bracket can only end a remark.
  return rule === 'diff/field-changed' && message.endsWith(')');
}
