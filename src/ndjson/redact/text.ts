import { NUMBERED, type Numbering } from './numbering.js';
import type { PathRedactor } from './paths.js';
import { isJargon, looksGenerated, readsAsWords } from '../../secrets/randomness.js';

/** Replaces what is volatile by its shape alone, wherever it stands in a string. */
export class TextRedactor {
  /** Set when an ID turns out to have been mentioned earlier in the same event. */
  hasMissedMention = false;
  readonly #numbering: Numbering;
  readonly #passes: { hint: RegExp; run: (text: string) => string }[];
  readonly #anyHint: RegExp;
  /** The lengths of the IDs that were recognised by their key and not by their shape, longest first. */
  readonly #opaqueLengths: number[] = [];
  #mentionStart: RegExp | undefined;
  /** The strings seen so far in this event are the first `#noted` items. The array is reused between events. */
  readonly #earlierTexts: string[] = [];
  #noted = 0;

  constructor(numbering: Numbering, paths: PathRedactor) {
    this.#numbering = numbering;
    const reserve = (placeholder: string): string => (numbering.reserve(placeholder), placeholder);
    const numberUuid = (id: string): string => numbering.placeholderFor('UUID', id);
    const numberId = (id: string): string => (isShapedId(id) ? numbering.placeholderFor('ID', id) : id);
    // Each pass has a hint: a far cheaper pattern that is found in every text that the pass would change.
    const passes: [hint: string, run: (text: string) => string][] = [
      [String.raw`[DP]_\d+>`, (text) => text.replace(NUMBERED, reserve)],
      [paths.hint, (text) => paths.redact(text)],
      [String.raw`:[0-5]\d(?<=\d\d:\d\d)|T[0-2]\d[-_\d]{4}`, (text) => text.replace(TIMESTAMP, '<TS>')],
      [String.raw`-[\dA-Fa-f]{4}-`, (text) => text.replace(UUID, numberUuid)],
      [ID_HINT, (text) => text.replace(SHAPED_ID, numberId)],
      [PORT_OR_PID_HINT, (text) => text.replace(PORT_OR_PID, replacePortOrPid)],
    ];
    this.#passes = passes.map(([hint, run]) => ({ hint: new RegExp(hint), run }));
    this.#anyHint = new RegExp(passes.map(([hint]) => hint).join('|'));
  }

  startEvent(): void {
    this.hasMissedMention = false;
    this.#noted = 0;
  }

  note(text: string): void {
    if (this.#noted < 200 && text.length >= MIN_MENTION) this.#earlierTexts[this.#noted++] = text;
  }

  redact(original: string): string {
    if (original.length < 4) return original;
    // A bare UUID is common, and recognising it here is cheaper than running the hints over it.
    const uuid = original.length === 36 && this.wholeId(original);
    if (uuid) return uuid;
    let text = original;
    if (this.#anyHint.test(text)) {
      const whole = this.wholeTimestamp(text) ?? this.wholeId(text);
      if (whole) return whole;
      for (const { hint, run } of this.#passes) if (hint.test(text)) text = run(text);
    }
    if (text.length < MIN_MENTION) return text;
    this.note(text);
    return this.#mentionStart ? this.#replaceMentions(text, this.#mentionStart) : text;
  }

  /** The placeholder, if the text is an ISO time and nothing else. */
  wholeTimestamp(text: string): string | undefined {
    return text[4] === '-' && WHOLE_TIMESTAMP.test(text) ? '<TS>' : undefined;
  }

  /** The placeholder, if the text has the shape of an ID and nothing else. */
  wholeId(text: string): string | undefined {
    if (text.length === 36 && WHOLE_UUID.test(text)) return this.#numbering.placeholderFor('UUID', text);
    const isId = WHOLE_KNOWN_ID.test(text) || (WHOLE_PREFIXED.test(text) && isShapedId(text));
    return isId ? this.#numbering.placeholderFor('ID', text) : undefined;
  }

  /** Whether `redact` could change this key, now or once more IDs are known. It numbers nothing. */
  mayChange(key: string): boolean {
    if (this.#anyHint.test(key) || this.#numbering.table.has(key)) return true;
    return /\d|[A-Z].?[A-Z]/.test(key) && key.split(/[^A-Za-z\d]/).some(mayBeId);
  }

  /** Numbers a value that is an ID because of where it stands. From here on it is known inside strings too. */
  numberId(kind: 'ID' | 'UUID', id: string): string {
    const known = this.#numbering.table.get(id) ?? this.wholeId(id);
    if (known) return known;
    if (id.length >= MIN_MENTION && id.length <= 200 && isDistinctive(id)) {
      this.#numbering.epoch++;
      this.hasMissedMention ||= this.#earlierTexts.some((text, at) => at < this.#noted && text.includes(id));
      if (!this.#opaqueLengths.includes(id.length)) {
        this.#opaqueLengths.push(id.length);
        const shortest = this.#opaqueLengths.sort((a, b) => b - a).at(-1);
        this.#mentionStart = new RegExp(String.raw`(?<![A-Za-z\d])[\w-]{${shortest}}`, 'g');
      }
    }
    return this.#numbering.placeholderFor(kind, id);
  }

  #replaceMentions(text: string, start: RegExp): string {
    let result = '';
    let done = 0;
    start.lastIndex = 0;
    for (let match; (match = start.exec(text));) {
      const at = match.index;
      start.lastIndex = at + 1;
      for (const length of this.#opaqueLengths) {
        if (at + length > text.length || /[A-Za-z\d]/.test(text[at + length] ?? '')) continue;
        const id = text.slice(at, at + length);
        const placeholder = this.#numbering.known(id);
        if (!placeholder || !isDistinctive(id)) continue;
        result += text.slice(done, at) + placeholder;
        start.lastIndex = done = at + length;
        break;
      }
    }
    return result + text.slice(done);
  }
}

/** Linux hands out ports from 32768, and macOS and Windows from 49152. */
export function isEphemeralPort(port: number): boolean {
  return Number.isInteger(port) && port >= 32_768 && port <= 65_535;
}

const MIN_MENTION = 6;
// A word starts here, or a colour code or an escape has just ended.
const START = String.raw`(?<=^|[^A-Za-z\d]|\x1b\[[\d;]{0,20}m|\\[nrt]|%[\dA-F]{2})`;

const DAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)';
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)`;
const OFFSET = String.raw`[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?`;
// The zero times of Unix and Go mean that a clock was never read, so they stay visible.
const ISO = String.raw`(?!1970-01-01.00:00:00|0001)\d{4}[-/](?:0[1-9]|1[0-2])[-/](?:0[1-9]|[12]\d|3[01])(?:[Tt ]${TIME}(?:\.\d{1,12}|,\d{3,9})?|T(?:[01]\d|2[0-3]):[0-5]\d(?!:))(?:[Zz]|${OFFSET}| [+-]\d{4}(?: [A-Z]{3,4}\b)?(?: m=[+-]\d{1,9}\.\d{1,9})?| UTC)?`;
const WHOLE_TIMESTAMP = new RegExp(`^${ISO}$`);
const TIMESTAMP = new RegExp(
  [
    String.raw`(?<!\d)${ISO}(?!\d)`,
    // As in file names, which cannot hold a colon.
    String.raw`(?<!\d)20\d\d(?:[01]\d[0-3]\dT[0-2]\d[0-5]\d[0-5]\d(?:\.\d{1,9})?Z|-[01]\d-[0-3]\dT[0-2]\d(?:[-_][0-5]\d){2}(?:(?:[-_.]\d{3,9})?Z)?)`,
    // HTTP and mail; `date`, git and `Date#toString`; access logs.
    String.raw`${DAY}, (?!01 Jan 1970 00:00:00)\d\d?[ -]${MONTH}[ -]\d{4} ${TIME} (?:GMT|UTC|[+-]\d{4})`,
    String.raw`${DAY} ${MONTH} [ \d]?\d (?:${TIME}(?: [A-Z]{3,4})? \d{4}(?: [+-]\d{4})?|\d{4} ${TIME} GMT[+-]\d{4}(?: \([\w ]{1,60}\))?)`,
    String.raw`\d\d/${MONTH}/\d{4}[: ]${TIME}(?: [+-]\d{4})?`,
  ].join('|'),
  'g',
);

// The nil UUID, like an empty ID, is a sign of a bug.
const UUID_SHAPE = String.raw`(?!0{8}-0{4}-0{4}-0{4}-0{12})[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}`;
const WHOLE_UUID = new RegExp(`^${UUID_SHAPE}$`, 'i');
const UUID = new RegExp(String.raw`${UUID_SHAPE}(?![\da-f])`, 'gi');

const PREFIXED = String.raw`(?:[a-z]{2,12}_(?:[a-z]{2,8}_)?|chatcmpl-)[A-Za-z\d]{6,200}`;
const WHOLE_PREFIXED = new RegExp(`^${PREFIXED}$`);
const ULID = String.raw`0[1-7][\dA-HJKMNP-TV-Z]{24}`;
const SHAPED_ID = new RegExp(String.raw`${START}(?:${PREFIXED}|${ULID})(?![A-Za-z\d])`, 'g');
const KNOWN_PREFIX = '(?:toolu|srvtoolu|msg|req|resp|ses|sess|prt|call|run|evt|chatcmpl)';
const ID_PREFIX = new RegExp(`^${KNOWN_PREFIX}[-_]`);
// The commonest case of `isShapedId`, in one step.
const WHOLE_KNOWN_ID = new RegExp(String.raw`^${KNOWN_PREFIX}_(?=[A-Za-z\d]*?\d[A-Za-z])[A-Za-z\d]{20,200}$`);
const ID_HINT = String.raw`_[A-Za-z\d]{6}(?:[A-Za-z\d]{10}|(?<=${KNOWN_PREFIX}_(?:[a-z]{2,8}_)?.{6}))|cmpl-|0[1-7][\dA-Z]{24}`;

const PORT_OR_PID =
  /((?:localhost|\d\.\d{1,3}\.\d{1,3}\.\d{1,3}|\[::1?\]|::1?)(?::|%3A)|\b(?:[Pp]ort|pid|PID)(?:[ =]|"?: ?)|\(node:(?=\d{1,7}\) ))([1-9]\d{0,6})\b/g;

const PORT_OR_PID_HINT = String.raw`[:A]\d{5}|\(node:\d|(?:ort|pid|PID)[ =":]{1,3}\d`;

function replacePortOrPid(whole: string, label: string, digits: string): string {
  if (/pid|node/i.test(label)) return `${label}<PID>`;
  return isEphemeralPort(Number(digits)) ? `${label}<PORT>` : whole;
}

function isShapedId(id: string): boolean {
  const tail = id.slice(Math.max(id.lastIndexOf('_'), id.lastIndexOf('-')) + 1);
  if (tail === id) return /[A-Z]/.test(id);
  if (ID_PREFIX.test(id)) {
    // `msg_length` and `call_toolName` are names.
    const isName = /^[a-z]{1,19}\d{0,2}$|^[a-z]*(?:[A-Z][a-z]{2,})+$|^[A-Z]{1,19}$/.test(tail);
    return isName ? tail.length >= 12 && looksGenerated(tail) : !isJargon(tail);
  }
  // Under any other prefix, hexadecimal digits may well be a content hash.
  return tail.length >= 16 && !/^[\da-f]+$/.test(tail) && looksGenerated(tail);
}

/** Whether a later event could show this part of a key to be an ID. The answer for a key is cached, so it looks ahead. */
function mayBeId(piece: string): boolean {
  if (looksGenerated(piece)) return true;
  return (
    piece.length >= MIN_MENTION && /\d/.test(piece) && !/^\d+$|[a-z]{5}/.test(piece) && !readsAsWords(piece)
  );
}

/** Whether finding this text inside another is no coincidence. */
function isDistinctive(id: string): boolean {
  return id.split(/[-_]/).some((piece) => piece.length > 3 && !readsAsWords(piece));
}
