import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { hostname, tmpdir } from 'node:os';
import { Readable } from 'node:stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createFolder } from '../../project.js';
import { A, B, C, ndjson, TOKEN } from '../redacted.js';
import { goldenFile, inTurn } from './golden-file.js';

/** The one event of the golden that a job gives. */
async function measured(job, options?) {
  const golden = goldenFile();
  expect(await golden.accept(job, options)).toEqual([]);
  return JSON.parse(golden.read());
}

describe('a job', () => {
  test('runs three times to be accepted, or as often as runs says, and once to be compared', async () => {
    let count = 0;
    const job = async () => Readable.from([`{"a":${Math.sign(++count)}}`]);
    const golden = goldenFile();
    const counts = [];
    for (const step of [
      () => golden.check(job),
      () => golden.accept(job),
      () => golden.check(job),
      () => golden.accept(job),
      () => goldenFile().accept(job, { runs: 5 }),
    ]) {
      count = 0;
      await step();
      counts.push(count);
    }
    expect(counts).toEqual([1, 3, 1, 1, 5]);
    await expect(golden.check(job, { runs: 0 })).rejects.toThrow('runs has to be a whole number from 1.');
  });

  test('with one run, the defaults choose', async () => {
    expect(await measured(() => [{ tenant: A }], { runs: 1 })).toEqual({ tenant: '<UUID_1>' });
  });

  test('that fails or prints nothing on a later run writes no golden', async () => {
    const golden = goldenFile();
    let count = 0;
    await expect(golden.accept(() => (count++ ? Promise.reject(new Error('in use')) : '{}'))).rejects.toThrow(
      /run 2.*runs: 1.*in use/,
    );
    expect(await golden.accept(inTurn('{}', ''))).toEqual(['The stream has no events.']);
    expect(golden.read()).toBeUndefined();
  });
});

test.for([
  [[A, B, C], '<UUID_1>'],
  [['Xk3-a', 'Xk9_b', 'Xq1-c'], '<ID_1:text>'],
  [['call_x7a', 'call_x2b', 'call_x9c'], 'call_<ID_1>'],
  [
    ['GET /users/k3x/posts 200', 'GET /users/9ab/posts 200', 'GET /users/c-1/posts 200'],
    'GET /users/<ID_1>/posts 200',
  ],
  [['/tmp/upload-a8Xk2P.exe', '/tmp/upload-Zq81Lm.exe', '/tmp/upload-banana.exe'], '<TMP>/upload-<ID_1>.exe'],
  [['0.12 of 30 used', '0.15 of 30 used', '1 of 30 used'], '<NUMBER> of 30 used'],
  [['12KB', '9.5KB', '140KB'], '<NUMBER>KB'],
  [['sha1-aaaabbbbccccdddd1==', 'sha1-aaaabbbbccccdddd2==', 'sha1-aaaabbbbccccdddd3=='], 'sha1-<ID_1:word>'],
  [['on red', 'on blue', 'on red'], 'on <STRING:word>'],
  [[81_234, 79_001, 81_234], '<NUMBER>'],
  [[true, false, true], '<BOOLEAN>'],
  [[null, 'a', null], '<ANY>'],
])('%j varies as %s', async ([values, expected]) => {
  expect(await measured(inTurn(...values.map((v) => [{ v }])))).toEqual({ v: expected });
});

test('an ID is known wherever it is mentioned, in keys too', async () => {
  const job = inTurn(
    ...['k3x9', 'a-b1', 'Zq_7'].map((id) => [{ file: `log-${id}-2.txt`, id, jobs: { [id]: 1 } }]),
  );
  expect(await measured(job)).toEqual({ file: 'log-<ID_1>-2.txt', id: '<ID_1:text>', jobs: { '<ID_1>': 1 } });
});

test.for<[string, (ids: string[]) => unknown, object]>([
  ['the keys of maps', (ids) => Object.fromEntries(ids.map((id) => [id, 'waiting'])), {}],
  ['sorted lists', (ids) => ids, { jobs: 'sort' }],
])(
  'IDs in %s keep their identity, though each run prints them in another order',
  async ([, collect, rules]) => {
    const run = (seed, winner = 1) => {
      const ids = ['a', 'b', 'c', 'd'].map((name) => `x${seed}${name}9`);
      const jobs = (bit, ...own) => ({
        jobs: collect((seed & bit ? own.reverse() : own).map((at) => ids[at])),
      });
      return [jobs(1, 0, 1, 3), jobs(2, 1, 2), jobs(4, 0, 3), { done: `/jobs/${ids[winner]}` }];
    };
    const golden = goldenFile(undefined, { rules });
    expect(await golden.accept(inTurn(run(0), run(3), run(5)))).toEqual([]);
    expect(golden.read()).not.toContain('STRING');
    for (const seed of [1, 2, 4, 7]) expect(await golden.check(run(seed))).toEqual([]);
    expect(await golden.check(run(6, 2))).not.toEqual([]);
  },
);

test('values that are equal in only some runs are no IDs', async () => {
  const job = inTurn(
    ...[
      [1, 2],
      [3, 3],
      [4, 5],
    ].map(([userId, orderId]) => [{ userId, orderId }]),
  );
  expect(await measured(job)).toEqual({ userId: '<NUMBER>', orderId: '<NUMBER>' });
});

test('what does not vary stays literal', async () => {
  const event = {
    due: '2031-04-15T00:00:00Z',
    tenant: A,
    port: 50_051,
    priceId: 'price_1MoBy5LkdIwHu7ixZhnattbh',
    hostname: 'db-staging',
    pid: 1,
    trialDuration: 3600,
    duration: 'PT1H',
    text: '\x1b[1mtimeout\x1b[0m is 30s',
  };
  expect(await measured(() => [event], {})).toEqual(event);
});

test('secrets, timings and the facts of this run are placeholders, though they do not vary', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const now = new Date();
  const event = {
    key: TOKEN,
    password: 'Tr0ub4dor&3',
    durationMs: 3,
    text: 'done in 0ms',
    at: now,
    day: now.toISOString().slice(0, 10),
    backup: `db-${now.toISOString().slice(0, 10).replaceAll('-', '')}.sql`,
    pid: process.pid,
    machine: hostname(),
    file: '/work/app/a.ts',
    stack: '    at open (node:fs:573:18)',
    folder: createFolder().path('a'),
    url: `http://127.0.0.1:${server.address().port}`,
  };
  expect(await measured(() => [event], { tmp: tmpdir() })).toEqual({
    key: '<SECRET>',
    password: '<SECRET>',
    durationMs: '<DURATION:number>',
    text: 'done in <DURATION:text>',
    at: '<TS:iso>',
    day: '<TS:date>',
    backup: 'db-<STRING:word>.sql',
    pid: '<PID:number>',
    machine: '<HOST>',
    file: '<CWD>/a.ts',
    stack: '    at open (node:fs:<NUMBER>:<NUMBER>)',
    folder: '<TMP_1>/a',
    url: 'http://127.0.0.1:<PORT>',
  });
});

test('a time in seconds that follows the clock is seen to vary, however quick the runs are', async () => {
  expect(await measured(() => [{ exp: Math.floor(Date.now() / 1000) + 3600 }])).toEqual({
    exp: '<TS:epoch-s>',
  });
});

test('a new golden records forms, so a change of form or an absurd value is a finding', async () => {
  const event = () => ({
    at: new Date().toISOString(),
    ts: Math.floor(Date.now() / 1000),
    took: 12,
    pid: process.pid,
  });
  for (const subject of [() => [event()], [event()]]) {
    const golden = goldenFile();
    await golden.accept(subject);
    expect(await golden.check([event()])).toEqual([]);
    const changes = [
      { at: Date.now() },
      { at: new Date().toISOString().slice(0, -1) },
      { at: '1970-01-21T12:19:19.200Z' },
      { at: '2009-01-01T00:00:00.000Z' },
      { at: '<TS>' },
      { ts: Date.now() },
      { ts: String(event().ts) },
      { took: '12' },
      { took: '12ms' },
      { took: event().ts },
      { pid: '12' },
    ];
    for (const change of changes)
      expect([change, (await golden.check([{ ...event(), ...change }])).length]).toEqual([change, 1]);
  }
});

test('the golden of a recording does not go stale with the years', async () => {
  const golden = goldenFile();
  await golden.accept([{ at: '2015-03-01T10:00:00Z' }]);
  expect(await golden.check([{ at: '2040-03-01T10:00:00Z' }])).toEqual([]);
  expect(await golden.check([{ at: '1970-01-21T12:19:19Z' }])).toEqual([expect.stringContaining('absurd')]);
});

test("the user's rules apply to what did not vary too", async () => {
  const rules = { a: 'id', b: 'drop', c: { regex: 'v(\\d)', as: 'number' }, password: 'keep' };
  expect(await measured(() => [{ a: 'x', b: 1, c: 'v1 v', password: 'Required' }], { rules })).toEqual({
    a: '<ID_1:text>',
    c: 'v<NUMBER> v',
    password: 'Required',
  });
});

describe('runs that no golden can match', () => {
  const [a, b, beat, end] = [
    { type: 'test', name: 'a' },
    { type: 'test', name: 'b' },
    { type: 'beat' },
    { type: 'end' },
  ];
  test.for<[string, object[][], object]>([
    [
      '$unordered',
      [
        [a, b, end],
        [b, a, end],
      ],
      { $unordered: { tests: { where: { type: 'test' } } } },
    ],
    [
      '$ignore',
      [
        [a, beat, end],
        [a, beat, beat, end],
      ],
      { $ignore: { type: 'beat' } },
    ],
    ['"tags": sort', [[{ tags: ['a', 'b'] }], [{ tags: ['b', 'a'] }]], { tags: 'sort' }],
    ['"jobs": any', [[{ jobs: { k3: 1 } }], [{ jobs: { x7: 1, p9: 1 } }]], { jobs: 'any' }],
    ['"cached": drop', [[a], [{ ...a, cached: true }]], { cached: 'drop' }],
  ])('get a proposal of %s, and no golden until it is taken up', async ([proposal, runs, rules]) => {
    const golden = goldenFile(ndjson({ old: 1 }));
    expect((await golden.accept(inTurn(...runs)))[0]).toContain(proposal);
    expect(golden.read()).toBe(ndjson({ old: 1 }));
    expect(await golden.accept(inTurn(...runs), { rules })).toEqual([]);
    for (const run of runs) expect(await golden.check(run, { rules })).toEqual([]);
  });
});

const pick = (length, alphabet) =>
  Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join('');
test.for<[string, () => string]>([
  ['short URL-safe tokens', () => pick(8, 'abcXYZ019_-')],
  ['six hexadecimal digits', () => randomBytes(3).toString('hex')],
  ['base 36', () => Math.random().toString(36).slice(2)],
  ['base64', () => randomBytes(16).toString('base64')],
  ['tokens that start with the time', () => `${Date.now().toString(36)}-${pick(8, 'abcdef0123')}`],
  ['snowflakes', () => String((BigInt(Date.now()) << 22n) + BigInt(randomInt(4e6)))],
  ['prefixed UUIDs', () => `req_${randomUUID()}`],
])('%s keep their identity, and never flake a golden', async ([, generate]) => {
  const job = (other?) => {
    const id = generate();
    return [{ url: `/users?id=${other ?? id}` }, { userId: id }];
  };
  const golden = goldenFile();
  await golden.accept(() => job(), { runs: 6 });
  for (let run = 0; run < 200; run++) expect(await golden.check(job())).toEqual([]);
  expect(await golden.check(job(generate()))).toHaveLength(1);
});
