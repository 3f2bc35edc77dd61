import { randomUUID } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vitest/config';
import { addReviewReporter } from './reporter.js';

// Brings the matchers' types to every project whose config is type-checked.
export type { describePty } from './index.js';

/** What the plugin hands to each worker. */
export interface RunSettings {
  /** New for each run, watch mode's reruns included. */
  runId: string;
  /** The names in the project's own `test.env`, which win over the pinned ones. */
  ownVariables: string[];
}

/** The whole set-up for `vitest.config.ts`: `plugins: [inkproof()]`. */
export function inkproof(): Plugin {
  let ownVariables: string[] = [];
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
      // Threads take their time zone from the main process.
      if (/threads/i.test(project.config.pool) && !ownVariables.includes('TZ')) process.env['TZ'] = 'UTC';
      const provide = (): void =>
        project.provide(
          'inkproof' as never,
          { runId: randomUUID(), ownVariables } satisfies RunSettings as never,
        );
      provide();
      vitest.config.reporters.push({ onWatcherRerun: provide });
      addReviewReporter(vitest);
    },
  };
}
