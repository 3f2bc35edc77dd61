// vitest tears a worker's fixtures down after it has given the run's verdict, and ignores what they throw.
// So a worker notes such a failure in a file, and the main process reads that before it exits.
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';

export function noteLateFailure(file: string, name: string, error: unknown): void {
  const errors: unknown[] = error instanceof AggregateError ? error.errors : [error];
  appendFileSync(file, `The worker's ${name} failed as it closed.\n${errors.join('\n')}\n\n`, {
    mode: 0o600,
  });
}

/** Prints what the workers have noted since the last call, and makes the process fail if there is anything. */
export function reportLateFailures(file: string): void {
  if (!existsSync(file)) return;
  process.stderr.write(readFileSync(file));
  rmSync(file);
  process.exitCode ||= 1;
}
