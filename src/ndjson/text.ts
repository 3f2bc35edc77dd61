import { NUMBERED, type Numbering } from './numbering.js';
import type { PathRedactor } from './paths.js';
import { looksGenerated, readsAsWords } from './randomness.js';
import { maskSecrets, SECRET_HINT } from './secrets.js';

/** Replaces what is volatile by its shape alone, wherever it stands in a string. */
export class TextRedactor {
  /** Set when an ID turns out to have been mentioned earlier in the same event. */
  hasMissedMention = false;
  readonly #numbering: Numbering;
  readonly #paths: PathRedactor;
  readonly #pathHint: RegExp;
  readonly #anyHint: RegExp;
  #hasOpaqueIds = false;
  #earlierTexts: string[] = [];

  constructor(numbering: Numbering, paths: PathRedactor) {
    this.#numbering = numbering;
    this.#paths = paths;
    this.#pathHint = new RegExp(paths.hint);
    this.#anyHint = new RegExp(`${paths.hint}|${SECRET_HINT.source}|${SHAPE_HINT}`);
  }

  startEvent(): void {
    this.hasMissedMention = false;
    this.#earlierTexts = [];
  }

  redact(text: string): string {
    if (text.length < 4) return text;
    if (text.length === 36 && WHOLE_UUID.test(text)) return this.#numbering.placeholderFor('UUID', text);
    if (text[4] === '-' && WHOLE_TIMESTAMP.test(text)) return '<TS>';
    const result = this.#anyHint.test(text) ? this.#replaceShapes(text) : text;
    if (result.length < MIN_MENTION) return result;
    this.#earlierTexts.push(result);
    return this.#hasOpaqueIds ? result.replace(TOKEN, this.#replaceMention) : result;
  }

  /** Whether `redact` could change this key, now or once more IDs are known. It numbers nothing. */
  mayChange(key: string): boolean {
    if (this.#numbering.table.has(key) || key.split(/[-_]/).some(looksGenerated)) return true;
    if (!this.#anyHint.test(key)) return false;
    return !/^[A-Za-z_]+$/.test(key) || SECRET_HINT.test(key) || isPrefixedId(key);
  }

  /** Numbers a value that is an ID because of where it stands. From here on it is known inside strings too. */
  numberId(kind: 'ID' | 'UUID', id: string): string {
    const known = this.#numbering.table.get(id);
    if (known) return known;
    if (WHOLE_UUID.test(id)) return this.#numbering.placeholderFor('UUID', id);
    if (id.length >= MIN_MENTION && !isPrefixedId(id) && isDistinctive(id)) {
      this.#hasOpaqueIds = true;
      this.hasMissedMention ||= this.#earlierTexts.slice(0, 200).some((text) => text.includes(id));
    }
    return this.#numbering.placeholderFor(kind, id);
  }

  #replaceShapes(original: string): string {
    const numbering = this.#numbering;
    if (isPrefixedId(original) && !SECRET_HINT.test(original))
      return numbering.placeholderFor('ID', original);
    let text = maskSecrets(original);
    if (text.includes('<'))
      for (const placeholder of text.match(NUMBERED) ?? []) numbering.reserve(placeholder);
    if (this.#pathHint.test(text)) text = this.#paths.redact(text);
    if (CLOCK.test(text)) text = text.replace(TIMESTAMP, '<TS>');
    if (text.length >= 36) text = text.replace(UUID, (id) => numbering.placeholderFor('UUID', detach(id)));
    text = text.replace(SHAPED_ID, (id) =>
      isShapedId(id) ? numbering.placeholderFor('ID', detach(id)) : id,
    );
    return text.replace(PORT_OR_PID, (whole, label: string, digits: string) => {
      if (/pid|node/i.test(label)) return `${label}<PID>`;
      return isEphemeralPort(Number(digits)) ? `${label}<PORT>` : whole;
    });
  }

  readonly #replaceMention = (token: string): string => {
    const { table } = this.#numbering;
    const placeholder = table.get(token);
    if (placeholder && isDistinctive(token)) return placeholder;
    return /[-_]/.test(token) ? token.replace(/[A-Za-z\d]{6,}/g, this.#replaceMention) : token;
  };
}

/** Linux hands out ports from 32768, and macOS and Windows from 49152. */
export function isEphemeralPort(port: number): boolean {
  return Number.isInteger(port) && port >= 32_768 && port <= 65_535;
}

const MIN_MENTION = 6;
const TOKEN = /[\w-]{6,}/g;
const SHAPE_HINT = String.raw`\d:\d\d|-[\dA-Fa-f]{4}-|[a-z]_[A-Za-z\d]{6}|cmpl-|0[1-7][\dA-Z]{24}|\d{5}|(?:pid|PID|node:)\W{0,4}\d|_\d+>`;
// A word starts here, or a colour code or an escape has just ended.
const START = String.raw`(?<=^|[^A-Za-z\d]|\x1b\[[\d;]{0,20}m|\\[nrt]|%[\dA-F]{2})`;

const CLOCK = /\d:\d\d/;
const DAY = '(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)';
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)';
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)`;
const OFFSET = String.raw`[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?`;
// The zero times of Unix and Go mean that a clock was never read, so they stay visible.
const ISO = String.raw`(?!1970-01-01.00:00:00|0001)\d{4}[-/](?:0[1-9]|1[0-2])[-/](?:0[1-9]|[12]\d|3[01])(?:[Tt ]${TIME}(?:\.\d{1,12}|,\d{3,9})?|T(?:[01]\d|2[0-3]):[0-5]\d(?!:))(?:[Zz]|${OFFSET}| [+-]\d{4}(?: [A-Z]{3,4}\b)?| UTC)?`;
const WHOLE_TIMESTAMP = new RegExp(`^${ISO}$`);
const TIMESTAMP = new RegExp(
  [
    String.raw`(?<!\d)${ISO}(?!\d)`,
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
const ID_PREFIX = /^(?:toolu|srvtoolu|msg|req|resp|ses|sess|prt|call|run|evt|chatcmpl)[-_]/;

const PORT_OR_PID =
  /((?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|::1?):|\b(?:[Pp]ort|pid|PID)(?:[ =]|"?: ?)|\(node:(?=\d{1,7}\) ))([1-9]\d{0,6})\b/g;

function isPrefixedId(text: string): boolean {
  return WHOLE_PREFIXED.test(text) && isShapedId(text);
}

function isShapedId(id: string): boolean {
  const tail = id.slice(Math.max(id.lastIndexOf('_'), id.lastIndexOf('-')) + 1);
  if (tail === id) return /[A-Z]/.test(id);
  if (ID_PREFIX.test(id)) return /\d[A-Za-z]|\d{3}/.test(tail) || looksGenerated(tail);
  // Under any other prefix, hexadecimal digits may well be a content hash.
  return tail.length >= 16 && !/^[\da-f]+$/.test(tail) && looksGenerated(tail);
}

/** Whether finding this text inside another is no coincidence. */
function isDistinctive(id: string): boolean {
  return id.split(/[-_]/).some((piece) => piece.length > 3 && !readsAsWords(piece));
}

/** A match is a view into the whole string, which the table would otherwise keep alive. */
function detach(match: string): string {
  return Buffer.from(match, 'latin1').toString('latin1');
}
