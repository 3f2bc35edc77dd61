import { expect, inject, vi } from 'vitest';
import { hideVariables, isCi, pinEnvironment } from '../host/environment.js';
import { runnerMocks } from '../host/runners/mocks.js';
import { closeAfterEach } from './lifetimes/hooks.js';
import './matchers/register.js';
import type { RunSettings } from './run/projects.js';
import { recordSnapshots } from './snapshots/record.js';

/** Runs before each test file, and before anything of the app's has loaded. */
export function prepareFile(): void {
  const settings = inject('inkproof' as never) as RunSettings | undefined;
  hideVariables({
    ...(settings && { INKPROOF_RUN_ID: settings.id, INKPROOF_PROJECT_ROOT: settings.root }),
    ...(isCi() && { INKPROOF_CI: '1' }),
  });
  const usesScreens = !settings?.plainFiles.includes(expect.getState().testPath ?? '');
  if (usesScreens) {
    pinEnvironment(settings?.ownVariables);
    if (settings?.testTimeout) vi.setConfig({ testTimeout: settings.testTimeout });
  }
  runnerMocks.create = () => vi.fn(() => {});
  closeAfterEach(settings?.lateFailures);
  recordSnapshots(usesScreens);
}
