import { describe, expect, test } from 'vitest';
import { A, B, C, ndjson, redactAll, redactOne, stableForm } from '../redacted.js';

describe('rules for fields', () => {
  test.each([
    ['a.b', { a: { b: 1, c: 1 }, b: 1 }, { a: { b: '<NUMBER>', c: 1 }, b: 1 }],
    ['a[*].b', { a: [{ b: 1 }, { c: 1 }] }, { a: [{ b: '<NUMBER>' }, { c: 1 }] }],
    ['a[1]', { a: [1, 2, 3] }, { a: [1, '<NUMBER>', 3] }],
    ['*.b', { a: { b: 1, c: { b: 1 } }, b: 1 }, { a: { b: '<NUMBER>', c: { b: 1 } }, b: 1 }],
    ['**.b', { a: [{ c: { b: 1 } }], b: 1 }, { a: [{ c: { b: '<NUMBER>' } }], b: '<NUMBER>' }],
    ['["a.b"]', { 'a.b': 1, a: { b: 1 } }, { 'a.b': '<NUMBER>', a: { b: 1 } }],
    ['log.size', { 'log.size': 1 }, { 'log.size': '<NUMBER>' }],
    ['a', { a: { b: [1], c: 'x' } }, { a: { b: ['<NUMBER>'], c: 'x' } }],
  ])('%s selects what it says', (selector, event, expected) => {
    expect(redactOne(event, { rules: { [selector]: 'number' } })).toEqual(expected);
  });

  test.each([
    ['id', ['x', 7, 'x', '', null], ['<ID_1>', '<ID_2>', '<ID_1>', '', null]],
    ['timestamp', 'noon', '<TS>'],
    ['duration', [3, -3], ['<DURATION>', -3]],
    ['any', { deep: [true] }, '<ANY>'],
    ['keep', { id: A, pid: 7, [B]: '/tmp/a' }, { id: A, pid: 7, [B]: '/tmp/a' }],
    ['drop', 1, undefined],
    ['sort', ['b', { z: 1 }, 'a'], ['a', 'b', { z: 1 }]],
    [/\d+/, `try 12 of ${A}`, 'try <ANY> of <UUID_1>'],
    ['/JOB-(\\w+)/i', 'job-x1 left', 'job-<ANY> left'],
    [{ regex: 'job-(\\w+)', as: 'id' }, 'job-x job-y job-x', 'job-<ID_1> job-<ID_2> job-<ID_1>'],
    [(value, event) => `${event.type}:${value.length}`, [1, 2], 'test:2'],
  ])('%s turns %j into %j', (rule, value, expected) => {
    expect(redactOne({ type: 'test', value }, { rules: { value: rule } }).value).toEqual(expected);
  });

  test('the more specific selector wins', () => {
    expect(redactOne({ a: { n: 1 }, n: 2 }, { rules: { '**.n': 'number', 'a.n': 'keep' } })).toEqual({
      a: { n: 1 },
      n: '<NUMBER>',
    });
  });

  test('where limits a rule to some events', () => {
    const rules = { n: { as: 'number', where: { type: ['rss', 'cpu/*'] } } };
    const events = ['rss', 'cpu/user', 'files'].map((type) => ({ type, n: 1 }));
    expect(redactAll(events, { rules }).map(({ n }) => n)).toEqual(['<NUMBER>', '<NUMBER>', 1]);
  });

  test('presets take token counts, cost and durations in text', () => {
    const event = {
      usage: { input_tokens: 3, tier: 'a' },
      maxOutputTokens: 9,
      costUSD: 0.1,
      log: 'ok 0.04s, in 1m2s, 5 stages',
    };
    expect(
      redactOne(event, { presets: ['tokens'], rules: { $presets: ['cost', 'text-durations'] } }),
    ).toEqual({
      usage: { input_tokens: '<NUMBER>', tier: 'a' },
      maxOutputTokens: 9,
      costUSD: '<NUMBER>',
      log: 'ok <DURATION>, in <DURATION>, 5 stages',
    });
  });

  test.each([
    [{ a: 'timestmp' }, 'rule a: "timestmp" is not a kind. Did you mean "timestamp"?'],
    [{ 'a..b': 'id' }, '"a..b" is not a selector (at character 2).'],
    [{ a: { regex: '(' } }, 'rule a: Invalid regular expression'],
    [{ a: { as: 'id', wher: {} } }, 'unknown key "wher". Did you mean "where"?'],
    [{ $ignor: { type: 'a' } }, 'Did you mean "$ignore"?'],
    [{ $ignore: [{ type: 'a' }, {}] }, 'rule $ignore[1]: events are chosen by their fields'],
    [{ $unordered: { jobs: {} } }, 'rule $unordered.jobs: "where" has to choose events'],
    [{ $presets: 'token' }, '"token" is not a preset. Did you mean "tokens"?'],
  ])('%j is refused', (rules, message) => {
    expect(() => redactOne({}, { rules })).toThrow(message);
  });
});

describe('rules for the stream', () => {
  test('an ignored event uses up no number', () => {
    const events = [
      { type: 'heartbeat', id: A },
      { type: 'done', id: B },
    ];
    expect(redactAll(events, { rules: { $ignore: { type: 'heartbeat' } } })).toEqual([
      { type: 'done', id: '<UUID_1>' },
    ]);
  });

  test('a sorted array numbers its IDs after sorting', () => {
    const jobs = [
      { id: A, name: 'y' },
      { id: B, name: 'x' },
    ];
    expect(redactOne({ jobs }, { rules: { jobs: 'sort' } }).jobs).toEqual([
      { id: '<UUID_1>', name: 'x' },
      { id: '<UUID_2>', name: 'y' },
    ]);
  });

  const start = (id) => ({ type: 'start', id });
  const done = (id, file) => ({ type: 'done', id, file });
  const where = { type: ['start', 'done'] };

  test.each([[{ where }], [{ where, by: 'id' }]])(
    'the group %j matches in any order, and still pairs its IDs',
    (jobs) => {
      const form = (...events) => stableForm(ndjson(...events), { rules: { $unordered: { jobs } } });
      const first = form(start(A), start(B), done(A, 'x'), done(B, 'y'), { last: A });
      expect(form(start(C), done(C, 'y'), start(B), done(B, 'x'), { last: B })).toBe(first);
      expect(form(start(A), start(B), done(A, 'x'), done(B, 'y'), { last: B })).not.toBe(first);
      expect(form(start(A), start(B), done(A, 'x'), { last: A }, done(B, 'y'))).not.toBe(first);
      expect(stableForm(first, { rules: { $unordered: { jobs } } })).toBe(first);
    },
  );

  test('events with the same `by` keep their order', () => {
    const rules = { $unordered: { jobs: { where, by: 'id' } } };
    expect(redactAll([done(A, 'x'), start(A)], { rules }).map(({ type }) => type)).toEqual(['done', 'start']);
  });

  test('deltas are joined before they are redacted, and only within one block', () => {
    const delta = (index, text, uuid) => ({ index, delta: { text }, uuid });
    const events = [delta(0, 'see /work', A), delta(0, '/app/a', B), delta(1, 'x', C), { type: 'stop' }];
    expect(redactAll(events, { rules: { $join: { field: 'delta.text' } } })).toEqual([
      delta(0, 'see <CWD>/a', '<UUID_1>'),
      delta(1, 'x', '<UUID_2>'),
      { type: 'stop' },
    ]);
  });

  test('deltas of two messages are not joined', () => {
    const events = [
      { id: A, text: 'a', seq: 1 },
      { id: A, text: 'b', seq: 2 },
      { id: B, text: 'c', seq: 3 },
    ];
    expect(
      redactAll(events, { rules: { $join: { field: 'text', by: 'id' } } }).map(({ text }) => text),
    ).toEqual(['ab', 'c']);
  });
});
