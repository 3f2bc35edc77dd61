import { randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vitest/config';
import type { TestProject, TestSpecification } from 'vitest/node';
import { rejectUnknownOptions } from '../json/suggest.js';
import { type BundlePlan, cacheFolder, planBundle } from './bundle/plan.js';
import { addReviewReporter } from './reporter.js';

// Brings the matchers' types to every project whose config is type-checked.
export type { describePty } from './index.js';

export interface PluginOptions {
  /** Joins the ES modules of Ink and the app's other packages into a few files, which load much faster. Default: true. */
  bundle?: boolean;
}

/** What the plugin hands to each worker. */
export interface RunSettings {
  /** New for each run, watch mode's reruns included. */
  runId: string;
  /** The root of the project that the test file belongs to. */
  root: string;
  /** The names in the project's own `test.env`, which win over the pinned ones. */
  ownVariables: string[];
  bundle: BundlePlan | undefined;
}

/** The whole set-up for `vitest.config.ts`: `plugins: [inkproof()]`. */
export function inkproof(options: PluginOptions = {}): Plugin {
  rejectUnknownOptions('inkproof()', options, ['bundle']);
  let ownVariables: string[] = [];

  async function prepareRun(
    project: TestProject,
    specifications: readonly TestSpecification[],
  ): Promise<void> {
    const files = specifications.filter((each) => each.project === project).map((each) => each.moduleId);
    const needsBundle = options.bundle !== false && files.length > 0 && !project.vitest.config.mergeReports;
    const settings: RunSettings = {
      runId: randomUUID(),
      root: project.config.root,
      ownVariables,
      bundle: needsBundle ? await planBundle(project, files) : undefined,
    };
    project.provide('inkproof' as never, settings as never);
  }

  return {
    name: 'inkproof',
    config(config): void {
      const test = (config.test ??= {});
      ownVariables = Object.keys(test.env ?? {});
      // First and in order, so that the environment is pinned before a set-up file of the project's loads Ink.
      test.setupFiles = [
        fileURLToPath(new URL('setup.js', import.meta.url)),
        ...[test.setupFiles ?? []].flat(),
      ];
      test.sequence = { setupFiles: 'list', ...test.sequence };
    },
    configureVitest({ project, vitest }): void {
      const { config } = project;
      // Threads take their time zone from the main process.
      if (/threads/i.test(config.pool) && !ownVariables.includes('TZ')) process.env['TZ'] = 'UTC';
      // V8's coverage is wrong for code from a compile cache.
      if (!vitest.config.coverage.enabled && !process.env['NODE_COMPILE_CACHE'])
        config.env = { NODE_COMPILE_CACHE: join(cacheFolder(config.root), 'compiled'), ...config.env };
      useBothCores(project);

      vitest.config.reporters.push({
        onTestRunStart: (specifications) => prepareRun(project, specifications),
      });
      addReviewReporter(vitest);
    },
  };
}

/** vitest keeps a core for its main process, which idles through a run. Of two, as in most CI, that is half. */
function useBothCores({ config, vitest }: TestProject): void {
  // vitest 4 leaves the default unset. vitest 5 fills it in, and notes what the user gave.
  const given = config as { providedOptions?: { maxWorkers?: boolean }; fileParallelism?: boolean };
  const isChosen =
    given.providedOptions?.maxWorkers ?? Boolean(config.maxWorkers || vitest.config.maxWorkers);
  const isSerial = given.fileParallelism === false || vitest.config.watch || vitest.config.inspector.enabled;
  // Projects that run together have to agree on the number.
  if (availableParallelism() !== 2 || isChosen || isSerial || vitest.projects.length > 1) return;
  config.maxWorkers = vitest.config.maxWorkers = 2;
}
