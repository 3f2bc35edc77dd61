import { existsSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import type { TestModule, Vitest } from 'vitest/node';
import { OUTPUT_FOLDER } from '../../host/output-folder.js';
import { moduleOf } from '../../host/runners/vitest.js';
import { recordStored } from './record-stored.js';
import { goldenFoldersOf } from './test-paths.js';

// Under Yarn's Plug'n'Play, the require() below cannot find what an ES module imports, so the module is loaded early.
if (process.versions['pnp']) void import('./review.js');

/** Reviews the failures of a run, or lists its unowned goldens. Every run loads this file, so the rest loads only when it has work. */
export async function reportRun(
  vitest: Vitest,
  modules: readonly TestModule[],
  passed: boolean,
  updateCommand: string,
): Promise<void> {
  // Standard output may hold a JSON or JUnit report.
  const print = (text: string | undefined): void => void (text && vitest.logger.error(text));
  try {
    // A rerun in watch mode has only some files, and a merge lacks those that ran in another folder.
    const { watch, mergeReports } = vitest.config;
    const known =
      watch || mergeReports ? vitest.state.getFiles().map((file) => moduleOf(vitest, file)) : modules;
    const failed = known.filter((module) => !module.children.allTests('failed').next().done);
    // This uses require(), because the other reporters start printing at this function's first `await`, and
    // the messages have to be complete by then.
    const review =
      failed.length > 0 && (createRequire(import.meta.url)('./review.js') as typeof import('./review.js'));
    if (review) review.explainFailures(failed, updateCommand);
    await Promise.resolve();

    const path = reviewPathOf(vitest);
    const items = review ? review.listChanges(vitest, { failed, ran: modules }, path, updateCommand) : [];
    clearReviews(vitest, path);
    recordStored(vitest, modules);
    if (review) print(await review.writeReview(vitest, failed, path, items));
    else if (passed && mayHaveGoldens(modules))
      print(await (await import('./unowned-goldens.js')).describeUnownedGoldens(vitest, modules));
  } catch (error) {
    // A read-only folder must not change the run's verdict, or cut another reporter short.
    print(`inkproof could not finish its report: ${(error as Error).message}`);
  }
}

function reviewPathOf({ config: { root, shard } }: Vitest): string {
  return join(root, OUTPUT_FOLDER, shard ? `review-${shard.index}-of-${shard.count}.json` : 'review.json');
}

/** Removes the pages and pending changes that this run outdates. Shards may share a folder. */
function clearReviews({ config: { shard } }: Vitest, path: string): void {
  const [folder, own] = [dirname(path), basename(path, 'json')];
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const isOtherShard = shard && !name.startsWith(own) && name.includes(`-of-${shard.count}.`);
    if (/^review(-\d+-of-\d+)?\.(html|json)$/.test(name) && !isOtherShard)
      rmSync(join(folder, name), { force: true });
  }
}

function mayHaveGoldens(modules: readonly TestModule[]): boolean {
  return modules.some(
    (module) =>
      goldenFoldersOf(module).length > 0 ||
      [...module.children.allTests()].some((test) => test.meta().inkproofGoldens),
  );
}
