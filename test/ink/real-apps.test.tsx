import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hrtime } from 'node:process';
import { emitKeypressEvents } from 'node:readline';
import { Box, Static, Text, useApp, useInput, useStdin, useStdout } from 'ink';
import Link from 'ink-link';
import Spinner from 'ink-spinner';
import { render } from 'ink-testing-library';
import { createSnapshotKit, makeStoreForSnapshot, renderScreen, renderSnapshot } from 'inkproof';
import { http, HttpResponse } from 'msw';
import { setupServer } from 'msw/node';
import {
  StrictMode,
  useDeferredValue,
  useEffect,
  useState,
  useSyncExternalStore,
  useTransition,
} from 'react';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

/** Runs `start` as an effect, and shows what it passes to `show`. */
function Effect({ start }) {
  const [text, show] = useState('waiting');
  const app = useApp();
  useEffect(() => void start(show, app), [start]);
  return <Text>{text}</Text>;
}

function Counter() {
  const [count, setCount] = useState(0);
  useInput(() => setCount((n) => n + 1));
  return <Text>count {count}</Text>;
}

describe('what a module took as it loaded', () => {
  const { now } = Date;
  const { random } = Math;
  const { stdout } = process;
  const { setTimeout: later, clearTimeout: cancel } = globalThis;

  test('Date.now and the timers are on the clock', async () => {
    const start = (show) => {
      later(() => show(String(now())), 60_000);
      cancel(later(show, 70_000, 'not cancelled'));
    };
    const screen = await renderScreen(<Effect start={start} />);
    await screen.advance(80_000);
    expect(screen.frame).toBe('1704067260000');
  });

  test('Math.random is seeded', () => {
    expect(renderSnapshot(<Effect start={(show) => show(random().toFixed(4))} />).frame).toBe('0.6271');
  });

  test("process.stdout is the screen's", async () => {
    const start = (show) => {
      stdout.write('\x1b]0;title\x07');
      stdout.on('resize', () => show(`${stdout.columns}×${stdout.rows} ${stdout.isTTY}`));
    };
    const screen = await renderScreen(<Effect start={start} />);
    await screen.resize(33, 7);
    await screen.run(() => stdout.write('raw'));
    expect(screen.frame).toBe('33×7 true\nraw');
    await screen.close();
    expect(Object.hasOwn(stdout, 'on')).toBe(false);
  });
});

test.each(['real', 'fake'])('hrtime and uptime follow the clock, beside %s timers', async (kind) => {
  if (kind === 'fake') vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const start = (show) => {
    const [pair, big] = [hrtime(), process.hrtime.bigint()];
    setTimeout(
      () => show(`${process.hrtime(pair).join()} ${hrtime.bigint() - big} ${process.uptime()}`),
      1500,
    );
  };
  const screen = await renderScreen(<Effect start={start} />);
  await screen.advance(1500);
  expect(screen.frame).toBe('1,500000000 1500000000 1.5');
});

test("a date's constructor is Date", () => {
  const start = (show) => show(String(new Date().constructor === Date));
  expect(renderSnapshot(<Effect start={start} />).frame).toBe('true');
});

test('what a store began as it was created goes on under its screen', async () => {
  const kit = createSnapshotKit({
    createStore() {
      const store = makeStoreForSnapshot('loading');
      void (async () => {
        for (let reads = 0; reads < 20; reads++) await readFile(import.meta.filename);
        store.setState(`read at ${Date.now()}`);
        setTimeout(store.setState, 60_000, 'stale');
      })();
      return store;
    },
  });
  const store = kit.makeStoreForSnapshot();
  const View = () => <Text>{useSyncExternalStore(store.subscribe, store.getState)}</Text>;
  const screen = await kit.renderScreen(<View />, store);
  expect(screen.frame).toBe('read at 1704067200000');
  await screen.advance(60_000);
  expect(screen.frame).toBe('stale');
});

describe('process.exitCode', () => {
  test.each([
    ['before', (_, app) => ((process.exitCode = 3), app.exit())],
    ['after', (_, app) => (app.exit(new Error('no')), (process.exitCode = 3))],
  ])("set %s exit() is the app's code, and not the test run's", async (_, start) => {
    const screen = await renderScreen(<Effect start={start} />);
    expect([(await screen.waitForExit()).exitCode, process.exitCode]).toEqual([3, undefined]);
  });

  test('does not outlive a snapshot, even while a screen is open', async () => {
    await renderScreen(<Counter />);
    renderSnapshot(<Effect start={() => (process.exitCode = 3)} />, { allow: ['failed-exit'] });
    expect(process.exitCode).toBeUndefined();
  });
});

describe("React's", () => {
  test('transitions and deferred values settle within the step', async () => {
    function Search() {
      const [query, setQuery] = useState('');
      const [isPending, startTransition] = useTransition();
      useInput((input) => startTransition(async () => setQuery(query + input)));
      return <Text>{`${query} ${useDeferredValue(query)} ${isPending}`}</Text>;
    }
    const screen = await renderScreen(<Search />);
    await screen.type('ab');
    expect(screen.frame).toBe('ab ab false');
  });

  test('StrictMode counts a key once', async () => {
    const screen = await renderScreen(
      <StrictMode>
        <Counter />
      </StrictMode>,
    );
    await screen.press('a');
    expect(screen.frame).toBe('count 1');
  });
});

test.each(['text', undefined, null, { code: 1 }])('a thrown %j is a crash', async (value) => {
  const start = () => {
    throw value;
  };
  await expect(renderScreen(<Effect start={start} />)).rejects.toEqual(value);
});

test("a promise of the app's that the test rejects is a crash", async () => {
  let reject;
  const screen = await renderScreen(<Effect start={() => new Promise((_, fail) => (reject = fail))} />);
  reject(new Error('late'));
  await expect(screen.close()).rejects.toThrow('late');
});

describe('beside', () => {
  const fetching = (url) => async (show) => show(await (await fetch(url)).text());

  test('ink-testing-library, each keeps its own frames', async () => {
    const screen = await renderScreen(<Counter />);
    const other = render(<Text>other</Text>);
    await screen.press('a');
    expect([screen.frame, other.lastFrame()]).toEqual(['count 1', 'other']);
    other.unmount();
  });

  test('a mocked fetch, a step waits for the body', async () => {
    vi.stubGlobal('fetch', async () => new Response('mocked'));
    onTestFinished(() => void vi.unstubAllGlobals());
    expect((await renderScreen(<Effect start={fetching('http://127.0.0.1/')} />)).frame).toBe('mocked');
  });

  test('msw, a step waits for the answer', async () => {
    const own = createServer();
    await once(own.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(own.address() as AddressInfo).port}/`;
    const server = setupServer(http.get(url, () => HttpResponse.text('from msw')));
    server.listen({ onUnhandledRequest: 'error' });
    onTestFinished(() => (server.close(), void own.close()));
    expect((await renderScreen(<Effect start={fetching(url)} />)).frame).toBe('from msw');
  });

  test('vi.setSystemTime, the app keeps its own date', () => {
    vi.setSystemTime('2030-05-05');
    onTestFinished(() => void vi.useRealTimers());
    const { frame } = renderSnapshot(
      <Effect start={(show) => show(`${new Date().toISOString()} ${Date.now()}`)} />,
    );
    expect([frame, new Date().getFullYear()]).toEqual(['2024-01-01T00:00:00.000Z 1704067200000', 2030]);
  });

  test.concurrent.for([1, 2, 3])('concurrent test %i, a screen keeps its keys', async (keys, { expect }) => {
    const screen = await renderScreen(<Counter />);
    await screen.type('x'.repeat(keys));
    expect(screen.frame).toBe(`count ${keys}`);
  });
});

test('server-sent events hold no step, and each reaches a wait', async () => {
  let stream;
  const server = createServer((_, response) => {
    stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
    stream.write('data: one\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const start = async (show) => {
    const { body } = await fetch(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    for await (const chunk of body ?? []) show(Buffer.from(chunk).toString().trim());
  };
  const screen = await renderScreen(<Effect start={start} />);
  await screen.waitFor('one');
  stream.end('data: two\n\n');
  await screen.waitFor('two');
  expect(screen.frame).toBe('data: two');
});

test("readline's keypress events get each key, Escape too", async () => {
  function Keys() {
    const { stdin, setRawMode } = useStdin();
    const [names, setNames] = useState('keys');
    useEffect(() => {
      stdin.setRawMode(true);
      emitKeypressEvents(stdin);
      stdin.on('keypress', (_, key) => setNames((all) => `${all} ${key.name}`));
    }, [stdin, setRawMode]);
    return <Text>{names}</Text>;
  }
  const screen = await renderScreen(<Keys />);
  await screen.press('down', 'escape', 'q');
  expect(screen.frame).toBe('keys down escape q');
});

describe('output', () => {
  test('on the alternate screen goes when the app leaves it', async () => {
    const screen = await renderScreen(<Counter />);
    await screen.run(() => process.stdout.write('\x1b[?1049h\x1b[H'));
    await screen.press('a');
    expect(screen.frame).toBe('count 1');
    await screen.run(() => process.stdout.write('\x1b[?1049l'));
    expect(screen.frame).toBe('count 0');
  });

  test("with no newline shares the live area's first row", () => {
    function Writer() {
      const { write } = useStdout();
      useEffect(() => write('note: '), [write]);
      return <Text>live</Text>;
    }
    expect(renderSnapshot(<Writer />).frame).toBe('note: live');
  });

  test('exactly as tall as the terminal does not scroll', async () => {
    const screen = await renderScreen(
      <Box height={3} flexDirection="column" justifyContent="space-between">
        <Counter />
        <Text>end</Text>
      </Box>,
      { rows: 3 },
    );
    await screen.press('a');
    expect(screen.viewport).toBe('count 1\n\nend');
    expect(screen.overflow.above).toBe(0);
  });

  test('logged during render stands above the frame', () => {
    const Noisy = () => (console.log('rendering'), (<Text>live</Text>));
    expect(renderSnapshot(<Noisy />).frame).toBe('rendering\nlive');
  });

  test.each(['/t/a', `/t/${'long'.repeat(30)}`])(
    'has %s redacted when truncated, linked or static',
    (dir) => {
      const { styled } = renderSnapshot(
        <>
          <Static items={[dir]}>{(item) => <Text key={item}>made {item}</Text>}</Static>
          <Text wrap="truncate">{dir}/src/components/app.tsx</Text>
          <Link url={`file://${dir}/a`}>{dir}</Link>
        </>,
        { columns: 20, paths: { DIR: dir } },
      );
      expect(styled).toBe('┃ made <DIR>\n┃ <DIR>/src/component…\n┃ <DIR>\n┆ ^^^^^ link=file://<DIR>/a');
    },
  );
});

describe('a slip in the test', () => {
  test('a wait on a spinner that never ends names its timer', async () => {
    const screen = await renderScreen(<Spinner />);
    await expect(screen.waitFor('Done', { timeout: 200 })).rejects.toThrow(
      /gave up after 200 ms.*Pending: .*an interval of 80 ms/s,
    );
  });

  test('toFit on a promise asks for the await', async () => {
    const opening = renderScreen(<Counter />);
    expect(() => expect(opening).toFit()).toThrow('Is an await missing?');
    await opening;
  });

  test("an unknown key points at the test's line", async () => {
    const screen = await renderScreen(<Counter />);
    expect(await screen.press('entr').catch((error) => error.stack)).toContain('real-apps.test.tsx');
  });
});

describe("a failure points at the test's step", () => {
  test('for a crash, which stays the same error', async () => {
    const error = new Error('boom');
    error.stack = 'Error: boom';
    function Fragile() {
      useInput((input) => {
        if (input === 'b') throw error;
      });
      return <Text>fragile</Text>;
    }
    const screen = await renderScreen(<Fragile />);
    await screen.press('a');
    await expect(screen.press('b')).rejects.toBe(error);
    expect(error.stack).toMatch(
      /^Error: boom\nDuring press\("b"\)\. Keys sent: a, b\n.*real-apps\.test\.tsx/s,
    );
  });

  test('for a key that was never read', async () => {
    const screen = await renderScreen(<Text>deaf</Text>);
    const pressInVain = () => screen.press('a');
    await pressInVain();
    expect(await screen.close().catch((error) => error.stack)).toContain('pressInVain');
  });
});
