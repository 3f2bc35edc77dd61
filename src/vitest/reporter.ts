import { existsSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Reporter, TestModule, Vitest } from 'vitest/node';
import { goldenFoldersOf } from './test-paths.js';

/** Called once for each project of a run. Every run loads this file, so the rest loads only when it has work. */
export function addReviewReporter(vitest: Vitest): void {
  const { reporters } = vitest.config;
  // First, so that the others print the messages that it has added to.
  if (!reporters.some((reporter) => MARK in reporter)) reporters.unshift(new ReviewReporter(vitest));
}

/** Projects may each have their own copy of this module. */
const MARK = Symbol.for('inkproof.reporter');

class ReviewReporter implements Reporter {
  readonly [MARK] = true;

  constructor(private readonly vitest: Vitest) {}

  async onTestRunEnd(
    modules: readonly TestModule[],
    errors: readonly unknown[],
    reason: string,
  ): Promise<void> {
    const { vitest } = this;
    // Standard output may hold a JSON or JUnit report.
    const print = (text: string | undefined): void => void (text && vitest.logger.error(text));
    try {
      // A rerun in watch mode has only some files, and a merge lacks those that ran in another folder.
      const { watch, mergeReports } = vitest.config;
      const failed = (watch || mergeReports ? vitest.state.getTestModules() : modules).filter(
        (module) => !module.ok(),
      );
      // Not import(): the other reporters start at this method's first await.
      const review =
        failed.length > 0 && (createRequire(import.meta.url)('./review.js') as typeof import('./review.js'));
      if (review) review.explainFailures(failed);
      await Promise.resolve();

      const page = clearPages(vitest);
      if (review) print(await review.writeReview(vitest, failed, page));
      else if (reason === 'passed' && errors.length === 0 && mayHaveGoldens(modules))
        print(await (await import('./unowned-goldens.js')).describeUnownedGoldens(vitest, modules));
    } catch (error) {
      // A read-only folder must not change the run's verdict, or cut another reporter short.
      print(`inkproof could not finish its report: ${(error as Error).message}`);
    }
  }
}

/** Removes the pages that this run outdates, and gives the path for its own. Shards may share a folder. */
function clearPages({ config: { root, shard } }: Vitest): string {
  const folder = join(root, '.inkproof');
  const own = shard ? `review-${shard.index}-of-${shard.count}.html` : 'review.html';
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const isOtherShard = shard && name !== own && name.endsWith(`-of-${shard.count}.html`);
    if (/^review(-\d+-of-\d+)?\.html$/.test(name) && !isOtherShard)
      rmSync(join(folder, name), { force: true });
  }
  return join(folder, own);
}

function mayHaveGoldens(modules: readonly TestModule[]): boolean {
  return modules.some(
    (module) =>
      goldenFoldersOf(module).length > 0 ||
      [...module.children.allTests()].some((test) => test.meta().inkproofGoldens),
  );
}
