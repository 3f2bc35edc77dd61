import { describe, expect, test } from 'vitest';
import { createRedactor } from '../../../src/ndjson/redact/redactor.js';
import {
  A,
  B,
  C,
  host,
  ndjson,
  redactAll,
  redactOne,
  redactToText,
  redactText,
  stableForm,
  TOKEN,
} from '../redacted.js';

describe('by shape, inside any string', () => {
  test.each([
    ['2026-03-17T14:15:16Z', '<TS>'],
    ['at 2026-03-17T14:15:16.958457123-07:00.', 'at <TS>.'],
    ['2026-03-17 14:15:16,958 INFO', '<TS> INFO'],
    ['2026-03-17 14:15:16.95 +0000 UTC', '<TS>'],
    ['2026-03-17 14:15:16.95 +0000 UTC m=+0.000123', '<TS>'],
    ['2026/03/17 14:15:16 started', '<TS> started'],
    ['2027-01-02T08_03_59_718Z-debug.log', '<TS>-debug.log'],
    ['20270102T080359.226602Z', '<TS>'],
    ['Wed, 08 Aug 2012 10:25:47 GMT', '<TS>'],
    ['Date: Sat Jan 2 07:28:36 2027 +0000', 'Date: <TS>'],
    ['Sat Jan 02 2027 07:28:36 GMT+0000 (Coordinated Universal Time)', '<TS>'],
    ['[02/Jan/2027:07:28:36 +0000] GET', '[<TS>] GET'],
    [`[id=${C}]`, '[id=<UUID_1>]'],
    [`${A.toUpperCase()} then ${B}`, '<UUID_1> then <UUID_2>'],
    ['toolu_01KwrhXcvu7R35t56X4MXncd', '<ID_1>'],
    ['msg_01BdvkHL9zPTZMSHxoXTjnr2 answers req_011CgX4arivTT8Vid9qLT343', '<ID_1> answers <ID_2>'],
    ['\x1b[2mses_494719016ffe85dkDMj0FPRbHK\x1b[0m', '\x1b[2m<ID_1>\x1b[0m'],
    ['cus_NffrFeUfNV2Hib9x', '<ID_1>'],
    ['01ARZ3NDEKTSV4RRFFQ69G5FAV', '<ID_1>'],
    ['http://127.0.0.1:34299/a and [::1]:50394', 'http://127.0.0.1:<PORT>/a and [::1]:<PORT>'],
    ['10.0.0.4:54321 to localhost%3A54321', '10.0.0.4:<PORT> to localhost%3A<PORT>'],
    ['call_xQzkPwvnRtHbjLmcYdFgsKwq', '<ID_1>'],
    ['listening on port 41234', 'listening on port <PORT>'],
    ['got req_V1StGXR8_Z5jdHi6B-myT, user_-1StG_R8xZ5jdHi6BqmyT', 'got <ID_1>, <ID_2>'],
    ['toolu_01KwrhXcvu7R35t56X4MXncd-result run_acab8462_0', '<ID_1>-result <ID_2>_0'],
    [
      '    at f (node:fs:573:18)\n    at node:internal/main/run:1:2',
      '    at f (node:fs:<NUMBER>:<NUMBER>)\n    at node:internal/main/run:<NUMBER>:<NUMBER>',
    ],
    ['(node:4312) Warning, pid=88', '(node:<PID>) Warning, pid=<PID>'],
  ])('%j becomes %j', (text, expected) => {
    expect(redactText(text)).toBe(expected);
  });

  test.each([
    'claude-haiku-4-5-20251001',
    'v1.2.3',
    '2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824',
    'libdemo-01f2b6e0b65bb8de.rmeta',
    'chunk_01f2b6e0b65bb8de',
    'item_0',
    'call_getUserById, run_e2etests, msg_i18nKey and req_oauth2token',
    'run_e2etests',
    'timeout is 30s',
    'drop by 2025-01-31',
    'http://localhost:3000',
    'msg_received, req_timeout and call_function',
    'handle_incomingRequestMessage',
    'msg_length, run_switch and call_toolName',
    '1970-01-01T00:00:00.000Z',
    '1970-01-21T12:19:19.200Z, 1970-01-01T01:00:00+01:00 and 1969-12-31T16:00:00-08:00',
    'Thu Jan 01 1970 00:00:00 GMT+0000 (Coordinated Universal Time)',
    'Wed Dec 31 16:00:00 PST 1969',
    'call_fetchV2, call_isFileV2, msg_sentOK, run_failed2x and test_parse_HTTP_response_2',
    '0001-01-01T00:00:00Z',
    '2026-13-45T14:15:16Z',
    '00000000-0000-0000-0000-000000000000',
    'at node:fs:573:18',
  ])('%j stays', (text) => {
    expect(redactText(text)).toBe(text);
  });
});

describe('by key and value together', () => {
  test.each([
    ['resetsAt', 1776884400, '<TS>'],
    ['rate_limit_reset', 1776884400, '<TS>'],
    ['time', 1798872456134, '<TS>'],
    ['created', 1798872456.134, '<TS>'],
    ['timeUnixNano', '1798872456134000000', '<TS>'],
    ['start', 1767036061123, '<TS>'],
    ['stop', 1767036061.123, '<TS>'],
    ['time', 'Jan  2 15:04:05', '<TS>'],
    ['timestamp', '1/2/2027, 3:04:05\u202fPM', '<TS>'],
    ['DEPLOY_TOKEN', 'q8Zr2LmX0vKd7TbN4wYs', '<SECRET>'],
    ['token', A, '<UUID_1>'],
    ['createdAt', '7 March 2026 09:12:44', '<TS>'],
    ['date', 'Saturday, March 7, 2026 at 9:12 AM GMT+1', '<TS>'],
    ['time', '12/29/25, 9:20 AM', '<TS>'],
    ['time', '2025-12-29, 9:20:00 a.m.', '<TS>'],
    ['inference_time_ms', 14, '<DURATION>'],
    ['toolTimeSeconds', 1.5, '<DURATION>'],
    ['duration', '1.5e-7', '<DURATION>'],
    ['hostname', 'build7.corp.example.com', '<HOST>'],
    ['dur', 12, '<DURATION>'],
    ['duration_api_ms', 4857, '<DURATION>'],
    ['Elapsed', 0, '<DURATION>'],
    ['elapsed_seconds', 2, '<DURATION>'],
    ['x-response-time', 3, '<DURATION>'],
    ['took', '1m2.5s', '<DURATION>'],
    ['elapsed', { secs: 0, human: '0.01s', count: 2 }, { secs: '<DURATION>', human: '<DURATION>', count: 2 }],
    ['pid', 9706, '<PID>'],
    ['hostname', 'laptop1.local', '<HOST>'],
    ['remotePort', 38046, '<PORT>'],
    ['callID', 'r9bQWsNLvOrJGIOz', '<ID_1>'],
    ['tool_id', 'list_directory-1765863770318-f3113670ca35d', '<ID_1>'],
    ['id', 'qzkxvwjhpfm', '<ID_1>'],
    ['trace_id', '4bf92f3577b34da6a3ce929d0e0e4736', '<ID_1>'],
    ['id', 'V1StGXR8_Z5jdHi6B-myT', '<ID_1>'],
    ['requestId', `req-${A}`, 'req-<UUID_1>'],
  ])('%s: %j becomes %j', (key, value, expected) => {
    expect(redactOne({ [key]: value })).toEqual({ [key]: expected });
  });

  test.each([
    ['@timestamp', 'Invalid Date'],
    ['timestamp', 0],
    ['time', '1/1/1970, 12:00:00 AM'],
    ['time', '1.1.1970, 01:00:00'],
    ['date', '2026-03-07'],
    ['start_time_ms', 1500],
    ['cacheTimeMs', 5000],
    ['type', 'call_s3Put9x'],
    ['jobId', 'typecheck'],
    ['jobId', 'build-aarch64-linux'],
    ['timestamp', null],
    ['sessionId', ''],
    ['durationMs', -3],
    ['duration', 'NaN'],
    ['timeoutMs', 30000],
    ['maxDurationMs', 30000],
    ['cacheDuration', 3600],
    ['maxOutputTokens', 64000],
    ['input_tokens', 12],
    ['total_cost_usd', 0.2],
    ['exit_code', 42],
    ['start', 3],
    ['token', 'NoSubstitutionTemplateLiteral'],
    ['token', '0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48'],
    ['end', 1767036061],
    ['id', 'utf8ToBase64'],
    ['messageId', 'preferJSXSyntax'],
    ['bytes', 1798872456134],
    ['orgId', '42'],
    ['id', 'item_0'],
    ['modelId', 'Qwen2-Coder-32B-A3B'],
    ['id', 'postgresql'],
    ['id', 'e2eTests'],
    ['jobId', 'switch'],
    ['ruleId', 'no-unused-vars'],
    ['commit_id', '71db24a798b347669c0ebadb2dfad238f991753d'],
    ['pid', 0],
    ['port', 8080],
    ['hostname', 'api.example.com'],
    ['apiKey', 'missing'],
    ['password', 'must have 8 characters'],
  ])('%s: %j stays', (key, value) => {
    expect(redactOne({ [key]: value })).toEqual({ [key]: value });
  });

  test("a logger's host name goes, whatever its form", () => {
    expect(redactOne({ hostname: 'ci-7.example.com', pid: 4 })).toEqual({ hostname: '<HOST>', pid: '<PID>' });
  });
});

describe('identity', () => {
  test('IDs are numbered by first appearance in sorted-key order', () => {
    expect(
      redactAll([
        { z: A, a: B },
        { note: `${A} is done`, [B]: 1 },
      ]),
    ).toEqual([
      { a: '<UUID_1>', z: '<UUID_2>' },
      { note: '<UUID_2> is done', '<UUID_1>': 1 },
    ]);
  });

  test('an ID that only its key gives away is found in strings and keys', () => {
    const id = 'r9bQWsNLvOrJGIOz';
    expect(redactAll([{ about: `log-${id}.txt`, callId: id }, { [id]: true }])).toEqual([
      { about: 'log-<ID_1>.txt', callId: '<ID_1>' },
      { '<ID_1>': true },
    ]);
  });

  test.each([
    [A, B],
    [B, A],
  ])('keys that are IDs are numbered by their values', (first, second) => {
    expect(redactOne({ [second]: 'y', [first]: 'x' })).toEqual({ '<UUID_1>': 'x', '<UUID_2>': 'y' });
  });

  test.each([
    [A, B],
    [B, A],
  ])('keys with equal values are numbered by what comes later', (first, second) => {
    const both = { [A]: 'queued', [B]: 'queued' };
    expect(redactAll([both, both, { done: first }, { done: second }]).slice(1)).toEqual([
      { '<UUID_1>': 'queued', '<UUID_2>': 'queued' },
      { done: '<UUID_1>' },
      { done: '<UUID_2>' },
    ]);
  });

  test('an ID with a prefix and separators is found whole in later text', () => {
    const id = 'req_x7Kq2Z-a_b';
    expect(redactAll([{ requestId: id }, { text: `did ${id}` }])[1]).toEqual({ text: 'did <ID_1>' });
  });

  test.each([
    [A, B, C],
    [A, C, B],
    [B, A, C],
    [B, C, A],
    [C, A, B],
    [C, B, A],
  ])('a key that an earlier map had keeps its identity', (a, b, c) => {
    const maps = [
      { [a]: 1, [b]: 1 },
      { [b]: 1, [c]: 1 },
    ];
    expect(redactAll([...maps, { done: b }])[2]).toEqual({ done: '<UUID_1>' });
    expect(redactAll([...maps, { done: c }])[2]).toEqual({ done: '<UUID_3>' });
  });

  test.each([
    [A, B],
    [B, A],
  ])('members that are alike keep their own IDs together', (a, b) => {
    const [x, y] = [C, C.replace('e', 'f')];
    expect(redactAll([{ [a]: { by: x }, [b]: { by: y } }, { done: b }, [x, y]]).slice(1)).toEqual([
      { done: '<UUID_1>' },
      ['<UUID_4>', '<UUID_2>'],
    ]);
  });

  test('keys that redact to the same text both survive', () => {
    expect(redactOne({ '2026-01-01T00:00:02Z': 'a', '2026-01-01T00:00:01Z': 'b' })).toEqual({
      '<TS>': 'a',
      '<TS><DUPLICATE_1>': 'b',
    });
  });

  test('a placeholder in the input keeps its number to itself', () => {
    expect(redactOne(['<UUID_1>', A, 1])).toEqual(['<UUID_1>', '<UUID_2>', 1]);
  });
});

describe('exactness', () => {
  test.each([
    '{"id":9007199254740993}',
    '{"n":[-123456789012345678901234567890]}',
    '{"n":0.1000000000000000055511151231257827}',
    '{"n":1.0000000000000000001}',
    '{"huge":1e400,"tiny":1e-400}',
    '{"__proto__":{"a":1},"constructor":2,"toJSON":3}',
    '{"10":1,"9":2,"a":"\\ud800"}',
  ])('%s is unchanged', (line) => {
    expect(stableForm(line)).toBe(`${line}\n`);
    expect(redactToText(`${line}\n`.repeat(200), {})).toBe(`${line}\n`.repeat(200));
    expect(stableForm(`${line}\n`.repeat(200))).toBe(`${line}\n`.repeat(200));
  });

  test('numbers that a double holds have one spelling', () => {
    expect(stableForm('{"a":1.0,"b":1e3,"c":0.50000000000000000000,"d":-0}')).toBe(
      '{"a":1,"b":1000,"c":0.5,"d":0}\n',
    );
  });

  test('a time in nanoseconds is a time', () => {
    expect(stableForm('{"ts":1798872456134123457}')).toBe('{"ts":"<TS>"}\n');
  });

  test('a repeated key keeps both values', () => {
    expect(stableForm('{"a" :1,"pid":7,"pid":8,"a":"x\\":"}')).toBe(
      '{"a":"x\\":","a<DUPLICATE_2>":1,"pid":"<PID>","pid<DUPLICATE_1>":"<PID>"}\n',
    );
  });
});

describe('secrets', () => {
  test.each([
    [`push with ${TOKEN}`, 'push with <SECRET>'],
    ['postgres://app:p@ss@db/x', 'postgres://app:<SECRET>@db/x'],
    ['GET /v1?api_key=abc123def&x=1', 'GET /v1?api_key=<SECRET>&x=1'],
    ['Authorization: Bearer abc123def456ghi', 'Authorization: Bearer <SECRET>'],
    ['-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY----- ok', '<SECRET> ok'],
    [
      'Bearer authentication failed for task-runner-configuration',
      'Bearer authentication failed for task-runner-configuration',
    ],
  ])('%j becomes %j', (text, expected) => {
    expect(redactText(text)).toBe(expected);
  });

  test('a credential is known by its key too', () => {
    expect(redactOne({ dbPassword: 'hunter2', id: TOKEN })).toEqual({
      dbPassword: '<SECRET>',
      id: '<SECRET>',
    });
  });

  test('no rule lets a token through', () => {
    const rules = { a: 'keep', b: (value) => ({ value }) };
    expect(stableForm(ndjson({ a: { [TOKEN]: TOKEN }, b: TOKEN }), { rules })).toBe(
      '{"a":{"<SECRET>":"<SECRET>"},"b":{"value":"<SECRET>"}}\n',
    );
  });
});

describe('createRedactor', () => {
  test('text and events share their numbers, and the input is left alone', () => {
    const redactor = createRedactor(host);
    const event = Object.freeze({ id: B });
    expect([redactor.text(`${A} in /work/app`), redactor.event(event)]).toEqual([
      '<UUID_1> in <CWD>',
      { id: '<UUID_2>' },
    ]);
  });

  test('without the defaults only named paths go', () => {
    const redactor = createRedactor({ paths: { OUT: '/srv/out' }, defaults: false });
    expect(redactor.text(`/srv/out /tmp ${A}`)).toBe(`<OUT> /tmp ${A}`);
  });
});

test('a short ID is replaced as a key, though the key comes before the field that reveals it', () => {
  const event = { jobs: { k3x9q1: 1 }, request_id: 'k3x9q1' };
  expect(stableForm(ndjson(event, event))).toBe('{"jobs":{"<ID_1>":1},"request_id":"<ID_1>"}\n'.repeat(2));
});
