// Runs before each test file, and before anything of the app's has loaded.
import { inject } from 'vitest';
import { pinEnvironment } from '../host/environment.js';
import { closeAfterEach } from './lifetimes/hooks.js';
import './matchers/register.js';
import type { RunSettings } from './run/projects.js';

const settings = inject('inkproof' as never) as RunSettings | undefined;
if (settings) {
  process.env['INKPROOF_RUN_ID'] = settings.id;
  process.env['INKPROOF_PROJECT_ROOT'] = settings.root;
}
pinEnvironment(settings?.ownVariables);
closeAfterEach(settings?.lateFailures);
