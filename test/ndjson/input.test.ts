import { Readable } from 'node:stream';
import { redactNdjsonEvents, redactNdjsonStream } from 'inkproof/ndjson';
import { expect, test } from 'vitest';
import { readLines } from '../../src/ndjson/lines.js';
import { stableForm, TOKEN } from './redacted.js';

test.each([
  ['a byte order mark', '\uFEFF{"a":"é\u2028"}\n\uFEFF{"b":2}\n'],
  ['CRLF', '{"a":"é\u2028"}\r\n{"b":2}\r\n'],
  ['blank lines', '\n{"a":"é\u2028"}\n \t\r\n\n{"b":2}\n\n'],
  ['a missing final newline', '{"a":"é\u2028"}\n{"b":2}'],
])('%s changes nothing', (_, text) => {
  expect(stableForm(text)).toBe('{"a":"é\u2028"}\n{"b":2}\n');
  expect(stableForm(Buffer.from(text))).toBe('{"a":"é\u2028"}\n{"b":2}\n');
});

test.each([
  ['npm notice\n{"a":1}\n', 'line 1: this line is text, not JSON: "npm notice".'],
  ['{"a":1}\n[INFO] done\n', 'line 2: this line is text, not JSON: "[INFO] done".'],
  ['{"a":1}\n\n\x1b[32m{"a":1}\x1b[0m\n', 'line 3: terminal colour codes (ANSI escapes) are not JSON'],
  ['{"a":1}\n{"a":"b', 'line 2: the last line is truncated'],
  ['{"a":1}\n{"a":1', 'line 2: the last line is truncated'],
  [Buffer.from('{"a":"é').subarray(0, -1), 'line 1: the last line is truncated'],
  ['{"a":\n{"a":1}\n', 'line 1: this line is truncated'],
  ['{\n  "a": 1\n}\n', 'line 1: this looks like pretty-printed JSON.'],
  ['[{"a":1},{"a":2}]\n', 'line 1: this is a JSON array'],
  ['[\n  {"a":1}\n]\n', 'line 1: this is a JSON array'],
  ['{"a":1}{"a":2}\n', 'line 1: more follows the event, at column 8. Is a newline missing?'],
  ['{"a":1}\r{"a":2}\r', 'Lines have to end in LF or CRLF, not CR alone.'],
  ['{"a": NaN}\n', 'line 1: NaN and Infinity are not JSON.'],
  ["{'a':1}\n", 'line 1: invalid JSON at column 2'],
  [Buffer.from('\uFEFF{"a":1}\r\n', 'utf16le'), 'line 1: the stream is UTF-16'],
  [Buffer.from('{"a":1}\r\n', 'utf16le').swap16(), 'line 1: the stream is UTF-16'],
  [Buffer.from('{"a":1}\n{"a":"é"}\n', 'latin1'), 'line 2: this line is not valid UTF-8.'],
  [
    `{"a":${'['.repeat(1000)}${']'.repeat(1000)}}`,
    'line 1: this line nests deeper than the limit of 1,000 levels.',
  ],
])('bad input %# names its cause and its line', (input, message) => {
  expect(() => redactNdjsonStream(input)).toThrow(message);
});

test('an error quotes no secret', () => {
  expect(() => redactNdjsonStream(`${'x '.repeat(22)}${TOKEN}`)).toThrow(/x <SECRET>"/);
  expect(() => redactNdjsonStream(`{"a":${TOKEN}}`)).toThrow(/^(?!.*ghp_)/s);
});

test('a line over 64 MiB is refused before it ends', async () => {
  let sent = 0;
  function* endless() {
    yield '{}\n';
    for (const block = Buffer.alloc(1 << 20, 'a'); ; sent++) yield block;
  }
  await expect(Readable.from(redactNdjsonEvents(endless())).toArray()).rejects.toThrow(
    'line 2: this line is over the limit of 64 MiB.',
  );
  expect(sent).toBe(64);
});

test('nesting of 1,000 levels is read', () => {
  const line = `${'{"a":['.repeat(500)}1${']}'.repeat(500)}\n`;
  expect(stableForm(line, { rules: { '**.b': 'id' } })).toBe(line);
});

test('any JSON value is an event', () => {
  expect(redactNdjsonStream('[{"a":1}]\nnull\n7\n"x"\n')).toEqual([[{ a: 1 }], null, 7, 'x']);
  expect(redactNdjsonStream([[{ a: 1 }]])).toEqual([[{ a: 1 }]]);
});

test('textLines keeps other lines as events, redacted', () => {
  expect(
    redactNdjsonStream('\x1b[1mup at 2026-01-01T10:00:00Z\x1b[0m\n{"a":1}\n', { textLines: true }),
  ).toEqual([{ $text: 'up at <TS>' }, { a: 1 }]);
});

test('the streaming form gives the events before a malformed line, then its error', async () => {
  const events = redactNdjsonEvents(new Blob(['{"pid":1}\nboom\n']).stream());
  expect((await events.next()).value).toEqual({ pid: '<PID>' });
  await expect(events.next()).rejects.toThrow('line 2: this line is text');
});

test('the reader can go on after a malformed line', () => {
  const seen = [];
  readLines('1\nboom\n2', {
    onLine: (value, line) => seen.push([line, value]),
    onMalformed: ({ line, cause }) => seen.push([line, cause]),
  });
  expect(seen).toEqual([
    [1, 1],
    [2, 'text'],
    [3, 2],
  ]);
});

test('what is no stream is refused', () => {
  expect(() => redactNdjsonStream(undefined)).toThrow(
    'Expected NDJSON as a string, bytes or an array of events, not undefined.',
  );
  expect(() => redactNdjsonStream(Readable.from([]))).toThrow('For a stream, use redactNdjsonEvents.');
});

// Quadratic work on these would outlast the test's time limit many times over.
test.each([
  '1',
  '1.',
  'a_',
  'a',
  '/tmp',
  '\\',
  'sk-',
  '://a:',
  'eyJa-',
  '<',
  '<A',
  '0:00',
  'Bearer ',
  '-aaaa',
  '-----BEGIN PRIVATE KEY-----',
  '":',
])('a megabyte of %j is redacted in linear time', (unit) => {
  const text = unit.repeat(1e6 / unit.length);
  const event = { callId: 'r9bQWsNLvOrJGIOz', text, id: text, duration: text, password: text, [text]: 1 };
  expect(redactNdjsonStream([event], { presets: ['text-durations'] })).toHaveLength(1);
});

test('an array is an event beside other lines, whatever streams were redacted before', () => {
  redactNdjsonStream('{"type":"a"}\n'.repeat(1000));
  expect(redactNdjsonStream('{"type":"a"}\n[{"x":1}]\n')).toEqual([{ type: 'a' }, [{ x: 1 }]]);
  expect(redactNdjsonStream('[{"x":1}]\n{"type":"a"}\n')).toEqual([[{ x: 1 }], { type: 'a' }]);
});
