import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { beginTest, fileLifetime, fileOutcome, type Lifetime } from './lifetimes.js';
import type { TestRunner } from './test-runner.js';

type Around = (hook: (run: () => Promise<void>) => Promise<void>) => void;

interface BunTest {
  aroundEach: Around;
  aroundAll: Around;
  beforeAll(hook: () => void): void;
  onTestFinished(hook: () => Promise<void>): void;
  expect: { getState(): { currentTestName?: string; testPath?: string } };
}

export function connectBun(): TestRunner | undefined {
  if (!process.versions['bun']) return undefined;
  const bun = createRequire(import.meta.url)('bun:test') as BunTest;
  // Outside `bun test` the module still loads, but adding a hook throws this message.
  if (/outside of the test runner/.test(refusalOf(() => bun.beforeAll(() => {})) ?? '')) return undefined;

  // Hooks from a preload serve every file. Without one they serve a single file, since Bun loads a module once.
  let isHooked = false;
  const hook = (): boolean =>
    !refusalOf(() => {
      bun.aroundEach(async (run) => {
        const { lifetime, end } = beginTest(bun.expect.getState().currentTestName ?? 'test');
        await lifetime.run(run).finally(() => end(false));
      });
      bun.aroundAll(async (run) => {
        await run().finally(() => {
          isHooked = false;
          return fileLifetime.end(fileOutcome(bun.expect.getState().testPath));
        });
      });
      isHooked = true;
    });
  hook();

  let current: Lifetime | undefined;
  return {
    findLifetime() {
      if (isHooked || hook()) return undefined;
      if (current && !current.hasEnded) return current;
      const name = bun.expect.getState().currentTestName;
      const test = beginTest(name ?? 'test');
      if (name !== undefined && !refusalOf(() => bun.onTestFinished(() => test.end(false))))
        return (current = test.lifetime);
      throw new Error(
        'Bun gives inkproof no way to check what this hook or concurrent test leaves open. ' +
          'Use Bun 1.5 or later, and add preload = ["inkproof/register"] under [test] in bunfig.toml.',
      );
    },
    updateSwitch() {
      if (process.platform === 'win32') return undefined;
      const isGiven = commandLine().some((word) => word === '-u' || word === '--update-snapshots');
      return { flag: '--update-snapshots', writes: isGiven ? 'all' : 'new' };
    },
    command: () => ({ words: ['bun', 'test'], file: bun.expect.getState().testPath ?? '.' }),
  };
}

/** Bun refuses a hook, by throwing, wherever it could not run it. */
function refusalOf(declare: () => void): string | undefined {
  try {
    declare();
    return undefined;
  } catch (error) {
    return String(error);
  }
}

/** Bun keeps its own arguments out of `process.argv`. */
function commandLine(): string[] {
  if (existsSync('/proc/self/cmdline')) return readFileSync('/proc/self/cmdline', 'utf8').split('\0');
  return execFileSync('ps', ['-o', 'args=', '-p', String(process.pid)], { encoding: 'utf8' }).split(/\s+/);
}
