import { onExit } from 'signal-exit';
import { closeAfterTest, type TestOutcome } from './lifetime.js';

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
  stopListening ??= onExit(releaseAll);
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

const pending = new Set<{ release: () => void }>();
let stopListening: (() => void) | undefined;

/** Releases the newest first, so that a child process is killed before its sandbox is removed. */
function releaseAll(): void {
  for (const { release } of [...pending].reverse()) release();
}
