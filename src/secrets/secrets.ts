import { unescape } from 'node:querystring';
import { objectOf } from '../json/exact.js';
import { UUID } from '../json/regex.js';
import type { Path } from '../json/selector.js';
import { isNumeric, isObject, type JsonObject, setMember } from '../json/value.js';
import { KnownSecrets } from './known.js';
import { maskNamedValues } from './named-values.js';
import { kindOfKey, kindOfName, NAME_HINT, type NameKind } from './names.js';
import { maskCommands, maskSecrets, SECRET_HINT } from './shapes.js';
import { isPlain, isStockWord, maskValue, SECRET } from './values.js';

interface SecretsOptions {
  /** The caller gives each UUID a placeholder of its own. Default: false. */
  numbersUuids?: boolean;
  /** A plain word stays masked after the event that gave it away, which suits messages. Default: false. */
  keepsWords?: boolean;
  /** Whether the value at this place is left to the caller. Default: none is. */
  isSpared?: (path: Path, value: unknown) => boolean;
}

/** Masks one text that stands alone, such as a line that is no JSON. */
export function maskText(text: string): string {
  return new Secrets().text(text);
}

/** A quick test of a line of JSON, which passes if the line holds a secret of a well-known shape. */
export function mayHoldShape(line: string): boolean {
  return SECRET_HINT.test(line) || (line.includes('\\') && ESCAPE.test(line));
}

/** A quick test of a line of JSON, which passes if a name or a shape in the line gives a secret away. */
export function mayRevealSecret(line: string): boolean {
  return NAME_HINT.test(line) || mayHoldShape(line);
}

/**
 * The one answer to what is secret: a token of a well-known shape, a value under a secret's name, and any copy of
 * either. A copy is masked from then on. One of a plain word or number is masked only until `forgetWords`.
 */
export class Secrets {
  readonly known: KnownSecrets = new KnownSecrets({ limit: 50_000 });
  readonly #words = new KnownSecrets({ wholeWords: true, limit: 1000 });
  /** The values of the latest secrets, however short. */
  readonly #latest = new Set<string>();
  readonly #path: (string | number)[] = [];

  constructor(private readonly options: SecretsOptions = {}) {}

  /** A quick test of a line of JSON. `event` changes nothing in a line that fails it. */
  suspects(line: string): boolean {
    if (mayRevealSecret(line)) return true;
    return this.known.spellings.size > 0 && (line.includes('\\u') || this.known.mask(line) !== line);
  }

  /** `value` for one event of a stream. */
  event<T>(event: T): T {
    this.forgetWords();
    return this.value(event);
  }

  /** A JSON value without its secrets. It is the very same value if it has none. `kind` is that of its name. */
  value<T>(value: T, kind?: NameKind): T {
    const before = this.#latest.size;
    this.#path.length = 0;
    const masked = this.#visit(value, kind, '');
    // A copy may stand before the name that gives it away.
    return (this.#latest.size === before ? masked : this.#visit(value, kind, '')) as T;
  }

  text(text: string): string {
    return this.value(text);
  }

  /** A text as it is masked at this place in an event. */
  at(path: Path, text: string): string {
    let [kind, holder]: [NameKind | undefined, string] = [undefined, ''];
    for (const step of path) {
      if (typeof step === 'string') kind = kindOfKey(holder, kind, step);
      holder = typeof step === 'string' ? step : '';
    }
    return this.value(text, kind);
  }

  /** Whether a secret since `forgetWords` had just this value. */
  isLatest(value: string): boolean {
    return this.#latest.has(value);
  }

  /** Masks only the copies of what has been found so far. */
  copies(text: string): string {
    return this.#words.mask(this.known.mask(text));
  }

  /** Every text that `copies` masks now. */
  spellings(): string[] {
    return [...this.known.spellings, ...this.#words.spellings];
  }

  forgetWords(): void {
    if (!this.options.keepsWords) this.#words.clear();
    if (this.#latest.size > 0) this.#latest.clear();
  }

  readonly #hide = (secret: string): string => {
    if (this.#latest.has(secret) || secret.includes(SECRET)) return SECRET;
    this.#latest.add(secret);
    for (const spelling of new Set([secret, unescape(secret)])) {
      // A short one, such as "test", would turn up in ordinary text.
      if (spelling.length < 6 || isStockWord(spelling)) continue;
      const isDistinct = !isPlain(spelling) && (spelling.length >= 8 || /\d/.test(spelling));
      (isDistinct ? this.known : this.#words).add(spelling);
    }
    return SECRET;
  };

  #visit(value: unknown, kind: NameKind | undefined, name: string): unknown {
    if (typeof value === 'string') return this.#string(value, kind);
    if (isNumeric(value)) {
      if (!kind && this.#latest.size === 0) return value;
      const text = value.toString();
      const isSecret = (kind && maskValue(kind, text, () => '') === '') || this.#words.spellings.has(text);
      return isSecret && !this.options.isSpared?.(this.#path, value) ? this.#hide(text) : value;
    }
    if (typeof value !== 'object' || value === null || this.#path.length > MAX_DEPTH) return value;
    return Array.isArray(value)
      ? this.#array(value, kind, name)
      : isObject(value)
        ? this.#object(value, kind, name)
        : value;
  }

  #string(text: string, kind: NameKind | undefined): string {
    const mayName = text.length > 4 && NAME_HINT.test(text);
    if (!kind && !mayName && !SECRET_HINT.test(text) && this.copies(text) === text) return text;
    if (this.options.isSpared?.(this.#path, text)) return text;
    // A UUID under `token` is as often an ID, and is numbered like any other.
    const isId = kind === 'token' && this.options.numbersUuids && UUID.test(text);
    let masked = kind && !isId ? maskValue(kind, text, this.#hide) : text;
    if (masked === SECRET) return masked;
    if (mayName) this.#learnFromJson(masked);
    masked = maskCommands(maskSecrets(masked, this.#hide), this.#hide);
    return this.copies(mayName ? maskNamedValues(masked, this.#hide) : masked);
  }

  /** JSON in a string has to keep its spelling, so what its structure gives away is then masked as a copy. */
  #learnFromJson(text: string): void {
    if (!/^\s*[[{]\s*["[{]/.test(text)) return;
    for (const line of /^[[{].*[\]}]\r?\n[[{]/.test(text) ? text.split('\n') : [text]) {
      try {
        this.#visit(JSON.parse(line), undefined, '');
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
      }
    }
  }

  #array(items: unknown[], kind: NameKind | undefined, name: string): unknown[] {
    let result = items;
    for (let at = 0; at < items.length; at++) {
      const item = items[at];
      const own = kindOfItem(items, at, name, typeof this.#path.at(-1) === 'number') ?? kind;
      this.#path.push(at);
      // The objects in a list of secrets describe them, as `{ name, created }` does.
      const masked = this.#visit(item, own, isObject(item) ? '' : name);
      this.#path.pop();
      if (masked !== item) (result = result === items ? [...items] : result)[at] = masked;
    }
    return result;
  }

  #object(object: JsonObject, kind: NameKind | undefined, name: string): JsonObject {
    let result = object;
    let hasSecretKey = false;
    for (const key in object) {
      const member = object[key];
      const own =
        (key === 'pass' && ('user' in object || 'username' in object) ? 'password' : undefined) ??
        (VALUE.has(key) ? kindOfPair(object) : undefined) ??
        kindOfKey(name, kind, key);
      this.#path.push(key);
      const masked = this.#visit(member, own, key);
      this.#path.pop();
      if (masked !== member) setMember((result = result === object ? { ...object } : result), key, masked);
      hasSecretKey ||= key.length >= 8 && this.#key(key) !== key;
    }
    if (!hasSecretKey) return result;
    const keys = Object.keys(result).sort();
    return objectOf(keys.map((key) => [this.#key(key), result[key]]));
  }

  #key(key: string): string {
    return this.known.mask(maskSecrets(key.includes('=') ? maskNamedValues(key, this.#hide) : key));
  }
}

/** The limit of a line's depth is enforced by its reader. This one keeps a cycle from overflowing the stack. */
const MAX_DEPTH = 1001;
// An escape may hide a character that a hint looks for.
const ESCAPE = /\\(?:u00[2-7]|\/)/;
// As a value, `pass` is a test's result.
const NO_NAME = /=|^(?:pass|tokens)$/i;
const VALUE = new Set(['value', 'Value', 'val', 'default', 'ParameterValue']);

/** The kind that the item before gives to this one: a flag to its argument, or a header's name to its value. */
function kindOfItem(items: unknown[], at: number, holder: string, isInList: boolean): NameKind | undefined {
  const [name, item] = [items[at - 1], items[at]];
  if (typeof name !== 'string' || NO_NAME.test(name)) return undefined;
  if (name[0] === '-') return String(item).startsWith('-') ? undefined : kindOfName(name);
  if (at % 2 === 1 && /headers$/i.test(holder)) return kindOfName(name);
  // Outside a list of pairs, two strings may just be two names.
  const kind = items.length === 2 ? kindOfName(name) : undefined;
  return isInList || kind === 'pin' || kind === 'otp' ? kind : kind && 'token';
}

/** The kind of the value in `{ name: 'DB_PASSWORD', value }`. */
function kindOfPair(pair: JsonObject): NameKind | undefined {
  for (const key of ['name', 'Name', 'key', 'Key', 'header', 'field', 'ParameterKey']) {
    const kind = typeof pair[key] === 'string' && !NO_NAME.test(pair[key]) && kindOfName(pair[key]);
    if (kind) return kind;
  }
  return undefined;
}
