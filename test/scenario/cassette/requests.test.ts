import { randomUUID } from 'node:crypto';
import { createSandbox, runCli } from 'inkproof/process';
import { expect, test } from 'vitest';
import { counter, post, read, record } from './recording.js';

type Send = (url: string, value: string) => Promise<string>;
const madeUp = 'Zq8vN2xL7pR4tW9yB3mK6dF1hJ5s';

test.each<[string, Send, string, string]>([
  [
    'query.since',
    (url, since) => read(`${url}/?since=${since}`),
    '2020-01-01T00:00:00Z',
    '2024-06-01T00:00:00Z',
  ],
  ['body.until', (url, until) => post(url, { until: +until, created: +until }), '1600000000', '1700000000'],
  ['body.duration', (url, duration) => post(url, { duration: +duration }), '5', '5000'],
  ['body.port', (url, port) => post(url, { port: +port }), '50051', '50052'],
  ['query.token', (url, token) => read(`${url}/?token=${token}`), 'ETH', 'BTC'],
  ['query.key', (url, key) => read(`${url}/?key=${key}`), 'feature.dark_mode', 'feature.beta_users'],
  ['headers', (url, accept) => read(url, { headers: { accept } }), 'text/x-diff', '*/*'],
  ['headers.range', (url, range) => read(url, { headers: { range } }), 'bytes=0-9', 'bytes=10-'],
  ['body.text', (url, text) => post(url, { text }), '<ANY>', 'other'],
  ['body.id', (url, id) => post(url, { id }), randomUUID(), 'undefined'],
])('a changed %s is a miss', async (path, send, recorded, changed) => {
  const { url, close } = await (await record(counter(), (own) => send(own, recorded))).replay();
  expect(await send(url, recorded)).toBe('1');
  await send(url, changed);
  await expect(close()).rejects.toThrow(`  ${path} `);
});

test('an ID that the upstream gave out has to come back as it was', async () => {
  const id = randomUUID();
  const { replay } = await record(
    (response) => response.end(id),
    async (url) => read(`${url}/jobs/${await read(url)}`),
  );
  const { url, close } = await replay();
  expect(await read(`${url}/jobs/${id}`)).toBe(id);
  await read(`${url}/jobs/${randomUUID()}`);
  await expect(close()).rejects.toThrow('No recording for GET /jobs/');
});

test('an ID that the project spells out has to match, but not one that the run may have written down', async () => {
  const [inCode, inFixture, inLog, inChanged, inIgnored] = Array.from({ length: 5 }, () => randomUUID());
  const sandbox = createSandbox({
    files: { '.gitignore': 'dist', 'test/tenant.json': `"tenant-${inFixture}"`, 'state.json': '' },
  });
  await runCli('sh', ['-c', 'git init && git add .'], { sandbox });
  sandbox.write({
    'test/new.test.ts': `const project = '${inCode}';`,
    'run.log': inLog,
    'state.json': inChanged,
    'dist/session.js': inIgnored,
  });
  const body = { inCode, inFixture, inLog, inChanged, inIgnored };
  const cassette = sandbox.path('test/cassettes/api.json');

  const { replay } = await record(counter(), (url) => post(url, body), { cassette });

  const { url, close } = await replay();
  const generated = { inLog: randomUUID(), inChanged: randomUUID(), inIgnored: randomUUID() };
  expect(await post(url, { ...body, ...generated })).toBe('1');
  await post(url, { ...body, inCode: randomUUID(), inFixture: randomUUID() });
  await expect(close()).rejects.toThrow(/body\.inCode .*\n {2}body\.inFixture /);
});

test('an ID that the app first sent in a header may be new, though the upstream repeated it', async () => {
  const use = async (url: string) => {
    const id = randomUUID();
    await read(url, { headers: { 'x-request-id': id } });
    return (await fetch(`${url}/${id}`)).status;
  };
  const { replay } = await record(
    (response, _body, { headers }) => response.end(headers['x-request-id']),
    use,
  );
  expect(await use((await replay()).url)).toBe(200);
});

test('a rule lets a time, a list or a field vary', async () => {
  const rules = { 'query.since': 'timestamp', 'body.tags': 'sort', 'body.trace': 'drop' } as const;
  const { replay } = await record(
    counter(),
    async (url) => {
      await post(`${url}/?since=2020-01-01T00:00:00Z`, { tags: ['a', 'b'], trace: 1 });
      await post(`${url}/?since=2020-01-01T00:00:00Z`, { tags: ['a', 'c'] });
    },
    { rules },
  );
  const { url } = await replay({ rules });
  expect(await post(`${url}/?since=2024-06-01T00:00:00Z`, { tags: ['c', 'a'], trace: 2 })).toBe('2');
});

function upload(url: string, key: string): Promise<string> {
  const body = new FormData();
  body.append('user[password]', key);
  body.append('file', new Blob([new Uint8Array([255, 0, 200])]));
  return read(url, { method: 'POST', body });
}

test.each<[string, Send, string?]>([
  ['?key=', (url, key) => read(`${url}/?key=${key}`)],
  ['a token', (url, token) => post(url, { token })],
  ['an upload', upload],
  ['a file of variables', (url, key) => post(url, { content: `A=1\nAPI_KEY=${key}\nB=2` })],
  ['a path', (url, key) => read(`${url}/bot${key}/send`, { headers: { 'x-api-key': key } })],
  ['XML', (url, key) => read(url, { method: 'POST', body: `<password>${key}</password>` }), 'correct horse'],
  ['a number', (url, pin) => post(url, { password: +pin || pin }), '48151623429'],
])('a dummy replays what a real key recorded in %s', async (_name, send, real = madeUp) => {
  const { text, replay } = await record(counter(), (url) => send(url, real));
  expect(text).not.toContain(real);
  const { url } = await replay();
  expect([await send(url, 'dummy'), await send(url, real)]).toEqual(['1', '1']);
});

test('a miss quotes no credential', async () => {
  const { url, close } = await (await record(counter(), read)).replay();
  await post(`${url}/${madeUp}?key=${madeUp}`, { password: 'sunflower' });
  const message = await close().catch((error: Error) => error.message);
  expect(message).toContain('No recording for POST /<SECRET>');
  expect(message).not.toMatch(/Zq8v|sunflower/);
});
