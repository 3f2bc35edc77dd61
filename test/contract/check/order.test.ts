import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { check, ndjson } from '../streams.js';

const events = { start: {}, plan: {}, apply: {}, beat: {}, done: {}, error: {}, 'error/auth': {} };
const judge = (rule, ...stream) =>
  check({ discriminator: ['type', 'sub'], events, order: [rule] }, ndjson(...stream));

test('after takes only a partner that matches its where', () => {
  const rule = { event: 'apply', after: 'plan', where: { ok: true } };
  expect(judge(rule, { type: 'plan', ok: true }, 'apply')).toEqual([]);
  expect(judge(rule, { type: 'plan', ok: false }, { type: 'apply', ok: true })).toEqual([
    '2 order/after: apply needs an earlier plan with ok true, but there is none.',
  ]);
});

describe('counts', () => {
  test('too many is reported at the first surplus event', () => {
    expect(judge({ event: 'plan', max: 1 }, 'plan', 'plan', 'plan')).toEqual([
      '2 order/max: plan should occur at most once, but occurs 3 times.',
    ]);
  });

  test('too few is reported at the end', () => {
    expect(judge({ event: 'plan', min: 2 }, 'plan', 'done')).toEqual([
      '2 order/min: plan should occur at least 2 times, but occurs once.',
    ]);
    expect(judge({ event: 'plan', count: 1 }, 'done')).toEqual([
      '1 order/count: plan should occur exactly once, but never does.',
    ]);
  });

  test('a count of zero forbids an event', () => {
    expect(judge({ event: 'error/*', count: 0 }, 'error')).toHaveLength(1);
    expect(judge({ event: 'error/*', max: 0 }, { type: 'error', sub: 'auth' })).toHaveLength(1);
  });

  test('where picks out the events that count', () => {
    const rule = { event: 'plan', count: 1, where: { main: true } };
    expect(judge(rule, 'plan', { type: 'plan', main: true })).toEqual([]);
    expect(judge(rule, 'plan')).toEqual([
      '1 order/count: plan with main true should occur exactly once, but never does.',
    ]);
  });

  test('unless waives a count from anywhere in the stream', () => {
    const rule = { event: 'plan', min: 1, unless: 'error/*' };
    expect(judge(rule, 'error', 'done')).toEqual([]);
    expect(judge(rule, 'done')).toHaveLength(1);
  });
});

describe('first and last', () => {
  test('a stream without its terminal event ended early', () => {
    expect(judge({ event: 'done', count: 1, last: true }, 'start', 'plan')).toEqual([
      '2 order/ended-early: The stream ended early, with no done. The last event seen is plan.',
    ]);
  });

  test('an event after the terminal one is reported where it stands', () => {
    expect(judge({ event: 'done', count: 1, last: true }, 'done', 'plan', 'beat')).toEqual([
      '2 order/last: done on line 1 should be the last event, but plan follows it.',
    ]);
  });

  test('a terminal event may recur, but the last turn must end too', () => {
    expect(judge({ event: 'done', last: true }, 'done', 'plan', 'done')).toEqual([]);
    expect(judge({ event: 'done', last: true }, 'done', 'plan')).toEqual([
      '2 order/last: The stream ended early, with no done after the one on line 1. The last event seen is plan.',
    ]);
  });

  test('first names what came instead', () => {
    expect(judge({ event: 'start', first: true }, 'plan', 'start')).toEqual([
      '1 order/first: The stream should start with start, not plan. It comes on line 2.',
    ]);
    expect(judge({ event: 'start', first: true }, 'plan')).toHaveLength(1);
  });

  test('min: 0 makes the event optional but keeps its place', () => {
    expect(judge({ event: 'start', first: true, min: 0 }, 'plan')).toEqual([]);
    expect(judge({ event: 'start', first: true, min: 0 }, 'plan', 'start')).toHaveLength(1);
    expect(judge({ event: 'done', last: true, min: 0 }, 'plan')).toEqual([]);
  });

  test('ignored events may stand outside', () => {
    expect(judge({ event: ['done', 'error'], last: true, ignoring: 'beat' }, 'error', 'beat')).toEqual([]);
    expect(judge({ event: 'done', last: true, ignoring: 'beat' }, 'beat')).toHaveLength(1);
  });
});

describe('partners', () => {
  const plan = (path) => ({ type: 'plan', path });
  const apply = (path) => ({ type: 'apply', path });
  const follows = { event: 'plan', followedBy: 'apply', same: 'path', unless: 'error/*' };

  test('after needs an earlier partner with the same value', () => {
    const rule = { event: 'apply', after: 'plan', same: 'path' };
    expect(judge(rule, plan('a'), plan('b'), apply('b'), apply('a'))).toEqual([]);
    expect(judge(rule, plan('a'), apply('b'), plan('b'))).toEqual([
      '2 order/after: apply needs an earlier plan with the same path ("b"), but there is none.',
    ]);
  });

  test('followedBy reports the event that was left alone', () => {
    expect(judge(follows, plan('a'), plan('b'), apply('a'))).toEqual([
      '2 order/followed-by: plan needs a later apply with the same path ("b"), but there is none, and no error/* excuses it.',
    ]);
  });

  test('only a later event waives followedBy', () => {
    expect(judge(follows, plan('a'), { type: 'error', sub: 'auth' })).toEqual([]);
    expect(judge(follows, plan('a'), 'error')).toEqual([]);
    expect(judge(follows, 'error', plan('a'))).toHaveLength(1);
  });

  test('where describes the partner', () => {
    const rule = { event: 'plan', followedBy: 'done', where: { 'data.outcome': 'success' } };
    expect(judge(rule, 'plan', { type: 'done', data: { outcome: 'success' } })).toEqual([]);
    expect(judge(rule, 'plan', { type: 'done', data: { outcome: 'error' } })).toEqual([
      '1 order/followed-by: plan needs a later done with data.outcome "success", but there is none.',
    ]);
  });

  test('two missing values are not the same, nor are 1 and "1"', () => {
    expect(judge(follows, 'plan', 'apply')).toHaveLength(1);
    expect(judge({ event: 'apply', after: 'plan', same: 'path' }, 'plan', 'apply')).toHaveLength(1);
    expect(judge(follows, plan(1), apply('1'))).toHaveLength(1);
  });

  test('objects are the same whatever their key order', () => {
    expect(judge(follows, plan({ a: 1, b: 2 }), apply({ b: 2, a: 1 }))).toEqual([]);
  });

  test('an event is not its own partner', () => {
    expect(judge({ event: 'plan', after: '*' }, 'plan')).toHaveLength(1);
    expect(judge({ event: 'plan', followedBy: '*' }, 'plan')).toHaveLength(1);
  });

  test('one pass agrees with searching the whole stream', () => {
    const event = fc.record({ type: fc.constantFrom('plan', 'apply', 'error'), path: fc.nat(2) });
    const holds = (stream) =>
      stream.every(
        (one, index) =>
          one.type !== 'plan' ||
          stream
            .slice(index + 1)
            .some(({ type, path }) => type === 'error' || (type === 'apply' && path === one.path)),
      );
    const property = fc.property(fc.array(event, { minLength: 1, maxLength: 8 }), (stream) => {
      expect(judge(follows, ...stream).length === 0).toBe(holds(stream));
      const mirror = { event: 'plan', after: 'apply', same: 'path', unless: 'error' };
      expect(judge(mirror, ...stream.toReversed()).length === 0).toBe(holds(stream));
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

describe('every', () => {
  const rule = { event: 'beat', every: '30s', clock: '@timestamp' };
  const at = (type, seconds) => ({
    type,
    '@timestamp': new Date(1_700_000_000_000 + seconds * 1000).toISOString(),
  });

  test('a gap up to the limit passes, and a short run needs no beat', () => {
    expect(judge(rule, at('start', 0), at('beat', 30), at('beat', 60), at('done', 90))).toEqual([]);
    expect(judge(rule, at('start', 0), at('done', 29))).toEqual([]);
  });

  test.each([
    ['between beats', [at('beat', 0), at('plan', 20), at('beat', 45)]],
    ['before the first beat', [at('start', 0), at('plan', 20), at('beat', 45)]],
    ['up to the end', [at('beat', 0), at('plan', 20), at('done', 45)]],
    ['with no beat at all', [at('start', 0), at('plan', 20), at('done', 45)]],
  ])('a gap %s is found', (_, stream) => {
    expect(judge(rule, ...stream)).toEqual([
      '3 order/every: beat is due every 30s, but 45s passed without one since line 1.',
    ]);
  });

  test.each([1, 1e3, 1e6, 1e9])('reads epoch times with %d units a second', (unit) => {
    const beats = (gap) => [0, gap].map((s) => ({ type: 'beat', '@timestamp': (1_700_000_000 + s) * unit }));
    expect(judge(rule, ...beats(29))).toEqual([]);
    expect(judge(rule, ...beats(31))).toHaveLength(1);
  });

  test.each([
    ['2024/03/10 01:59:50', '2024/03/10 03:00:10'],
    ['Sun Mar 10 01:59:50 2024', 'Sun Mar 10 03:00:10 2024'],
    ['2024-03-10T01:59:50.000', '2024-03-10T03:00:10.000'],
  ])("%s is not read in the host's zone, whose clocks jump an hour there", (...times) => {
    vi.stubEnv('TZ', 'America/New_York');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(judge(rule, ...times.map((time) => ({ type: 'beat', '@timestamp': time })))).toHaveLength(1);
  });

  test('a clock that cannot be read fails', () => {
    expect(judge(rule, { type: 'beat', '@timestamp': 'Invalid Date' })).toEqual([
      '1 order/clock: @timestamp should be a timestamp, to time beat by, but is "Invalid Date".',
    ]);
    expect(judge(rule, 'start', 'done')).toHaveLength(1);
  });
});

describe('constant', () => {
  test('a change is found, and events without the field are passed over', () => {
    expect(judge({ constant: 'id' }, { type: 'start', id: 'a' }, 'plan', { type: 'done', id: 'b' })).toEqual([
      '3 order/constant: id should never change, but is "b" here and "a" on line 1.',
    ]);
  });

  test('a field that no event has is a finding only if it looks misspelled', () => {
    expect(judge({ constant: 'sesion_id' }, { type: 'start', session_id: 'a' })).toEqual([
      '1 order/constant: no event has sesion_id, so its "constant" rule checks nothing. Did you mean "session_id"?',
    ]);
    expect(judge({ constant: 'session_id' }, 'start')).toEqual([]);
  });

  test('64-bit integers are compared by all their digits', () => {
    const stream = '{"type":"start","id":9007199254740992}\n{"type":"done","id":9007199254740993}\n';
    expect(check({ events, order: [{ constant: 'id' }] }, stream)).toEqual([
      '2 order/constant: id should never change, but is 9007199254740993 here and 9007199254740992 on line 1.',
    ]);
  });
});

test('where takes -0 for 0', () => {
  const body = { events: { done: {} }, order: [{ event: 'done', count: 1, where: { code: 0 } }] };
  expect(check(body, '{"type":"done","code":-0}')).toEqual([]);
});
