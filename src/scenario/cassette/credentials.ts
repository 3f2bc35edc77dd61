import { escape, unescape } from 'node:querystring';
import { isPlausibleSecret, isSecretKey, SECRET } from '../../secrets/shapes.js';
import { mapStrings } from './map-strings.js';

type Place = 'query' | 'request' | 'reply';

export function isCredentialHeader(name: string): boolean {
  return (
    isSecretKey(name) || /(?:token|(?<!idempotency|cache)-key|auth|authentication|credentials?)$/.test(name)
  );
}

/**
 * Keeps credentials out of a cassette. One is known by the name that it stands under, and from then on by
 * its text, wherever it is repeated. Those known by shape are left to `maskSecrets`, which redaction calls too.
 */
export class Credentials {
  readonly #known: Set<string>;

  constructor(secrets: readonly (string | undefined)[]) {
    this.#known = new Set(secrets.flatMap((secret) => (secret ? spellingsOf(secret) : [])));
  }

  learnHeaders(headers: Record<string, unknown>): void {
    for (const name in headers) {
      if (!credentialHint.test(name) || !isCredentialHeader(name)) continue;
      for (const value of [headers[name]].flat().map(String)) {
        if (name.endsWith('cookie')) {
          const pairs = value.split(';', name === 'cookie' ? undefined : 1);
          const values = pairs.map((pair) => pair.slice(pair.indexOf('=') + 1).replaceAll('"', ''));
          for (const cookie of values.filter(isPlausibleSecret)) this.#learn(unescape(cookie), cookie);
        } else {
          const token = value.replace(/^\w+ /, '');
          const basic = /^basic /i.test(value) ? Buffer.from(token, 'base64').toString() : '';
          this.#learn(token, basic.slice(basic.indexOf(':') + 1) || basic.slice(0, -1));
        }
      }
    }
  }

  /** A copy of a JSON value without the credentials that are known by name or text. It learns the former. */
  mask<T>(value: T, place: Place): T {
    return mapStrings(value, (text, name) => {
      if (name === undefined) return this.maskKnown(text);
      if (this.#isCredential(name, text, place)) return SECRET;
      return this.maskKnown(this.#maskNamedValues(text, place));
    });
  }

  /** Replaces only exact copies, which is safe in binary data too. */
  maskKnown(text: string): string {
    // This runs for every key and string, and an iterator costs more than the rest of it.
    if (this.#known.size === 0) return text;
    for (const secret of this.#known) if (text.includes(secret)) text = text.replaceAll(secret, SECRET);
    return text;
  }

  get known(): readonly string[] {
    return [...this.#known];
  }

  /** Text may hold JSON, a form, a URL or a multipart field, each with names of its own. */
  #maskNamedValues(text: string, place: Place): string {
    if (!/[="%]/.test(text) || !credentialHint.test(text)) return text;
    for (const [pattern, where = place] of namedValues) {
      text = text.replace(pattern, (whole: string, label: string, name: string, value: string) =>
        this.#isCredential(name, value, where) ? label + SECRET : whole,
      );
    }
    // An app that was replayed a masked token may send it back inside a URL.
    return text.replaceAll(encodedMask, SECRET);
  }

  #isCredential(name: string, value: string, place: Place): boolean {
    if (value === '' || !credentialHint.test(name)) return false;
    const isOpaque = /^[\w.~+/=%:|-]{12,}$/.test(value);
    let found: boolean;
    // A request is masked whatever it holds, so that a dummy key replays what a real one recorded.
    if (isSecretKey(name)) found = place !== 'reply' || isPlausibleSecret(value);
    else if (/token$/i.test(name)) found = !pageToken.test(name) && (isOpaque || place === 'query');
    else
      found = place === 'query' && isOpaque && /(?:^|[_-])(?:key|sig|signature|credential|auth)$/i.test(name);
    if (found) this.#learn(value, unescape(value));
    return found;
  }

  #learn(...secrets: string[]): void {
    for (const secret of secrets) {
      // A short one, such as "test", would turn up in ordinary text.
      if (secret.length < 8 || secret === SECRET || this.#known.has(secret)) continue;
      for (const spelling of spellingsOf(secret)) this.#known.add(spelling);
    }
  }
}

/** As it is, in a URL, and in JSON with or without escaped slashes. */
function spellingsOf(secret: string): string[] {
  const escaped = JSON.stringify(secret).slice(1, -1);
  return [secret, escape(secret), escaped, escaped.replaceAll('/', '\\/')];
}

const encodedMask = encodeURIComponent(SECRET);
const credentialHint = /key|token|secret|pass|auth|cookie|sig|credential/i;
const pageToken = /page|next|continuation|cursor|sync|idempotency/i;
const namedValues: [pattern: RegExp, place?: Place][] = [
  [/("([\w.-]{1,64})"\s{0,9}:\s{0,9}")([^"\\]*(?:\\.[^"\\]*){0,99})(?=")/g],
  // The same, in JSON that is itself quoted in JSON.
  [/(\\"([\w.-]{1,64})\\"\s{0,9}:\s{0,9}\\")([^"\\]+)/g],
  [/((?:^|[?&"])([\w.-]{1,64})=)([^&#\s"'<>\\]+)/g, 'query'],
  [/(; name="([\w.-]{1,64})"\r\n\r\n)([^\r]+)/g],
];
