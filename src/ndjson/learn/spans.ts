import { isPlaceholder } from '../redact/numbering.js';
import type { Kind } from '../redact/rules.js';

/** A part of a string that differs between two runs. */
export interface Span {
  values: [string, string];
  kind: Kind;
  /** The text that both runs share on each side, up to the next span. */
  before: string;
  after: string;
  /** Whether `before` and `after` reach the ends of the string. */
  isFirst: boolean;
  isLast: boolean;
}

/** The smallest parts in which two strings differ. */
export function findSpans(a: string, b: string): Span[] {
  for (const pattern of TOKENISERS) {
    const [ours, theirs] = [a.match(pattern)!, b.match(pattern)!];
    if (ours.length !== theirs.length) continue;
    const spans = pairTokens(ours, theirs);
    if (spans) return spans;
  }
  return [spanBetweenCommonEnds(a, b)];
}

export function kindOfPlaceholder(placeholder: string): Kind {
  const name = /[A-Z]+/.exec(placeholder)![0];
  return name === 'TS'
    ? 'timestamp'
    : (KINDS_BY_NAME.find((kind) => kind === name.toLowerCase()) ?? 'string');
}

const KINDS_BY_NAME: Kind[] = ['duration', 'id', 'uuid', 'pid', 'host', 'port', 'number', 'secret'];

// From fine to coarse. A random token may hold separators, which leaves the finer cuts with unequal counts.
const TOKENISERS = [
  /<[A-Z][A-Z\d_]*>|(?:\d{1,4}[hm]){0,2}\d{1,20}(?:\.\d{1,20})? ?(?:[nuµμm]?s)\b|\d+\.\d+(?:e[-+]?\d+)?|\w+|[^]/g,
  /<[A-Z][A-Z\d_]*>|[\w-]+|[^]/g,
  /[^\s"'(),;[\]]+|[^]/g,
];
const DURATION = /^(?:\d+[hm]){0,2}\d+(?:\.\d+)? ?[nuµμm]?s$/;
const NUMBER = /^\d+(?:\.\d+)?(?:e[-+]?\d+)?$/;

function pairTokens(ours: string[], theirs: string[]): Span[] | undefined {
  const spans: Span[] = [];
  let shared = '';
  for (const [at, a] of ours.entries()) {
    const b = theirs[at]!;
    if (a === b || (isPlaceholder(a) && isPlaceholder(b))) {
      shared += a;
      continue;
    }
    if (!/\w/.test(a) || !/\w/.test(b)) return undefined;
    // In `TestDirs3751067591` or `12KB` only the number varies.
    const [, prefix = '', ourDigits, suffix = ''] = /^([A-Za-z_]*)(\d+)([A-Za-z_]*)$/.exec(a) ?? [];
    const theirDigits = b.slice(prefix.length, b.length - suffix.length);
    const isCounter =
      ourDigits && /^\d+$/.test(theirDigits) && b === prefix + theirDigits + suffix && !DURATION.test(a);
    const values: Span['values'] = isCounter ? [ourDigits, theirDigits] : [a, b];
    const before = shared + (isCounter ? prefix : '');
    const isFirst = spans.length === 0;
    if (!isFirst) Object.assign(spans.at(-1)!, { after: before, isLast: false });
    spans.push({ values, kind: kindOf(values), before, after: '', isFirst, isLast: true });
    shared = isCounter ? suffix : '';
  }
  if (spans.length > 0) spans.at(-1)!.after = shared;
  // With no word between them, neighbours have no context to be found by, and are one value.
  return spans.length > 1 && spans.every(({ before, after }) => !/\w/.test(before + after))
    ? undefined
    : spans;
}

function spanBetweenCommonEnds(a: string, b: string): Span {
  const [ours, theirs] = [a.split(/(\s+)/), b.split(/(\s+)/)];
  const most = Math.min(ours.length, theirs.length) - 1;
  let [head, tail] = [0, 0];
  while (head < most && ours[head] === theirs[head]) head++;
  while (head + tail < most && ours.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const middle = (words: string[]): string => words.slice(head, words.length - tail).join('');
  const [before, after] = [ours.slice(0, head).join(''), ours.slice(ours.length - tail).join('')];
  const values: Span['values'] = [middle(ours), middle(theirs)];
  return { values, kind: 'string', before, after, isFirst: true, isLast: true };
}

function kindOf(values: Span['values']): Kind {
  const placeholder = values.find(isPlaceholder);
  if (placeholder) return kindOfPlaceholder(placeholder);
  if (values.every((value) => DURATION.test(value))) return 'duration';
  if (values.every((value) => NUMBER.test(value))) return 'number';
  return values.some((value) => /^[\w+/=-]{4,}$/.test(value) && /\d|.[A-Z]/.test(value)) ? 'id' : 'string';
}
