import { checkStream } from 'inkproof/contract';
import { expect, test } from 'vitest';
import { contractOf } from '../contract/streams.js';
import { ndjson, redactOne } from '../ndjson/redacted.js';
import { echo, post, record } from '../scenario/cassette/recording.js';

// Tokens are put together here, so that scanners for leaked keys do not flag this file.
const tail = 'Zx81'.repeat(9);
const prefixes = 'sk-ant- sk-proj- sk- sk_live_ rk_test_ ghp_ ghs_ github_pat_ glpat- npm_ xoxb- AIza hf_';

const cases: [key: string, value: string, shown: string][] = [
  ...prefixes.split(' ').map((prefix): [string, string, string] => ['note', prefix + tail, '<SECRET>']),
  ['note', `AKIA${'ZX81'.repeat(4)}`, '<SECRET>'],
  ['note', `eyJ${tail}.eyJ${tail}.${tail}`, '<SECRET>'],
  ['note', ['-----BEGIN RSA', `PRIVATE KEY-----\n${tail}`].join(' '), '<SECRET>'],
  ['note', `sent Bearer ${tail}`, 'sent Bearer <SECRET>'],
  ['note', `Authorization: Basic ${tail}`, 'Authorization: Basic <SECRET>'],
  ['note', `postgres://app:${tail}@db/x`, 'postgres://app:<SECRET>@db/x'],
  ['note', `/v1?refresh_token=${tail}`, '/v1?refresh_token=<SECRET>'],
  ['apiKey', 'horse-battery-9', '<SECRET>'],
  ['db_password', 'horse-battery-9', '<SECRET>'],
  ['client-secret', 'horse-battery-9', '<SECRET>'],
  ['ACCESS_TOKEN', 'horse-battery-9', '<SECRET>'],
  ['authorization', 'horse-battery-9', '<SECRET>'],
  ['cookie', 'horse-battery-9', '<SECRET>'],
  ['apiKeySource', 'horse-battery-9', 'horse-battery-9'],
  ['note', 'task-list', 'task-list'],
  ['note', 'Bearer authentication', 'Bearer authentication'],
  ['note', 'https://example.com/a@b', 'https://example.com/a@b'],
];

/** What a finding quotes of the value. A finding hides a value by its name only if the contract lists that. */
function inFinding(key: string, value: string): unknown {
  const contract = contractOf({
    events: { a: { schema: { properties: { [key]: { type: 'number' } } } } },
    forbid: { keys: ['api_key', 'dbPassword', 'clientSecret', 'accessToken', 'authorization', 'cookie'] },
  });
  const { findings } = checkStream(contract, ndjson({ type: 'a', [key]: value }));
  const isForbidden = findings.some(({ rule }) => rule.startsWith('forbid/'));
  const quoted = findings.find(({ rule }) => rule === 'schema/type')?.seen;
  return { isForbidden, shown: quoted?.replaceAll('"', '') };
}

async function inCassette(key: string, value: string): Promise<unknown> {
  const { text } = await record(echo, (url) => post(url, { [key]: value }));
  const [{ request, reply }] = JSON.parse(text).entries;
  return [request.body[key], reply.body[key]];
}

test.each(cases)(
  'a golden, a finding and a cassette agree on case %#, under %s',
  async (key, value, shown) => {
    expect(redactOne({ [key]: value }, {})[key]).toBe(shown);
    expect(inFinding(key, value)).toEqual({ isForbidden: shown !== value, shown });
    expect(await inCassette(key, value)).toEqual([shown, shown]);
  },
);

test('a secret with half of a surrogate pair is hidden like any other', async () => {
  expect(inFinding('apiKey', 'horse-battery\ud800')).toEqual({ isForbidden: true, shown: '<SECRET>' });
  expect(await inCassette('apiKey', 'horse-battery\ud800')).toEqual(['<SECRET>', '<SECRET>']);
});
