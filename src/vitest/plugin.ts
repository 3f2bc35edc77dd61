import type { Plugin } from 'vitest/config';
import type { Vitest } from 'vitest/node';
import { meetThroughReporters, meetThroughSpecifications } from '../host/runners/vitest.js';
import { rejectUnknownOptions } from '../messages/suggest.js';
import { joinRun } from './run/join.js';
import { allowOwnFiles, GLOBAL_SETUP_FILE, PLUGIN_NAME, SETUP_FILE } from './run/projects.js';
import { requireSupportedVersions } from './versions.js';

// Brings the matchers' types to every project whose config is type-checked.
export type { describePty } from './index.js';

/** Configures the plugin. */
export interface PluginOptions {
  /**
   * Reuses workers between files that use screens, on vitest 4 and later. They run several times as fast, and
   * each file still gets the result that it would get in a fresh worker.
   * @default true
   */
  warm?: boolean;
}

/**
 * Sets vitest up for inkproof, as in `plugins: [inkproof()]`. It pins the environment, keeps workers warm,
 * adds the matchers, closes screens after their test and writes the review page. In the root config, it
 * applies to every project.
 */
export function inkproof(options: PluginOptions = {}): Plugin {
  if ('bundle' in options) throw new TypeError('inkproof() does not bundle packages. Remove "bundle".');
  rejectUnknownOptions('inkproof()', options, ['warm']);
  const joinStarted = (vitest: Vitest): Promise<void> => joinRun(vitest, { isStarted: true });
  const api = { join: joinStarted, isWarm: options.warm !== false, hasTimeout: false };

  return {
    name: PLUGIN_NAME,
    api,
    async config(config): Promise<void> {
      await requireSupportedVersions(config.root ?? '.');
      const test = (config.test ??= {});
      api.hasTimeout ||= test.testTimeout !== undefined;
      // First and in order, so that the environment is pinned before a set-up file of the project's loads Ink.
      test.setupFiles = withFirst(SETUP_FILE, test.setupFiles);
      test.sequence = { setupFiles: 'list', ...test.sequence };

      // vitest calls `configureVitest` only from 3.1 on, and never for a root that has projects.
      test.globalSetup = withFirst(GLOBAL_SETUP_FILE, test.globalSetup);
      await meetThroughSpecifications(joinStarted);
      if (process.argv.some((word) => /^--merge-?reports/i.test(word)))
        await meetThroughReporters(joinStarted);
    },
    configResolved: allowOwnFiles,
    configureVitest: ({ vitest }) => void joinRun(vitest, { isStarted: false }),
  };
}

/** A project that extends the root and lists the plugin too passes through here twice. */
function withFirst(file: string, files: string | string[] = []): string[] {
  return [...new Set([file, files].flat())];
}
