import module from 'node:module';
import { aroundAll, aroundEach } from 'vitest';
import { pinEnvironment } from '../screen/environment.js';
import { runThenClose } from '../screen/lifetime.js';
import './index.js';
import type { RunSettings } from './plugin.js';
import { runningTest } from './to-match-ndjson.js';

/** Runs before each test file, and before anything of the app's has loaded. */
export function prepareFile(settings: RunSettings | undefined): void {
  if (settings)
    Object.assign(process.env, { INKPROOF_RUN_ID: settings.runId, INKPROOF_PROJECT_ROOT: settings.root });
  pinEnvironment(settings?.ownVariables);

  // vitest reads the first parameter's source for fixture names, so it has to be a pattern.
  // oxlint-disable-next-line no-empty-pattern
  aroundAll(async (runFile, {}, file) => {
    await runThenClose(runFile, () => ({ name: file.name, failed: false }));
    // vitest 4 stops a worker before Node has written its compile cache.
    (module as { flushCompileCache?: () => void }).flushCompileCache?.();
  });

  aroundEach((runTest, { task }) =>
    runningTest.run(task, () =>
      runThenClose(runTest, () => ({ name: task.fullName, failed: task.result?.state === 'fail' })),
    ),
  );
}
