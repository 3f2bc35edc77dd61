import stripAnsi from 'strip-ansi';
import { quoteText } from '../messages/visible.js';
import { maskText } from '../secrets/secrets.js';

/** Why a line is not an event. */
export interface Fault {
  cause: 'text' | 'colour' | 'truncated' | 'pretty-printed' | 'array' | 'encoding' | 'syntax';
  /** A sentence or two for the user, with no secret in it. */
  reason: string;
}

export const UTF16: Fault = {
  cause: 'encoding',
  reason:
    'the stream is UTF-16, as Windows PowerShell writes with ">", and NDJSON is UTF-8. ' +
    'Save it with "| Out-File -Encoding utf8", or convert it with "iconv -f UTF-16 -t UTF-8".',
};

export const INVALID_UTF8: Fault = {
  cause: 'encoding',
  reason: 'this line is not valid UTF-8. Convert the stream from its own encoding, for example with iconv.',
};

export const JSON_ARRAY: Fault = {
  cause: 'array',
  reason: `this is a JSON array, and NDJSON has one event on each line. Convert it with: jq -c '.[]'`,
};

/** Names the likely cause of a line that `JSON.parse` refused with `parserMessage`. */
export function explainMalformed(text: string, parserMessage: string, isLast: boolean): Fault {
  const start = text.trim();
  // Masked before it is cut, since half of a token no longer has a token's shape.
  const masked = maskText(stripAnsi(start.slice(0, 4096)));
  const quoted = quoteText(masked);
  const position = Number(/position (\d+)/.exec(parserMessage)?.[1] ?? NaN);

  // PowerShell's ">>" adds UTF-16 to a file that began as UTF-8.
  if (text.includes('{\0"\0')) return UTF16;
  if (text.includes('\x1b')) {
    const advice = 'Run the producer with NO_COLOR=1, or without a terminal.';
    return {
      cause: 'colour',
      reason: `terminal colour codes (ANSI escapes) are not JSON: ${quoted}. ${advice}`,
    };
  }
  if (/^\[\s*(?:$|\{)/.test(start)) return JSON_ARRAY;
  if (/^(?:\{$|[}\]],?$|"[^"]*"\s*:)/.test(start) && !(isLast && start === '{')) {
    const advice = 'NDJSON has one whole event on each line. Convert it with: jq -c .';
    return { cause: 'pretty-printed', reason: `this looks like pretty-printed JSON. ${advice}` };
  }
  if (start[0] !== '{' && !/^\[\s*["[]/.test(start)) {
    const advice = 'Send banners and logs to stderr, or keep them as events with textLines (--text-lines).';
    return { cause: 'text', reason: `this line is text, not JSON: ${quoted}. ${advice}` };
  }
  if (position >= text.trimEnd().length || /end of JSON|Unterminated/.test(parserMessage)) {
    const reason = isLast
      ? `the last line is truncated: ${quoted} ends before its JSON does. Did the producer stop while writing?`
      : `this line is truncated: ${quoted} ends before its JSON does. Is the event split over several lines?`;
    return { cause: 'truncated', reason };
  }
  if (parserMessage.includes('after JSON')) {
    const advice = text.includes('\r')
      ? 'Lines have to end in LF or CRLF, not CR alone.'
      : 'Is a newline missing?';
    return { cause: 'syntax', reason: `more follows the event, at column ${position + 1}. ${advice}` };
  }
  if (
    /^Unexpected token '[NI]'|^No number after/.test(parserMessage) &&
    /[:,[] ?(?:NaN|-?Infinity)\b/.test(text)
  ) {
    return {
      cause: 'syntax',
      reason: 'NaN and Infinity are not JSON. Have the producer write null or a string.',
    };
  }
  // The parser's message quotes the input, which may cut a secret in half.
  const problem = parserMessage.replace(/(?: in JSON|, (?:\.\.\.)?").*/s, '');
  const column = Number.isNaN(position) ? '' : ` at column ${position + 1}`;
  return { cause: 'syntax', reason: `invalid JSON${column} (${problem}): ${quoted}.` };
}
