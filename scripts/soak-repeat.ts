import { setMaxListeners } from 'node:events';
import { beforeAll, type RunnerTask } from 'vitest';

function repeat(task: RunnerTask): void {
  if (task.type === 'suite') return task.tasks.forEach(repeat);
  task.repeats = Number(process.env['SOAK_RUNS']) - 1;
  // vitest adds a listener to the test's signal for each repeat.
  setMaxListeners(0, task.context.signal);
}

// oxlint-disable-next-line no-empty-pattern
beforeAll(({}, file) => repeat(file as RunnerTask));
