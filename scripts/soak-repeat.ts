import { beforeAll, type RunnerTask } from 'vitest';

function repeat(task: RunnerTask): void {
  if (task.type === 'suite') task.tasks.forEach(repeat);
  else task.repeats = Number(process.env['SOAK_RUNS']) - 1;
}

// oxlint-disable-next-line no-empty-pattern
beforeAll(({}, file) => repeat(file as RunnerTask));
