import { createHook } from 'node:async_hooks';
import { reportsIo } from '../internals/node-members.js';
import { currentScope } from './scope.js';

/*
 * Node lets nobody intercept `process.exitCode`. So each app's value is put there while its code runs, and taken
 * out afterwards. That keeps apps which run at once apart, from each other and from the test run.
 */

/** An app, or the test run. `exitCode` is up to date whenever another's code is running. */
export interface ExitCodeOwner {
  exitCode: typeof process.exitCode;
}

const testRun: ExitCodeOwner = { exitCode: undefined };
let owner = testRun;
const interrupted: ExitCodeOwner[] = [];
let followers = 0;

/** Hands `process.exitCode` to `next`, and returns who had it. */
export function lendExitCode(next: ExitCodeOwner = testRun): ExitCodeOwner {
  const previous = owner;
  if (next === previous) return previous;
  previous.exitCode = process.exitCode;
  owner = next;
  // Bun ignores `undefined` here.
  if (next.exitCode !== previous.exitCode)
    process.exitCode = next.exitCode ?? (process.versions['bun'] ? 0 : undefined);
  return previous;
}

/** Runs `work`, and then gives `process.exitCode` back to whoever has it now. */
export function withExitCodeOf<Result>(app: ExitCodeOwner | undefined, work: () => Result): Result {
  const previous = lendExitCode(app);
  try {
    return work();
  } finally {
    lendExitCode(previous);
  }
}

export function exitCodeOf(app: ExitCodeOwner): number | undefined {
  const code = owner === app ? process.exitCode : app.exitCode;
  return code === undefined || code === null ? undefined : Number(code);
}

/**
 * Lends `process.exitCode` for each callback and promise of an app's, until `stop` is called.
 * Bun reports no callbacks. There, `collect` takes any change for this app's.
 */
export function followCallbacks(app: ExitCodeOwner): { collect(): void; stop(): void } {
  if (followers++ === 0) callbacks.enable();
  const atStart = process.exitCode;
  return {
    collect(): void {
      if (reportsIo() || owner !== testRun || (process.exitCode ?? 0) === (atStart ?? 0)) return;
      app.exitCode = process.exitCode;
      process.exitCode = atStart ?? 0;
    },
    stop(): void {
      if (--followers > 0) return;
      callbacks.disable();
      interrupted.length = 0;
      lendExitCode();
    },
  };
}

const callbacks = createHook({
  before: () => void interrupted.push(lendExitCode(currentScope()?.app)),
  after: () => void lendExitCode(interrupted.pop()),
});
