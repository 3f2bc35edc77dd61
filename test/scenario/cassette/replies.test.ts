import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { text as textOf } from 'node:stream/consumers';
import { createSandbox } from 'inkproof/process';
import { startMockServer } from 'inkproof/scenario';
import { describe, expect, test } from 'vitest';
import { Links, startOfOpenLink } from '../../../src/scenario/cassette/links.js';
import type { Handler } from '../upstream.js';
import { counter, echo, post, read, record, sse } from './recording.js';

/** What the client got while recording, and then in replay with the upstream stopped. */
async function both(handle: Handler, use: (url: string) => Promise<unknown>, base = '') {
  const { live, replay } = await record(handle, use, { base });
  return [live, await use((await replay()).url)];
}

test.each([
  'data: a\n\ndata: b\n',
  'event: ping\n\nid: 7\n\ndata:a\n\n:c\n\n\n',
  'data: a\r\rdata: b\ndata: c\n\n',
  '{"error":"bad model"}',
])('the event stream %j keeps its bytes', async (text) => {
  expect(await both((response) => response.writeHead(200, sse).end(text), read)).toEqual([text, text]);
});

test('headers come back as they were, and none is added', async () => {
  const headers = {
    date: 'Mon, 01 Jan 2024 00:00:00 GMT',
    'set-cookie': 'a=1',
    'x-next-page-token': 'p2',
    'content-length': '1234',
  };
  const head = async (url: string) => {
    const reply = await fetch(url, { method: 'HEAD' });
    return [...Object.keys(headers), 'content-type'].map((name) => reply.headers.get(name));
  };
  const expected = [...Object.values(headers), null];
  expect(await both((response) => response.writeHead(200, headers).end(), head)).toEqual([
    expected,
    expected,
  ]);
});

test('a GET keeps its body', async () => {
  const search = (url: string) =>
    new Promise((resolve) =>
      request(url, { headers: { 'content-length': 2 } }, (reply) => resolve(textOf(reply))).end('{}'),
    );
  expect(await both(echo, search)).toEqual(['{}', '{}']);
});

test('a stream that the app left replays as far as it came, and stays open', async () => {
  const watch = async (url: string) => {
    const reader = (await fetch(url)).body!.getReader();
    const { value } = await reader.read();
    await reader.cancel();
    return Buffer.from(value!).toString();
  };
  const { live, replay, text } = await record((response) => response.write('{"a":1}\n'), watch);
  expect([live, await watch((await replay()).url)]).toEqual(['{"a":1}\n', '{"a":1}\n']);
  expect(JSON.parse(text).entries[0].reply.unfinished).toBe(true);
});

test('a request that the app gave up on is recorded with no answer', async () => {
  const left = new AbortController();
  const { text } = await record(
    () => left.abort(),
    (url) => read(url, { signal: left.signal }).catch(() => {}),
  );
  expect(JSON.parse(text).entries[0].reply).toEqual({ unfinished: true });
});

describe('links', () => {
  const linking =
    (write: (origin: string) => string, headers = {}): Handler =>
    (response, _body, { url, headers: { host } }) =>
      url!.endsWith('/start')
        ? response.writeHead(200, headers).end(write(`http://${host}`))
        : response.end(url);
  const follow = (find: (text: string) => string) => async (url: string) =>
    read(new URL(find(await read(`${url}/start`)), url).href);

  test.each<[string, (origin: string) => string, string]>([
    ['escaped slashes', (origin) => `"${origin}/v1/next"`.replaceAll('/', '\\/'), '/v1/next'],
    ['a path from the root', () => '"/v1/next?page=2"', '/v1/next?page=2'],
    ['a path outside the base', (origin) => `"${origin}/v10/next"`, '/v10/next'],
  ])('a link with %s leads to the mock server', async (_name, write, path) => {
    expect(await both(linking(write), follow(JSON.parse), '/v1')).toEqual([path, path]);
  });

  test('so does one in an event', async () => {
    const handle = linking((origin) => `data: ${origin}/next\n\n`, sse);
    expect(
      await both(
        handle,
        follow((text) => text.slice(6).trim()),
      ),
    ).toEqual(['/next', '/next']);
  });

  test('a redirect does not double the base path', async () => {
    const handle: Handler = (response, _body, { url }) =>
      url === '/v1/x' ? response.writeHead(307, { location: '/v1/x/' }).end() : response.end(url);
    expect(await both(handle, (url) => read(`${url}/x`), '/v1')).toEqual(['/v1/x/', '/v1/x/']);
  });

  test('a link is found wherever a stream is cut, and a longer host is left alone', () => {
    const text = '["http:\\/\\/api.test\\/v1\\/a","http://api.test.other/v1"]';
    for (let cut = 0; cut < text.length; cut++) {
      const links = new Links('http://api.test/v1');
      const end = startOfOpenLink(text.slice(0, cut));
      expect(links.relink(text.slice(0, end), 'M') + links.relink(text.slice(end), 'M')).toBe(
        '["M\\/a","http://api.test.other/v1"]',
      );
    }
  });
});

describe('masking', () => {
  test('recording says what it masked, and keeps what surrounds it', async () => {
    const headers = {
      'openai-organization': 'acme-made-up',
      'set-cookie': 'sid=k9f8a7s6d5; Path=/; HttpOnly',
    };
    const { replay, said, text } = await record(
      (response) => response.writeHead(200, headers).end('{ "users": [{ "password": 48151623 }] }'),
      read,
    );
    expect(text).not.toMatch(/acme|k9f8|4815/);
    expect(said).toContain('GET /: headers.openai-organization, headers.set-cookie[*], body');
    const reply = await fetch((await replay()).url);
    expect(reply.headers.get('set-cookie')).toBe('sid=<SECRET>; Path=/; HttpOnly');
    expect(await reply.json()).toEqual({ users: [{ password: '<SECRET>' }] });
  });

  test("a project's name goes from its header, and stays as data", async () => {
    const { text } = await record(
      (response) => response.writeHead(200, { 'x-project': 'web-shop' }).end('web-shop'),
      read,
    );
    expect(JSON.parse(text).entries[0].reply).toMatchObject({
      headers: { 'x-project': '<SECRET>' },
      body: 'web-shop',
    });
  });

  test('ordinary words stay, and nothing is said', async () => {
    const body = '{"engine":"postgres","url":"postgres://db/app","token":"internationalization"}';
    const { replay, said } = await record(
      (response) => response.end(body),
      (url) => post(url, { password: 'postgres' }),
    );
    expect([said, await post((await replay()).url, { password: 'other' })]).toEqual(['', body]);
  });

  test.each([
    [
      'text/event-stream',
      'data: {"text":"PASSW"}\r\n\r\ndata: {"text":"ORD=sunf"}\r\n\r\ndata: {"text":"lower ok"}\r\n\r\n',
    ],
    ['application/x-ndjson', '{"text":"PASSW"}\n{"text":"ORD=sunf"}\n{"text":"lower ok"}\n'],
  ])('a password that %s cuts in pieces is masked', async (type, body) => {
    const { text } = await record(
      (response) => response.writeHead(200, { 'content-type': type }).end(body),
      read,
    );
    expect(text).not.toMatch(/sunf|lower/);
  });
});

describe('a second recording', () => {
  test('of the same run is added to the first', async () => {
    const { cassette } = await record(echo, (url) => post(url, 'a'));
    const { replay, said } = await record(echo, (url) => post(url, 'b'), { cassette });
    const { url } = await replay();
    expect([said, await post(url, 'a'), await post(url, 'b')]).toEqual(['', '"a"', '"b"']);
  });

  test('says so if it replaces an answer of the same run', async () => {
    const { cassette } = await record(counter(), read);
    const { replay, said } = await record((response) => response.end('new'), read, { cassette });
    expect(said).toContain('lost 1 exchange of this run');
    expect(await read((await replay()).url)).toBe('new');
  });

  test('of a later run replaces the first, and lists what it did not ask for', async () => {
    const { text } = await record(counter(), async (url) => [await read(`${url}/a`), await read(`${url}/b`)]);
    const cassette = createSandbox({ files: { 'c.json': text } }).path('c.json');
    const again = await record(counter(), (url) => read(`${url}/a`), { cassette });
    expect(again.said).toMatch(/lost 1 exchange that .*:\n {2}GET \/b$/);
    expect(JSON.parse(again.text).entries).toHaveLength(1);
  });

  test('never overwrites a file that is no cassette', async () => {
    const cassette = createSandbox().path('package.json');
    writeFileSync(cassette, '{}');
    const api = await startMockServer({});
    await expect(startMockServer({ cassette, mode: 'record', upstream: api.url })).rejects.toThrow(
      'is no cassette',
    );
  });
});
