import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { checkStream, formatContract, inferContract, parseContract } from 'inkproof/contract';
import { describe, expect, test } from 'vitest';
import { runInkproof } from '../../project.js';

const ndjson = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
const repeat = (count, make) => Array.from({ length: count }, (_, at) => make(at)).flat();
const printed = (...streams) => formatContract(inferContract(streams));
const violations = (text, stream) =>
  checkStream(parseContract(text), stream).findings.map(({ message }) => message);
/** The schema of `x`, in events that each hold one of `values` there. */
const fieldSchema = (values, key = 'x') =>
  inferContract(ndjson([{ type: 'other' }, ...values.map((value) => ({ type: 'e', [key]: value }))])).events.e
    .schema.properties[key];

function run(id, files) {
  const line = (type, data) => ({
    v: 1,
    at: '2024-05-01T10:00:00.123Z',
    run_id: id,
    type,
    data,
    data_version: 2,
  });
  return ndjson([
    line('lifecycle', { event: 'started', pid: 41 }),
    ...files.flatMap((path) => [
      line('progress', { event: 'write_planned', path }),
      line('progress', {
        event: 'write_applied',
        path,
        durationMs: 0,
        ...(path === 'a' && { note: 'It was new.' }),
      }),
    ]),
    line('lifecycle', { event: 'completed' }),
  ]);
}

test('a first contract reads as a person would write it', () => {
  expect(printed(run('0b9f3c1e-7a52-4c1d-9e3f-5d2a8b6c4e10', ['a', 'b', 'c']))).toBe(`inkproof: 1
name: app
version: 1.0.0
discriminator: [type, data.event]
versionField: data_version

envelope:
  type: object
  required: [v, at, run_id, type, data, data_version]
  properties:
    v: {const: 1}
    at: {type: string, format: date-time}
    run_id: {type: string, format: uuid}
    type: {type: string}
    data: {type: object}
    data_version: {type: integer}

events:
  lifecycle/started:
    version: 2
    schema:
      properties:
        data:
          type: object
          required: [pid]
          properties:
            pid: {type: integer}

  progress/write_planned:
    version: 2
    schema:
      properties:
        data:
          type: object
          required: [path]
          properties:
            path: {type: string}

  progress/write_applied:
    version: 2
    schema:
      properties:
        data:
          type: object
          required: [path, durationMs]
          properties:
            path: {type: string}
            durationMs: {type: number}
            note: {type: string}

  lifecycle/completed:
    version: 2

order:
  - {event: lifecycle/started, count: 1, first: true}
  - {event: lifecycle/completed, count: 1, last: true}
  - {event: progress/write_applied, after: progress/write_planned, same: data.path}
  - {event: progress/write_planned, followedBy: progress/write_applied, same: data.path}
  - {constant: run_id}
`);
});

test('another run passes, and one with a renamed field or no ending does not', () => {
  const contract = printed(run('r1', ['a', 'b']));
  const second = run('r2', ['x', 'y', 'z']).replaceAll('"durationMs":0', '"durationMs":0.25');
  expect(violations(contract, second)).toEqual([]);
  expect(violations(contract, second.replaceAll('"pid"', '"process"')).join()).toContain(
    'data.pid is missing',
  );
  expect(violations(contract, second.replace(/.*\n$/, '')).join()).toContain('ended early');
});

describe('the discriminator', () => {
  test.each([
    [
      'a usual key',
      [
        { level: 'info', kind: 'a' },
        { level: 'warn', kind: 'b' },
      ],
      ['kind'],
    ],
    [
      'an unusual key that predicts the fields',
      repeat(4, (n) => [
        { by: `u${'ab'[n % 2]}`, what: 'put', n },
        { by: 'ua', what: 'get', k: 1 },
      ]),
      ['what'],
    ],
    ['a subtype', [{ type: 'a', subtype: 'x' }, { type: 'b' }], ['type', 'subtype']],
    [
      'a nested type that splits an event',
      [{ type: 'a', item: { type: 'x', n: 1 } }, { type: 'a', item: { type: 'y' } }, { type: 'b' }],
      ['type', 'item.type'],
    ],
    [
      'not a nested type that repeats the outer one',
      [
        { type: 'a', part: { type: 'x', n: 1 } },
        { type: 'b', part: { type: 'y' } },
      ],
      ['type'],
    ],
    [
      "a logger's level, not its message",
      [
        { level: 30, name: 'app', msg: 'it began' },
        { level: 40, name: 'app', msg: 'it broke' },
      ],
      ['level'],
    ],
    [
      'a usual key with one odd value',
      [...repeat(9, () => ({ pkg: 'p', action: 'run' })), { pkg: 'p', action: 'run ' }],
      ['action'],
    ],
    ['a key with a dot', [{ 'event.type': 'a' }, { 'event.type': 'b' }], ['["event.type"]']],
    [
      'two keys, for lines of two origins',
      [{ type: 'a' }, { type: 'b' }, { level: 'warn' }],
      ['type', 'level'],
    ],
    [
      'a key that turns up long after the sample',
      [...repeat(8000, () => ({ type: 'a' })), { level: 'warn' }],
      ['type', 'level'],
    ],
  ])('is %s', (_, events, expected) => {
    expect(inferContract(ndjson(events)).discriminator).toEqual(expected);
    expect(violations(printed(ndjson(events)), ndjson(events))).toEqual([]);
  });

  test('can be given', () => {
    const contract = inferContract(ndjson([{ type: 'a', code: 404 }]), {
      discriminator: 'code',
      name: 'web',
    });
    expect([contract.name, Object.keys(contract.events)]).toEqual(['web', ['404']]);
  });
});

describe('a field', () => {
  const often = (...values) => repeat(10, () => values);
  const uuid = (n) => `0b9f3c1e-7a52-4c1d-9e3f-5d2a8b6c4e1${n}`;
  test.each([
    ['labels that recur under a category', 'status', often('ok', 'failed'), { enum: ['ok', 'failed'] }],
    ['labels seen too seldom', 'status', ['ok', 'failed', 'ok'], { type: 'string' }],
    ['one label', 'status', often('ok'), { type: 'string' }],
    ['sentences that recur', 'status', often('All is well', 'It broke'), { type: 'string' }],
    ['words that recur in a message', 'message', often('hello', 'bye'), { type: 'string' }],
    ['a count', 'count', [1, 2], { type: 'integer' }],
    ['a duration that happens to be whole', 'elapsed', repeat(20, (n) => n), { type: 'number' }],
    ['mixed types', 'x', ['a', 1.5, null], { type: ['string', 'number', 'null'] }],
    ['only null', 'x', [null], {}],
    ['only empty arrays', 'x', [[]], { type: 'array' }],
    ['a date that does not exist', 'x', ['2024-01-01T00:00:00Z', '2024-02-30T00:00:00Z'], { type: 'string' }],
    [
      'keys that are IDs',
      'x',
      [{ [uuid(1)]: true, [uuid(2)]: false }],
      { type: 'object', additionalProperties: { type: 'boolean' } },
    ],
    [
      'keys that are paths',
      'x',
      [{ 'src/a.ts': 'a', LICENSE: 'b' }],
      { type: 'object', additionalProperties: { type: 'string' } },
    ],
    ["a tool's input", 'input', [{ command: 'ls' }], { type: 'object' }],
  ])('with %s', (_, key, values, expected) => {
    expect(fieldSchema(values, key)).toEqual(expected);
  });
});

test('an object that several events share is defined once', () => {
  const user = { id: 1, name: 'a', admin: false };
  const contract = inferContract(ndjson([{ type: 'a', user }, { type: 'b', user }, { type: 'c' }]));
  expect(Object.keys(contract.$defs)).toEqual(['user']);
  expect(contract.events.b.schema.properties.user).toEqual({ $ref: '#/$defs/user' });
});

test('an order that one stream breaks, however late, is no rule', () => {
  const calls = repeat(5000, (id) => [
    { type: 'call', id },
    { type: 'result', id },
  ]);
  const after = (events) => inferContract(ndjson(events)).order.filter((rule) => rule.after);
  expect(after(calls)).toEqual([{ event: 'result', after: 'call', same: 'id' }]);
  expect(after([...calls, { type: 'result', id: -1 }])).toEqual([]);
  expect(inferContract(ndjson([{ type: 'apple' }, { type: 'pear' }])).order).toBeUndefined();
});

test('no secret or volatile value is printed, as a value or as a key', () => {
  const [token, id, time] = [
    `ghp_${'a1B2'.repeat(9)}`,
    'toolu_01L8EvgDvGcBr9Vr8ppMTtSk',
    '2024-05-01T10:00:00Z',
  ];
  const stream = ndjson(
    repeat(20, (n) => ({
      type: 'a',
      state: n % 2 ? token : 'ok',
      mode: n % 2 ? id : 'ok',
      [token]: 1,
      by: { [id]: 1, [time]: 2 },
    })),
  );
  const text = printed(stream);
  expect([token, id, time].filter((value) => text.includes(value))).toEqual([]);
});

test('a secret in the input leaves the check for secrets on', () => {
  const stream = ndjson([{ type: 'a', auth: `ghp_${'a1B2'.repeat(9)}` }]);
  const { findings } = checkStream(parseContract(printed(stream)), stream);
  expect(findings.map(({ rule }) => rule)).toEqual(['forbid/secret']);
});

test('lines with no label are one event, whose fields are still held', () => {
  const stream = '{"load":1.5,"text":"a few words"}\n{"load":2.5,"text":"some more words"}\n';
  const contract = parseContract(printed(stream));
  expect([contract.discriminator, Object.keys(contract.events)]).toEqual([[], ['line']]);
  expect(checkStream(contract, stream).findings).toEqual([]);
  expect(checkStream(contract, '{"load":1}').findings).toMatchObject([
    { event: 'line', rule: 'schema/required', path: 'text' },
  ]);
});

describe('where no field holds a name', () => {
  const present = { exists: true };
  const namings = (events) => {
    const text = printed(ndjson(events));
    expect(violations(text, ndjson(events))).toEqual([]);
    const contract = parseContract(text);
    const keys = Object.entries(contract.events).map(([name, event]) => [name, event.match ?? event.namedBy]);
    return [contract.discriminator, Object.fromEntries(keys)];
  };
  const replies = [
    { jsonrpc: '2.0', id: 1, result: { serverInfo: { name: 'notes' } } },
    { jsonrpc: '2.0', id: 2, error: { code: -1 } },
  ];

  test('a JSON-RPC reply is named by the key that it has', () => {
    expect(namings(replies)).toEqual([[], { result: { result: present }, error: { error: present } }]);
  });

  test('a JSON-RPC call is named by its method, and a reply gives way to it', () => {
    const method = { exists: false };
    expect(namings([...replies, { jsonrpc: '2.0', method: 'error' }])).toEqual([
      ['method'],
      { result: { result: present, method }, error_2: { error: present, method }, error: undefined },
    ]);
  });

  test('a message is named by the key that wraps it, however late it comes', () => {
    const messages = [
      { meta: { os: 'linux' } },
      ...repeat(8000, () => ({ step: { type: 'Action' } })),
      { end: {} },
    ];
    expect(namings(messages)).toEqual([
      [],
      { meta: { meta: present }, step: { step: present }, end: { end: present } },
    ]);
  });

  test('an array is named by its first item, and each position has its own schema', () => {
    const lines = [['start', { total: 1 }], ['pass', { title: 'a' }], { type: 'log' }];
    expect(namings(lines)).toEqual([
      ['type'],
      { start: { '[0]': 'start' }, pass: { '[0]': 'pass' }, log: undefined },
    ]);
    expect(violations(printed(ndjson(lines)), ndjson([['start', { total: '1' }], ['pass']]))).toEqual([
      '[1].total should be a number, but is "1".',
      'The event should be at least 2 items, but is 1 item.',
    ]);
  });

  test('lines of a log that differ in a plain field stay one event', () => {
    expect(
      namings([
        { text: 'it began', port: 1 },
        { text: 'it ended', code: 0 },
      ]),
    ).toEqual([[], { line: undefined }]);
  });

  test('whatever is printed accepts its stream', () => {
    const value = fc.constantFrom('a', 'b/c', 'd*', 'error', 1, null, {}, { type: 'a' });
    const key = fc.constantFrom('jsonrpc', 'id', 'method', 'result', 'error', 'type', 'subtype', '0');
    const line = fc.oneof(
      { weight: 5, arbitrary: fc.dictionary(key, value, { minKeys: 1, maxKeys: 3 }) },
      fc.tuple(fc.constantFrom('a', 'd*', 'error', 1), value),
    );
    let accepted = 0;
    fc.assert(
      fc.property(fc.array(line, { minLength: 1, maxLength: 4 }).map(ndjson), (stream) => {
        let text;
        try {
          text = printed(stream);
        } catch (error) {
          return void expect(error.message, stream).toContain('cannot name this');
        }
        accepted++;
        expect(violations(text, stream), text).toEqual([]);
      }),
      { seed: 5, numRuns: 400 },
    );
    expect(accepted).toBeGreaterThan(100);
  });

  test('lines of two origins keep the fields that named them', () => {
    const lines = [{ reason: 'built' }, { reason: 'built' }, { type: 'a*' }];
    expect(namings(lines)[1]).toEqual({ built: ['reason'], 'a*': ['type'] });
    expect(violations(printed(ndjson(lines)), '{"type":"built"}').join()).toContain(
      'should be named by reason',
    );
  });
});

test.each([
  ['[1,2]\n', 'line 1: cannot name this array: its first item is no text.'],
  ['', 'the stream is empty'],
  ['{"type":"a"}\nStarting…\n', 'line 2: '],
  ['{"type":"a"}\n42\n', 'line 2: an event has to be a JSON object.'],
  ['{"type":"a"}\n{"n":1.5}\n', 'line 2: cannot name this event: it has no type. Give the fields'],
])('%j is refused', (stream, message) => {
  expect(() => inferContract(stream)).toThrow(message);
});

test('what is printed loads and accepts any streams that it came from', () => {
  const key = fc.oneof(
    fc.constantFrom(
      'id',
      'status',
      'data',
      'event',
      'subtype',
      'v',
      'data_version',
      'run_id',
      'properties',
      '__proto__',
      'constructor',
      '$ref',
      'a.b',
      '<<',
      '*',
      '',
      '1',
    ),
    fc.string(),
  );
  const { value, object } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a', 'b', '', 1, 2, -1, 0.5, null, true),
      fc.string(),
      fc.array(tie('value'), { maxLength: 3 }),
      tie('object'),
    ),
    object: fc.array(fc.tuple(key, tie('value')), { maxLength: 5 }).map(Object.fromEntries),
  }));
  const type = fc.constantFrom('start', 'end', 'a*', 'a/b', 'null', '__proto__', '<<', 'x: y', 7, true);
  const event = fc.tuple(object, type, value).map(([rest, name, data]) => ({ data, ...rest, type: name }));
  fc.assert(
    fc.property(
      fc.array(fc.array(event, { minLength: 1 }).map(ndjson), { minLength: 1, maxLength: 3 }),
      (streams) => {
        const text = printed(...streams);
        expect(streams.flatMap((stream) => violations(text, stream))).toEqual([]);
      },
    ),
    { seed: 5, numRuns: 50 },
  );
});

const corpus = process.env.INKPROOF_CORPUS;
describe.runIf(corpus)('on public streams', () => {
  test("each file's contract, and each folder's, accepts what it came from", () => {
    const folders = readdirSync(corpus, { withFileTypes: true })
      .filter((entry) => entry.isDirectory())
      .map(({ name }) =>
        readdirSync(join(corpus, name))
          .filter((file) => file.endsWith('.ndjson'))
          .map((file) => readFileSync(join(corpus, name, file))),
      )
      .filter((streams) => streams.length > 0);
    expect(folders.length).toBeGreaterThan(0);
    for (const streams of [...folders, ...folders.flat().map((stream) => [stream]), folders.flat()]) {
      const text = printed(...streams);
      expect(streams.flatMap((stream) => violations(text, stream))).toEqual([]);
    }
  });
});

test('the command reads standard input, and names the line of a secret without printing it', () => {
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const input = `\uFEFF{"type":"a"}\r\n\r\n{"type":"b","auth":"${token}"}`;
  const { status, stdout, stderr } = runInkproof(['infer', '-', '--name', 'mine'], { input });
  expect(status).toBe(0);
  expect(parseContract(stdout)).toMatchObject({ name: 'mine', events: { a: {}, b: {} } });
  expect(stderr).toContain('standard input, line 3: auth holds a GitHub token.');
  expect(stdout + stderr).not.toContain(token);
});
