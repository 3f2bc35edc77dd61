import { onExit } from 'signal-exit';
import { closeAfterTest, type TestOutcome } from './lifetime.js';
import { shared } from './shared.js';

/**
 * Runs `release` when the test ends. If this process exits or gets a signal first, it runs then.
 * `afterTest`, if given, runs in its place at the end of a test, and may be asynchronous. `atExit` runs in
 * place of `afterTest` when the process is exiting and cannot wait. The returned function cancels all three.
 */
export function cleanUpLater(
  release: () => void,
  afterTest: (test: TestOutcome) => void | Promise<void> = release,
  atExit?: () => void,
): () => void {
  const pending = shared('pending-releases', listenForEnd);
  const entry = { release };
  pending.add(entry);
  const withdraw = closeAfterTest(async (test) => {
    try {
      await afterTest(test);
    } finally {
      pending.delete(entry);
    }
  }, atExit);
  return () => {
    pending.delete(entry);
    withdraw();
  };
}

function listenForEnd(): Set<{ release: () => void }> {
  const pending = new Set<{ release: () => void }>();
  // The newest goes first, so that a child process is killed before its sandbox is removed.
  onExit(() => {
    for (const { release } of [...pending].reverse()) release();
  });
  // A worker process outlives a runner that is killed, and would go on with a test that nobody awaits.
  if (process.connected && (process.env['VITEST_WORKER_ID'] ?? process.env['JEST_WORKER_ID'])) {
    process.once('disconnect', () => pending.size > 0 && process.kill(process.pid, 'SIGHUP'));
  }
  return pending;
}
