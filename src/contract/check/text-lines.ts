import stripAnsi from 'strip-ansi';
import type { Finding } from '../../messages/finding.js';
import type { MalformedLine } from '../../ndjson/lines.js';
import type { SecretGuard } from './forbid.js';

/** A line that starts like an event is a broken event. Were it taken for text, no schema would ever see it. */
export function isTextLine({ cause, text }: MalformedLine): boolean {
  return cause !== 'encoding' && !/^\s*(?:\{\s*"|\["[^"]*",)/.test(stripAnsi(text));
}

/** The secrets in a line of text, which is searched in the form that a golden holds it in. */
export function scanTextLine(guard: SecretGuard, line: number, raw: string): Finding[] {
  const event = { $text: stripAnsi(raw) };
  const text = JSON.stringify(event);
  return guard.suspects(text) ? guard.scan({ name: '', line, text, event }) : [];
}
