import { join } from 'node:path';
import { startVitest } from 'vitest/node';

// One of the soak's copies. It runs its share of each file, prints what failed, and sends its parent the counts.

/** The number of flow runs that each test file has to give. */
export type Shares = Record<string, number>;

export interface Tally {
  runs: number;
  flakes: number;
}

const files = Object.keys(JSON.parse(process.env['SOAK_SHARES']!) as Shares);
const vitest = await startVitest(
  'test',
  files,
  { watch: false, update: 'none', include: files, maxWorkers: 1, reporters: [{}] },
  { test: { setupFiles: [join(import.meta.dirname, 'soak-repeat.ts')] } },
);

const modules = vitest.state.getTestModules();
const tests = modules.flatMap((module) => [...module.children.allTests()]);
// A test keeps the errors of all its repeats.
const failures = [
  ...tests.flatMap((test) => (test.result().errors ?? []).map((error) => [test.fullName, error] as const)),
  ...modules.flatMap((module) => module.errors().map((error) => [module.moduleId, error] as const)),
  ...vitest.state.getUnhandledErrors().map((error) => ['Outside a test', error as Error] as const),
];
for (const [place, error] of failures) console.error(`${place}\n${error.stack ?? error.message}\n`);

const runs = tests
  .filter((test) => test.result().state !== 'skipped')
  .reduce((total, test) => total + 1 + (test.diagnostic()?.repeatCount ?? 0), 0);
process.send!({ runs, flakes: failures.length } satisfies Tally, () => process.disconnect());
