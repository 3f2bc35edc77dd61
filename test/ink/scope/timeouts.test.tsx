import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Worker } from 'node:worker_threads';
import { renderScreen } from 'inkproof';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Job } from './job.js';

// The workers and servers here answer late on purpose: it is real time that the app must wait through.

function withWorker(source: string, timeout: number) {
  return (show) => {
    const worker = new Worker(`const { parentPort } = require('worker_threads'); ${source}`, { eval: true });
    const timer = setTimeout(() => (show('timed out'), worker.terminate()), timeout);
    worker.on('message', () => (clearTimeout(timer), show(`done at ${performance.now()}`)));
  };
}

test.each([
  ['at once', 'parentPort.postMessage(1)'],
  ['late', 'setTimeout(() => parentPort.postMessage(1), 1200)'],
])("a worker that answers %s beats the app's long timeout", async (_, source) => {
  const screen = await renderScreen(<Job run={withWorker(source, 600_000)} />);
  await screen.waitFor(/done|timed out/, { timeout: 60_000 });
  expect(screen.frame).toBe('done at 0');
});

test('a worker that never answers is timed out', async () => {
  const screen = await renderScreen(<Job run={withWorker('setInterval(() => {}, 1000)', 600_000)} />);
  await screen.waitFor(/done|timed out/, { timeout: 1600 });
  expect(screen.frame).toBe('timed out');
});

describe('an event stream', () => {
  async function open(onOpen, run) {
    const server = createServer((_, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: a\n\n');
      onOpen(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    const read = async (show) => {
      run?.(show);
      const signal = AbortSignal.timeout(600_000);
      const response = await fetch(`http://127.0.0.1:${server.address().port}`, { signal });
      show(
        await response.text().then(
          () => 'done',
          () => 'timed out',
        ),
      );
    };
    return renderScreen(<Job run={read} />);
  }

  test("that pauses beats the app's long timeout", async () => {
    const screen = await open((response) => setTimeout(() => response.end(), 1500));
    await screen.waitFor(/done|timed out/, { timeout: 60_000 });
    expect(screen.frame).toBe('done');
  });

  test('that stays silent lets short timers fire, and is timed out in the end', async () => {
    const screen = await open(
      () => {},
      (show) => setTimeout(() => show('soon'), 50),
    );
    await screen.waitFor('soon', { timeout: 600_000 });
    await screen.waitFor(/done|timed out/, { timeout: 400 });
    expect(screen.frame).toBe('timed out');
  });
});

describe('a timeout on a child process that hangs', () => {
  const killAfter = (timeout: number) => (show) => {
    const child = spawn('sleep', ['600']).on('exit', () => show(`killed at ${performance.now()}`));
    setTimeout(() => child.kill(), timeout);
  };
  const abortAfter = (timeout: number) => (show) =>
    spawn('sleep', ['600'], { signal: AbortSignal.timeout(timeout) }).on('error', () =>
      show(`killed at ${performance.now()}`),
    );

  test.each(Object.entries({ killAfter, abortAfter }))('fires in a step: %s', async (_, run) => {
    expect((await renderScreen(<Job run={run(500)} />, { timeout: 600_000 })).frame).toBe('killed at 500');
  });

  test.each([
    [500, 600_000],
    [600_000, 500],
  ])('of %i ms fires in a wait of %i ms', async (delay, timeout) => {
    const screen = await renderScreen(<Job run={killAfter(delay)} />, { waitForIo: false });
    await screen.waitFor('killed', { timeout });
    expect(screen.frame).toBe(`killed at ${delay}`);
  });
});

test.each([
  ['spawn', (timeout) => spawn('sleep', ['600'], { timeout })],
  ['execFile', (timeout) => execFile('sleep', ['600'], { timeout })],
])('the timeout option of %s fires by either clock', async (_, start) => {
  const job = (timeout) => (
    <Job run={(show) => start(timeout).on('exit', () => show(`killed at ${performance.now()}`))} />
  );
  expect((await renderScreen(job(20))).frame).toBe('killed at 0');
  const screen = await renderScreen(job(600_000), { waitForIo: false });
  await screen.advance(600_000);
  await screen.waitFor('killed at 600000');
});

test('an interval stands still while a slow child runs', async () => {
  const run = (show) => {
    spawn('sleep', ['1.2']).on('exit', () => show(`ended at ${performance.now()}`));
    setInterval(() => {}, 80);
  };
  expect((await renderScreen(<Job run={run} />, { timeout: 60_000 })).frame).toBe('ended at 0');
});
