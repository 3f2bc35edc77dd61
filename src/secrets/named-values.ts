import { reach } from '../json/regex.js';
import { kindOfName, kindOfParameter, MAX_NAME, NAME_END, type NameKind } from './names.js';
import { looksGenerated } from './randomness.js';
import { type Hide, isPlain, maskValue, SECRET } from './values.js';

/**
 * Hides each value that follows a secret's name in a text: in variables, flags, URLs, connection strings, headers,
 * JSON, YAML, XML and multipart forms. It reads a bounded stretch after each name, so it takes linear time.
 */
export function maskNamedValues(text: string, hide: Hide): string {
  let result = '';
  let done = 0;
  for (let from = 0; ;) {
    NAME_ENDS.lastIndex = from;
    if (!NAME_ENDS.test(text)) return done === 0 ? text : result + text.slice(done);
    from = NAME_ENDS.lastIndex;
    const place = locateValue(text, from);
    if (!place) continue;
    const { kind, start, reader } = place;
    let value = read(reader, text.slice(start, start + GLANCE), 0);
    if (place.isRefused?.(value) || maskValue(kind, value, () => '') === value) continue;
    if (value.length > GLANCE / 2) value = readLong(reader, text, start);
    result += text.slice(done, start) + maskValue(kind, value, hide);
    from = done = start + value.length;
  }
}

interface Place {
  kind: NameKind;
  start: number;
  /** A sticky regex for the value. */
  reader: RegExp;
  /** Whether what was read is no value, in this syntax. */
  isRefused?: (value: string) => boolean;
}

/** How much of a value is read to judge it. */
const GLANCE = 600;
const NAME_ENDS = new RegExp(NAME_END, 'gi');

const COLOUR = String.raw`(?:\x1b\[[\d;]{0,20}m){0,3}`;
const CLOSE = String.raw`\\{0,7}["']?\]?${COLOUR}`;
const SIGN = String.raw`[ \t]{0,40}(?:=>|:=|[:=](?![:=]))${COLOUR}[ \t]{0,40}${COLOUR}`;
const ASSIGNMENT = new RegExp(CLOSE + SIGN, 'y');
// `name: DB_PASSWORD` and then `value: …`, in JSON, YAML or XML.
const PAIR = new RegExp(
  String.raw`${CLOSE},?(?:\s|\\n){1,40}\\{0,7}"?value${CLOSE}${SIGN}|${CLOSE},\\{0,7}"value${CLOSE}${SIGN}`,
  'iy',
);
// `secret: { value: …`, `keys: ["…"]` and the same in YAML.
const NESTED = new RegExp(
  String.raw`${CLOSE}:(?:(?:\s|\\n){0,40}\{?(?:\s|\\n){0,40}\\{0,7}"?value${CLOSE}${SIGN}|\s{0,9}\[\s{0,40}(?=\\{0,7}")|\r?\n {0,40}- (?![\w-]+: ))`,
  'y',
);
// `<name>password</name><value>…` and `<property name="password">…`.
const NEXT_ELEMENT = /<\/\w+>\s{0,40}<(?:value|string)>|">/y;
const ELEMENT = /(?: [^<>]{0,200})?>\s{0,40}(?:<!\[CDATA\[)?/y;
const FORM_FIELD = /\]?"\r\n(?:[\w-]{1,40}: [^\r]{0,100}\r\n){0,3}\r\n/y;
const URL_ENCODED = /(?:%5D)?=|%3D|%22%3A(?:%20|\+)?%22/iy;
const OPENING_QUOTE = /\\{0,7}["'`]/y;
const YAML_BLOCK = /[|>][-+]?\r?\n[ \t]{1,80}/y;

const IN_URL = /<\w+>|[^\s&#"'<>\\\x1b]*/y;
const IN_ENCODED = /(?:(?!%26|%22|%20|%0A)[^\s&#"'<>\\])*/iy;
// A password may hold `&`, `;` and brackets, so those end it only where something else clearly starts.
const WORD =
  /(?:<\w+>|\[\w+\]|\$?\{\{?[^{}]{0,80}\}\}?|(?![&;,][\w ]{1,40}=|[;,.)\]}]{1,9}(?:[\s"']|\\[n"]|$)|'(?!\w)|\\+["nr]|<\/|&&)[^\s"`\x1b])*/y;
const UP_TO_SEMICOLON = /[^;"\r\n]*/y;
const LINE = /(?:(?![ \t]#|\\n|[ \t]{2}|[ \t,;]?(?:[\r\n]|$))[^\r\n\x1b])*/y;
const HEADER_VALUE = /(?:[\w-]{3,20} (?=\S))?(?:[^\s"'\\\x1b]|(?<=[;,]) (?=[\w-]{1,40}=))*/y;
const IN_ELEMENT = /(?:(?!\]\]>|\s{0,40}<)[^\r\n])*(?=\]\]>|\s{0,40}<\/|$(?<=.{500}))/y;
const quotedReaders = new Map<string, RegExp>();

function locateValue(text: string, end: number): Place | undefined {
  let start = end;
  while (start > 0 && end - start < MAX_NAME && /[\w.-]/.test(text[start - 1]!)) start--;
  const before = text.slice(Math.max(0, start - 60), start);
  // What ends an escape or a colour code is no part of the name.
  const stray = /[\\%[;]$/.test(before) ? /^(?:[nt](?=[A-Z])|[\dA-F]{2}(?=[a-z])|\d{0,3}m(?=[A-Z]))/ : /^/;
  const name = text.slice(start, end).replace(stray, '');
  const isInUrl = /[?&#]$/.test(before);
  const spaced = /\b(?:API|[Aa]pi|[Ss]ecret|[Aa]ccess|[Pp]rivate) $/.exec(before)?.[0] ?? '';
  const kind = isInUrl ? kindOfParameter(name) : kindOfName(spaced + name);
  // Test runners print `PASS: TestS3Upload`.
  if (!kind || (name === 'PASS' && text[end] === ':') || text.startsWith(SECRET, start - 1)) return undefined;

  const after = (sticky: RegExp): number | undefined => {
    sticky.lastIndex = end;
    return sticky.test(text) ? sticky.lastIndex : undefined;
  };
  let at: number | undefined;
  if (/<(?:\w+:)?$/.test(before) && (at = after(ELEMENT))) return { kind, start: at, reader: IN_ELEMENT };
  if (/(?:>|(?:name|key)=")$/.test(before) && (at = after(NEXT_ELEMENT)))
    return { kind, start: at, reader: IN_ELEMENT };
  if ((at = after(FORM_FIELD))) return { kind, start: at, reader: /[^\r]*/y };
  if (text[end] === '%' && (at = after(URL_ENCODED))) return { kind, start: at, reader: IN_ENCODED };
  if ((at = after(PAIR) ?? after(NESTED))) return quoted(kind, text, at) ?? { kind, start: at, reader: LINE };
  if ((at = after(ASSIGNMENT))) {
    const sign = text.slice(end, at);
    // In `"Enter your password: "`, the quote ends the prompt.
    const place = quoted(kind, text, at);
    if (place) return { ...place, isRefused: (value) => /^(?:[,;)}\]]|\s(?!\w+$)|$)/.test(value) };
    if (isInUrl && sign === '=') return { kind, start: at, reader: IN_URL };
    return unquoted({ kind, start: at, reader: WORD }, text, { name, before, sign });
  }
  if (text[end] !== ' ') return undefined;
  if (!name.startsWith('-') && !/\blogin \S+ $/.test(before)) {
    if (kind === 'pin') return undefined;
    const literal =
      kind === 'password' && name === name.toUpperCase() ? quoted(kind, text, end + 1) : undefined;
    // In a sentence, only a value that looks generated can be told from the next word.
    const isRefused = (value: string): boolean =>
      value.length < 12 || !looksGenerated(value.replace(/[-_]/g, '')) || /[^\w-]/.test(value);
    return literal ?? { kind: 'token', start: after(/ (?:is )?/y)!, reader: WORD, isRefused };
  }
  const isRefused = (value: string): boolean =>
    /^(?:[-|>]|(?:to|is|or|and|the|for|if|in|as|with|when|flag|option|must|was|requires|instead)$)/.test(
      value,
    );
  return quoted(kind, text, end + 1) ?? { kind, start: end + 1, reader: WORD, isRefused };
}

function quoted(kind: NameKind, text: string, at: number): Place | undefined {
  const quote = read(OPENING_QUOTE, text, at);
  if (quote === '') return undefined;
  let reader = quotedReaders.get(quote);
  if (!reader) {
    // Each level of JSON in a string doubles the backslashes, and adds one before a quote.
    const escape = String.raw`\\{${quote.length}}`;
    const inner = quote.length === 1 ? '.' : `(?:${escape}|\\\\{${quote.length - 1}}.|.)`;
    const plain = `[^${quote.at(-1)}\\\\\\r\\n]`;
    const other = `(?!${quote.replaceAll('\\', '\\\\')})\\\\+[^${quote.at(-1)}\\\\]`;
    reader = new RegExp(`${plain}*(?:(?:${escape}${inner}|${other})${plain}*)*`, 'y');
    quotedReaders.set(quote, reader);
  }
  return { kind, start: at + quote.length, reader };
}

/** Without quotes, what follows a name may also be the rest of a sentence, or source code. */
function unquoted(place: Place, text: string, around: { name: string; before: string; sign: string }): Place {
  const { kind, start } = place;
  const { name, before, sign } = around;
  const isCode = (value: string): boolean =>
    (/^(?:[[{(]|[A-Za-z_][A-Za-z_.]*(?:\(|\[["']?$)|await\b|new\b)/.test(value) &&
      !(sign === '=' && /\d[A-Za-z]/.test(value))) ||
    (/^[A-Za-z_.]+$/.test(value) && kindOfName(value) !== undefined && !/^[A-Z\d_]+$/.test(name));
  const block = read(YAML_BLOCK, text, start);
  if (block) {
    const indent = block.slice(block.indexOf('\n') + 1);
    return { kind, start: start + block.length, reader: new RegExp(`.*(?:\\r?\\n${indent}.*)*`, 'y') };
  }
  if (kind === 'authorization' || kind === 'cookie')
    return { kind, start, reader: HEADER_VALUE, isRefused: isCode };
  if (sign === '=')
    return {
      kind,
      start,
      reader: /\w;$/.test(before) && /^[A-Z][a-z]/.test(name) ? UP_TO_SEMICOLON : WORD,
      isRefused: isCode,
    };
  // As in `secret:created` and `scope=token:read`.
  if (sign === ':') return { ...place, isRefused: (value) => isCode(value) || !/\d/.test(value) };
  // A key of YAML takes the rest of its line. `Password:` with a capital is rather a label.
  const startsLine =
    /(?:^|\n|\\n)[ \t]*(?:- )?$/.test(before) && name === name.replace(/^[A-Z](?=[a-z]+$)/, '');
  if (startsLine && kind === 'password') return { kind, start, reader: LINE, isRefused: isCode };
  const continues = (value: string): boolean =>
    /^ [\p{L}\d]+(?![\w=:])/u.test(text.slice(start + value.length, start + value.length + 40));
  return {
    ...place,
    isRefused: (value) =>
      isCode(value) || !/[\p{L}\d]/u.test(value) || (isPlain(value) && /\D/.test(value) && continues(value)),
  };
}

function read(sticky: RegExp, text: string, start: number): string {
  return text.slice(start, reach(sticky, text, start));
}

/** In pieces, since a regex that repeats a group some millions of times overflows the stack. */
function readLong(sticky: RegExp, text: string, start: number): string {
  for (let end = start; ;) {
    const { length } = read(sticky, text.slice(end, end + 100_000), 0);
    end += length;
    if (length < 99_000) return text.slice(start, end);
  }
}
