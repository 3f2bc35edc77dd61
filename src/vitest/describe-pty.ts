import { describe, it, type SuiteFactory } from 'vitest';
import { isCi } from '../host/environment.js';
import { loadPty } from '../process/pty/native.js';

/**
 * Defines a suite that needs a pseudo-terminal, for `spawnScreen`. Without one, the suite is skipped with the
 * reason, and in CI it fails.
 */
export function describePty(name: string, suite: SuiteFactory): void {
  try {
    loadPty();
  } catch (error) {
    if (isCi()) {
      describe(name, () => it('needs a PTY', () => Promise.reject(error as Error)));
    } else {
      // The default reporter doesn't show the names of skipped suites.
      console.warn(`Skipped "${name}". ${(error as Error).message}`);
      describe.skip(`${name} (${(error as Error).message})`, suite);
    }
    return;
  }
  describe(name, suite);
}
