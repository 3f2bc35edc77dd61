import type { TestCase } from 'vitest/node';
import type { FailedSnapshot } from '../snapshots/record.js';

export interface ReportedSnapshot extends FailedSnapshot {
  /** vitest's own errors for it, which its reporters will print. Each retry has one. */
  errors: { message: string; stack?: string | undefined }[];
}

/** The snapshots that failed a test. One whose error the test caught is left out, and of retries the last counts. */
export function failedSnapshotsOf(test: TestCase): ReportedSnapshot[] {
  const latest = new Map(test.meta().inkproofSnapshots?.map((one) => [one.key, one]));
  return Array.from(latest.values(), (snapshot) => ({
    ...snapshot,
    errors: (test.result().errors ?? []).filter(({ message }) =>
      message.includes(`\`${snapshot.key}\` mismatched`),
    ),
  })).filter(({ errors }) => errors.length > 0);
}
