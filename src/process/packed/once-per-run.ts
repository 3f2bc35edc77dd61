import { createHash } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers';
import { isMainThread } from 'node:worker_threads';
import { writeFileSync as writeAtomically } from 'atomically';
import { onExit } from 'signal-exit';
import { fingerprint } from '../file-tree.js';
import { sendSignal } from '../process-tree.js';

/** Gives the installed package's `bin` and `directory`. */
export interface Packed {
  /** Gives each executable's absolute path, by name. */
  bin: Record<string, string>;
  /** Names the installed package's folder. All the tests of a run share it, so don't change it. */
  directory: string;
}

export interface Job {
  name: string;
  /** Milliseconds to wait for another worker that is doing the job. */
  patience: number;
  inputs(): string[];
  make(folder: string): Promise<Packed>;
}

/**
 * Does the job, unless a worker of this run has done it from the same inputs.
 * Attempts are numbered and each is claimed once, so no lock is ever taken over.
 */
export async function oncePerRun(job: Job): Promise<Packed> {
  const run = runFolder();
  for (let attempt = 0; ; attempt++) {
    const folder = join(run, `${digest(job.name)}-${attempt}`);
    if (claim(`${folder}.pid`, process.pid)) return await make(job, folder);
    const outcome = await awaitOutcome(folder, job.patience);
    if (!outcome || !Object.values(outcome.packed.bin).every(existsSync)) continue;
    const outputs = new Set(outcome.outputs);
    if (outcome.hash === hashFiles(job.inputs().filter((file) => !outputs.has(file)))) return outcome.packed;
  }
}

interface Outcome {
  packed: Packed;
  hash: string;
  /** Files that the build added among its own inputs. */
  outputs: string[];
}

async function make(job: Job, folder: string): Promise<Packed> {
  let outcome: Outcome | null = null;
  try {
    mkdirSync(folder);
    const inputs = new Set(job.inputs());
    const hash = hashFiles([...inputs]);
    const packed = await job.make(folder);
    outcome = { packed, hash, outputs: job.inputs().filter((file) => !inputs.has(file)) };
    return packed;
  } finally {
    writeAtomically(`${folder}.json`, JSON.stringify(outcome), { fsync: false });
  }
}

async function awaitOutcome(folder: string, patience: number): Promise<Outcome | null> {
  const pause = 50;
  for (let waited = 0; !existsSync(`${folder}.json`); waited += pause) {
    if (waited > patience || hasEnded(`${folder}.pid`)) break;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
  return existsSync(`${folder}.json`)
    ? (JSON.parse(readFileSync(`${folder}.json`, 'utf8')) as Outcome | null)
    : null;
}

/** Outside the checkout, where a dependency that the package fails to declare can't be found by accident. */
function runFolder(): string {
  const user = process.getuid?.();
  const runs = join(realpathSync(tmpdir()), `inkproof-packed-${user ?? ''}`);
  mkdirSync(runs, { recursive: true, mode: 0o700 });
  if (user !== undefined && lstatSync(runs).uid !== user) {
    throw new Error(`installPacked: ${runs} belongs to another user. Remove it, or set TMPDIR.`);
  }
  const { INKPROOF_RUN_ID: id, VITEST, NODE_TEST_CONTEXT } = process.env;
  const runner = (VITEST ?? NODE_TEST_CONTEXT) && isMainThread ? process.ppid : process.pid;
  const run = join(runs, digest(id ?? String(runner)));
  mkdirSync(run, { recursive: true });
  if (claim(join(run, 'runner.pid'), runner)) {
    const remove = (folder: string): void => rmSync(folder, { recursive: true, force: true });
    if (!id && runner === process.pid) onExit(() => remove(run));
    // No worker knows whether it is the last of its run, so each run removes the folders that earlier runs left.
    for (const name of readdirSync(runs))
      if (hasEnded(join(runs, name, 'runner.pid'))) remove(join(runs, name));
  }
  return run;
}

function claim(file: string, pid: number): boolean {
  try {
    writeFileSync(file, String(pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** Whether the process that wrote a claim has exited. If the claim is still being written, it has not. */
function hasEnded(claimFile: string): boolean {
  const pid = existsSync(claimFile) ? Number(readFileSync(claimFile, 'utf8')) : 0;
  return pid > 0 && !sendSignal(pid, 0);
}

/** Tests and their snapshots change during a run, and don't change the artifact. */
function hashFiles(files: string[]): string {
  const sources = [...new Set(files)].filter(
    (file) => !/\.(test|spec)\.[cm]?[jt]sx?$|\.snap$/.test(file) && existsSync(file),
  );
  return digest(JSON.stringify(sources.sort().map((file) => [file, fingerprint(file)])));
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 16);
}
