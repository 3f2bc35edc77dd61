import { execFile, spawn } from 'node:child_process';
import { pbkdf2 } from 'node:crypto';
import { once } from 'node:events';
import { access, createReadStream, readFile } from 'node:fs';
import { createServer, get } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { Text, Transform, useInput } from 'ink';
import { renderScreen } from 'inkproof';
import { lazy, Suspense, useEffect, useState } from 'react';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

/** Shows what `load` gives, or "timed out" if its own timer wins. */
function Loader({ load, timeout = 0 }) {
  const [state, setState] = useState('loading');
  useInput((_, key) => key.escape && setState('cancelled'));
  useEffect(() => {
    const timer = timeout ? setTimeout(setState, timeout, 'timed out') : undefined;
    void load().then((value) => (clearTimeout(timer), setState(value)));
  }, [load, timeout]);
  return <Text>{state}</Text>;
}

async function listen(server) {
  const sockets = new Set<{ destroy(): void }>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.close(), sockets.forEach((socket) => socket.destroy())));
  return server.address().port;
}

// These servers answer late on purpose: it is real time that the app must wait through.
const slowServer = () =>
  createServer((_, response) => (response.write('ans'), setTimeout(() => response.end('wer'), 30)));

describe('a step waits for', () => {
  test.each([
    [
      'a chain of file operations',
      async () => (
        await promisify(readFile)(import.meta.filename),
        await text(createReadStream(import.meta.filename))
      ),
    ],
    ['a child process', () => promisify(execFile)(process.execPath, ['-e', ''])],
    ['a crypto job', () => promisify(pbkdf2)('a', 'b', 50_000, 32, 'sha256')],
    ['compression', () => promisify(gzip)(Buffer.alloc(4e6))],
    [
      'setImmediate',
      () => new Promise((resolve) => setImmediate(() => setImmediate(() => setImmediate(resolve)))),
    ],
    ['a zero-delay timer', () => new Promise((resolve) => void setTimeout(() => setTimeout(resolve)))],
  ])('%s', async (_, work) => {
    expect((await renderScreen(<Loader load={() => work().then(() => 'done')} timeout={1} />)).frame).toBe(
      'done',
    );
  });

  test.each([
    ['fetch', (url) => fetch(url).then((response) => response.text())],
    ['node:http', (url) => once(get(url), 'response').then(([response]) => text(response))],
  ])("%s, which beats the app's own timeout, also on a reused connection", async (_, request) => {
    const url = `http://127.0.0.1:${await listen(slowServer())}`;
    for (let round = 0; round < 2; round++) {
      const screen = await renderScreen(<Loader load={() => request(url)} timeout={5} />);
      expect(screen.frame).toBe('answer');
      await screen.close();
    }
  });

  test('an answer on a bare socket', async () => {
    const port = await listen(
      createTcpServer((socket) => socket.once('data', () => setTimeout(() => socket.write('pong'), 30))),
    );
    const load = () => {
      const socket = connect(port, '127.0.0.1').on('error', () => {});
      socket.write('ping');
      return once(socket, 'data').then(String);
    };
    expect((await renderScreen(<Loader load={load} timeout={5} />)).frame).toBe('pong');
  });

  test('a lazy component', async () => {
    const Lazy = lazy(() => import('../../screen/fixtures/cases/leading-space.js'));
    expect(
      (
        await renderScreen(
          <Suspense fallback={<Text>loading</Text>}>
            <Lazy />
          </Suspense>,
        )
      ).frame,
    ).toBe('    Title');
  });
});

describe('a step does not wait for', () => {
  test.each(['text/event-stream', 'application/x-ndjson', 'application/jsonl'])(
    'the end of a response of type %s',
    async (type) => {
      const server = createServer((_, response) =>
        response.writeHead(200, { 'content-type': type }).write('{}\n'),
      );
      const url = `http://127.0.0.1:${await listen(server)}`;
      const load = () =>
        once(
          get(url).on('error', () => {}),
          'response',
        ).then(() => 'open');
      const screen = await renderScreen(<Loader load={load} />);
      await screen.waitFor('open');
      expect(screen.frame).toBe('open');
    },
  );

  test('a child process that the app has detached with unref()', async () => {
    const children = [];
    onTestFinished(() => children.forEach((child) => child.kill()));
    const load = async () => {
      const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'ignore' });
      children.push(child);
      child.unref();
      return 'started';
    };
    expect((await renderScreen(<Loader load={load} />)).frame).toBe('started');
  });
});

describe('waitFor', () => {
  const never = () => new Promise(() => {});

  test('is not held by an idle socket, and wakes when it speaks', async () => {
    const server = createTcpServer();
    const port = await listen(server);
    const accepted = once(server, 'connection');
    const load = () =>
      once(
        connect(port, '127.0.0.1').on('error', () => {}),
        'data',
      ).then(String);
    const screen = await renderScreen(<Loader load={load} timeout={3_600_000} />);
    await screen.waitFor('timed out');
    (await accepted)[0].write('news');
    await screen.waitFor(/^news$/);
    expect(screen.frame).toBe('news');
  });

  test("lets a real timer of the test's beat the app's timeout", async () => {
    const { promise, resolve } = withResolvers();
    const screen = await renderScreen(<Loader load={() => promise} timeout={5000} />);
    setTimeout(() => resolve('mocked'), 20);
    await screen.waitFor(({ frame }) => frame !== 'loading');
    expect(screen.frame).toBe('mocked');
  });

  test("lets a file operation of the test's beat the app's timeout", async () => {
    const { promise, resolve } = withResolvers();
    const load = () =>
      Promise.race([promise, new Promise((give) => void setTimeout(give, 5000, 'timed out'))]);
    const screen = await renderScreen(<Loader load={load} />);
    let hasStarted = false;
    await screen.waitFor(({ frame }) => {
      // It starts here, so that it is sure to be under way when the wait decides whether to move the clock.
      if (!hasStarted) access(import.meta.filename, () => resolve('mocked'));
      hasStarted = true;
      return frame !== 'loading';
    });
    expect(screen.frame).toBe('mocked');
  });

  test('takes an assertion, and reports its last failure', async () => {
    const screen = await renderScreen(<Loader load={never} timeout={100} />);
    await screen.waitFor(() => expect(screen.frame).toBe('timed out'));
    await expect(screen.waitFor(() => expect(screen.frame).toBe('other'))).rejects.toThrow(
      "The callback last threw: expected 'timed out' to be 'other'",
    );
  });

  test("gives up with the screen, the keys and the caller's line", async () => {
    const screen = await renderScreen(<Loader load={never} />, { columns: 20 });
    await screen.press('down', 'enter');
    await screen.type('demo');
    const error = await screen.waitFor('Project created', { timeout: 60_000 }).catch((thrown) => thrown);
    expect(error.message.split('\n')).toEqual([
      'waitFor("Project created") gave up: nothing is pending, so the screen will not change.',
      '',
      '  ┌─ 20×24 ──────────────',
      '  │ loading',
      '  └──────────────────────',
      '',
      'Keys sent: down, enter, "demo"',
    ]);
    expect(error.stack).toContain('settling.test.tsx');
  });

  test('names what was pending', async () => {
    const screen = await renderScreen(<Loader load={() => (setInterval(() => {}, 80), never())} />);
    await expect(screen.waitFor('done', { timeout: 200 })).rejects.toThrow(
      /gave up after 200 ms[^]*Pending: an interval of 80 ms/,
    );
  });

  test('refuses a condition that always holds', async () => {
    await expect((await renderScreen(<Text>x</Text>)).waitFor('')).rejects.toThrow('waitFor needs text');
  });
});

describe('a request that hangs', () => {
  const hanging = async () => {
    const url = `http://127.0.0.1:${await listen(createServer())}/slow?key=secret`;
    return <Loader load={() => fetch(url).catch(() => 'failed')} />;
  };

  test('is named, without its query, when the step gives up', async () => {
    await expect(renderScreen(await hanging(), { timeout: 300 })).rejects.toThrow(
      /still busy after 300 ms[^]*Pending: .*GET http:\/\/127.0.0.1:\d+\/slow(,|$)/,
    );
  });

  test('can be cancelled with waitForIo off', async () => {
    const screen = await renderScreen(await hanging(), { waitForIo: false });
    await screen.press('escape');
    expect(screen.frame).toBe('cancelled');
  });
});

describe('a crash rejects its step with the original error:', () => {
  const error = new TypeError('the original');
  const fail = () => {
    throw error;
  };
  function OnKey({ run }) {
    const [shown, setShown] = useState(<Text>ready</Text>);
    useInput(() => run(setShown));
    return shown;
  }
  const Broken = fail;

  test.each([
    ['a key handler', fail],
    ['an async key handler', async () => (await Promise.resolve(), fail())],
    ['a render', (show) => show(<Broken />)],
    [
      'a paint that nobody reads',
      (show) =>
        show(
          <Transform transform={fail}>
            <Text>x</Text>
          </Transform>,
        ),
    ],
    ['a file callback', () => readFile(import.meta.filename, fail)],
    ['setImmediate', () => setImmediate(fail)],
  ])('%s', async (_, run) => {
    const screen = await renderScreen(<OnKey run={run} />);
    await expect(screen.press('x')).rejects.toBe(error);
    expect(() => screen.frame).toThrow(error);
    await expect(screen.waitForExit()).rejects.toBe(error);
  });

  test('a timer', async () => {
    const screen = await renderScreen(<OnKey run={() => setTimeout(fail, 50)} />);
    await screen.press('x');
    await expect(screen.advance(50)).rejects.toBe(error);
  });

  test('one after the last step, which close reports', async () => {
    const { promise, resolve } = withResolvers();
    const screen = await renderScreen(<OnKey run={() => promise.then(fail)} />);
    await screen.press('x');
    resolve(undefined);
    await expect(screen.close()).rejects.toBe(error);
  });
});

test.each([
  ['effects', (again) => again()],
  ['promises', (again) => void Promise.resolve().then(again)],
])('an endless render loop through %s fails', async (_, schedule) => {
  const silence = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => silence.mockRestore());
  function Loop() {
    const [n, setN] = useState(0);
    useEffect(() => schedule(() => setN(n + 1)));
    return <Text>{n}</Text>;
  }
  await expect(renderScreen(<Loop />, { timeout: 60_000 })).rejects.toThrow('endless render loop');
});

function withResolvers() {
  let resolve;
  return { promise: new Promise((given) => (resolve = given)), resolve };
}
