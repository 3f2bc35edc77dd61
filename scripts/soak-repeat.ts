import { setMaxListeners } from 'node:events';
import { beforeAll, type RunnerTask, type RunnerTestCase } from 'vitest';
import type { Shares } from './soak-copy.js';

const shares = JSON.parse(process.env['SOAK_SHARES']!) as Shares;

function testsIn(task: RunnerTask): RunnerTestCase[] {
  if (task.mode === 'skip') return [];
  return task.type === 'suite' ? task.tasks.flatMap(testsIn) : [task];
}

// oxlint-disable-next-line no-empty-pattern
beforeAll(({}, file) => {
  const tests = testsIn(file as RunnerTask);
  for (const test of tests) {
    test.repeats = Math.ceil(shares[file.name]! / tests.length) - 1;
    // vitest adds a listener to the test's signal for each repeat.
    setMaxListeners(0, test.context.signal);
  }
});
