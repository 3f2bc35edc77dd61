export const SECRET = '<SECRET>';

/** What kind of secret the text holds, such as `a GitHub token`, if it holds one of a well-known shape. */
export function findSecret(text: string): string | undefined {
  if (!SECRET_HINT.test(text)) return undefined;
  return SHAPES.find(([, pattern]) => text.search(pattern) !== -1)?.[0];
}

/** The text with each well-known token, and the password of each URL, replaced by `<SECRET>`. */
export function maskSecrets(text: string): string {
  if (!SECRET_HINT.test(text)) return text;
  return SHAPES.reduce((masked, [, pattern]) => masked.replace(pattern, SECRET), text);
}

/** `maskSecrets` for every key and string of a JSON value. */
export function maskSecretsIn(value: unknown): unknown {
  if (typeof value === 'string') return maskSecrets(value);
  if (Array.isArray(value)) return value.map(maskSecretsIn);
  if (typeof value !== 'object' || value === null || 'toJSON' in value) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [maskSecrets(key), maskSecretsIn(member)]),
  );
}

/** Whether a field or header of this name holds a credential: `apiKey`, `db_password`, `set-cookie`. */
export function isSecretKey(key: string): boolean {
  return SECRET_KEY.test(key.replace(/[^a-z]/gi, ''));
}

/** Whether a value under such a key could be the credential, and not a status, a sentence or a mask. */
export function isPlausibleSecret(value: string): boolean {
  return !/^(?:[a-z]{0,10}$|[*•x]+$|[<[$]\S*[>\]}]$|(?!Bearer |Basic )[A-Za-z][a-z]* [a-z]+(?: |[.!?]?$))|<SECRET>$/.test(
    value.slice(0, 200),
  );
}

/** Found in every secret that has a shape. It is far cheaper to look for than the shapes. */
export const SECRET_HINT =
  /sk-|[sr]k_[lt]|gh[pousr]_|b_pat_|glpat-|npm_|xox[a-z]-|A[KS]IA|AIza|hf_|eyJ|Bearer |Basic |PRIVATE KEY|:\/\/[^\s/@]{1,512}@|[?&][a-z_]{0,8}(?:key|token|secret|password)=/;

const SECRET_KEY =
  /(?:password|passwd|passphrase|secret|(?:api|private|secret|secretaccess)key|(?:access|refresh|auth|api|bearer|session|id)token|authorization|cookie)$/i;

// A token starts a word, or follows a colour code or an escaped newline.
const START = String.raw`(?<=^|[^\w-]|\x1b\[[\d;]{0,20}m|\\[nt])`;
const token = (body: string): RegExp => new RegExp(START + body, 'g');

const SHAPES: [name: string, pattern: RegExp][] = [
  [
    'a private key',
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,20}PRIVATE KEY-----|$)/g,
  ],
  ['an Anthropic API key', token(String.raw`sk-ant-[\w-]{16,}`)],
  ['an OpenAI API key', token(String.raw`sk-(?:(?:proj|svcacct|admin|or)-[\w-]{20,}|[A-Za-z\d]{20,})`)],
  ['a Stripe key', token(String.raw`[sr]k_(?:live|test)_[A-Za-z\d]{16,}`)],
  ['a GitHub token', token(String.raw`(?:gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{20,})`)],
  ['a GitLab token', token(String.raw`glpat-[\w-]{20,}`)],
  ['an npm token', token(String.raw`npm_[A-Za-z\d]{36,}`)],
  ['a Slack token', token(String.raw`xox[abeprs]-[A-Za-z\d-]{10,}`)],
  ['an AWS access key', token(String.raw`A[KS]IA[A-Z\d]{16}\b`)],
  ['a Google API key', token(String.raw`AIza[\w-]{35,}`)],
  ['a Hugging Face token', token(String.raw`hf_[A-Za-z\d]{30,}`)],
  ['a JSON Web Token', token(String.raw`eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]*`)],
  ['a bearer token', /(?<=\bBearer )(?![A-Za-z][a-z_-]*(?![\w~+/-])|[A-Z_]+\b)[\w.~+/-]{12,}=*/g],
  ['basic credentials', /(?<=[Aa]uthorization\W{1,6}Basic )[A-Za-z\d+/]{8,}=*/g],
  ['a password in a URL', /(?<=:)(?<=:\/\/[^\s/@:]{0,256}:)(?![<*$])[^\s/"'?#]{1,256}(?=@)/g],
  [
    'a credential in a URL',
    /(?<==)(?<=[?&](?:api_?key|(?:access|auth|private|refresh)_token|client_secret|password)=)[\w.~+%-]{6,}/g,
  ],
];
