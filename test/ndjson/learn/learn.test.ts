import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { formatLearnedRules } from '../../../src/ndjson/learn/format.js';
import { learnRules } from '../../../src/ndjson/learn/learn.js';
import { A, B, host, stableForm } from '../redacted.js';

function learn(runs, options) {
  const lesson = learnRules(
    runs.map((input, at) => ({ file: `run${at}`, input })),
    { ...host, ...options },
  );
  const yaml = formatLearnedRules(lesson.rules, lesson.streamRules);
  return {
    yaml,
    rules: parse(yaml),
    unexplained: lesson.unexplained.map(({ rule }) => rule),
    findings: lesson.unexplained,
  };
}

describe.each(readdirSync(new URL('fixtures/pairs', import.meta.url)))('real runs of %s', (tool) => {
  const read = (name) => readFileSync(new URL(`fixtures/pairs/${tool}/${name}`, import.meta.url), 'utf8');
  const meta = JSON.parse(read('meta.json'));
  const form = (run, rules) => stableForm(read(`${run}.ndjson`), { installDir: meta[run], rules });

  if (['cargo', 'mocha', 'pino', 'rg'].includes(tool))
    test('the defaults make two runs equal, and leave the real change', () => {
      expect(form('b')).toBe(form('a'));
      expect(form('c')).not.toBe(form('a'));
    });

  test('learned rules make two runs equal, and leave the real change', () => {
    const { rules, unexplained } = learn([read('a.ndjson'), read('b.ndjson')]);
    expect(unexplained).toEqual([]);
    expect(form('b', rules)).toBe(form('a', rules));
    expect(form('c', rules)).not.toBe(form('a', rules));
  });
});

test('each rule has its sample beside it', () => {
  expect(
    learn([[{ data: { nonce: 'k3j9x0aa', rss: 10 } }], [{ data: { nonce: 'p8q2m1zz', rss: 12 } }]]).yaml,
  ).toBe('data.nonce: id # "k3j9x0aa" → "p8q2m1zz"\ndata.rss: number # 10 → 12\n');
});

test.each([
  [
    'a duration',
    ['took 12ms, limit 30s', 'took 1.5s, limit 30s'],
    'took 7ms, limit 30s',
    'took <DURATION>, limit 30s',
  ],
  [
    'a number',
    ['3 files, 812KB used', '3 files, 77KB used'],
    '3 files, 9KB used',
    '3 files, <NUMBER>KB used',
  ],
  ['a token', ['job-k3j9x0', 'job-8p2qm1'], 'job-zzzzzz', 'job-<ID_1>'],
  [
    'a token with separators',
    ['lock a_3-x9KqL0 held', 'lock Zz81-q-w7_ held'],
    'lock 12345abcde held',
    'lock <ID_1> held',
  ],
  [
    'neighbours',
    ['load 0.5/0.7 on 2 cores', 'load 1.5/1.25 on 2 cores'],
    'load 3.5/0.1 on 2 cores',
    'load <NUMBER>/<NUMBER> on 2 cores',
  ],
  [
    'each of two counters',
    ['job_1 on host2', 'job_3 on host4'],
    'job_5 on host6',
    'job_<NUMBER> on host<NUMBER>',
  ],
  [
    'a name',
    ['started happy_turing ok', 'started sad_hopper ok'],
    'started odd_noether ok',
    'started <STRING> ok',
  ],
  [
    'text next to an ID',
    [`${A} # 'took': 1\n`, `${B} # 'took': 2\n`],
    `${A} # 'took': 3\n`,
    "<UUID_1> # 'took': <NUMBER>\n",
  ],
])('in a string, only %s is replaced', (_, texts, later, expected) => {
  const { rules, unexplained } = learn(texts.map((text) => [{ text }]));
  expect(unexplained).toEqual([]);
  expect(JSON.parse(stableForm([{ text: later }], { rules })).text).toBe(expected);
});

test('a pattern takes in more words until it spares the stable text', () => {
  const run = (n) => [{ text: `ran for ${n}s` }, { text: 'waits for 30s' }];
  expect(stableForm(run(9), { rules: learn([run(1), run(2)]).rules })).toBe(
    '{"text":"ran for <DURATION>"}\n{"text":"waits for 30s"}\n',
  );
});

test.each([
  [
    'events',
    (n) => [
      { type: 'rss', n },
      { type: 'total', n: 3 },
    ],
    { n: { as: 'number', where: { type: 'rss' } } },
  ],
  [
    'labels',
    (n) => [{ m: { name: 'rss', n } }, { m: { name: 'files', n: 3 } }],
    { 'm.n': { as: 'number', where: { 'm.name': 'rss' } } },
  ],
  ['items', (n) => [{ argv: ['run', `k${n}x${n}z9`, '-v'] }], { 'argv[1]': 'id' }],
  ['values under IDs', (n) => [{ by: { [n > 1 ? A : B]: { n } } }], { 'by.*.n': 'number' }],
  ['arrays', (n) => [{ tags: n > 1 ? ['a', 'b'] : ['b', 'a'] }], { tags: 'sort' }],
])('a rule is limited to the %s that varied', (_, run, expected) => {
  expect(learn([run(1), run(2)])).toMatchObject({ rules: expected, unexplained: [] });
});

test('a token among stable values of one field is told by its form', () => {
  const run = (token, mode) => [{ value: token }, { value: mode }, { value: 'on' }];
  const { rules } = learn([run('k3j9x0aa', 'fast'), run('p8q2m1zz', 'fast')]);
  expect(stableForm(run('zzzzzzz1', 'slow'), { rules })).toBe(
    '{"value":"<ID_1>"}\n{"value":"slow"}\n{"value":"on"}\n',
  );
});

test('a third run adds what the second missed', () => {
  expect(learn([[{ a: 1, b: 1 }], [{ a: 2, b: 1 }], [{ a: 1, b: 2 }]]).rules).toEqual({
    a: 'number',
    b: 'number',
  });
});

test('in long runs, noise that only the middle has is found too', () => {
  const run = (noise) =>
    Buffer.from(
      Array.from({ length: 12_000 }, (_, at) => `{"a":${noise},"b":${at === 6000 ? noise : 0}}\n`).join(''),
    );
  expect(learn([run(1), run(2)])).toMatchObject({
    rules: { a: 'number', b: { as: 'number', where: { b: [1, 2] } } },
    unexplained: [],
  });
});

describe('long runs of different lengths', () => {
  const run = (noise, extra = {}) =>
    Buffer.from(
      Array.from(
        { length: 12_000 },
        (_, at) =>
          `${extra[at] ?? ''}{"type":"step","n":${at},"a":${noise},"b":${at === 9000 ? noise : 0}}\n`,
      ).join(''),
    );

  test('an extra event is reported at its line, and the noise after it is learned', () => {
    const { rules, findings } = learn([run(1), run(2), run(3, { 7000: '{"type":"retry"}\n' })]);
    expect(rules).toEqual({ a: 'number', b: { as: 'number', where: { n: 9000 } } });
    expect(findings).toMatchObject([{ rule: 'diff/event-added', file: 'run2', line: 7001 }]);
  });

  test('an extra event near the start teaches no rule for a counter', () => {
    const { rules, findings } = learn([run(1), run(2, { 10: '{"type":"retry"}\n' })]);
    expect(rules).toEqual({ a: 'number', b: { as: 'number', where: { n: 9000 } } });
    expect(findings).toMatchObject([{ rule: 'diff/event-added', line: 11 }]);
  });
});

test('a malformed line in a long run is reported by its own number', () => {
  const run = Buffer.from(`${'{}\n'.repeat(12_000)}boom\n`);
  expect(() => learn([run, run])).toThrow('run0, line 12001:');
});

test('noise that repeats by chance is no ID', () => {
  const run = (...ids) => ids.map((workerId, step) => ({ step, workerId }));
  expect(learn([run(1, 1, 2), run(3, 4, 4)])).toMatchObject({
    rules: { workerId: 'number' },
    unexplained: [],
  });
});

test.each([
  ['an extra event', [{ type: 'a' }], [{ type: 'a' }, { type: 'b' }], ['diff/event-added']],
  ['another name', [{ type: 'pass', n: 1 }], [{ type: 'fail', n: 1 }], ['diff/field-changed']],
  [
    'other words among stable text',
    [{ m: 'a b' }, { m: 'c d' }, { m: 'all is well' }],
    [{ m: 'a b' }, { m: 'c d' }, { m: 'it broke' }],
    ['diff/field-changed'],
  ],
  ['a missing field', [{ a: 1, b: 1 }], [{ a: 1 }], ['diff/field-removed']],
  ['a value that became null', [{ a: 1 }], [{ a: null }], ['diff/field-changed']],
  ['a changed ID', [{ a: A, b: A }], [{ a: A, b: B }], ['diff/field-changed']],
])('no rule is offered for %s', (_, a, b, unexplained) => {
  expect(learn([a, b])).toMatchObject({ yaml: '{}\n', unexplained });
});

describe('one value that varied hides no other', () => {
  const reply = (id, text) => ({ id, result: { content: [{ text }] } });
  test.each([
    [
      'a reply is chosen by its ID',
      (n) => [reply(3, `milk at ${n}`), reply(4, `${n}`)],
      {
        'result.content[*].text': [
          { as: 'string', where: { id: 4 } },
          { regex: expect.any(String), as: 'number' },
        ],
      },
    ],
    ['an item is chosen by its index', (n) => [{ sizes: [{ n: 5 }, { n }] }], { 'sizes[1].n': 'number' }],
    [
      'a pattern is limited to its event',
      (n) => [
        { n: 1, text: `${n} left` },
        { n: 2, text: '7 left' },
      ],
      { text: { as: 'number', regex: expect.any(String), where: { n: 1 } } },
    ],
  ])('%s', (_, run, rules) => {
    expect(learn([run(1), run(2)])).toMatchObject({ rules, unexplained: [] });
  });

  test('where nothing tells them apart, there is no rule', () => {
    const run = (n) => [{ n: 1 }, { n }, { n: 1 }];
    expect(learn([run(1), run(2)])).toMatchObject({ yaml: '{}\n', unexplained: ['diff/field-changed'] });
  });
});

test('racing producers get a group, and their noise a rule', () => {
  const run = (order, size) => [
    { type: 'go' },
    ...order.split(' ').map((step, at) => ({ type: 'step', bytes: size - at, job: step[0], step })),
  ];
  const { rules, unexplained } = learn([run('a1 a2 b1 b2', 100), run('b1 a1 b2 a2', 200)]);
  expect([rules, unexplained]).toEqual([
    { $unordered: { racing: { where: { type: 'step' }, by: 'job' } }, bytes: 'number' },
    [],
  ]);
  expect(stableForm(run('a2 a1 b1 b2', 300), { rules })).not.toBe(
    stableForm(run('a1 a2 b1 b2', 100), { rules }),
  );
});

test('an event that every run has, but not equally often, is ignored', () => {
  const run = (ticks) => [...Array.from({ length: ticks }, () => ({ type: 'tick' })), { type: 'done' }];
  expect(learn([run(1), run(3)])).toMatchObject({ rules: { $ignore: { type: 'tick' } }, unexplained: [] });
});
