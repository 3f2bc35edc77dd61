import { onExit } from 'signal-exit';
import { closeAfterTest, type TestOutcome } from './lifetime.js';

/**
 * Runs `release` when the test ends or, failing that, when this process does, even by a signal.
 * `afterTest` replaces it at the end of a test, where it may wait, and `atExit` is its check for a process
 * that cannot wait. The returned function withdraws them all.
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

/** Newest first, so that a child is dead before its sandbox goes. */
function releaseAll(): void {
  for (const { release } of [...pending].reverse()) release();
}
