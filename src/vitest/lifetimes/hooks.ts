import { type RunnerTask, test } from 'vitest';
import { aroundSuite, aroundTest } from './around.js';
import { Attempt, runningAttempt } from './attempt.js';
import { giveFixturesLifetimes, sendFixtureFailuresTo } from './fixtures.js';
import { runThenClose } from './run-then-close.js';

/** Closes what each test, each fixture and the file itself leave open. Call it before the file is collected. */
export function closeAfterEach(lateFailures: string | undefined): void {
  giveFixturesLifetimes(test);

  aroundSuite(async (runFile, file) => {
    sendFixtureFailuresTo(undefined);
    try {
      await runThenClose(runFile, () => ({ name: file.name, failed: false }));
    } finally {
      sendFixtureFailuresTo(lateFailures);
    }
  });

  aroundTest(async (runTest, task) => {
    // What only an earlier attempt got wrong was a flake, and must not be offered for accepting.
    if (task.result?.retryCount) [task.meta.inkproofSnapshots, task.meta.inkproofGoldens] = [[], []];
    const attempt = new Attempt(task);
    await runningAttempt.run(attempt, () =>
      runThenClose(runTest, () => ({ name: fullNameOf(task), failed: attempt.failed })),
    );
    attempt.conclude();
  });
}

function fullNameOf(task: RunnerTask): string {
  return task === task.file ? task.name : `${fullNameOf(task.suite ?? task.file)} > ${task.name}`;
}
