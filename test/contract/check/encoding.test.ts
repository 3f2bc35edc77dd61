import { checkStream } from 'inkproof/contract';
import { expect, test } from 'vitest';
import { check, contractOf, ndjson } from '../streams.js';

const body = { events: { a: {} } };

test('half of an emoji is a warning that names its field', () => {
  const stream = ndjson('a', { type: 'a', parts: [{ text: 'done 🔥'.slice(0, 6) }] });
  expect(checkStream(contractOf(body), stream)).toMatchObject({
    ok: true,
    findings: [
      { rule: 'stream/surrogate', severity: 'warning', line: 2, path: 'parts[0].text', seen: '\\ud83d' },
    ],
  });
});

test.each([
  [String.raw`"x":"\uDD25"`, 1],
  [String.raw`"\ud83d":1`, 1],
  ['"x":"\ud83d"', 1],
  [String.raw`"x":"\ud83d\udd25 🔥"`, 0],
  [String.raw`"x":"\\ud83d"`, 0],
])('%j has %d lone surrogates', (member, count) => {
  expect(check(body, `{"type":"a",${member}}`)).toHaveLength(count);
});

test('UTF-16 that was added to a UTF-8 stream is named as the cause, once', () => {
  const stream = Buffer.concat([Buffer.from(ndjson('a')), Buffer.from(ndjson('a', 'a').trim(), 'utf16le')]);
  expect(check(body, stream)).toEqual([expect.stringMatching(/^2 stream\/malformed: The stream is UTF-16/)]);
});
