import { checkStream } from 'inkproof/contract';
import { expect, test } from 'vitest';
import { check, contractOf, ndjson } from '../streams.js';

// Assembled, so that no scanner takes this file for a leak.
const token = ['ghp', 'Zx81'.repeat(9)].join('_');
const events = { a: {} };

test('well-known tokens and credentials in URLs are forbidden by default', () => {
  expect(
    check({ events }, ndjson({ type: 'a', logs: ['ok', `got\n${token}`], db: 'postgres://app:s3cr3t@db/x' })),
  ).toEqual([
    '1 forbid/secret: logs[1] holds a GitHub token. Keep it out of the stream.',
    '1 forbid/secret: db holds a password in a URL. Keep it out of the stream.',
  ]);
  expect(check({ events, forbid: { defaults: false } }, ndjson({ type: 'a', token }))).toEqual([]);
});

test.each([
  ['a unicode escape', `{"type":"a","x":"\\u0067${token.slice(1)}"}`],
  ['escaped slashes', '{"type":"a","x":"https:\\/\\/app:s3cr3t@host"}'],
  ['a repeated key', `{"type":"a","x":"${token}","x":1}`],
  ['a key', `{"type":"a","${token}":1}`],
])('a secret behind %s is found', (_, line) => {
  expect(checkStream(contractOf({ events }), line).findings.map(({ rule }) => rule)).toEqual([
    'forbid/secret',
  ]);
});

test('a key is forbidden at any depth and in any spelling, but not as a value', () => {
  const body = { events, forbid: { keys: ['apiKey'] } };
  expect(check(body, ndjson({ type: 'a', list: [{ API_KEY: null }] }))).toEqual([
    '1 forbid/key: list[0].API_KEY is a forbidden key. Keep it out of the stream.',
  ]);
  expect(check(body, ndjson({ type: 'a', ask: 'apiKey', apiKeySource: 'none' }))).toEqual([]);
});

test.each(['corp_\\d+', '^corp_\\d+$', '(?<!")corp_', '\\\\|^corp', '\\\\?^corp'])(
  'the pattern %s is matched against each string',
  (pattern) => {
    expect(
      check({ events, forbid: { patterns: [pattern] } }, ndjson({ type: 'a', x: 'corp_123456' })),
    ).toEqual(['1 forbid/pattern: x matches forbid.patterns[0]. Keep it out of the stream.']);
  },
);

test.each([
  ['a token', token, 'x'],
  ['a token cut by the length limit', `${'.'.repeat(65)} ${token}`, 'x'],
  ['a match of a pattern', 'corp_Zx81Zx81', 'x'],
  ['the value of a forbidden key', 'Zx81 horse', 'password'],
])('no finding quotes %s', (_, secret, key) => {
  const contract = contractOf({
    forbid: { patterns: ['^corp_\\w+$'], keys: ['password'] },
    envelope: { properties: { [key]: { type: 'number' } }, additionalProperties: false },
    versionField: key,
    events: { a: { version: 1 }, b: {} },
    order: [
      { constant: key },
      { event: 'a', followedBy: 'b', same: key },
      { event: 'a', every: '1s', clock: key },
    ],
  });
  const whole = ndjson(
    { type: 'a', [key]: secret },
    { type: secret, [key]: 1, [secret]: 1 },
    { [key]: secret },
  );
  const result = checkStream(contract, `${whole}"${secret}"\n{"${key}":"${secret}`);
  expect(result.findings.length).toBeGreaterThan(8);
  expect(JSON.stringify(result)).not.toContain('Zx81');
});

test.each([
  ['inside a forbidden object', [{ n: 'hunter2hunter2', creds: { list: ['hunter2hunter2'] } }], '"<SECRET>"'],
  ['as a number', [{ n: 12345678, creds: 12345678 }], '<SECRET>'],
  ['on a later line', [{ n: 'hunter"2hunter' }, { creds: 'hunter"2hunter' }], '"<SECRET>"'],
])('no other finding quotes a secret that stands %s', (_, lines, seen) => {
  const schema = { properties: { n: { type: 'boolean' } } };
  const contract = contractOf({ events: { a: { schema } }, forbid: { keys: ['creds'] } });
  const { findings } = checkStream(contract, ndjson(...lines.map((line) => ({ type: 'a', ...line }))));
  expect(findings.find(({ rule }) => rule === 'schema/type')?.seen).toBe(seen);
  expect(JSON.stringify(findings)).not.toMatch(/hunter|12345678/);
});
