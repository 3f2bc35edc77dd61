import { looksGenerated } from './randomness.js';

/**
 * How the names of credentials end, as regex sources. Each row's key is a stem that all its names hold.
 * A `field` counts everywhere, and is written without separators. The others count only in that part of HTTP.
 */
const NAMES: Record<string, { field?: string; header?: string; query?: string }> = {
  pass: { field: 'password|passwd|passphrase' },
  secret: { field: 'secret' },
  key: {
    field: '(?:api|private|secret|secretaccess)key',
    header: '(?<!idempotency|cache)-key',
    query: 'key',
  },
  token: { field: '(?:access|refresh|auth|api|bearer|session|id)token', header: 'token' },
  auth: { field: 'authorization', header: 'auth|authentication', query: 'auth' },
  cookie: { field: 'cookie' },
  sig: { query: 'sig|signature' },
  credential: { header: 'credentials?', query: 'credential' },
};

/** Any text that holds a credential's name matches this, which is cheaper than finding the names in it. */
export const NAME_HINT = new RegExp(Object.keys(NAMES).join('|'), 'i');

/** Where a name stands in an HTTP exchange. */
export type HttpPart = 'query' | 'request' | 'reply';

/** Whether a field or header of this name holds a credential: `apiKey`, `db_password`, `set-cookie`. */
export function isSecretKey(key: string): boolean {
  return FIELD.test(key.replace(/[^a-z]/gi, ''));
}

/** Takes the name in lower case, as Node gives it. */
export function isCredentialHeader(name: string): boolean {
  return isSecretKey(name) || HEADER.test(name);
}

/** Whether a named value in a request or a reply is a credential. */
export function isCredential(name: string, value: string, part: HttpPart): boolean {
  if (value === '' || !NAME_HINT.test(name)) return false;
  // A request is masked whatever it holds, so that a dummy key replays what a real one recorded.
  if (isSecretKey(name)) return part !== 'reply' || isPlausibleSecret(value);
  const isOpaque = /^[\w.~+/=%:|-]{12,}$/.test(value);
  if (/token$/i.test(name)) return !PAGE_TOKEN.test(name) && (isOpaque || part === 'query');
  return part === 'query' && isOpaque && QUERY.test(name);
}

/** Whether a value under a secret's name could be the credential, and not a status, a sentence or a mask. */
export function isPlausibleSecret(value: string): boolean {
  return !/^(?:[a-z]{0,10}$|[*•x]+$|[<[$]\S*[>\]}]$|(?!Bearer |Basic )[A-Za-z][a-z]* [a-z]+(?: |[.!?]?$))|<SECRET>$/.test(
    value.slice(0, 200),
  );
}

/** Whether an event's `token` is a credential, and not a word from a lexer, a coin's address or a UUID. */
export function isRandomToken(token: string): boolean {
  if (!/^(?!0x|[\da-f]{8}-[\da-f]{4}-)[\w.+/=-]{16,4096}$/i.test(token)) return false;
  return token.split(/[\W_]/).some((piece) => piece.length >= 12 && looksGenerated(piece));
}

/** The form in which the names that a user lists are compared, so that `apiKey` covers `API_KEY`. */
export function foldName(name: string): string {
  return name.toLowerCase().replaceAll(/[-_]/g, '');
}

/** The source of a regex that finds any of these folded names in raw text, given the `i` flag. */
export function anyName(folded: Iterable<string>): string {
  const sources = [...folded].map((name) => name.replaceAll(/\W/g, '.').split('').join('[-_]*'));
  return `(?:${sources.join('|')})`;
}

function endings(column: 'field' | 'header' | 'query'): string {
  const sources = Object.values(NAMES).flatMap((row) => row[column] ?? []);
  return `(?:${sources.join('|')})$`;
}

const FIELD = new RegExp(endings('field'), 'i');
const HEADER = new RegExp(endings('header'));
const QUERY = new RegExp(`(?:^|[_-])${endings('query')}`, 'i');
const PAGE_TOKEN = /page|next|continuation|cursor|sync|idempotency/i;
