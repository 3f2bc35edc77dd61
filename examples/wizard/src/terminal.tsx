import { render } from 'ink';
import { cancelled, exitCodeOf } from './outcome.js';
import type { Answers } from './project.js';
import type { Job } from './setup.js';
import { createWizardStore } from './store.js';
import { Wizard } from './Wizard.js';

/** Runs the set-up for a person, asking for each answer that was not given. Returns the exit code. */
export async function showWizard(job: Job, given: Partial<Answers>, signal: AbortSignal): Promise<number> {
  const store = createWizardStore({ ...job, ...given });
  const app = render(<Wizard store={store} />);
  const exited = app.waitUntilExit();
  if (signal.aborted) app.unmount();
  signal.addEventListener('abort', () => app.unmount());
  await exited;
  // Ctrl+C unmounts the screens at once, perhaps in the middle of a write.
  await store.getState().cancel();
  return exitCodeOf(store.getState().outcome ?? cancelled);
}
