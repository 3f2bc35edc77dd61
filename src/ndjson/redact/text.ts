import { ISO_TIME, isZeroTime, MACHINE_TIME_IN_TEXT } from '../forms.js';
import { ID_HINT, isDistinctive, isGeneratedId, isWholeId, mayBeId, SHAPED_ID, shapedIdIn } from './ids.js';
import { NUMBERED, type Numbering } from './numbering.js';
import type { PathRedactor } from './paths.js';

/** Replaces what is volatile by its shape alone, wherever it stands in a string. */
export class TextRedactor {
  /** Set when an ID turns out to have been mentioned earlier in the same event. */
  hasMissedMention = false;
  /** Set once `mayChange` has passed a key that other folders or other IDs might change. */
  hasPassedDoubtfulKey = false;
  readonly #numbering: Numbering;
  readonly #paths: PathRedactor;
  readonly #anyHint: RegExp;
  /** The lengths of the IDs that were recognised by their key and not by their shape, longest first. */
  readonly #opaqueLengths: number[] = [];
  #mentionStart: RegExp | undefined;
  /** The strings seen so far in this event are the first `#noted` items. The array is reused between events. */
  readonly #earlierTexts: string[] = [];
  #noted = 0;

  constructor(numbering: Numbering, paths: PathRedactor) {
    this.#numbering = numbering;
    this.#paths = paths;
    this.#anyHint = anyHints.get(paths.hint) ?? new RegExp(`${paths.hint.source}|${ANY_HINT}`);
    anyHints.set(paths.hint, this.#anyHint);
  }

  startEvent(): void {
    this.hasMissedMention = false;
    this.#noted = 0;
  }

  note(text: string): void {
    if (this.#noted < 200 && text.length >= MIN_MENTION) this.#earlierTexts[this.#noted++] = text;
  }

  /** With `isRoute`, the text stands where a path on a server or in a document is usual. */
  redact(original: string, isRoute = false): string {
    if (original.length < 4) return original;
    // A bare UUID is common, and recognising it here is cheaper than running the hints over it.
    const uuid = original.length === 36 && this.wholeId(original);
    if (uuid) return uuid;
    if (!this.#anyHint.test(original)) return this.#replaceMentions(original);
    const whole = this.wholeTimestamp(original) ?? this.wholeId(original);
    if (whole) return whole;
    let text = original;
    if (HINTS.numbered.test(text)) for (const id of text.match(NUMBERED) ?? []) this.#numbering.reserve(id);
    if (this.#paths.hint.test(text)) text = this.#paths.redact(text, isRoute);
    if (HINTS.time.test(text)) text = text.replace(TIMESTAMP, (time) => (isZeroTime(time) ? time : '<TS>'));
    if (HINTS.uuid.test(text)) text = text.replace(UUID, (id) => this.#numbering.placeholderFor('UUID', id));
    // A guess might take only the start of a known ID that holds separators, so those come first.
    if (HINTS.id.test(text)) text = this.#replaceShapedIds(this.#replaceMentions(text, /[-_]/));
    if (HINTS.portOrPid.test(text)) text = text.replace(PORT_OR_PID, replacePortOrPid);
    if (HINTS.nodeFrame.test(text)) text = text.replace(NODE_FRAME, '$1:<NUMBER>:<NUMBER>');
    return this.#replaceMentions(text);
  }

  /** The placeholder, if the text is an ISO time and nothing else. */
  wholeTimestamp(text: string): string | undefined {
    return text[4] === '-' && WHOLE_TIMESTAMP.test(text) && (text[0] === '2' || !isZeroTime(text))
      ? '<TS>'
      : undefined;
  }

  /** The placeholder, if the text has the shape of an ID and nothing else. */
  wholeId(text: string): string | undefined {
    if (text.length === 36 && WHOLE_UUID.test(text)) return this.#numbering.placeholderFor('UUID', text);
    return isWholeId(text) ? this.#numbering.placeholderFor('ID', text) : undefined;
  }

  /** Whether `redact` could change this key, now or once more IDs are known. It numbers nothing. */
  mayChange(key: string): boolean {
    if (this.#anyHint.test(key) || this.#numbering.has(key)) return true;
    if (/\d|[A-Z].?[A-Z]/.test(key) && key.split(/[^A-Za-z\d]/).some(mayBeId)) return true;
    this.hasPassedDoubtfulKey ||= /[/\\%]/.test(key) || isGeneratedId(key, true);
    return false;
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

  #replaceShapedIds(text: string): string {
    let result = '';
    let done = 0;
    SHAPED_ID.lastIndex = 0;
    for (let match; (match = SHAPED_ID.exec(text));) {
      const id = shapedIdIn(match[0]);
      SHAPED_ID.lastIndex = match.index + (id?.length ?? 1);
      if (!id) continue;
      result += text.slice(done, match.index) + this.#numbering.placeholderFor('ID', id);
      done = SHAPED_ID.lastIndex;
    }
    return result + text.slice(done);
  }

  #replaceMentions(text: string, only?: RegExp): string {
    this.note(text);
    const start = this.#mentionStart;
    if (!start || text.length < MIN_MENTION) return text;
    let result = '';
    let done = 0;
    start.lastIndex = 0;
    for (let match; (match = start.exec(text));) {
      const at = match.index;
      start.lastIndex = at + 1;
      for (const length of this.#opaqueLengths) {
        if (at + length > text.length || /[A-Za-z\d]/.test(text[at + length] ?? '')) continue;
        const id = text.slice(at, at + length);
        const placeholder = only?.test(id) === false ? undefined : this.#numbering.known(id);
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
const WHOLE_TIMESTAMP = new RegExp(`^${ISO_TIME}$`);
const TIMESTAMP = new RegExp(MACHINE_TIME_IN_TEXT, 'g');

// The nil UUID, like an empty ID, is a sign of a bug.
export const UUID_SHAPE: string = String.raw`(?!0{8}-0{4}-0{4}-0{4}-0{12})[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-[\da-f]{4}-[\da-f]{12}`;
const WHOLE_UUID = new RegExp(`^${UUID_SHAPE}$`, 'i');
const UUID = new RegExp(String.raw`${UUID_SHAPE}(?![\da-f])`, 'gi');

const PORT_OR_PID =
  /((?:localhost|\d\.\d{1,3}\.\d{1,3}\.\d{1,3}|\[::1?\]|::1?)(?::|%3A)|\b(?:[Pp]ort|pid|PID)(?:[ =]|"?: ?)|\(node:(?=\d{1,7}\) ))([1-9]\d{0,6})\b/g;

// Where Node's own code stands in a stack trace depends on the version of Node.
const NODE_FRAME = /((?:node:internal\/|(?:\(|  at (?:async )?)node:)[\w/.-]{1,100}):\d+:\d+/g;

/** For each step of `redact`, a far cheaper pattern that is found in every text that the step would change. */
const HINTS = {
  numbered: /[DP]_\d+>/,
  time: /:[0-5]\d(?<=\d\d:\d\d)|T[0-2]\d[-_\d]{4}/,
  uuid: /-[\dA-Fa-f]{4}-/,
  id: new RegExp(ID_HINT),
  portOrPid: /[:A]\d{5}|\(node:\d|(?:ort|pid|PID)[ =":]{1,3}\d/,
  nodeFrame: /node:[\w/.-]{1,100}:\d/,
};
const ANY_HINT = Object.values(HINTS)
  .map(({ source }) => source)
  .join('|');

const anyHints = new WeakMap<RegExp, RegExp>();

function replacePortOrPid(whole: string, label: string, digits: string): string {
  if (/pid|node/i.test(label)) return `${label}<PID>`;
  return isEphemeralPort(Number(digits)) ? `${label}<PORT>` : whole;
}
