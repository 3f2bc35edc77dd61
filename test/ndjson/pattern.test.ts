import fc from 'fast-check';
import { compareContracts } from 'inkproof/contract';
import { redactNdjsonStream } from 'inkproof/ndjson';
import { describe, expect, test } from 'vitest';
import { StepQueue } from '../../src/process/pipes/steps.js';
import { check, contractOf } from '../contract/streams.js';

const body = (...order) => ({ discriminator: [], events: { e: {} }, order });
const never = (where) => ({ event: 'e', max: 0, where });
const partner = (where) => ({ event: 'e', followedBy: 'e', where });
const stepsTaken = (whenEvent, line) => [...new StepQueue([{ whenEvent }]).take('stdout', line)].length;

/** Whether an order rule, `$ignore` and `whenEvent` each match the event. */
function verdicts(pattern, event) {
  const line = `${typeof event === 'string' ? event : JSON.stringify(event)}\n`;
  return [
    check(body(never(pattern)), line).length === 1,
    redactNdjsonStream(line, { rules: { $ignore: pattern } }).length === 0,
    stepsTaken(pattern, line) === 1,
  ];
}

const changes = (old, next) =>
  compareContracts(contractOf(body(...[old].flat())), contractOf(body(...[next].flat()))).changes;
const rules = (old, next) => changes(old, next).map(({ rule }) => rule);

describe('every user of patterns reads them alike', () => {
  test.each([
    [{ a: ['x', 'y'] }, { a: 'y' }, { a: 'z' }],
    [{ a: 'e*r*r' }, { a: 'error' }, { a: 'er' }],
    [{ a: 'a.*' }, { a: 'a.\n' }, { a: 'ab' }],
    [{ a: '*' }, { a: 0 }, { b: 0 }],
    [{ a: { b: 1 } }, { a: { b: 1, c: 2 } }, { a: { b: '1' } }],
    [{ a: { 'b.c': 1 } }, { a: { 'b.c': 1 } }, { a: { b: 1 } }],
    [{ a: { b: 1 } }, { 'a.b': 1 }, { b: 1 }],
    [{ a: { '*.ts': 1 } }, { a: { '*.ts': 1 } }, { a: { 'x.ts': 1 } }],
    [{ 'a[0]': 1 }, { a: [1, 2] }, { a: [2, 1] }],
    [{ a: null }, { a: null }, { b: null }],
    [{ a: { exists: true } }, { a: null }, { b: 1 }],
    [{ constructor: { exists: false } }, { b: 1 }, { constructor: null }],
    [{ exists: false }, { exists: false }, { b: 1 }],
    [{ a: ['x', 'y'] }, { a: ['x', 'y'] }, { a: ['y', 'x'] }],
    [{ a: { equals: '*' } }, { a: '*' }, { a: 'x' }],
    [{ a: { equals: [1, { b: 2 }] } }, { a: [1, { b: 2 }] }, { a: [1, { b: 2, c: 3 }] }],
    [{ a: [] }, { a: [] }, { a: {} }],
    [{ a: {} }, { a: { b: 1 } }, { a: 1 }],
    [[{ a: 1 }, { b: 2, c: 3 }], { b: 2, c: 3 }, { b: 2 }],
    [{ a: 2 ** 63 }, '{"a":9223372036854775807}', '{"a":"9223372036854775807"}'],
  ])('%j matches %j, and not %j', (pattern, match, miss) => {
    expect(verdicts(pattern, match)).toEqual([true, true, true]);
    expect(verdicts(pattern, miss)).toEqual([false, false, false]);
  });

  test('a step takes a line that is an array only if it names an item', () => {
    expect([{ '[0]': 'pass' }, {}, () => true].map((one) => stepsTaken(one, '["pass"]\n'))).toEqual([
      1, 0, 0,
    ]);
  });

  test('a pattern that cannot be meant is refused', () => {
    expect(() => contractOf(body(never({ a: { exists: 'yes' } })))).toThrow('"exists" is true or false.');
    expect(() => contractOf(body(never({ 'a[*]': 1 })))).toThrow('cannot hold a wildcard');
    expect(() => stepsTaken({ a: /x/ }, '')).toThrow('"a" needs a JSON value.');
  });

  test('a finding puts the pattern into words', () => {
    expect(check(body(never({ a: [1, 'x*'], b: { c: { exists: false } } })), '{"a":1}\n')).toEqual([
      '1 order/max: e with a 1 or like "x*" and b.c absent should occur at most 0 times, but occurs once.',
    ]);
  });
});

describe('compat', () => {
  test.each([
    [{ a: 'x' }, { a: ['x', 'y'] }],
    [{ a: ['error', 'err'] }, { a: 'err*' }],
    [{ a: 'a*b*c' }, { a: 'a*c' }],
    [{ a: 'x*' }, { a: { exists: true } }],
    [{ a: { equals: 'x*' } }, { a: 'x*' }],
    [{ a: { b: 1 } }, { a: { exists: true } }],
    [{ a: 1, b: { exists: false } }, { a: 1 }],
  ])('%j is narrower than %j', (narrow, wide) => {
    expect(rules(never(narrow), never(wide))).toEqual(['order/added']);
    expect(rules(never(wide), never(narrow))).toEqual(['order/weakened']);
    expect(rules(partner(wide), partner(narrow))).toEqual(['order/added']);
    expect(changes(partner(narrow), partner(wide))[0].reason).toMatch(/^No longer guaranteed/);
  });

  test('another spelling is no change', () => {
    expect(rules(never({ 'a.b': [1, 2], c: '*' }), never({ c: { exists: true }, a: { b: [2, 1] } }))).toEqual(
      [],
    );
    expect(rules(never({ a: [1, 2] }), [never({ a: 1 }), never({ a: 2 })])).toEqual([]);
    expect(
      rules(
        partner({ a: [1, 2], b: 3 }),
        partner([
          { a: 1, b: 3 },
          { a: 2, b: 3 },
        ]),
      ),
    ).toEqual([]);
  });

  test('what cannot be decided is breaking, and says so', () => {
    const [change] = changes(partner({ a: 'x*y' }), partner({ a: 'x*', '["a"]': '*y' }));
    expect(change).toMatchObject({ kind: 'breaking', reason: expect.stringContaining('cannot be decided') });
  });
});

describe('for any pattern', () => {
  const values = [1, null, 'x', 'xy', 'y', '*'];
  const choice = fc.constantFrom(
    ...values,
    'x*',
    '*y',
    { exists: true },
    { exists: false },
    { equals: '*' },
    { c: 1 },
  );
  const wanted = fc.oneof(choice, fc.array(choice, { minLength: 1, maxLength: 3 }));
  const pattern = fc.dictionary(fc.constantFrom('a', 'b', 'a.c'), wanted, { minKeys: 1, maxKeys: 2 });
  const held = [undefined, ...values, { c: 1 }, { c: 'xy' }];
  const events = held.flatMap((a) => held.map((b) => ({ a, b })));
  const matches = (where, event) => stepsTaken(where, `${JSON.stringify(event)}\n`) === 1;

  test('order rules, redaction and steps agree', () => {
    const agree = (where, event) => new Set(verdicts(where, event)).size === 1;
    fc.assert(fc.property(pattern, fc.constantFrom(...events), agree), { seed: 1, numRuns: 200 });
  });

  test('compat never passes a rule that lets a forbidden event through', () => {
    const isSound = (old, next) =>
      rules(never(old), never(next)).includes('order/weakened') ||
      events.every((event) => !matches(old, event) || matches(next, event));
    fc.assert(fc.property(pattern, pattern, isSound), { seed: 1, numRuns: 400 });
  });
});
