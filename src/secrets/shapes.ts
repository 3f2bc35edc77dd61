import { mapStrings } from '../json/map-strings.js';
import { type Hide, isMasked, SECRET } from './values.js';

/** What kind of secret the text holds, such as `a GitHub token`, if it holds one of a well-known shape. */
export function findSecret(text: string): string | undefined {
  if (!SECRET_HINT.test(text)) return undefined;
  return SHAPES.find(([, , pattern]) => text.match(pattern)?.some((found) => !isStandIn(found)))?.[0];
}

/** The text with each well-known token, and the password of each URL, replaced by `<SECRET>`. */
export function maskSecrets(text: string, hide: Hide = () => SECRET): string {
  if (!SECRET_HINT.test(text)) return text;
  return SHAPES.reduce(
    (masked, [, hint, pattern]) => (hint.test(masked) ? replace(masked, pattern, hide) : masked),
    text,
  );
}

/** Hides the credentials that well-known commands and URLs hold under no telling name. A contract does not forbid these. */
export function maskCommands(text: string, hide: Hide): string {
  return COMMANDS.reduce(
    (masked, [hint, pattern]) => (hint.test(masked) ? replace(masked, pattern, hide) : masked),
    text,
  );
}

/** `maskSecrets` for every key and string of a JSON value. */
export function maskSecretsIn(value: unknown): unknown {
  return mapStrings(value, (text) => maskSecrets(text));
}

function replace(text: string, pattern: RegExp, hide: Hide): string {
  return text.replace(pattern, (found) => (isStandIn(found) ? found : hide(found)));
}

/** A mask, or what a missing value looks like in a string. */
function isStandIn(found: string): boolean {
  return isMasked(found) || /^(?:undefined|null|\$[A-Za-z_]+|[\w-]{0,20}[-_](?:x{8,}|X{8,}))$/.test(found);
}

// A token starts a word, or follows a colour code or an escaped newline.
const START = String.raw`(?<=^|[^\w-]|\x1b\[[\d;]{0,20}m|\\[nt])`;
const token = ({ source }: RegExp): RegExp => new RegExp(START + source, 'g');

/** A shape's hint is a cheap pattern that matches every text in which the shape is found. */
const SHAPES: [name: string, hint: RegExp, pattern: RegExp][] = [
  [
    'a private key',
    /PRIVATE KEY/,
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g,
  ],
  ['an Anthropic API key', /sk-/, token(/sk-ant-[\w-]{16,}/)],
  ['an OpenAI API key', /sk-/, token(/sk-(?:(?:proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z\d]{20,})/)],
  ['a Stripe key', /[sr]k_[lt]/, token(/[sr]k_(?:live|test)_[A-Za-z\d]{16,}/)],
  ['a GitHub token', /gh[pousr]_|b_pat_/, token(/(?:gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,})/)],
  ['a GitLab token', /glpat-/, token(/glpat-[\w-]{20,}/)],
  ['an npm token', /npm_/, token(/npm_[A-Za-z\d]{36,}/)],
  ['a Slack token', /xox[a-z]-/, token(/xox[abeprs]-[A-Za-z\d-]{10,}/)],
  ['an AWS access key', /A[KS]IA/, token(/A[KS]IA[A-Z\d]{16}\b/)],
  ['a Google API key', /AIza/, token(/AIza[\w-]{35,}/)],
  ['a Hugging Face token', /hf_/, token(/hf_[A-Za-z\d]{30,}/)],
  ['a JSON Web Token', /eyJ/, token(/eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*/)],
  ['a bearer token', /Bearer /, /(?<=\bBearer )(?![A-Za-z][a-z_-]*(?![\w~+/-])|[A-Z_]+\b)[\w.~+/-]{12,}=*/g],
  ['basic credentials', /Basic /, /(?<=[Aa]uthorization\W{1,6}Basic )[A-Za-z\d+/]{8,}=*/g],
  ['a password in a URL', /:\/\/[^\s/@]{1,512}@/, /(?<=:)(?<=:\/\/[^\s/@:]{0,256}:)[^\s/"'?#]{1,256}(?=@)/g],
  [
    'a credential in a URL',
    /[?&][a-z_]{0,8}(?:key|token|secret|password)=/,
    /(?<==)(?<=[?&](?:api_?key|(?:access|auth|private|refresh)_token|client_secret|password)=)[\w.~+%-]{6,}/g,
  ],
];

// A password that holds `/`, `?` or `#` makes a URL invalid, but programs print such URLs all the same. In a valid one,
// such as `http://localhost:5173/@vite/client`, the colon is followed by a port or by what stands for one.
const PORT = String.raw`(?:\d{2,5}|port|PORT|undefined|null|NaN|%[sd])(?![A-Za-z\d])|[$%]?[{(]|\$\w+/|\.{0,2}/(?:@|[a-z_]+/)`;
// After these schemes, a colon may also start a path or a tag.
const USER = String.raw`(?<!ssh|git|file|docker|oci)://[\w.%+-]{0,64}:`;

const COMMANDS: [hint: RegExp, pattern: RegExp][] = [
  [
    /:\/\/[^\s@]{1,512}@/,
    new RegExp(String.raw`(?<=:)(?<=${USER})(?!${PORT})[^\s"'<>@]{1,256}(?=@[\w[])`, 'g'),
  ],
  [/curl /, /(?<=:)(?<=\bcurl [^\n]{0,300} ?(?:-u ?|--user[ =])["']?[\w.@-]{1,64}:)[^\s"']+/g],
  [/mysql|mariadb /, /(?<= -p["']?)(?<=\b(?:mysql\w{0,9}|mariadb) [^\n|;]{0,200})[^\s"']+/g],
  [
    /sshpass |docker login /,
    /(?<= -p ["']?)(?<=\b(?:sshpass|docker login [^\n|;]{0,200}) ?-p ["']?)[^\s"']+/g,
  ],
  [/:\/\/[^\s/@]{1,512}@/, /(?<=:\/\/)(?=[A-Za-z]{0,40}\d)[A-Za-z\d_-]{20,256}(?=:?@|:x-oauth-basic@)/g],
  [/IDENTIFIED BY/, /(?<=IDENTIFIED BY ')[^'\n]+/g],
  [/@tcp\(/, /(?<=\w:)[^\s:"']{1,256}(?=@tcp\()/g],
];

/**
 * Any text that holds one of the shapes or commands above matches this. It starts at a few characters that are rare,
 * and looks around from there, which is three times as fast as a list of the hints.
 */
export const SECRET_HINT: RegExp = new RegExp(
  String.raw`[-_@=ABJ](?:[KS]IA|Iza|TE KEY|earer |asic |Y '|tcp\(|(?<= -)(?:[up]|-user)|` +
    String.raw`(?<=sk-|[sr]k_(?=[lt])|gh[pousr]_|b_pat_|glpat-|npm_|xox[a-z]-|hf_|eyJ|(?:key|token|secret|password)=|://(?:[^\s/@]{1,512}|[\w.%+-]{0,64}:[^\s"@]{1,256})@))`,
);
