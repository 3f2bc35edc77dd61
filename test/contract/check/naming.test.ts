import { checkStream } from 'inkproof/contract';
import { describe, expect, test } from 'vitest';
import { check, contractOf, ndjson } from '../streams.js';

const present = { exists: true };
const rpc = {
  discriminator: [],
  events: {
    response: { match: { result: present }, schema: { required: ['id'] } },
    failure: { match: { error: present } },
  },
};
const mocha = {
  discriminator: [],
  events: {
    pass: { match: { '[0]': 'pass' }, schema: { prefixItems: [true, { required: ['title'] }] } },
    end: { match: { 0: 'end' } },
  },
};

describe('match', () => {
  test('names an event by the key that is present, even if it holds null', () => {
    const result = checkStream(contractOf(rpc), ndjson({ id: 1, result: null }, { error: {} }));
    expect(result).toMatchObject({ findings: [], eventNames: ['response', 'failure'] });
    expect(check(rpc, ndjson({ result: 1 }))).toEqual(['1 schema/required: id is missing.']);
  });

  test('a line that two patterns match is an error, whatever unknownEvents says', () => {
    expect(check({ ...rpc, unknownEvents: 'ignore' }, ndjson({ result: 1, error: 1 }))).toEqual([
      '1 event/ambiguous: This line matches the patterns of both response and failure, but a line is one event.',
    ]);
  });

  test('a line that no pattern matches is an unknown event', () => {
    const stream = ndjson({ id: 1, reply: 1 });
    expect(check(rpc, stream)).toEqual([
      '1 event/unknown: No event\'s "match" fits this line. Its fields are "id, reply".',
    ]);
    expect(check({ ...rpc, unknownEvents: 'ignore' }, stream)).toEqual([]);
  });

  test('comes before the discriminator, which names the other lines', () => {
    const body = { discriminator: 'method', events: { ...rpc.events, 'tools/list': {} } };
    const stream = ndjson({ method: 'tools/list' }, { method: 'tools/list', error: 1 });
    expect(checkStream(contractOf(body), stream).eventNames).toEqual(['tools/list', 'failure']);
    expect(check(body, ndjson({ method: 'failure' }))).toEqual([
      '1 event/misnamed: failure should be a line with error present, but this line is named by method.',
    ]);
  });
});

describe('a line that is an array', () => {
  test('is held to its schema and to the order', () => {
    const body = { ...mocha, order: [{ event: 'end', last: true }] };
    expect(check(body, ndjson(['pass', { title: 'a' }], ['end']))).toEqual([]);
    expect(check(body, ndjson(['pass', {}]))).toEqual([
      '1 schema/required: [1].title is missing.',
      '1 order/ended-early: The stream ended early, with no end. The last event seen is pass.',
    ]);
  });

  test('is never taken for an object, nor an object for it', () => {
    const events = { ...mocha.events, plain: { match: { id: { exists: false } } } };
    expect(check({ ...mocha, events }, ndjson(['skip']))[0]).toContain('Its first item is "skip".');
    expect(check(mocha, ndjson({ 0: 'end' }))[0]).toContain('event/unknown');
    expect(check(rpc, ndjson(['result']))[0]).toContain('stream/not-object');
  });

  test('may be named by the discriminator', () => {
    expect(check({ discriminator: '[0]', events: { pass: {} } }, ndjson(['pass']))).toEqual([]);
  });
});

describe('the fields that a name comes from', () => {
  const faults = (discriminator, events, line) =>
    check({ discriminator, events }, ndjson(line)).map((finding) => finding.split(': ')[0]);
  const events = { log: {}, 'result/success': {} };

  test('two fields may not become one, and the first may not go', () => {
    const body = { discriminator: ['type', 'subtype'], events };
    expect(check(body, ndjson({ type: 'result', subtype: 'success' }, 'log'))).toEqual([]);
    expect(check(body, ndjson('result/success', { subtype: 'log' }))).toEqual([
      '1 event/misnamed: result/success should be named by type and subtype, but this line is named by type. If that is meant, give the event "namedBy: [type]".',
      '2 event/misnamed: log should be named by type, but this line is named by subtype. If that is meant, give the event "namedBy: [subtype]".',
    ]);
  });

  test('namedBy says which they are', () => {
    const named = { ...events, 'a/b': { namedBy: ['type'] }, c: { namedBy: [['type'], ['sub']] } };
    expect(faults(['type', 'sub'], named, { type: 'a/b' })).toEqual([]);
    expect(faults(['type', 'sub'], named, { sub: 'c' })).toEqual([]);
    expect(faults(['type', 'sub'], named, { type: 'a', sub: 'b' })).toEqual(['1 event/misnamed']);
  });

  test.each([
    ['lines of two origins', ['type', 'level'], { start: {}, warn: {} }, { level: 'warn' }],
    ['values that hold a slash', ['type', 'p.kind'], { 'a/b': {}, 'a/c/d': {} }, { type: 'a/b' }],
    [
      'a schema that says so',
      ['type', 'sub'],
      { ...events, w: { schema: { required: ['sub'] } } },
      { sub: 'w' },
    ],
  ])('are left open for %s', (_, discriminator, listed, line) => {
    expect(faults(discriminator, listed, line)).toEqual([]);
  });
});

describe('a glob under events', () => {
  const events = {
    'error/*': { schema: { required: ['hint'] }, maxLineBytes: 60 },
    error: {},
    'error/disk': { schema: { required: ['hint', 'free'] } },
    done: {},
  };
  const body = { discriminator: ['type', 'sub'], events };

  test('adds its schema to each event that it covers, and one fault is reported once', () => {
    expect(check(body, ndjson('error', { type: 'error', sub: 'disk', free: 0 }, 'done'))).toEqual([
      '1 schema/required: hint is missing.',
      '2 schema/required: hint is missing.',
    ]);
  });

  test('gives its limit to them', () => {
    expect(check(body, ndjson({ type: 'error', hint: 'x'.repeat(60) }))[0]).toContain('size/line');
  });

  test('holds for an unlisted event, which is still unknown', () => {
    const stream = ndjson({ type: 'error', sub: 'quota' });
    expect(check({ ...body, unknownEvents: 'ignore' }, stream)).toEqual([
      '1 schema/required: hint is missing.',
    ]);
    expect(check(body, stream)[0]).toContain('event/unknown');
  });
});

test('one fault of the envelope is one finding', () => {
  const contract = contractOf({ envelope: { required: ['run'] }, events: { a: {}, b: {} } });
  const faults = (...names) =>
    checkStream(contract, ndjson(...names)).findings.map(({ event, count }) => [event, count]);
  expect(faults('a', 'b', 'a')).toEqual([[undefined, 3]]);
  expect(faults('a', 'a')).toEqual([['a', 2]]);
});

test.each([
  [{ discriminator: [], events: { ...rpc.events, other: {} } }, '"other" needs a "match" as well'],
  [{ events: { a: { match: {} } } }, 'an empty pattern matches every line'],
  [{ events: { a: { match: { '[0]': 'a', b: 1 } } } }, 'fields or items, but not both'],
  [{ events: { 'a/*': { match: { a: 1 } } } }, 'is a glob'],
  [{ events: { a: { namedBy: ['typ'] } } }, '"typ" is not a field of the discriminator'],
  [{ events: { 'eror/*': {}, 'error/disk': {} } }, 'covers no event. Did you mean "error/*"?'],
])('%j is refused', (body, message) => {
  expect(() => contractOf(body)).toThrow(message);
});
