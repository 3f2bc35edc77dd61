import { fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Shares, Tally } from './soak-copy.js';

// npm run soak [-- SHARE]: flow tests again and again in both lanes, then many mounts in one process.
// SHARE scales every count, so 0.05 is a twentieth of the whole.
const share = Number(process.argv[2] ?? 1);
if (!(share > 0))
  throw new RangeError(`The share is a number above 0, such as 0.05, not ${process.argv[2]}.`);

/** So many copies of the test run compete for the cores, which is the load that brings out a race. */
const COPIES = 8;

/** How many flow runs each file gives. The costly ones give fewer. */
const lanes: Record<string, Shares> = {
  'In process': {
    'test/ink/cases.test.tsx': 3000,
    'test/ink/input.test.tsx': 3000,
    'test/ink/hook.test.tsx': 1000,
    'test/ink/scope/clock.test.tsx': 2600,
    'examples/wizard/test/flows.test.tsx': 400,
  },
  'On a PTY': { 'scripts/soak-shell.ts': 900, 'scripts/soak-wizard.ts': 100 },
};

async function runCopy(shares: Shares): Promise<Tally> {
  // A copy that dies before it reports must not pass for a clean one.
  let tally: Tally = { runs: 0, flakes: 1 };
  const copy = fork(join(import.meta.dirname, 'soak-copy.ts'), {
    env: { ...process.env, SOAK_SHARES: JSON.stringify(shares) },
  });
  copy.on('message', (message: Tally) => (tally = message));
  await once(copy, 'close');
  return tally;
}

for (const [lane, files] of Object.entries(lanes)) {
  const shares = Object.fromEntries(
    Object.entries(files).map(([file, runs]) => [file, (runs * share) / COPIES]),
  );
  const started = performance.now();
  const tallies = await Promise.all(Array.from({ length: COPIES }, () => runCopy(shares)));
  const seconds = Math.round((performance.now() - started) / 1000);
  const runs = sum(tallies.map((tally) => tally.runs));
  const flakes = sum(tallies.map((tally) => tally.flakes));
  const planned = Math.round(sum(Object.values(files)) * share);
  console.log(
    `${lane}: ${runs} flow runs of ${planned} planned, ${COPIES} copies at once, ${seconds} s: ${flakes} flakes`,
  );
  if (flakes > 0 || runs < planned) process.exitCode = 1;
}

const mounts = spawnSync(
  process.execPath,
  [...process.execArgv, '--expose-gc', join(import.meta.dirname, 'soak-mounts.tsx'), String(share)],
  { stdio: 'inherit' },
);
if (mounts.status !== 0) process.exitCode = 1;

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
