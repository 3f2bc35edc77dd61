import { shared } from '../shared.js';
import { connectAva } from './ava.js';
import { connectBun } from './bun.js';
import { endFileAtExit } from './exit.js';
import { hostProcess } from './host.js';
import { connectJest } from './jest.js';
import { fileLifetime, type Lifetime, running } from './lifetimes.js';
import { connectNodeTest } from './node-test.js';
import type { TestRunner } from './test-runner.js';
import { isVitest } from './vitest.js';

const connection = shared<{ runner?: TestRunner | undefined; endsAtExit?: true }>('runner', () => ({}));

/**
 * Hooks into the test runner that this process belongs to, if that is not vitest, which has the plugin.
 * It may be called again, since a runner may not have started when `inkproof/register` loads.
 */
export function connectRunner(): TestRunner | undefined {
  if (isVitest()) return undefined;
  // Only Jest gives a test file a copy of `process`, so this detects Jest even before it has set up its state.
  if (process !== hostProcess) return (connection.runner ??= connectJest());
  return (connection.runner ??= connectAva() ?? connectBun() ?? connectNodeTest());
}

/** The lifetime that owns what is opened now. */
export function currentLifetime(): Lifetime | undefined {
  const entered = running.getStore();
  if (isVitest() || (entered && !entered.hasEnded)) return entered;
  const runner = connectRunner();
  if (!runner && !connection.endsAtExit) {
    connection.endsAtExit = true;
    endFileAtExit();
  }
  return runner?.findLifetime?.() ?? fileLifetime;
}
