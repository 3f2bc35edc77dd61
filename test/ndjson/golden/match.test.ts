import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { A, B, C, ndjson, TOKEN } from '../redacted.js';
import { goldenFile } from './golden-file.js';

const check = (golden, events, options?) => goldenFile(ndjson(...golden)).check(ndjson(...events), options);
const matches = async (pattern, value, options?) =>
  (await check([{ v: pattern }], [{ v: value }], options)).length === 0;

describe('placeholders', () => {
  test.for([
    [
      '<TS>',
      ['2026-03-01T10:00:00Z', 1772359200, '1772359200000', '10:00:00'],
      ['soon', 12, null, '', '1970-01-21T12:19:19.200Z'],
    ],
    ['<DURATION>', [0, 1.5, '1m2s', '12', '1e-7'], [-1, 'long', null, Date.now()]],
    [
      '<ID_1>',
      ['a', 'x7/Kp+Q==', 42],
      ['', 'undefined', 'null', 'NaN', '[object Object]', 'req_undefined', 'a b', null, {}],
    ],
    ['<ID_1:text>', ['42'], [42, '']],
    ['<UUID_1>', [A], ['abc', '00000000-0000-0000-0000-000000000000']],
    ['<PID:number>', [7], ['7', 0, -1, 1.5]],
    ['<PORT>', [3000, '41000'], [0, 70_000]],
    ['<HOST>', ['ci-7.local'], ['', 'a b', 'undefined']],
    ['<NUMBER>', [1, -0.5], ['1', null]],
    ['<STRING>', ['a b'], ['', 1]],
    ['<STRING:word>', ['a'], ['a b', 'undefined']],
    ['<BOOLEAN>', [true, false], ['true', 0]],
    ['<SECRET>', ['a b', 1234], ['', 'Bearer undefined', '[object Object]', null]],
    ['<ANY>', [null, '', { a: 1 }], []],
    ['<CWD>/a', ['/work/app/a'], ['/work/other/a', '/work/app/b']],
    ['/users/<ID_1>', ['/users/x-7_K'], ['/users/', '/users/undefined', '/users/7/delete']],
    ['took <NUMBER> of <ANY>.', ['took 1.5 of a. b.', 'took 2 of .'], ['took all of it.']],
    ['<LITERAL:TS> <DIV>', ['<TS> <DIV>'], ['10:00:00 <DIV>', '<TS> x']],
  ])('%s', async ([pattern, good, bad]) => {
    for (const value of good) expect([value, await matches(pattern, value)]).toEqual([value, true]);
    for (const value of bad) expect([value, await matches(pattern, value)]).toEqual([value, false]);
  });

  test('no default runs: literal text has to be equal, also where it looks volatile', async () => {
    const event = { tenant: A, due: '2031-04-15T00:00:00Z', port: 50_051, route: '/work/app/login' };
    expect(await check([event], [event])).toEqual([]);
    expect(await check([event], [{ ...event, tenant: B, port: 50_052 }])).toEqual([
      `port 50051 → 50052`,
      `tenant "${A}" → "${B}"`,
    ]);
  });

  test('an ID is one token throughout, and different IDs stay different', async () => {
    const golden = [{ url: '/jobs/<ID_1>' }, { id: '<ID_1>' }, { id: '<ID_2>' }];
    expect(await check(golden, [{ url: '/jobs/a' }, { id: 'a' }, { id: 'b' }])).toEqual([]);
    expect(await check(golden, [{ url: '/jobs/a' }, { id: 'c' }, { id: 'b' }])).toEqual([
      'id "<ID_1>" → "c" (another ID than the expected one)',
    ]);
    expect(await check(golden, [{ url: '/jobs/a' }, { id: 'a' }, { id: 'a' }])).toHaveLength(1);
  });

  test('a later event decides how a text with two IDs is cut', async () => {
    const golden = [{ pair: '<ID_1>-<ID_2>' }, { id: '<ID_1>' }];
    for (const id of ['a', 'a-b']) expect(await check(golden, [{ pair: 'a-b-c' }, { id }])).toEqual([]);
    expect(await check(golden, [{ pair: 'a-b-c' }, { id: 'b' }])).toHaveLength(1);
  });

  test('any JSON matches the golden that was written from it, whatever its text looks like', async () => {
    const text = fc
      .array(fc.constantFrom('<', '>', 'TS', 'ID_1', ':', 'LITERAL', 'ANY', 'CWD', 'iso', '\\', ' '))
      .map((parts) => parts.join(''));
    const event = fc.dictionary(text, fc.oneof(text, fc.jsonValue({ maxDepth: 2 })));
    const law = fc.asyncProperty(fc.array(event, { minLength: 1, maxLength: 4 }), async (events) => {
      const golden = goldenFile();
      expect([await golden.accept(ndjson(...events)), await golden.check(ndjson(...events))]).toEqual([
        [],
        [],
      ]);
    });
    await fc.assert(law, { seed: 1, numRuns: 150 });
  });

  test("a stream's own <ANY> stays literal", async () => {
    const golden = goldenFile();
    await golden.accept([{ text: 'usage: <ANY>', '<ID_1>': 1 }]);
    expect(golden.read()).toBe('{"<LITERAL:ID_1>":1,"text":"usage: <LITERAL:ANY>"}\n');
    expect(await golden.check([{ text: 'usage: x', '<ID_1>': 1 }])).toHaveLength(1);
    expect(await golden.check([{ text: 'usage: <ANY>', a: 1 }])).toHaveLength(2);
  });
});

describe('what has no order', () => {
  test('maps that are keyed by IDs keep which ID is which', async () => {
    const golden = goldenFile(
      ndjson(
        { jobs: { '<UUID_1>': 1, '<UUID_2>': 1 } },
        { jobs: { '<UUID_2>': 1, '<UUID_3>': 1 } },
        { done: '<UUID_2>' },
      ),
    );
    for (const [a, b, c] of [
      [A, B, C],
      [B, A, C],
      [C, B, A],
      [B, C, A],
    ]) {
      const run = (done) => [{ jobs: { [a]: 1, [b]: 1 } }, { jobs: { [b]: 1, [c]: 1 } }, { done }];
      expect(await golden.check(run(b))).toEqual([]);
      expect(await golden.check(run(c))).not.toEqual([]);
    }
  });

  test('$unordered frees the lanes, but not the order within one, nor the events around them', async () => {
    const rules = {
      $unordered: { jobs: { where: { type: ['start', 'done'] }, by: 'job' } },
      $ignore: { type: 'beat' },
    };
    const events = (text) =>
      text.split(' ').map((word) => ({ type: word.split(':')[0], job: word.split(':')[1] }));
    const golden = goldenFile(ndjson(...events('start:a done:a start:b done:b end')), { rules });
    expect(await golden.check(events('start:b beat start:a done:a done:b end'))).toEqual([]);
    expect(await golden.check(events('start:b done:a start:a done:b end'))).toEqual([
      expect.stringContaining('moved'),
    ]);
    expect(await golden.check(events('start:b start:a done:a end done:b'))).toEqual([
      expect.stringContaining('moved'),
    ]);
    expect(await golden.check(events('start:b start:a done:b end'))).toEqual([
      expect.stringContaining('Missing event (line 2'),
    ]);
  });

  test('a wildcard in a sorted list leaves a literal its item', async () => {
    const options = { rules: { v: 'sort' } };
    expect(await matches(['<ANY>', 'a<STRING>', 'ab'], ['ab', 'ac', 1], options)).toBe(true);
    expect(await matches(['<ANY>', 'a<STRING>', 'ab'], ['ab', 'c', 1], options)).toBe(false);
  });

  test('thousands of events that differ only in their IDs match in any order, and one wrong ID fails', async () => {
    const rules = { $unordered: { all: { where: { type: '*' } } } };
    const run = (ids) => ['start', 'done'].flatMap((type) => ids.map((id) => ({ type, id })));
    const ids = Array.from({ length: 1500 }, () => randomUUID());
    const golden = goldenFile(ndjson(...run(ids.map((_, at) => `<UUID_${at + 1}>`))), { rules });
    expect(await golden.check(run(ids).reverse())).toEqual([]);
    expect(await golden.check(run(ids).with(1600, { type: 'done', id: A }))).toHaveLength(1);
  });
});

test('a text that could be cut in countless ways is refused without trying them all', async () => {
  const ids = Array.from({ length: 30 }, (_, at) => `<ID_${at + 1}>`).join('-');
  expect(await matches(`${'<ANY>a'.repeat(40)}b<ANY>`, 'a'.repeat(20_000))).toBe(false);
  expect(await matches(`${ids}!<ANY>`, Array.from({ length: 200 }, (_, at) => at).join('-'))).toBe(false);
  expect(await matches('<NUMBER> '.repeat(20_000), '12 '.repeat(20_000))).toBe(true);
});

test("a regex of the user's still limits its <ANY>", async () => {
  const options = { rules: { v: /took (\d+ ms)/ } };
  expect(await matches('took <ANY>', 'took 12 ms', options)).toBe(true);
  expect(await matches('took <ANY>', 'took 12 ms, and crashed', options)).toBe(false);
});

test('lines with a known layout, which are not parsed, are held to the same standard', async () => {
  const line = (n, rest = '"s":"a","e":[]') => `{"n":${n},"id":"id${n}",${rest}}\n`;
  const lines = Array.from({ length: 400 }, (_, n) => n);
  const golden = goldenFile(lines.map((n) => `{"e":[],"id":"<ID_${n + 1}>","n":${n},"s":"a"}\n`).join(''));
  const withLast = (last) =>
    lines
      .slice(0, -1)
      .map((n) => line(n))
      .join('') + last;
  for (const same of [line(399), line('399.0'), line(399, '"s":"\\u0061","e":[]')])
    expect(await golden.check(withLast(same))).toEqual([]);
  const changed = [
    line(399, '"s":"b","e":[]'),
    line(399, '"s":"a","e":{}'),
    line(399, '"s":"b","s":"a","e":[]'),
    line(399).replace('399', '"399"'),
    line(399).replace('399', '399.00000000000000001'),
    line(399).replace('id399', 'id7'),
    line(399) + line(400),
    '',
  ];
  for (const last of changed) expect([last, (await golden.check(withLast(last))).length]).toEqual([last, 1]);
});

test('a golden that was joined from files with CRLF and byte order marks matches', async () => {
  expect(await goldenFile('\uFEFF{"a":1}\r\n\r\n\uFEFF{"a":2}').check(ndjson({ a: 1 }, { a: 2 }))).toEqual(
    [],
  );
});

describe('findings', () => {
  test('an inserted event is one finding, though no default would know its IDs', async () => {
    const steps = (ids) => ids.map((id, at) => ({ type: 'step', id, name: `s${at}` }));
    const seen = steps(['aa', 'bb', 'cc']).toSpliced(1, 0, { type: 'step', id: 'xx', name: 'new' });
    expect(await check(steps(['<ID_1>', '<ID_2>', '<ID_3>']), seen)).toEqual([
      'New event: {"id":"xx","name":"new","type":"step"}',
    ]);
  });

  test('the parts of a text that still match show as their placeholders', async () => {
    expect(
      await check([{ v: '<TS> wrote <CWD>/a' }], [{ v: '2026-03-01T10:00:00Z wrote /work/app/b' }]),
    ).toEqual(['v "<TS> wrote <CWD>/a" → "<TS> wrote <CWD>/b"']);
  });

  test('no secret is printed, from either side', async () => {
    const golden = [{ a: TOKEN, password: 'Old-pa55word', text: 'pin <SECRET> set', pin: 1 }];
    const seen = [
      { a: 1, password: 'Tr0ub4dor&3', text: 'pin sunflower lost', pin: 4711 },
      { apiKey: 'k9f8a7s6d5f4' },
    ];
    const findings = await check(golden, seen, { rules: { pin: 'secret' } });
    expect(findings).toHaveLength(5);
    expect(findings.join()).not.toMatch(/a1B2|pa55|Tr0ub|sunflower|4711|k9f8/);
  });
});
