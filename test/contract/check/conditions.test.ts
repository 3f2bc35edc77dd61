import { describe, expect, test } from 'vitest';
import { check, ndjson } from '../streams.js';

const events = { start: {}, stop: {}, plan: {}, apply: {}, beat: {}, done: {} };
const judge = (rule, ...stream) => check({ events, order: [rule] }, ndjson(...stream));
const faults = (rule, ...stream) => judge(rule, ...stream).map((finding) => finding.split(':')[0]);

describe('unless with a where', () => {
  const unless = { event: 'done', where: { outcome: ['failed', 'cancelled'] } };
  const [failed, fine] = ['failed', 'fine'].map((outcome) => ({ type: 'done', outcome }));

  test('waives followedBy only for a run that matches', () => {
    const rule = { event: 'plan', followedBy: 'apply', unless };
    expect(judge(rule, 'plan', failed)).toEqual([]);
    expect(judge(rule, 'plan', fine)).toEqual([
      '1 order/followed-by: plan needs a later apply, but there is none, and no done with outcome "failed" or "cancelled" excuses it.',
    ]);
  });

  test('waives after and counts, and may stand in a list with names', () => {
    const after = { event: 'apply', after: 'plan', unless: ['stop', unless] };
    expect([failed, 'stop', fine].map((one) => faults(after, one, 'apply'))).toEqual([
      [],
      [],
      ['2 order/after'],
    ]);
    const count = { event: 'apply', min: 1, unless };
    expect([failed, fine].map((one) => faults(count, one))).toEqual([[], ['1 order/min']]);
  });
});

describe('between', () => {
  const between = { from: 'start', to: 'stop' };
  const at = (type, seconds) => ({ type, at: seconds * 1000 });

  test('times the gaps from one end of a span to the other, and no others', () => {
    const rule = { event: 'beat', every: '30s', clock: 'at', between };
    const span = [at('start', 60), at('beat', 70), at('stop', 75)];
    expect(judge(rule, at('plan', 0), ...span, at('start', 200), at('stop', 210), at('done', 500))).toEqual(
      [],
    );
    expect(judge(rule, ...span, at('start', 200), at('stop', 240))).toEqual([
      '5 order/every: beat is due every 30s, but 40s passed without one since line 4. The rule holds from each start to the next stop, and this span starts on line 4.',
    ]);
  });

  test.each([
    [{ event: 'plan', count: 1 }, 'plan start plan stop start plan stop plan', []],
    [{ event: 'plan', count: 1 }, 'start plan stop start stop', ['5 order/count']],
    [{ event: 'plan', count: 1 }, 'done', []],
    [{ event: 'stop', count: 1 }, 'start stop start plan', ['4 order/count']],
    [{ event: 'start', max: 1 }, 'start start stop', ['2 order/max']],
    [{ event: 'plan', first: true }, 'beat start plan beat stop', []],
    [{ event: 'plan', first: true }, 'start beat plan stop', ['2 order/first']],
    [{ event: 'apply', last: true }, 'start apply stop beat', []],
    [{ event: 'apply', last: true, count: 1 }, 'start apply beat stop', ['3 order/last']],
    [{ event: 'apply', after: 'plan' }, 'apply start plan stop start apply stop', ['6 order/after']],
    [{ event: 'plan', followedBy: 'apply' }, 'start plan stop apply plan', ['2 order/followed-by']],
    [{ event: 'plan', min: 1, unless: 'done' }, 'start done stop start stop', ['5 order/min']],
  ])('%j on "%s"', (rule, names, expected) => {
    expect(faults({ ...rule, between }, ...names.split(' '))).toEqual(expected);
  });

  test('a constant may change from one span to the next', () => {
    const turn = (from, to) => [
      { type: 'start', id: from },
      { type: 'stop', id: to },
    ];
    expect(faults({ constant: 'id', between }, ...turn(1, 1), ...turn(2, 2))).toEqual([]);
    expect(faults({ constant: 'id', between }, ...turn(1, 2))).toEqual(['2 order/constant']);
  });

  test('an end may be left out, have a where, or be the next start', () => {
    const never = (span, ...stream) => faults({ event: 'plan', max: 0, between: span }, ...stream);
    expect(never({ to: 'start' }, 'start', 'plan')).toEqual([]);
    expect(never({ to: 'start' }, 'plan', 'start')).toEqual(['1 order/max']);
    const from = { event: 'done', where: { ok: false } };
    expect(never({ from }, 'done', 'plan', { type: 'done', ok: false }, 'plan')).toEqual(['4 order/max']);
    const once = { event: 'plan', max: 1, between: { from: 'start', to: 'start' } };
    expect(faults(once, 'start', 'plan', 'start', 'plan', 'plan')).toEqual(['5 order/max']);
  });
});

test.each([
  [{ between: {} }, '"between" needs "from", "to" or both.'],
  [{ between: { from: 'strat' } }, '"strat" names no event of this contract. Did you mean "start"?'],
  [{ unless: [{ event: 'gone' }] }, '"gone" names no event'],
  [{ unless: { where: { ok: false } } }, 'needs "event"'],
])('%j is refused', (keys, message) => {
  expect(() => judge({ event: 'plan', max: 1, ...keys }, 'plan')).toThrow(message);
});
