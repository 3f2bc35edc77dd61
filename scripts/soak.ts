import { spawn, spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { startVitest } from 'vitest/node';

// npm run soak [-- RUNS]: the flow tests again and again while every core is busy, then many mounts in one process.
const runs = process.argv[2] ?? '200';
const flows = ['test/ink/cases', 'test/ink/input', 'test/ink/scope/clock', 'examples/wizard/test/flows'];
const spin = 'for (const parent = process.ppid; process.ppid === parent; );';
const load = Array.from({ length: availableParallelism() }, () =>
  spawn(process.execPath, ['-e', spin], { stdio: 'ignore' }),
);

process.env['SOAK_RUNS'] = runs;
const vitest = await startVitest(
  'test',
  flows,
  { watch: false, update: 'none', reporters: ['dot'] },
  { test: { setupFiles: [join(import.meta.dirname, 'soak-repeat.ts')] } },
);
for (const child of load) child.kill();

const tests = vitest.state.getTestModules().flatMap((module) => [...module.children.allTests()]);
const repeated = tests.filter((test) => test.diagnostic()?.repeatCount === Number(runs) - 1);
const flakes =
  tests.flatMap((test) => test.result().errors ?? []).length + vitest.state.getUnhandledErrors().length;
console.log(
  `${repeated.length} of ${tests.length} flow tests ran ${runs} times each under load: ${flakes} flakes`,
);

const mounts = spawnSync(
  process.execPath,
  [...process.execArgv, '--expose-gc', join(import.meta.dirname, 'soak-mounts.tsx')],
  { stdio: 'inherit' },
);
if (flakes > 0 || tests.length === 0 || repeated.length < tests.length || mounts.status !== 0)
  process.exitCode = 1;
