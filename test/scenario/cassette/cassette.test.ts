import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { createSandbox } from 'inkproof/process';
import { startMockServer } from 'inkproof/scenario';
import { describe, expect, test } from 'vitest';
import { joinSplitValues } from '../../../src/scenario/cassette/deltas.js';
import { type Handler, startUpstream } from '../upstream.js';
import { counter, echo, post, read, record, sse } from './recording.js';

describe('matching', () => {
  test('a new temp folder, UUID and time still match, and come back in the reply', async () => {
    const ask = (dir: string, id: string, at: string) => ({ id, at, prompt: `edit ${dir}/a.ts` });
    const [first, later] = [0, 3_600_000].map((ahead) => new Date(Date.now() + ahead).toISOString());
    const { replay } = await record(echo, (url) => post(url, ask(createSandbox().cwd, randomUUID(), first)));
    const [dir, id] = [createSandbox().cwd, randomUUID()];
    const reply = await post((await replay()).url, ask(dir, id, later));
    expect(JSON.parse(reply)).toEqual(ask(dir, id, first));
  });

  test('a changed prompt is a miss that names the difference and never reaches the upstream', async () => {
    const { replay } = await record(echo, async (url) => {
      await post(`${url}/v1`, { model: 'big', prompt: 'other' });
      await post(`${url}/v1`, { model: 'small', prompt: 'add tests' });
    });
    let reached = 0;
    const upstream = await startUpstream((response) => response.end(String(++reached)));
    const server = await replay({ upstream: upstream.url });
    await post(`${server.url}/v1`, { model: 'small', prompt: 'add docs' });
    await expect(server.close()).rejects.toThrow(
      /entry 2, in this:\n\n {2}body.prompt "add tests" → "add docs"\n/,
    );
    expect(reached).toBe(0);
  });

  test('the order of keys and of query parameters is ignored, but not their values', async () => {
    const { replay } = await record(counter(), async (url) => {
      await post(`${url}/?page=1&q=x`, { a: 1, b: 2 });
      await post(`${url}/?page=2&q=x`, { a: 1, b: 2 });
    });
    expect(await post(`${(await replay()).url}/?q=x&page=2`, { b: 2, a: 1 })).toBe('2');
  });

  test('64-bit integers that round to one double do not match', async () => {
    const { replay } = await record(echo, (url) =>
      read(url, { method: 'POST', body: '{"n":9007199254740993}' }),
    );
    const { url, close } = await replay();
    expect(await read(url, { method: 'POST', body: '{"n":9007199254740993}' })).toBe(
      '{"n":9007199254740993}',
    );
    await read(url, { method: 'POST', body: '{"n":9007199254740992}' });
    await expect(close()).rejects.toThrow('body.n');
  });

  test('repeated requests get their replies in order, and the last is reused', async () => {
    const { replay } = await record(counter(), async (url) => [await read(url), await read(url)]);
    const { url } = await replay();
    expect([await read(url), await read(url), await read(url)]).toEqual(['1', '2', '2']);
  });

  test('requests that differ only in an ID get their own reply in any order', async () => {
    const [a, b] = [randomUUID(), randomUUID()];
    const { replay } = await record(counter(), async (url) => [
      await read(`${url}/${a}`),
      await read(`${url}/${b}`),
    ]);
    const { url } = await replay();
    expect([await read(`${url}/${b}`), await read(`${url}/${a}`)]).toEqual(['2', '1']);
  });

  test('rules and named paths apply to requests', async () => {
    const rules = { 'body.nonce': 'any' } as const;
    const { replay } = await record(echo, (url) => post(url, { nonce: 1, in: '/srv/a/x' }), {
      rules,
      paths: { APP: '/srv/a' },
    });
    const { url } = await replay({ rules, paths: { APP: '/srv/b' } });
    expect(await post(url, { nonce: 2, in: '/srv/b/x' })).toBe('{"nonce":1,"in":"/srv/b/x"}');
  });

  test('a mock comes before the cassette', async () => {
    const { replay } = await record(counter(), (url) => read(url));
    expect((await fetch((await replay({ mocks: { 'GET /': { fault: 503 } } })).url)).status).toBe(503);
  });
});

describe('bodies', () => {
  test.each([
    ['gzip', gzipSync('{"a":1}'), { 'content-encoding': 'gzip' }, '7b2261223a317d'],
    ['binary', Buffer.from([0xff, 0, 0xfe]), {}, 'ff00fe'],
    ['spaced JSON', Buffer.from('{ "a": 1.0 }'), {}, '7b202261223a20312e30207d'],
    ['a JSON string', Buffer.from('"a"'), {}, '226122'],
    ['null', Buffer.from('null'), {}, '6e756c6c'],
    ['text with a BOM', Buffer.from('\uFEFFa\r\n'), {}, 'efbbbf610d0a'],
    ['nothing', Buffer.alloc(0), {}, ''],
  ])('a reply of %s keeps its bytes', async (_name, bytes, headers, hex) => {
    const load = async (url: string) => Buffer.from(await (await fetch(url)).arrayBuffer()).toString('hex');
    const { live, replay } = await record((response) => response.writeHead(200, headers).end(bytes), load);
    expect([live, await load((await replay()).url)]).toEqual([hex, hex]);
  });

  test('binary, compressed and multipart requests match by their content', async () => {
    const form = new FormData();
    form.set('file', new Blob(['text']), 'a.txt');
    const send = async (url: string) => [
      await read(url, { method: 'PUT', body: new Uint8Array([0xff, 1]) }),
      await read(url, { method: 'PUT', body: new Uint8Array([0xff, 2]) }),
      await read(url, { method: 'PUT', body: form }),
      await read(url, {
        method: 'PUT',
        headers: { 'content-encoding': 'gzip' },
        body: gzipSync(`{"id":"${randomUUID()}"}`),
      }),
    ];
    const { replay } = await record(counter(), send);
    expect(await send((await replay()).url)).toEqual(['1', '2', '3', '4']);
  });

  test('other bytes of the same length are a miss', async () => {
    const put = (url: string, last: number) =>
      read(url, { method: 'PUT', body: new Uint8Array([0xff, last]) });
    const server = await (await record(counter(), (url) => put(url, 1))).replay();
    await put(server.url, 2);
    await expect(server.close()).rejects.toThrow('body.sha256');
  });

  test('a placeholder that the upstream wrote stays, beside one that is filled in', async () => {
    const ask = (url: string) => post(url, { id: randomUUID() });
    const { replay } = await record(
      (response, _body, { headers }) => response.end(`<UUID_1> at http://${headers.host}`),
      ask,
    );
    const { url } = await replay();
    expect(await ask(url)).toBe(`<UUID_1> at ${url}`);
  });

  test('redirects and links lead back to the mock server', async () => {
    const { replay, live } = await record(
      (response, _body, { url, headers }) =>
        url === '/'
          ? response.writeHead(302, { location: `http://${headers.host}/next` }).end()
          : response.end('there'),
      read,
    );
    expect([live, await read((await replay()).url)]).toEqual(['there', 'there']);
  });

  test('text that only looks like a placeholder stays', async () => {
    const { replay } = await record(
      (response) => response.end('<UUID_1> <SERVER>'),
      (url) => post(url, [randomUUID()]),
    );
    expect(await post((await replay()).url, [randomUUID()])).toBe('<UUID_1> <SERVER>');
  });

  test('events replay one by one, however the upstream cut them', async () => {
    const { replay } = await record(
      (response) =>
        response
          .writeHead(200, sse)
          .end(': hi\n\nevent: a\r\nid: 1\r\ndata: { "n": 1 }\r\n\r\ndata: [DONE]\n\n'),
      read,
    );
    const { url } = await replay();
    const chunks: string[] = [];
    await new Promise((resolve) =>
      get(url, (reply) => reply.on('data', (chunk) => chunks.push(String(chunk))).on('end', resolve)),
    );
    expect(chunks).toEqual([': hi\n\n', 'event: a\r\nid: 1\r\ndata: { "n": 1 }\r\n\r\n', 'data: [DONE]\n\n']);
  });

  test('moving values out of the cuts between deltas keeps the text', () => {
    const pieces = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', '/'), maxLength: 4 }));
    const property = fc.property(pieces, (texts) => {
      const events = joinSplitValues(
        texts.map((text) => JSON.stringify({ text })),
        () => ['/ab'],
      );
      const moved: string[] = events.map((data) => JSON.parse(data).text);
      expect(moved.join('')).toBe(texts.join(''));
      expect(moved.join('|').split('/ab').length).toBe(texts.join('').split('/ab').length);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe('credentials', () => {
  test('none reaches the cassette, and a dummy replays what a real one recorded', async () => {
    const use = async (url: string, mark: string) => {
      const headers = {
        authorization: `Bearer ${mark}-bearer-1`,
        'x-api-key': `${mark}-header-2`,
        cookie: `a=1; sid=${mark}-cookie-3`,
      };
      await post(
        `${url}/a/${mark}-bearer-1?api_key=${mark}-4&key=${mark}-query-key-5`,
        { password: mark, note: `${mark}-header-2` },
        headers,
      );
      await read(`${url}/b`, { method: 'POST', body: new URLSearchParams({ client_secret: `${mark} 6` }) });
      return post(`${url}/c`, { text: `ghp_${mark.repeat(9)} ${mark}-listed` });
    };
    const { text, replay } = await record(
      (response, body, { headers, url }) => {
        response.writeHead(200, {
          'set-cookie': 'sid=REAL-cookie-7; Path=/',
          'x-auth-token': 'REAL-8',
          link: `<${url}>`,
        });
        const issued = { access_token: 'REAL-9', token: 'REAL-opaque-token-10', said: 'REAL-cookie-7' };
        response.end(
          JSON.stringify({ ...issued, body, saw: [headers.authorization, headers.cookie] }, null, 1),
        );
      },
      (url) => use(url, 'REAL'),
      { secrets: ['REAL-listed'] },
    );
    expect(text.match(/.{0,30}REAL.{0,20}|authorization/gi)).toBeNull();
    const { url, close } = await replay({ secrets: ['fake-listed'] });
    expect(JSON.parse(await use(url, 'fake')).access_token).toBe('<SECRET>');
    await close();
  });

  test('a token that is handed out under any name and then used is masked, and replays', async () => {
    const use = async (url: string) => {
      const ticket = await read(`${url}/login`);
      return read(`${url}/me/${ticket}`, { headers: { authorization: `Bearer ${ticket}` } });
    };
    const { text, replay } = await record(
      (response, _body, { url }) => response.end(url === '/login' ? 'REAL-ticket' : 'me'),
      use,
    );
    expect(text).not.toContain('REAL');
    expect(await use((await replay()).url)).toBe('me');
  });

  test('a key that is cut across two events is masked', async () => {
    const { text } = await record(
      (response) =>
        response.writeHead(200, sse).end('data: {"text":"is REAL-k"}\n\ndata: {"text":"ey-REAL ok"}\n\n'),
      (url) => read(url, { headers: { 'x-api-key': 'REAL-key-REAL' } }),
    );
    expect(text).not.toContain('REAL');
  });

  test('a key that comes back escaped is masked', async () => {
    const { text } = await record(
      (response) => response.end('{ "saw": "REAL\\/key+1", "at": "/x/REAL%2Fkey%2B1" }'),
      (url) => read(url, { headers: { 'x-api-key': 'REAL/key+1' } }),
    );
    expect(text).not.toContain('REAL');
  });

  test('data under look-alike names stays', async () => {
    const data = { key: 'PROJECT-123456', token: 'Hello', nextPageToken: 'abcdefgh12345678', max_tokens: 5 };
    const { replay } = await record(echo, (url) => post(url, data));
    expect(JSON.parse(await post((await replay()).url, data))).toEqual(data);
  });
});

describe('a failed recording keeps the old cassette', () => {
  test.each<[string, Handler | undefined, string]>([
    ['is down', undefined, 'ECONNREFUSED'],
    [
      'breaks off',
      (response) => response.writeHead(200, sse).write('data: 1\n\n', () => response.destroy()),
      'The cassette was not written.',
    ],
    ['refuses the key', (response) => response.writeHead(401).end(), 'answered every request with 401'],
  ])('when the upstream %s', async (_name, handle, message) => {
    const { cassette, text } = await record(counter(), read);
    const upstream = await startUpstream(handle ?? echo);
    const server = await startMockServer({ cassette, upstream: upstream.url, mode: 'record' });
    if (!handle) upstream.stop();
    await read(server.url).catch(() => {});
    await expect(server.close()).rejects.toThrow(message);
    expect(readFileSync(cassette, 'utf8')).toBe(text);
  });
});

describe('the file', () => {
  const sample = new URL('fixtures/format-1.cassette.json', import.meta.url);

  test('format 1 opens, also with a BOM and CRLF', async () => {
    const cassette = createSandbox().path('windows.json');
    writeFileSync(cassette, `\uFEFF${readFileSync(sample, 'utf8').replaceAll('\n', '\r\n')}`);
    const { url } = await startMockServer({ cassette });
    const id = '0b9f3c52-7c1e-4b7a-9d55-2f6a8e1c4d90';
    expect(await post(`${url}/jobs?dry=1`, { id })).toBe(`{"id":"${id}","self":"${url}/jobs"}`);
    expect(await read(`${url}/events`)).toBe('event: done\ndata: {"ok":true}\n\n');
    expect(await read(`${url}/logo`)).toBe('\uFFFDPNG');
  });

  test.each([
    ['{\n"cassette": 3, "entries": [] }', 'c.json:2:1: this cassette has format 3'],
    ['{ "cassette": 1, "entries": [\n{ "request": {} }] }', 'c.json:2:1: an entry needs a request'],
    ['{ "cassette": 1,\n"entries": [', 'c.json, line 2: this cassette is not JSON'],
    ['{ "cassette": 1,\n\n}', 'c.json, line 3: this cassette is not JSON'],
    ['[]', 'this is no cassette'],
  ])('refuses %j', async (text, message) => {
    const cassette = createSandbox({ files: { 'c.json': text } }).path('c.json');
    await expect(startMockServer({ cassette })).rejects.toThrow(message);
  });
});
