import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { RunnerTestFile } from 'vitest';
import type { Reporter, TestModule, TestSpecification, Vitest } from 'vitest/node';
import { execCommand, findPackageManager } from '../../host/packages/package-manager.js';
import { addReporter, moduleOf, specificationsOf } from '../../host/runners/vitest.js';
import { reportRun } from '../review/report-run.js';
import { reportLateFailures } from './late-failures.js';
import { endWarmRuns, prepareProjects, type Run } from './projects.js';

/** Adds the plugin's reporter, once however many projects ask. The reporter prepares and reviews each run. */
export async function joinRun(vitest: Vitest, { isStarted }: { isStarted: boolean }): Promise<void> {
  if (vitest.config.reporters.some((reporter) => MARK in reporter)) return;
  const reporter = new RunReporter(vitest);
  // This reporter goes first, so that the others print the failure messages after it has extended them.
  addReporter(vitest, reporter, isStarted);
  // In a run of tests, vitest 2.1 has yet to call `onSpecsCollected` when it meets the plugin.
  if (isStarted && (reporter.hasRunHooks || vitest.config.mergeReports)) await reporter.onTestRunStart();
}

/** Projects may each have their own copy of this module. */
const MARK = Symbol.for('inkproof.reporter');

class RunReporter implements Reporter {
  readonly [MARK] = true;
  readonly #vitest: Vitest;
  /** vitest 2.1 has only the two hooks at the end of this class, and vitest 3 calls both pairs. */
  readonly hasRunHooks: boolean;
  readonly #lateFailures = join(tmpdir(), `inkproof-failures-${randomUUID()}`);
  #run: Run | undefined;
  #agent: Parameters<typeof execCommand>[0] = 'npm';

  constructor(vitest: Vitest) {
    this.#vitest = vitest;
    this.hasRunHooks = 'globTestSpecifications' in vitest;
    process.once('exit', () => reportLateFailures(this.#lateFailures));
  }

  async onTestRunStart(
    specifications: readonly TestSpecification[] = specificationsOf(this.#vitest),
  ): Promise<void> {
    reportLateFailures(this.#lateFailures);
    const id = randomUUID();
    this.#run = { id, claims: join(tmpdir(), `inkproof-goldens-${id}`), lateFailures: this.#lateFailures };
    await prepareProjects(this.#vitest, this.#run, specifications);
    this.#agent = await findPackageManager('.');
  }

  async onTestRunEnd(
    modules: readonly TestModule[],
    errors: readonly unknown[],
    reason: string,
  ): Promise<void> {
    if (this.#run) rmSync(this.#run.claims, { recursive: true, force: true });
    const passed = reason === 'passed' && errors.length === 0;
    await reportRun(this.#vitest, modules, passed, execCommand(this.#agent, ['vitest', '-u']));
    await endWarmRuns(this.#vitest);
  }

  async onSpecsCollected(): Promise<void> {
    if (!this.hasRunHooks) await this.onTestRunStart();
  }

  async onFinished(files: RunnerTestFile[], errors: unknown[]): Promise<void> {
    if (this.hasRunHooks) return;
    const modules = files.map((file) => moduleOf(this.#vitest, file));
    const ended = files.every(({ result }) => result?.state === 'pass' || result?.state === 'skip');
    await this.onTestRunEnd(modules, errors, ended ? 'passed' : 'failed');
  }
}
