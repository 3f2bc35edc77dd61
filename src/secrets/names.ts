import { wordsOf } from '../json/words.js';

/**
 * What a name says about its value. A `password` or a `key` is secret unless it is plainly something else. A `token`
 * or a `parameter` has to look like a credential too. In an `authorization` and a `cookie`, only parts are secret.
 * A `pin` is secret if it is a number, and an `otp` if it is a number or looks like a credential.
 */
export type NameKind =
  | 'password'
  | 'key'
  | 'token'
  | 'parameter'
  | 'authorization'
  | 'cookie'
  | 'pin'
  | 'otp';

/** The kind of a field, variable, flag or header, such as `apiKey`, `DB_PASSWORD` or `user[password]`. */
export function kindOfName(name: string): NameKind | undefined {
  let kind = kinds.get(name);
  if (kind === undefined) {
    if (name.length > MAX_NAME) return undefined;
    if (kinds.size === 5000) kinds.clear();
    kinds.set(name, (kind = classify(name) ?? null));
  }
  return kind ?? undefined;
}

/** In a URL, `key` and `signature` may name a credential too. */
export function kindOfParameter(name: string): NameKind | undefined {
  return kindOfName(name) ?? (/(?:^|[_-])(?:key|sig|signature)$/i.test(name) ? 'parameter' : undefined);
}

/** Among headers, more names are those of a credential. */
export function kindOfHeader(name: string): NameKind | undefined {
  if (NO_CREDENTIAL.test(name)) return undefined;
  const kind = kindOfName(name);
  return kind === 'authorization' || kind === 'cookie' ? kind : kind || HEADER.test(name) ? 'key' : undefined;
}

/** The kind of an object's key. `kind` is that of the name that the object stands under, the `holder`. */
export function kindOfKey(holder: string, kind: NameKind | undefined, key: string): NameKind | undefined {
  const own = kindOfName(key);
  if (!kind || (own && own !== 'pin' && own !== 'otp')) return own;
  const inherited = kindOfMember(holder, kind, key);
  // In `secrets: { pin }`, what either name would mask is masked.
  if (own && inherited) return inherited === 'token' ? 'otp' : 'password';
  return own ?? inherited;
}

/** The kind of a member of an object that stands under a secret's name, as in `password: { value }`. */
function kindOfMember(holder: string, kind: NameKind, name: string): NameKind | undefined {
  if (/^(?:value|text|plain(?:text)?|raw|data|current|new|old)$/i.test(name)) return kind;
  if (kind === 'pin' || kind === 'otp') return name === 'code' ? kind : undefined;
  if (DESCRIPTIVE.test(wordsOfName(name))) return undefined;
  if (kind === 'token' || kind === 'parameter') return /s$/i.test(holder) ? 'token' : undefined;
  return /(?:secret|password|key|token)s$/i.test(holder) ? 'key' : 'token';
}

/** Whether a field of this name holds a credential, whatever its value looks like. */
export function isSecretKey(key: string): boolean {
  const kind = kindOfName(key);
  return kind !== undefined && kind !== 'token';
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

export const MAX_NAME = 100;
const SUFFIX = String.raw`(?:[-_]?(?:\d\d?|base|string|value|text|plain|hash|confirm(?:ation)?|b(?:ase)?64|prod(?:uction)?|staging|dev|live|test|old|new|digest))?`;

/**
 * The source of a regex that finds the end of each such name where a value may follow, given the `i` flag. It is
 * far cheaper than cutting a text into names, and passes over `input_tokens` and over words in a sentence.
 */
export const NAME_END =
  String.raw`(?:(?:password|secret)(?:s|(?:_[a-z]{1,12}){0,3})|pass(?:wd|phrase|code|(?<!--- pass|"pass(?="[,}\]]|\\n)))|pwd|jwt|pin|otp|code(?<=(?:pin|otp|mfa|2fa)[-_]?code)|key(?<=[\w?&. -]key)s?|token(?:s(?<=(?:access|refresh|auth|api).?tokens|"tokens(?=": ?(?:\[?"|\{ ?"\w+": ?"))))?|` +
  String.raw`auth(?:orization|entication)?|cookies?|credentials?|sig(?<=[?&_-]sig)(?:nature)?|openai-(?:organization|project)|pic-organization-id|stripe-account)` +
  String.raw`${SUFFIX}(?=["'\\\]:=<>\x1b]|%22|%3D|%5D|\r?\n|[ \t](?:[ \t]{0,40}(?:[:=']|\\t)|\w{1,20}=\\?"|(?:is )?(?=[\w-]{12})[a-z_-]{0,40}\d|(?<=(?:-[\w-]{1,60}|login \S{1,60} password) )))`;

export const NAME_HINT: RegExp = new RegExp(NAME_END, 'i');

const kinds = new Map<string, NameKind | null>();
const ENDS_IN_SUFFIX = new RegExp(`${SUFFIX}$`);
const NO_CREDENTIAL =
  /page|next|continuation|cursor|(?<!a)sync|idempoten|cache|ratelimit|^(?:has|is|use|needs?|show|no|ask)[-_ ]/i;
const HEADER = /(?:-key|token|auth|authentication)$/;
const DESCRIPTIVE =
  /\b(?:ids?|uuid|name|names|type|kind|title|label|description|message|msg|error|errors|hint|placeholder|format|pattern|ref|source|status|state|scope|scopes|provider|method|mode|url|uri|path|file|arn|version|at|expires|expiration|created|updated|user|username|email|region|host|port|count|total|length|required|enum|scanner|namespace)$/;

function classify(name: string): NameKind | undefined {
  // What the quick test of a line would pass over must not count anywhere else either.
  if (!NAME_HINT.test(`"${name}":["`)) return undefined;
  const words = wordsOfName(name);
  if (name.includes('<SECRET>') || /^(?:has|is|use|needs?|show|no|ask) /.test(words)) return undefined;
  const joined = words.replaceAll(' ', '').replace(ENDS_IN_SUFFIX, '');
  if (/(?:passwords?|passwd|passphrase|passcode)$/.test(joined)) return 'password';
  if (/^(?:pwd|\w+ pwd)$/.test(words) && words !== 'old pwd' && name !== 'PWD') return 'password';
  // As one word, a `pincode` is a postal code.
  if (/\bpin(?: code)?$/.test(words)) return /password|secret/.test(words) ? 'otp' : 'pin';
  if (/\b(?:[th]?otp(?: code)?|(?:mfa|2 ?fa) code)$/.test(words)) return 'otp';
  // A test passes, and a compiler makes passes.
  if (/\bpass$/.test(words))
    return /(?:db|sql|pg|redis|mongo|smtp|mail|ftp|ssh|proxy|admin|root|user|auth|key|store) pass$/.test(
      words,
    ) || name.endsWith('_PASS')
      ? 'password'
      : 'token';
  if (joined.endsWith('authorization')) return 'authorization';
  if (/cookies?$/.test(joined)) return 'cookie';
  if (
    KEY.test(joined) ||
    /^(?:openai|anthropic|stripe)-(?:organization|project|account)(?:-id)?$/i.test(name)
  )
    return 'key';
  if (NO_CREDENTIAL.test(words)) return undefined;
  if (/^x-.*-(?:key|token)$/i.test(name) || /^[A-Z\d_]+_TOKEN$/.test(name)) return 'key';
  if (/(?:^|_)(?:password|secret)_/i.test(name)) return DESCRIPTIVE.test(words) ? undefined : 'token';
  if (/^[A-Z\d_]+_KEY$/.test(name)) return /PUBLIC|PUBLISHABLE/.test(name) ? undefined : 'parameter';
  return /(?:token|^tokens|jwt|credentials?|(?:session|app|client|shared)key)$/.test(joined) ||
    /\bauth(?:entication)?$/.test(words)
    ? 'token'
    : undefined;
}

const KEY =
  /secrets?$|(?:api|private|secret|access|signing|encryption|master|license|account|subscription|auth)keys?$|(?:access|refresh|auth|api|bearer|session|private|security|id)tokens?$/;

function wordsOfName(name: string): string {
  return wordsOf(name.replace(/<DUPLICATE_\d+>$/, ''));
}
