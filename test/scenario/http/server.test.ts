import { once } from 'node:events';
import { connect } from 'node:net';
import { startMockServer } from 'inkproof/scenario';
import { expect, test, vi } from 'vitest';

test('serves JSON, text and whole replies, and logs the requests', async () => {
  const { url, calls } = await startMockServer({
    mocks: {
      'GET /health': { status: 'ok' },
      'GET /motd': 'hello',
      'POST /items': { status: 201, headers: { location: '/items/1' }, body: { id: 1 } },
    },
  });
  expect(await (await fetch(`${url}/health`)).json()).toEqual({ status: 'ok' });
  expect(await (await fetch(`${url}/motd`)).text()).toBe('hello');
  const created = await fetch(`${url}/items?tag=a&tag=b`, { method: 'POST', body: '{"name":"tea"}' });
  expect([created.status, created.headers.get('location'), await created.json()]).toEqual([
    201,
    '/items/1',
    { id: 1 },
  ]);
  expect(calls[2]).toMatchObject({ step: 'POST /items', query: { tag: ['a', 'b'] }, body: { name: 'tea' } });
});

test.each([
  ['/users/me', 'exact'],
  ['/users/me?page=2', 'query'],
  ['/users/a%2Fb', 'parameter'],
  ['/users/7/repos', 'colon'],
  ['/users/7/keys/1', 'star'],
  ['/caf%C3%A9', 'encoded'],
])('routes %s to the closest step', async (path, reply) => {
  const { url } = await startMockServer({
    mocks: {
      'GET /users/*': 'star',
      'GET /users/{id}': 'parameter',
      'GET /users/:id/repos': 'colon',
      'GET /users/me': 'exact',
      'GET /users/me?page=2': 'query',
      'GET /café': 'encoded',
    },
  });
  expect(await (await fetch(url + path)).text()).toBe(reply);
});

test('plays faults, and closes with a request still hanging', async () => {
  const { url, calls, close } = await startMockServer({
    mocks: {
      'GET /[]': [
        { fault: 429, headers: { 'retry-after': 2 } },
        { fault: 'ECONNRESET' },
        { fault: 'timeout' },
      ],
    },
  });
  const limited = await fetch(url);
  expect([limited.status, limited.headers.get('retry-after')]).toEqual([429, '2']);
  await expect(fetch(url)).rejects.toMatchObject({ cause: { code: 'ECONNRESET' } });
  const hanging = fetch(url).catch(String);
  await vi.waitUntil(() => calls.length === 3, 60_000);
  await close();
  expect(await hanging).toBe('TypeError: fetch failed');
});

test('streams events under fake timers', async ({ onTestFinished }) => {
  const events = [{ event: 'a', data: { n: 1 } }, { data: 'two\nlines' }];
  const { url } = await startMockServer({ mocks: { 'GET /': { events } } });
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  expect(await (await fetch(url)).text()).toBe('event: a\ndata: {"n":1}\n\ndata: two\ndata: lines\n\n');
});

test('sends the first event before it has sent the last', async () => {
  const events = Array.from({ length: 20 }, (_, index) => ({ data: `event ${index}` }));
  const { url } = await startMockServer({ mocks: { 'GET /': { events } } });
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  socket.write('GET / HTTP/1.1\r\nHost: test\r\n\r\n');
  const first = String(await once(socket, 'data'));
  socket.destroy();
  expect([first.includes('event 0'), first.includes('event 19')]).toEqual([true, false]);
});

test('rejects from close when a request had no route', async () => {
  const { url, close } = await startMockServer({ mocks: { 'GET /items': [] } });
  expect((await fetch(`${url}/item`)).status).toBe(400);
  await expect(close()).rejects.toThrow('No mock for "GET /item". Did you mean "GET /items"?');
});

test.each([
  [{ casette: 'a' }, 'unknown option "casette". Did you mean "cassette"?'],
  [{ mode: 'auto' }, `mode is 'replay' or 'record', not "auto".`],
  [{ mode: 'record', cassette: 'a' }, 'needs a cassette and an upstream.'],
  [{ mode: 'record', cassette: 'a', upstream: 'localhost' }, 'upstream has to be an http(s) URL'],
  [{ cassette: 'absent.json' }, 'absent.json: this cassette does not exist.'],
])('refuses %j', async (options, message) => {
  await expect(startMockServer(options as never)).rejects.toThrow(message);
});
