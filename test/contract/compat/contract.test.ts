import { readFileSync } from 'node:fs';
import { compareContracts, parseContract } from 'inkproof/contract';
import { describe, expect, test } from 'vitest';
import { kindByRule } from '../../../src/contract/compat/change.js';
import { changes, contract, withField } from './contracts.js';

const rules = (old, next) => compareContracts(old, next).changes.map(({ rule }) => rule);
const errors = (old, next) =>
  compareContracts(old, next)
    .findings.filter(({ severity }) => severity === 'error')
    .map(({ rule }) => rule);

describe('events', () => {
  const freeForm = { stability: 'free-form' };
  test.each([
    ['one is added', {}, { a: {} }, ['event/added']],
    ['one is removed', { a: {} }, {}, ['event/removed']],
    ['one is named like a member of every object', { constructor: {} }, {}, ['event/removed']],
    ['one becomes free-form', { a: {} }, { a: freeForm }, ['stability/lowered']],
    ['one becomes stable', { a: freeForm }, { a: {} }, ['stability/raised']],
    ['a free-form one is removed', { a: freeForm }, {}, ['stability/exempt']],
    [
      'a free-form one loses a field',
      { a: { ...freeForm, schema: { required: ['x'] } } },
      { a: freeForm },
      ['stability/exempt'],
    ],
    [
      'one loses a field as it becomes free-form',
      { a: { schema: { required: ['x'] } } },
      { a: freeForm },
      ['stability/lowered', 'field/removed'],
    ],
    ['a description changes', { a: {} }, { a: { description: 'New.' } }, ['contract/edited']],
    ['a line may be longer', { a: { maxLineBytes: 9 } }, { a: {} }, ['bound/loosened']],
  ])('%s', (_, old, next, expected) => {
    expect(rules(contract({ events: old }), contract({ events: next }))).toEqual(expected);
  });

  test.each(['error', 'warning'])(
    "a new event may join the envelope's list of types (unknownEvents: %s)",
    (unknownEvents) => {
      const build = (...names) =>
        contract({
          unknownEvents,
          envelope: { properties: { type: { enum: names } } },
          events: Object.fromEntries(names.map((name) => [name, {}])),
        });
      expect(changes(build('a'), build('a', 'b'))).toEqual(['event/added events.b']);
    },
  );

  test('a change to the envelope is one change, and names each event that it affects', () => {
    const events = { a: {}, b: {}, log: freeForm };
    const { changes: found } = compareContracts(
      contract({ envelope: { required: ['id'] }, events }),
      contract({ events }),
    );
    expect(found).toMatchObject([{ rule: 'field/removed', path: 'id', events: ['a', 'b', 'log'] }]);
  });
});

test.each([
  [{}, { discriminator: ['kind'] }, 'discriminator/changed'],
  [{ versionField: 'v' }, {}, 'event/version-changed'],
  [{ limits: { maxEvents: 5 } }, { limits: { maxEvents: 6 } }, 'bound/loosened'],
  [{}, { forbid: { defaults: false } }, 'forbid/loosened'],
  [{}, { forbid: { keys: ['password'] } }, 'forbid/tightened'],
  [{}, { unknownEvents: 'warning' }, 'event/unknown-allowed'],
  [{}, { volatile: { nonce: 'id' } }, 'contract/edited'],
])('%j to %j is %s', (old, next, rule) => {
  expect(rules(contract(old), contract(next))).toEqual([rule]);
});

describe('order rules', () => {
  const events = { a: {}, b: {}, 'error/x': {}, 'error/y': {}, log: { stability: 'free-form' } };
  const between = (old, next) => [
    ...new Set(rules(contract({ events, order: old }), contract({ events, order: next }))),
  ];
  const pair = { event: 'a', followedBy: 'b' };

  test.each([
    [
      { event: 'a', count: 1 },
      { event: 'a', max: 1 },
    ],
    [
      { event: 'a', max: 1 },
      { event: 'a', max: 2 },
    ],
    [
      { event: 'a', count: 1, last: true },
      { event: 'a', count: 1 },
    ],
    [
      { event: 'a', first: true },
      { event: 'a', first: true, min: 0 },
    ],
    [
      { event: 'a', last: true },
      { event: 'a', last: true, ignoring: 'log' },
    ],
    [
      { event: 'a', last: true },
      { event: ['a', 'b'], last: true },
    ],
    [
      { event: 'a', after: 'error/x' },
      { event: 'a', after: 'error/*' },
    ],
    [
      { event: 'error/*', after: 'a' },
      { event: 'error/x', after: 'a' },
    ],
    [{ ...pair, same: 'id' }, pair],
    [{ ...pair, where: { ok: true } }, pair],
    [pair, { ...pair, unless: 'error/*' }],
    [
      { ...pair, unless: { event: 'log', where: { ok: false } } },
      { ...pair, unless: 'log' },
    ],
    [
      { ...pair, unless: { event: 'log', where: { n: 1 } } },
      { ...pair, unless: { event: 'log', where: { n: [1, 2] } } },
    ],
    [
      { event: 'a', max: 1 },
      { event: 'a', max: 1, between: { from: 'b' } },
    ],
    [
      { event: 'a', every: '30s', clock: 't' },
      { event: 'a', every: '1m', clock: 't' },
    ],
    [{ constant: 'id' }, { event: 'a', constant: 'id' }],
  ])('%j promises more than %j', (strong, weak) => {
    expect(between([strong], [weak])).toEqual(['order/weakened']);
    expect(between([weak], [strong])).toEqual(['order/added']);
  });

  test.each([
    [
      [{ event: 'a', count: 1, last: true }],
      [
        { event: 'a', last: true },
        { event: 'a', min: 1, max: 1 },
      ],
    ],
    [
      [{ event: 'error/*', after: 'a' }],
      [
        { event: 'error/y', after: 'a' },
        { event: ['error/x'], after: 'a' },
      ],
    ],
    [
      [{ event: 'a', every: '60s', clock: 't' }],
      [{ event: 'a', every: '1m', clock: 't', description: 'Alive.' }],
    ],
  ])('%j means the same as %j', (one, other) => {
    expect(between(one, other)).toEqual([]);
    expect(between(other, one)).toEqual([]);
  });

  test('a rule about a free-form event may go', () => {
    expect(between([{ event: 'log', max: 1 }], [])).toEqual(['stability/exempt']);
  });

  test.each([
    [{ event: 'error/*', count: 1, last: true }, true],
    [{ event: 'a', followedBy: 'error/*' }, true],
    [{ ...pair, unless: 'error/*' }, true],
    [{ event: 'a', max: 1, between: { from: 'b', to: 'error/*' } }, true],
    [{ event: 'error/*', max: 1 }, false],
    [{ event: 'error/*', after: 'a' }, false],
    [{ event: 'a', last: true, ignoring: 'error/*' }, false],
  ])('a new event under the glob of %j: breaking is %s', (rule, isBreaking) => {
    const order = [rule];
    const found = rules(
      contract({ events, order }),
      contract({ events: { ...events, 'error/z': {} }, order }),
    );
    expect([...new Set(found)]).toEqual([...(isBreaking ? ['order/weakened'] : []), 'event/added']);
  });

  test('an event that a rule now forbids is removed', () => {
    expect(between([], [{ event: 'a', max: 0 }])).toEqual(['event/removed', 'order/added']);
    expect(between([], [{ event: 'error/*', count: 0 }])).toEqual(['event/removed', 'order/added']);
    expect(between([], [{ event: 'a', max: 0, where: { ok: false } }])).toEqual(['order/added']);
    expect(between([{ event: 'a', max: 0 }], [{ event: 'a', count: 0 }])).toEqual([]);
  });
});

describe('the naming of events', () => {
  const present = { exists: true };
  const answer = { schema: { required: ['answer'] } };
  const subtyped = { discriminator: ['type', 'subtype'] };
  const open = { ...subtyped, unknownEvents: 'ignore' };
  const patterned = { discriminator: [] };
  const reply = { match: { result: present } };
  test.each([
    ['a first subtype', subtyped, { r: answer }, { r: answer, 'r/x': answer }, ['event/split']],
    [
      'one more subtype',
      subtyped,
      { r: answer, 'r/x': {} },
      { r: answer, 'r/x': {}, 'r/y': answer },
      ['event/added'],
    ],
    [
      'one more that lacks a field',
      subtyped,
      { r: answer, 'r/x': {} },
      { r: answer, 'r/x': {}, 'r/y': {} },
      ['event/split'],
    ],
    ['a slash in the only field', {}, { r: answer }, { r: answer, 'r/x': {} }, ['event/added']],
    ['a schema that nothing fits', {}, { r: {} }, { r: { schema: false } }, ['event/removed']],
    [
      'a new pattern',
      patterned,
      { reply },
      { reply, failure: { match: { error: present } } },
      ['event/added'],
    ],
    [
      'a changed pattern',
      patterned,
      { reply },
      { reply: { match: { value: present } } },
      ['event/naming-changed'],
    ],
    ['a pattern in other words', patterned, { reply }, { reply: { match: { result: '*' } } }, []],
    ['a pattern that takes named lines', {}, { r: {} }, { r: {}, reply }, ['event/split']],
    [
      'a pattern that leaves them',
      {},
      { r: {} },
      { r: {}, reply: { match: { result: present, type: { exists: false } } } },
      ['event/added'],
    ],
    ['another field', subtyped, { r: {} }, { r: { namedBy: ['subtype'] } }, ['event/naming-changed']],
    ['the same field, stated', subtyped, { r: {} }, { r: { namedBy: ['type'] } }, []],
    ['a glob that goes', subtyped, { 'r/*': answer, 'r/x': {} }, { 'r/x': {} }, ['field/removed']],
    ['a schema that moves to a glob', subtyped, { 'r/x': answer }, { 'r/*': answer, 'r/x': {} }, []],
    ['a glob over unlisted events that goes', open, { 'r/*': answer, a: {} }, { a: {} }, ['field/removed']],
  ])('%s', (_, shared, old, next, expected) => {
    expect(rules(contract({ ...shared, events: old }), contract({ ...shared, events: next }))).toEqual(
      expected,
    );
  });
});

describe('the bump', () => {
  const edits = {
    breaking: { type: 'number' },
    additive: { const: 1 },
    cosmetic: { type: 'integer', title: 'X' },
  };
  test.each([
    ['breaking', '1.2.3', '2.0.0', true],
    ['breaking', '1.2.3', '1.3.0', false],
    ['breaking', '0.1.0', '0.2.0', false],
    ['breaking', '9.0.0', '10.0.0-rc.1', true],
    ['breaking', '2.0.0-rc.1', '2.0.0-rc.2', true],
    ['breaking', '2.1.0-rc.1', '2.1.0', false],
    ['additive', '1.9.3', '1.10.0', true],
    ['additive', '1.2.3', '2.0.0', true],
    ['additive', '1.2.3', '1.2.4', false],
    ['additive', '2.0.0', '1.1.0', false],
    ['cosmetic', '1.2.3', '1.2.3', true],
    ['cosmetic', '1.2.3', '1.2.2', false],
  ])('%s change, %s to %s: ok is %s', (kind, from, to, ok) => {
    const comparison = compareContracts(
      { ...withField({ type: 'integer' }), version: from },
      { ...withField(edits[kind]), version: to },
    );
    expect(comparison.ok).toBe(ok);
    expect(comparison.findings.some(({ severity }) => severity === 'error')).toBe(!ok);
  });

  const versioned = (version, type, a, b = 1) =>
    contract({
      version,
      versionField: 'v',
      $defs: { id: { type } },
      events: {
        a: { version: a, schema: { properties: { id: { $ref: '#/$defs/id' } } } },
        b: { version: b },
      },
    });
  const old = versioned('1.0.0', 'string', 1);

  test('an event that a shared definition breaks needs its own version raised', () => {
    expect(errors(old, versioned('2.0.0', 'number', 1))).toEqual(['type/changed', 'version/event-required']);
    expect(errors(old, versioned('2.0.0', 'number', 1, 2))).toEqual([
      'type/changed',
      'version/event-required',
    ]);
    expect(errors(old, versioned('2.0.0', 'number', 2))).toEqual([]);
  });

  test("an event's version does not stand in for the contract's, and never goes down", () => {
    expect(errors(old, versioned('1.1.0', 'string', 2))).toEqual([
      'event/version-changed',
      'version/major-required',
    ]);
    expect(errors(old, versioned('2.0.0', 'string', 0))).toEqual(['version/decreased']);
  });
});

test('a finding points at the line in the new contract, and the summary gives the version to set', () => {
  const text = (type) => `inkproof: 1
name: app
version: 1.4.2
discriminator: type
events:
  done:
    schema:
      properties:
        code: { type: ${type} }
`;
  const { findings, summary } = compareContracts(
    parseContract(text('integer'), 'old.yaml'),
    parseContract(text('string'), 'new.yaml'),
  );
  expect(findings).toMatchObject([
    {
      file: 'new.yaml',
      line: 9,
      event: 'done',
      path: 'code',
      message: 'Breaking: code was integer, and is now string.',
    },
    { file: 'new.yaml', line: 3, rule: 'version/major-required', expected: '2.0.0', seen: '1.4.2' },
  ]);
  expect(summary).toBe('1 breaking change. If that is meant, set version to 2.0.0.');
});

test('the manual lists each rule ID under its kind', () => {
  const page = readFileSync(new URL('../../../docs/ci.md', import.meta.url), 'utf8');
  const listed = ['Breaking', 'Additive', 'Cosmetic'].flatMap((kind) => {
    const table = page.split(`| ${kind} | The change |`)[1].split('\n\n')[0];
    return [...table.matchAll(/`(\w+\/[\w-]+)`/g)].map(([, rule]) => [rule, kind.toLowerCase()]);
  });
  expect(Object.fromEntries(listed)).toEqual(kindByRule);
});
