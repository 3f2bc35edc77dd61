import { setImmediate } from 'node:timers';
import { connectRunner, currentLifetime } from './runners/connect.js';
import { type Close, Lifetime, type TestOutcome } from './runners/lifetimes.js';
import { testOfMatcher } from './runners/vitest.js';

export { Lifetime, type TestOutcome };

// This runs as the test file loads, so the hooks are in place before the runner begins a test.
connectRunner();

/**
 * Has the runner call `close` when the current test ends, or the current file if no test is running.
 * An error from `close` fails the test. In a plain script, it is called at exit and fails the process.
 * `closeNow` is called instead if the process is exiting. The returned function withdraws the request.
 */
export function closeAfterTest(close: Close, closeNow?: Close): () => void {
  return currentLifetime()?.add(close, closeNow) ?? ((): void => {});
}

/** Runs `check` once the test has had its say, and sees that an error from it fails the run, even with no lifetime. */
export function checkAfterTest(check: () => void): void {
  const lifetime = currentLifetime();
  if (lifetime) return void lifetime.add(check);
  // This is vitest without the plugin. It tells which test started last, which is the caller unless tests overlap.
  const test = testOfMatcher({} as never);
  if (test && !test.concurrent) test.context.onTestFinished(check);
  else setImmediate(check);
}
