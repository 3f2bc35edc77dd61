import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { requireMembers } from '../members.js';
import { endFileAtExit } from './exit.js';
import { beginTest, fileLifetime, fileOutcome } from './lifetimes.js';
import type { TestRunner } from './test-runner.js';

/*
 * AVA's public hooks won't do. Its tests run at once and a hook cannot tell which of them opened a screen,
 * and declaring a hook starts the run before the file has declared its tests. So this wraps its `Runner`.
 */

interface AvaRunner {
  file: string;
  runTest: (this: AvaRunner, task: { title: string }, context: unknown) => Promise<boolean>;
  runHooks(tasks: object[], context: unknown, options: { titleSuffix: string }): Promise<boolean>;
  /** The first thing that AVA awaits once the file's tests and hooks have run. */
  saveSnapshotState: (this: AvaRunner) => Promise<unknown>;
}

interface AvaOptions {
  file: string;
  updateSnapshots?: boolean;
  recordNewSnapshots?: boolean;
}

export function connectAva(): TestRunner | undefined {
  // This is the entry of AVA's worker threads and of its child processes alike.
  const entry = process.argv[1] ?? '';
  if (!/[\\/]ava[^\\/]*[\\/]lib[\\/]worker[\\/]base\.js$/.test(entry)) return undefined;
  if (!process.features.require_module)
    throw new Error(`Under AVA, inkproof needs Node 20.19, or 22.12 or later. This is ${process.version}.`);
  const require = createRequire(entry);
  wrapRunner(
    (require(join(entry, '../../runner.js')) as { default: { prototype: AvaRunner } }).default.prototype,
  );
  endFileAtExit();

  const readOptions = (): AvaOptions => {
    const name = existsSync(join(dirname(entry), 'options.cjs')) ? './options.cjs' : './options.js';
    const options = (require(name) as { get(): AvaOptions }).get();
    requireMembers("AVA's options", options, { string: ['file'], boolean: ['recordNewSnapshots'] });
    return options;
  };
  return {
    updateSwitch() {
      const { updateSnapshots, recordNewSnapshots } = readOptions();
      const writes = updateSnapshots ? 'all' : recordNewSnapshots ? 'new' : 'none';
      return { flag: '--update-snapshots', writes };
    },
    command: () => ({ words: ['ava'], isDependency: true, file: readOptions().file }),
  };
}

function wrapRunner(prototype: AvaRunner): void {
  requireMembers("AVA's runner", prototype, { function: ['runTest', 'runHooks', 'saveSnapshotState'] });
  const { runTest, saveSnapshotState } = prototype;
  let hasFailed = false;

  prototype.runTest = async function (task, context): Promise<boolean> {
    const test = beginTest(task.title);
    const passed = await test.lifetime.run(() => runTest.call(this, task, context));
    const closed = await reportAsHook(this, 'afterEach', task.title, test.end(!passed));
    hasFailed ||= !passed || !closed;
    return passed && closed;
  };

  prototype.saveSnapshotState = async function (): Promise<unknown> {
    const outcome = fileOutcome(this.file, hasFailed);
    await reportAsHook(this, 'after', outcome.name, fileLifetime.end(outcome));
    return saveSnapshotState.call(this);
  };
}

/** Resolves to whether the closing went well. If not, AVA shows the error as that of a hook. */
function reportAsHook(
  runner: AvaRunner,
  type: 'afterEach' | 'after',
  title: string,
  closing: Promise<void>,
): Promise<boolean> {
  return closing.then(
    () => true,
    (error: unknown) => {
      const implementation = (): Promise<never> => Promise.reject(error);
      const task = { title: 'inkproof clean-up', implementation, args: [], metadata: { type, always: true } };
      return runner.runHooks([task], undefined, { titleSuffix: ` for ${title}` });
    },
  );
}
