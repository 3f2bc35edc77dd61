import { Bindings } from '../../diff/bindings.js';
import { DURATION_IN_TEXT } from '../../forms.js';
import { PLACEHOLDER } from '../../redact/numbering.js';
import type { Kinds, Scalar } from '../match/kinds.js';
import { matchText } from '../match/text.js';
import { isNumbered, parseTemplate, spell, type Template } from '../placeholders.js';

/** A part of a text that is of some kind, such as `TS`. */
export interface Mark {
  start: number;
  end: number;
  kind: string;
  /** One of the user's rules chose it. */
  isRuled?: true;
}

/** A string or number of one run, with the parts that the defaults and the user's regexes pick out. */
export interface Reading {
  value: Scalar;
  text: string;
  guessed: Mark[];
  ruled: Mark[];
}

/** Where in a raw text the defaults put each placeholder of its redacted form. */
export function marksOfRedaction(redacted: string, text: string, kinds: Kinds): Mark[] {
  if (redacted === text) return [];
  const template = templateOf(redacted);
  const loose = template.map((part) =>
    typeof part === 'string' ? part : { name: 'STRING', kind: 'STRING', form: undefined },
  );
  const locate = (one: Template): number[] | undefined =>
    matchText(one, text, { kinds, ids: new Bindings() });
  const phrases = template.map((part) =>
    typeof part === 'object' && part.kind === 'SECRET' ? { ...part, form: 'phrase' } : part,
  );
  const exact = template.length === 1 ? [text.length] : (locate(template) ?? locate(phrases));
  // Where the cuts are in doubt, no part of a secret may be taken for something else.
  if (!exact && redacted.includes('<SECRET>')) {
    const [first, last] = [template[0], template.at(-1)].map((part) =>
      typeof part === 'string' ? part : '',
    );
    const start = text.startsWith(first!) ? first!.length : 0;
    return [
      {
        start,
        end: text.length - (text.slice(start + 1).endsWith(last!) ? last!.length : 0),
        kind: 'SECRET',
      },
    ];
  }
  const ends = exact ?? locate(loose) ?? [];
  return ends.flatMap((end, at) => {
    const [part, start] = [template[at]!, ends[at - 1] ?? 0];
    if (typeof part === 'string' || text.slice(start, end) === spell(part)) return [];
    return { start, end, kind: part.kind === 'TMP' && isNumbered(part) ? 'TMP_' : part.kind };
  });
}

/** Finds each duration in a text. The `0m` of a colour code is none. */
export const ANY_DURATION: RegExp = new RegExp(
  String.raw`(?<!-|\x1b\[[\d;]{0,20})${DURATION_IN_TEXT}(?!-)`,
  'g',
);

/** Each match of a global regex that cannot match an empty text. */
export function marksOfRegex(regex: RegExp, text: string, kind: string): Mark[] {
  const marks: Mark[] = [];
  // `matchAll` would copy the regex, which costs more than searching a short text does.
  regex.lastIndex = 0;
  for (let match; (match = regex.exec(text));) marks.push({ start: match.index, end: regex.lastIndex, kind });
  return marks;
}

/** The marks in the order of the text. Of two that overlap, the one that is listed first stays. */
export function withoutOverlaps(marks: Mark[]): Mark[] {
  if (marks.length < 2) return marks;
  const isTaken = new Uint8Array(marks.reduce((most, { end }) => Math.max(most, end), 0));
  const kept = marks.filter(
    ({ start, end }) => !isTaken.subarray(start, end).includes(1) && isTaken.fill(1, start, end),
  );
  return kept.sort((a, b) => a.start - b.start);
}

/** Redacted text has no forms and no escapes, so nothing but a bare placeholder is one. */
function templateOf(redacted: string): Template {
  const placeholders = redacted.match(PLACEHOLDER) ?? [];
  const parts = redacted
    .split(PLACEHOLDER)
    .flatMap((text, at) => [text, ...parseTemplate(placeholders[at] ?? '')]);
  return parts.filter((part) => part !== '');
}
