import { unescape } from 'node:querystring';
import { mapStrings } from '../json/map-strings.js';
import { KnownSecrets } from './known.js';
import { type HttpPart, isCredential, isCredentialHeader, isPlausibleSecret, NAME_HINT } from './names.js';
import { SECRET } from './shapes.js';

/**
 * Keeps credentials out of a cassette. It recognises a credential by its name, and then masks every other copy
 * of the value too. Tokens of a well-known shape are left to `maskSecrets`.
 */
export class Credentials {
  readonly known = new KnownSecrets();

  constructor(secrets: readonly (string | undefined)[]) {
    for (const secret of secrets) if (secret) this.known.add(secret);
  }

  learnHeaders(headers: Record<string, unknown>): void {
    for (const name in headers) {
      if (!NAME_HINT.test(name) || !isCredentialHeader(name)) continue;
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

  /** A copy of a JSON value without credentials. Those that it finds by name are remembered. */
  mask<T>(value: T, place: HttpPart): T {
    return mapStrings(value, (text, name) => {
      if (name === undefined) return this.known.mask(text);
      if (this.#learnIfCredential(name, text, place)) return SECRET;
      return this.known.mask(this.#maskNamedValues(text, place));
    });
  }

  /** Text may hold JSON, a form, a URL or a multipart field, each with names of its own. */
  #maskNamedValues(text: string, place: HttpPart): string {
    if (!/[="%]/.test(text) || !NAME_HINT.test(text)) return text;
    for (const [pattern, where = place] of namedValues) {
      text = text.replace(pattern, (whole: string, label: string, name: string, value: string) =>
        this.#learnIfCredential(name, value, where) ? label + SECRET : whole,
      );
    }
    // An app that was replayed a masked token may send it back inside a URL.
    return text.replaceAll(encodedMask, SECRET);
  }

  #learnIfCredential(name: string, value: string, place: HttpPart): boolean {
    const found = isCredential(name, value, place);
    if (found) this.#learn(value, unescape(value));
    return found;
  }

  #learn(...secrets: string[]): void {
    for (const secret of secrets) {
      // A short one, such as "test", would turn up in ordinary text.
      if (secret.length >= 8 && secret !== SECRET && !this.known.spellings.has(secret))
        this.known.add(secret);
    }
  }
}

const encodedMask = encodeURIComponent(SECRET);
const namedValues: [pattern: RegExp, place?: HttpPart][] = [
  [/("([\w.-]{1,64})"\s{0,9}:\s{0,9}")([^"\\]*(?:\\.[^"\\]*){0,99})(?=")/g],
  // The same, in JSON that is itself quoted in JSON.
  [/(\\"([\w.-]{1,64})\\"\s{0,9}:\s{0,9}\\")([^"\\]+)/g],
  [/((?:^|[?&"])([\w.-]{1,64})=)([^&#\s"'<>\\]+)/g, 'query'],
  [/(; name="([\w.-]{1,64})"\r\n\r\n)([^\r]+)/g],
];
