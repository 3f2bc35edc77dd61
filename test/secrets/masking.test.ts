import fc from 'fast-check';
import { checkStream } from 'inkproof/contract';
import { redactNdjsonStream } from 'inkproof/ndjson';
import { describe, expect, test } from 'vitest';
import { createRedactor } from '../../src/ndjson/redact/redactor.js';
import { KnownSecrets } from '../../src/secrets/known.js';
import { Secrets } from '../../src/secrets/secrets.js';
import { contractOf } from '../contract/streams.js';
import { createJob } from '../contract/run/project.js';
import { ndjson } from '../ndjson/redacted.js';

// In each case, § stands for a made-up secret.
const withSecret = <T>(value: T, secret: string): T =>
  JSON.parse(JSON.stringify(value).replaceAll('§', secret));
const redact = (event: unknown, options = {}) => redactNdjsonStream(ndjson(event), options)[0];
const json = JSON.stringify;

const texts = [
  'DB_PASSWORD=§',
  'PGPASSWORD=§ psql -h db',
  'A=1\nAPI_KEY=§\nB=2',
  'export STRIPE_SECRET="§"',
  "SECRET_KEY_BASE='§'",
  'DEPLOY_TOKEN=§ && run',
  'psql --password=§ -h db',
  'login --password § --user app',
  'java -Ddb.password=§ App',
  'host=db user=app password=§ sslmode=off',
  'Server=a;Password=§;Encrypt=true',
  'Server=a;Pwd=§;',
  'user=app&password=§&next=1',
  'https://app.test/cb#access_token=§&x=1',
  'https://app.test/?user%5Bpassword%5D=§&x=1',
  'db:\n  password: §\n  port: 5432',
  'password: § # the old one',
  'password: |\n  §\nport: 1',
  '- name: DB_PASSWORD\n  value: §\n',
  '[db]\npassword = §\n',
  'login failed, password: §',
  'mutation { login(password: "§") { id } }',
  "{ user: 'app', password: \x1b[32m'§'\x1b[39m }",
  "['password' => '§']",
  '<login><password>§</password></login>',
  '<wsse:Password Type="text">§</wsse:Password>',
  '<add key="ApiKey" value="§"/>',
  '--x\r\nContent-Disposition: form-data; name="user[password]"\r\n\r\n§\r\n--x--',
  json({ password: '§', user: 'app' }),
  json({ body: json({ apiKey: '§', n: 1 }) }),
  json({ client_secret: { value: '§' } }, null, 1),
  json([{ name: 'API_KEY', value: '§' }]),
  "curl -H 'X-Api-Key: §' https://app.test",
  "curl -H 'Authorization: Token §' https://app.test",
  'curl -u app:§ https://app.test',
  'mysql -h db -p§ app',
  "CREATE USER app PASSWORD '§';",
  'machine app.test login app password §',
  'app:§@tcp(db:3306)/app',
  '<name>db.password</name><value>§</value>',
  '<property name="password">§</property>',
  'client_secret:\n  value: §',
  'api_keys:\n  - §',
  'log: {"client_secret":{"value":"§"}}',
  'Set-Cookie: sid=§; Path=/; HttpOnly',
];

const events = [
  { password: '§' },
  { auth: { user: 'app', pass: '§' } },
  { password_confirmation: '§', DB_PASS: '§' },
  { password: { value: '§', minLength: 8 } },
  { secrets: { db: '§' }, SecretString: '§', api_keys: ['§'] },
  { env: [{ name: 'DB_PASSWORD', value: '§' }] },
  { headers: [['x-api-key', '§']] },
  { rawHeaders: ['Host', 'app.test', 'X-Auth-Token', '§'] },
  { argv: ['login', '--password', '§', '--quiet'] },
  { authorization: 'Bearer §' },
  { 'set-cookie': ['sid=§; Path=/; Secure'], cookie: 'theme=dark; session=§' },
  { 'openai-organization': '§' },
  { a: 'login with §', password: '§' },
];

describe.each(['sunflower', 'Tr0ub4dor-3x'])('the secret %s', (secret) => {
  test.each([...texts.map((text) => ({ text })), ...events])(
    'is masked in %j, and the rest stays',
    (event) => {
      expect(redact(withSecret(event, secret))).toEqual(withSecret(event, '<SECRET>'));
    },
  );

  test.each([...texts.map((text) => ({ text })), ...events])('is in no finding about %j', (event) => {
    const leaf = { $ref: '#/$defs/leaf' };
    const contract = contractOf({
      $defs: { leaf: { type: ['object', 'array'], additionalProperties: leaf, items: leaf } },
      events: { a: { schema: { properties: { in: leaf } } } },
    });
    const line = json({ type: 'a', in: withSecret(event, secret) });
    const { findings } = checkStream(contract, line);
    expect(json(findings)).toContain('schema/type');
    expect(json(findings)).not.toContain(secret);
  });
});

test.each([
  [{ passphrase: 'correct horse battery staple' }, { passphrase: '<SECRET>' }],
  [
    { password: 48151623, pin: 48151623 },
    { password: '<SECRET>', pin: '<SECRET>' },
  ],
  [
    { token: '7b-pFBaZjtY_wYkvk1QGN', pass: 'Tr0ub4dor-3x' },
    { token: '<SECRET>', pass: '<SECRET>' },
  ],
  [{ text: 'using token Zq8vN2xL7pR4tW9y now' }, { text: 'using token <SECRET> now' }],
  [{ url: 'https://Zq8vN2xL7pR4tW9yB3mK@git.test' }, { url: 'https://<SECRET>@git.test' }],
  [{ password: 'open the pod bay doors' }, { password: '<SECRET>' }],
  [{ url: '/cb?token=k9f8a7s6d5f4g3h2j1' }, { url: '/cb?token=<SECRET>' }],
  [{ text: 'PASSWORD=a&b;c)d! next' }, { text: 'PASSWORD=<SECRET> next' }],
  [{ text: json({ password: 'a"b\\c d', n: 1 }) }, { text: '{"password":"<SECRET>","n":1}' }],
  [{ text: json(json({ password: 'a"b\\c', n: 1 })) }, { text: json('{"password":"<SECRET>","n":1}') }],
  [{ text: `API_KEY=${'k9'.repeat(2000)} next` }, { text: 'API_KEY=<SECRET> next' }],
  [
    { password: 'postgres', url: 'postgres://db' },
    { password: '<SECRET>', url: 'postgres://db' },
  ],
  [
    { pin: 4821, cardPin: '0042', otp: '482 913', mfa_code: '482913', totp: 'JBSWY3DPEHPK3PXP' },
    { pin: '<SECRET>', cardPin: '<SECRET>', otp: '<SECRET>', mfa_code: '<SECRET>', totp: '<SECRET>' },
  ],
  [
    { text: 'SIM_PIN=4821 npm publish --otp 482913' },
    { text: 'SIM_PIN=<SECRET> npm publish --otp <SECRET>' },
  ],
  [
    { secrets: { pin: 'sunflower' }, auth: { pin: 4821 } },
    { secrets: { pin: '<SECRET>' }, auth: { pin: '<SECRET>' } },
  ],
  ...['XAzLCM-6zi-r', '1Kn-5k8O-7CM', 'LPI64_50OeCu'].map((token) => [{ token }, { token: '<SECRET>' }]),
  ...['wJal/K7MD+ENG', '/K7MDENG/', '7/K7MDENG', 'sun#flower', 'what?now'].map((password) => [
    { url: `postgres://app:${password}@db:5432/shop`, cache: `redis://:${password}@[::1]` },
    { url: 'postgres://app:<SECRET>@db:5432/shop', cache: 'redis://:<SECRET>@[::1]' },
  ]),
])('case %# is masked', (event, expected) => {
  expect(redact(event)).toEqual(expected);
});

test.each([
  { password: '***', apiKey: '[REDACTED]', secret: '${APP_SECRET}', authorization: 'Bearer undefined' },
  {
    password: null,
    hasPassword: 'maybe',
    pass: 12,
    tokens: ['Hello'],
    PWD: '/srv/app',
    apiKeySource: 'user',
  },
  { password: { type: 'string', description: 'Login phrase', minLength: 8 } },
  { token: 'getUserById2' },
  ...['Content-MD5', 'X-XSS-Protection', 'zh-Hant-TW', 'x86_64-Linux'].map((token) => ({ token })),
  { pin: 13, spin: 4821, pincode: '560001', otp: '26.2.1', npm_pin: '10.2.4' },
  { pin: { sha: '9fceb02d0ae598e95dc9' }, argv: ['pin', '9fceb02d0ae598e95dc9'] },
  { secrets: ['DB_PASSWORD'], credentials: 'include', auth: 'github', cookie: 'theme=dark' },
  { token: 'internationalization', key: 'feature.dark_mode', nextPageToken: 'k9f8a7s6d5f4g3h2' },
  ...[
    'Enter your password: ',
    'Invalid password: try again later',
    'password: must have 8 characters',
    'Unexpected token: identifier',
    'use --password to log in, or --password <value>',
    'login(password: string, apiKey: string)',
    'connect(password=password, api_key=os.environ["KEY"])',
    'const password = readPassword();',
    'PASSWORD=$DB_PASSWORD',
    '/price?token=ETH&key=feature.v2_beta',
    '# pass: 12, fail: 0',
    'secret:created',
    '--- PASS: TestS3UploadV2x9 (0.00s)',
    'OPENAI_API_KEY=your-key-here',
    'pwd: /home/dev/app',
    'postgres://app:xxxxx@db/app',
    'pin 9fceb02d0ae598e95dc9 for now',
    '[app](http://localhost:5173)/@vite/client',
    'http://localhost:5173/@vite/client',
    'http://localhost:${port}/@vite/client',
    'http://localhost:undefined/users/ada@app.test',
    'http://localhost:/@vite/client',
    'git+ssh://github.com:acme/shop@v2',
    'file://C:/Users/ada@work/a.ts',
  ].map((text) => ({ text })),
])('%j stays', (event) => {
  expect(redact(event)).toEqual(event);
});

test('a later copy is masked, also in a long stream and in text, but a plain word only in its event', () => {
  const filler = Array.from({ length: 300 }, () => ({ say: 'hello' }));
  const lines = [
    { password: 'Tr0ub4dor/3x', secret: 'sunflower' },
    ...filler,
    { say: 'Tr0ub4dor%2F3x sunflower' },
  ];
  expect(redactNdjsonStream(lines).at(-1)).toEqual({ say: '<SECRET> sunflower' });
  const redactor = createRedactor({});
  redactor.event(lines[0]);
  expect(redactor.output('bad Tr0ub4dor/3x')).toBe('bad <SECRET>');
});

test('only a rule for the very field keeps what its name would mask', () => {
  const event = { data: { secret: 'door', password: 'sunflower' } };
  expect(redact(event, { rules: { data: 'keep', 'data.secret': 'keep' } })).toEqual({
    data: { secret: 'door', password: '<SECRET>' },
  });
});

test.each([
  'postgres://app:[REDACTED]@db/app',
  'postgres://app:xxxxx@db/app',
  'postgres://app:%2A%2A%2A@db/app',
  'https://app.test/?api_key=REDACTED',
  'Bearer xxxxxxxxxxxxxxxx',
])('%s is masked already, and no violation', (url) => {
  const contract = contractOf({ events: { a: {} }, forbid: { keys: ['password'] } });
  expect(checkStream(contract, ndjson({ type: 'a', url, password: '***' })).findings).toEqual([]);
});

test('a line that is cut short is quoted without its password', () => {
  const { findings } = checkStream(contractOf({ events: { a: {} } }), '{"type":"a","password":"sunflow');
  expect(findings[0]!.message).toContain('password\\":\\"<SECRET>"');
});

test('a value of several megabytes is masked whole', () => {
  expect(new Secrets().text(`PASSWORD=${'a1'.repeat(4e6)} next`)).toBe('PASSWORD=<SECRET> next');
});

test('a screen shows a password, so that a test can catch that', () => {
  expect(createRedactor({}).text('Password: hunter22')).toBe('Password: hunter22');
});

test('the end of stderr has no secret, whether the text, the stream or the scenario names it', async () => {
  const script = `emit({ type: 'done', password: 'sunflower' });
console.error('API_KEY=k9f8a7s6 sunflower', process.env.DB_PASSWORD);
process.exitCode = 1;`;
  const { findings } = await createJob(script, { env: { DB_PASSWORD: 'Tr0ub4dor-3x' } }).check();
  expect(findings[0].message).toContain('API_KEY=<SECRET> <SECRET> <SECRET>');
});

test('the quick test of a line never passes over what masking would change', () => {
  const piece = fc.constantFrom(
    ...'password pass PASS token tokens api_key key secret auth cookie user name value -- -p ? & = : " \\ < > / { } [ ] , Zq8vN2xL7pR4tW9y sunflower'.split(
      ' ',
    ),
    ' ',
    '\n',
    '\t',
    '\x1b[1m',
  );
  const text = fc.array(piece, { maxLength: 6 }).map((pieces) => pieces.join(''));
  const value = fc.oneof(text, fc.array(text, { maxLength: 3 }), fc.dictionary(text, text, { maxKeys: 2 }));
  const property = fc.property(fc.dictionary(text, value, { maxKeys: 2 }), (event) => {
    if (new Secrets().event(event) !== event) expect(new Secrets().suspects(json(event))).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test('no known secret outlasts masking, however many there are', () => {
  const word = fc.string({ unit: fc.constantFrom('a', 'b', 'c'), minLength: 3, maxLength: 7 });
  const property = fc.property(
    fc.array(word, { maxLength: 60, size: 'max' }),
    fc.array(word),
    (secrets, words) => {
      const known = new KnownSecrets();
      for (const secret of secrets) known.add(secret);
      const masked = known.mask(words.join(''));
      expect(secrets.filter((secret) => masked.includes(secret))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 1 });
});
