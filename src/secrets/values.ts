import type { NameKind } from './names.js';
import { isBase64Url, looksGenerated, readsAsWords } from './randomness.js';

export const SECRET = '<SECRET>';

/** Gets each secret that is found, and gives the text to put in its place. */
export type Hide = (secret: string) => string;

/** The value under a name of this kind, with what is secret in it hidden. A scheme and a cookie's flags stay. */
export function maskValue(kind: NameKind, value: string, hide: Hide): string {
  if (kind === 'cookie' && value.includes('=')) return maskCookies(value, hide);
  const scheme = kind === 'password' ? undefined : SCHEME.exec(value)?.[0];
  if (!scheme) return isSecretValue(kind, value) ? hide(value) : value;
  const rest = value.slice(scheme.length);
  return isSecretValue(kind === 'token' ? kind : 'key', rest) ? scheme + hide(rest) : value;
}

/** Whether the producer has hidden the value itself, or names the variable that holds it. */
export function isMasked(value: string): boolean {
  return value.length <= 200 && MASK.test(value);
}

/** Whether it could stand in any text by chance, as a word or a number can. */
export function isPlain(value: string): boolean {
  return /^(?:[A-Za-z][a-z]{0,23}|[A-Z]{1,16}|\d{1,15})$/.test(value);
}

/** Whether it is one of the words that test set-ups have for a password, and that mean something else nearby. */
export function isStockWord(value: string): boolean {
  return STOCK.test(value);
}

function isSecretValue(kind: NameKind, value: string): boolean {
  if (value === '' || isMasked(value) || value.startsWith(SECRET)) return false;
  if (kind === 'token' || kind === 'parameter') return isOpaque(value, kind);
  // Under `pin`, a shorter number is a pin on a board, and a hash is a pinned commit.
  if (kind === 'pin' || kind === 'otp')
    return /^(?:\d{4,10}|\d{3,4}[ -]\d{3,4})$/.test(value) || (kind === 'otp' && isOpaque(value, 'token'));
  const start = value.slice(0, 200).trim();
  if (start === '' || STATUS.test(start) || REFERENCE.test(start) || isSentence(start)) return false;
  // The path of a file that holds the secret, or a working folder under `pwd`.
  if (/^(?:~|\.{0,2})(?:\/[a-z._-][\w.-]*){2,}$/.test(start) && !/[A-Z]\d|\d[A-Za-z]/.test(start))
    return false;
  if (/^-?[\d.]+$/.test(start)) return start.length >= (kind === 'password' ? 4 : 6);
  return kind === 'password' || kind === 'key' || !isPlain(start);
}

/** Whether it is a credential, and not a word from a lexer, a coin's address or the name of a setting. */
function isOpaque(value: string, kind: NameKind): boolean {
  if (
    value.length < 8 ||
    !/^(?!0x[\dA-Fa-f]+$|\.{0,2}\/[a-z]{2,}\/|\w+:\/\/|\d{4}-\d\d-\d\d)[\w.~+/=%:|!@#$^&*-]+$/.test(value)
  )
    return false;
  const start = value.slice(0, 200);
  if (/\d/.test(start) && /key|secret|token|pass/i.test(start) && !readsAsWords(start)) return true;
  const pieces = start.split(/[\W_]+/);
  if (pieces.some((piece) => looksGenerated(piece) && !CAMEL_CASE.test(piece))) return true;
  // A random token may have separators anywhere, and its case changes as that of no name does.
  const isOddlyCased = (piece: string): boolean =>
    /[a-z]/.test(piece) && /[A-Z]/.test(piece) && !CAMEL_CASE.test(piece) && !readsAsWords(piece);
  if (pieces.filter(isOddlyCased).join('').length >= 10) return true;
  if (kind !== 'token') return false;
  // Separators may cut a short token into pieces that are too short to judge. A name would have a word among them.
  const hasWord = pieces.some((piece) => piece.length >= 4 && /[a-z]{3}/i.test(piece) && readsAsWords(piece));
  if (pieces.length > 1 && !hasWord && isBase64Url(start)) return true;
  return pieces.some(
    (piece) => piece.length >= 12 && /\d/.test(piece) && !readsAsWords(piece) && !CAMEL_CASE.test(piece),
  );
}

/** A message or a label has one of these words, which a passphrase seldom has. */
function isSentence(text: string): boolean {
  return /^\p{L}[\p{L}'’]*[,:]? /u.test(text) && SENTENCE_WORD.test(text);
}

function maskCookies(cookies: string, hide: Hide): string {
  return cookies.replace(
    /(?<![^\s;,])([^\s=;,]{1,100})(="?)([^\s;,"]+)/g,
    (whole, name: string, equals: string, value: string) => {
      if (/^(?:path|domain|expires|max-age|samesite|priority|version)$/i.test(name)) return whole;
      const isSession = /sess|sid|auth|token|[cx]srf|jwt|key|secret|pass|login/i.test(name);
      const mayBeSecret = isSession || (value.length >= 8 && !/^[a-z_/-]+$/.test(value));
      return mayBeSecret && isSecretValue('key', value) ? name + equals + hide(value) : whole;
    },
  );
}

const CAMEL_CASE = /^[A-Za-z][a-z]+(?:[A-Z][a-z]{2,}|By|Id|To|Of)+\d{0,2}$/;
const SCHEME =
  /^(?:Bearer|Basic|Token|Digest|Negotiate|NTLM|OAuth|Bot|Api-?Key|Key|DPoP|SSWS|AWS4-HMAC-SHA256) +/i;
const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const MASK = new RegExp(
  [
    // Stars or dots, perhaps between the few characters that tell one key from another.
    String.raw`^(?:[\w-]{0,12}(?:[*•●]{3,}|…|\.{3}|(?:%2A){3,})[\w-]{0,4}|[*•●#.-]+|(?:[a-z]{2,8}[-_]){0,2}x{3,})$`,
    String.raw`^(?:[[(<{*_]|%5B|%3C){0,3}(?:redacted|masked|filtered|hidden|removed|scrubbed|censored|sensitive|omitted)(?:[ :_-][a-z _-]{1,30})?(?:[\])>}*_]|%5D|%3E){0,3}$`,
    String.raw`^(?:<[a-z_ .:/-]+\d*>|\[[a-z _-]+\]|\$\{.+\}|\$\(.+\)|\{\{.+\}\}|\{[a-z_]*\d?\}|%[a-z_]+%|%[sv])$`,
    String.raw`^(?:[a-z]+[-_])?your[-_][a-z_-]+$|^[a-z]{2,4}[-_]$`,
    String.raw`^(?:\w+ )?(?:${SECRET}|%3CSECRET%3E)$`,
  ].join('|'),
  'i',
);
// A variable's name, or code that reads one.
const REFERENCE =
  /^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_]+|\$\d|[A-Z_]*(?:PASSWORD|_KEY|_TOKEN|SECRET|_URL)(?:_HERE)?|(?:process|os|env|self|this|config|settings|options|args|req|props|secrets|var)\.[\w.]+(?:[[(].*)?)$/;
const STATUS = new RegExp(
  String.raw`^${anyOf(`
    undefined null nil none nan true false yes no on off ok n/a \\[object.object\\] empty blank unset set missing present
    absent required optional invalid valid incorrect wrong expired revoked changed unchanged updated created deleted saved
    stored reset rotated accepted rejected denied granted failed passed pending done error success skipped unknown enabled
    disabled configured provided found loaded generated weak strong auto env environment file keychain keyring prompt stdin
    sent inherit user project include omit same-origin string str number int boolean bool bytes object any text bearer basic oauth`)}[.!]?$`,
  'i',
);
const SENTENCE_WORD = new RegExp(
  String.raw`\b${anyOf(`
    is are was been has have must should cannot can't not too your please enter least does required invalid missing
    incorrect expected failed characters password used use`)}(?![\w-])`,
  'i',
);
const STOCK = new RegExp(
  `^${anyOf(`
    password passwd secret secrets postgres postgresql mariadb mongodb database rabbitmq elastic elasticsearch grafana
    keycloak minioadmin oracle docker ubuntu vagrant jenkins administrator default example sample testing development
    production staging localhost changeme placeholder anonymous username account service server client public private
    system master welcome`)}$`,
  'i',
);
