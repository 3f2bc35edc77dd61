import { reach, UUID } from '../../../json/regex.js';
import { type ExactNumber, isNumeric } from '../../../json/value.js';
import type { Bindings } from '../../diff/bindings.js';
import { DURATION_IN_TEXT, TIME_IN_TEXT } from '../../forms.js';
import type { PathOptions } from '../../redact/paths.js';
import { isNumbered, type Placeholder, spell } from '../placeholders.js';
import { Folders } from './folders.js';
import { faultOfDuration, faultOfTime } from './timing.js';

/** Says which values each placeholder matches in one run. Which ID is which is the business of `Bindings`. */
export class Kinds {
  readonly folders: Folders;
  #lastTime: { day?: string | undefined; form?: string | undefined } = {};

  constructor(options: PathOptions) {
    this.folders = new Folders(options);
  }

  /** Whether a golden's `<KIND>` could match anything but that very text, here or on another machine. */
  hasMeaning(kind: string): boolean {
    return Object.hasOwn(REACH, kind) || USUAL_FOLDERS.includes(kind) || this.folders.has(kind);
  }

  isWildcard({ kind, form }: Placeholder): boolean {
    return (
      kind === 'ANY' || (kind === 'STRING' && form === undefined) || (kind === 'SECRET' && form === 'phrase')
    );
  }

  /** Goldens of 0.1.0 have no forms, and do not mark a stream's own `<PORT>` or `<HOST:port>` as literal. */
  matchesOwnSpelling({ kind, form }: Placeholder): boolean {
    return form === undefined || kind === 'HOST' || !this.hasMeaning(kind);
  }

  /** For a whole value. `ruledKind` is what one of the user's rules says that it is, and `key` is its name. */
  accepts(placeholder: Placeholder, value: unknown, ruledKind?: string, key?: string): boolean {
    const { kind, form } = placeholder;
    if (kind === 'ANY') return true;
    if (kind === 'BOOLEAN' && typeof value === 'boolean') return true;
    const isText = typeof value === 'string';
    if (!isText && !isNumeric(value)) return false;
    if ((form === 'number' && isText) || (form === 'text' && !isText)) return false;
    if (this.#isOfKind(placeholder, value, key)) return true;
    const isRuled = ruledKind === kind || (isId(kind) && isId(ruledKind));
    if (isRuled && (form === undefined || (kind !== 'TS' && kind !== 'DURATION')))
      return !isId(kind) || !JUNK.test(String(value));
    return isText && value[0] === '<' && value === spell(placeholder) && this.matchesOwnSpelling(placeholder);
  }

  /** For a part of a text. */
  acceptsInText(placeholder: Placeholder, text: string): boolean {
    if (placeholder.kind === 'NUMBER') return NUMBER.test(text);
    return placeholder.kind === 'ANY' || this.#isOfKind(placeholder, text);
  }

  /** How far a placeholder that starts at `start` may reach at most. */
  reachOf(placeholder: Placeholder, text: string, start: number): number {
    const { kind, form } = placeholder;
    if (!Object.hasOwn(REACH, kind)) {
      const end = this.folders.endOf(kind, text, start);
      return isNumbered(placeholder) && end > start ? reach(TEMP_ENTRY, text, end) : end;
    }
    return reach(kind === 'ID' && form === 'word' ? WORD : REACH[kind]!, text, start);
  }

  /** What a numbered placeholder is bound to. An entry of the temp folder is the same however that folder is spelled. */
  identityOf({ kind }: Pick<Placeholder, 'kind'>, text: string): string {
    return kind === 'TMP' ? `\0${text.split(/[/\\]|%2F|%5C/i).at(-1)}` : text;
  }

  /** The text that an ID is bound to, if it is bound. */
  textOf({ name, kind }: Placeholder, ids: Bindings): string | undefined {
    return kind === 'ID' || kind === 'UUID' ? ids.get(name) : undefined;
  }

  /** The folder of this name that starts at `start`, if it is spelled as the options have it. */
  plainFolderAt(placeholder: Placeholder, text: string, start: number): string | undefined {
    const { kind, form } = placeholder;
    if (form !== undefined || isNumbered(placeholder) || Object.hasOwn(REACH, kind)) return undefined;
    return this.folders.plainAt(kind, text, start);
  }

  /** Why a time or a duration does not match, if it is one at all. */
  explain({ kind, form }: Placeholder, value: unknown, key?: string): string | undefined {
    if (typeof value !== 'string' && !isNumeric(value)) return undefined;
    return kind === 'TS'
      ? faultOfTime(value, form)
      : kind === 'DURATION'
        ? faultOfDuration(value, form, key)
        : undefined;
  }

  #isOfKind(placeholder: Placeholder, value: Scalar, key?: string): boolean {
    const { kind, form } = placeholder;
    if (kind === 'TS') return this.#isTime(value, form);
    if (kind === 'DURATION') return faultOfDuration(value, form, key) === undefined;
    const isText = typeof value === 'string';
    const text = isText ? value : value.toString();
    switch (kind) {
      case 'UUID':
        return UUID.test(text) && text !== NIL_UUID;
      case 'ID':
        return isWord(text) && text !== NIL_UUID;
      case 'PID':
        return /^0*[1-9]\d*(?:\.0+)?$/.test(text);
      case 'PORT':
        return /^[1-9]\d{0,4}$/.test(text) && Number(text) <= 65_535;
      case 'HOST':
        return form === undefined && isText && /^[\w.-]{1,253}$/.test(text) && !JUNK.test(text);
      case 'NUMBER':
        return !isText || (form === 'text' && NUMBER.test(text));
      case 'STRING':
        return isText && (form === 'word' ? isWord(text) : text !== '');
      case 'SECRET':
        return text !== '' && !JUNK_SECRET.test(text);
      default:
        return isText && this.#isFolder(placeholder, text);
    }
  }

  /** Most times are ISO times in UTC, on the day of the last one. Then only the time of day is left to check. */
  #isTime(value: Scalar, form: string | undefined): boolean {
    const day = typeof value === 'string' && UTC_TIME.test(value) ? value.slice(0, 10) : undefined;
    if (day !== undefined && day === this.#lastTime.day && form === this.#lastTime.form) return true;
    if (faultOfTime(value, form) !== undefined) return false;
    this.#lastTime = { day, form };
    return true;
  }

  #isFolder(placeholder: Placeholder, text: string): boolean {
    const { kind, form } = placeholder;
    if (isNumbered(placeholder)) {
      const entry = text.search(ENTRY_AT_END);
      return entry > 0 && this.folders.endOf(kind, text.slice(0, entry), 0) === entry;
    }
    return (
      text !== '' &&
      this.folders.endOf(kind, text, 0) === text.length &&
      (form !== 'plain' || !ENCODED.test(text))
    );
  }
}

export type Scalar = string | number | ExactNumber;

const USUAL_FOLDERS = ['CWD', 'HOME', 'TMP', 'INSTALL_DIR', 'SANDBOX', 'PROJECT'];
const UTC_TIME = /^.{10}T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?Z$/;
const NIL_UUID = '00000000-0000-0000-0000-000000000000';
const NUMBER = /^-?\d+(?:\.\d+)?(?:e[-+]?\d+)?$/i;
// What a value that is missing looks like in a string, alone or after a prefix such as `req_`.
const JUNK = /^(?:(?:[a-z]+[_-]){0,3}(?:undefined|null|NaN)|\[object \w+\]|)$/;
const JUNK_SECRET = /^(?:[A-Za-z]+ )?(?:undefined|null|NaN|\[object(?: \w+\])?)$/;
const ENCODED = /%[\dA-F]{2}/i;
const WORD = /\S+/y;
const TEMP_ENTRY = /(?:\\?\/|\\\\?|%2F|%5C)[\w.-]{1,255}/iy;
const ENTRY_AT_END = new RegExp(`${TEMP_ENTRY.source}$`, 'i');

/** For each kind, the longest text that it could match. */
const REACH: Record<string, RegExp> = {
  TS: new RegExp(String.raw`${TIME_IN_TEXT}|[\d.:,]{1,30}`, 'y'),
  DURATION: new RegExp(String.raw`${DURATION_IN_TEXT}|[\d.e-]{1,30}`, 'y'),
  UUID: /[\da-f-]{36}/iy,
  ID: /[\w-]+/y,
  PID: /\d{1,10}/y,
  PORT: /\d{1,5}/y,
  HOST: /[\w.-]{1,253}/y,
  NUMBER: /-?[\d.]+(?:e[-+]?\d+)?/iy,
  BOOLEAN: /(?!)/y,
  STRING: WORD,
  SECRET: /-----BEGIN [^]*?(?:-----END [A-Z ]{0,40}-----|$)|\S+/y,
  ANY: WORD,
};

function isId(kind: string | undefined): boolean {
  return kind === 'ID' || kind === 'UUID';
}

function isWord(text: string): boolean {
  return !/\s/.test(text) && !JUNK.test(text);
}
