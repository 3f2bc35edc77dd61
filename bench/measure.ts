import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command, Row, Work } from './row.js';

/** Median milliseconds. */
export interface Measurement {
  ours: number;
  peer?: number;
  floor?: number;
  /** The resident memory of the largest process, inputs included, after our first run and before any other's. */
  peakBytes: number;
}

const BUDGET = 4000;
const LONG_ROUND = 15_000;

// Every contender paints in colour, as under the plugin.
if (process.argv[2]?.endsWith('x')) await import('inkproof/register');
const [file = '', index] = process.argv.slice(2);
const row = ((await import(file)) as { rows: Row[] }).rows[Number(index)] as Row;
const scratch = mkdtempSync(join(tmpdir(), 'inkproof-bench-'));
try {
  mkdirSync(join(scratch, 'row'));
  const { close, ...contenders } = await row.prepare(join(scratch, 'row'));
  try {
    console.log(
      `\n${JSON.stringify(
        await measure(
          Object.entries(contenders).filter(([, work]) => work),
          contenders.ours,
        ),
      )}`,
    );
  } finally {
    await close?.();
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

async function measure(contenders: [string, Work][], ours: Work): Promise<Measurement> {
  const peakBytes = row.skipsMemory ? 0 : await peakMemory(ours);
  const samples = new Map<string, number[]>(contenders.map(([name]) => [name, []]));
  const start = performance.now();
  for (let round = 0; ; round++) {
    // Interleaved, in an order that rotates, so that drift and another's garbage fall on all alike.
    for (const step of contenders.keys()) {
      const [name, work] = contenders[(step + round) % contenders.length] as [string, Work];
      const before = performance.now();
      await (typeof work === 'function' ? work() : run(work));
      samples.get(name)?.push(performance.now() - before);
    }
    const elapsed = performance.now() - start;
    if (elapsed > BUDGET && round + 1 >= (row.rounds ?? (elapsed / (round + 1) > LONG_ROUND ? 3 : 5))) break;
  }
  const medians = Array.from(samples, ([name, times]) => [
    name,
    median(times.slice(Math.floor(times.length / 4))),
  ]);
  return { ...(Object.fromEntries(medians) as { ours: number }), peakBytes };
}

async function peakMemory(work: Work): Promise<number> {
  if (typeof work === 'function') {
    await work();
    return process.resourceUsage().maxRSS * 1024;
  }
  // A child's maxRSS starts from its parent's on Linux, so its own high-water mark is read where there is one.
  const [hook, log] = [join(scratch, 'memory.cjs'), join(scratch, 'memory.log')];
  const peak = existsSync('/proc/self/status')
    ? `/VmHWM:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1]`
    : 'process.resourceUsage().maxRSS';
  writeFileSync(
    hook,
    `const fs = require('fs'); process.on('exit', () => fs.appendFileSync(${JSON.stringify(log)}, ${peak} + ' '));`,
  );
  writeFileSync(log, '');
  run({ ...work, env: { ...work.env, NODE_OPTIONS: `--require ${JSON.stringify(hook)}` } });
  return Math.max(...readFileSync(log, 'utf8').split(' ').map(Number)) * 1024;
}

function run({ argv: [command = '', ...args], cwd, env, exitCode = 0 }: Command): void {
  const { status, stderr, error } = spawnSync(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status !== exitCode)
    throw error ?? new Error(`${command} ${args.join(' ')} exited with ${status}:\n${stderr}`);
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] as number;
}
