import { requireMembers } from '../members.js';
import { shared } from '../shared.js';
import { beginTest, fileLifetime, fileOutcome, running } from './lifetimes.js';
import type { TestRunner, UpdateSwitch } from './test-runner.js';

/*
 * Jest's public hooks would run before those that the file declares later, and are refused once a test
 * has begun, which is when a CommonJS file imports inkproof. So this adds its hooks to jest-circus's state.
 */

interface Circus {
  currentlyRunningTest: JestTest | null;
  rootDescribeBlock: Block;
}

interface Block {
  type: 'describeBlock';
  children: (Block | JestTest)[];
  hooks: object[];
}

interface JestTest {
  type: 'test';
  name: string;
  concurrent: boolean;
  errors: unknown[];
  fn: (...args: unknown[]) => unknown;
}

interface ExpectState {
  testPath: string;
  snapshotState: { _updateSnapshot: UpdateSwitch['writes']; save(): unknown };
}

export function connectJest(): TestRunner | undefined {
  const key = Object.getOwnPropertySymbols(globalThis).find(
    (each) => each.description === 'JEST_STATE_SYMBOL',
  );
  if (!key) return undefined;
  const circus = Reflect.get(globalThis, key) as Circus;
  requireMembers("Jest's state", circus, {
    object: ['currentlyRunningTest', 'rootDescribeBlock.hooks', 'rootDescribeBlock.children'],
  });
  const { state } = Reflect.get(globalThis, Symbol.for('$$jest-matchers-object')) as { state: ExpectState };
  requireMembers("Jest's expect", state, {
    string: ['testPath', 'snapshotState._updateSnapshot'],
    function: ['snapshotState.save'],
  });
  const { testPath, snapshotState } = state;

  const root = circus.rootDescribeBlock;
  /**
   * The test that was running when inkproof loaded. Jest has already listed its hooks, so ours will not run
   * for it.
   */
  const unhooked = circus.currentlyRunningTest;
  let current: ReturnType<typeof beginTest> | undefined;
  let hasFailed = false;
  keepHooksLast(root, {
    beforeAll: () => testsIn(root).forEach((test) => test.concurrent && wrapConcurrent(test)),
    async afterEach() {
      const [test, failed] = [current, Boolean(circus.currentlyRunningTest?.errors.length)];
      current = undefined;
      hasFailed ||= failed;
      await test?.end(failed);
    },
    afterAll: () => fileLifetime.end(fileOutcome(testPath, hasFailed)),
  });

  // This is Jest's last call into the file, and the only one that a late import can still count on.
  const save = snapshotState.save.bind(snapshotState);
  snapshotState.save = (): unknown => {
    try {
      fileLifetime.endNow(fileOutcome(testPath, hasFailed));
    } finally {
      // The worker goes on to other files. Left enabled, the async storage would keep this file's context in
      // memory.
      running.disable();
      for (const release of releases) release();
    }
    return save();
  };

  return {
    findLifetime() {
      const test = circus.currentlyRunningTest;
      if (!test || test === unhooked || test.concurrent) return undefined;
      return (current ??= beginTest(test.name)).lifetime;
    },
    updateSwitch: () => ({ flag: '--updateSnapshot', writes: snapshotState._updateSnapshot }),
    command: () => ({
      variables: 'NODE_OPTIONS=--experimental-vm-modules',
      words: ['jest'],
      isDependency: true,
      file: testPath,
    }),
  };
}

/** Jest loads inkproof afresh for each file, but Node's own modules only once. `release` undoes changes to those. */
export function releaseWithJestFile(release: () => void): void {
  releases.unshift(release);
}

const releases = shared<(() => void)[]>('jest-releases', () => []);

function keepHooksLast(root: Block, hooks: Record<string, () => unknown>): void {
  const ours = Object.entries(hooks).map(([type, fn]) => ({
    type,
    fn,
    parent: root,
    asyncError: new Error(),
  }));
  root.hooks.push(...ours);
  Object.defineProperty(root.hooks, 'push', {
    value: (hook: object) => root.hooks.splice(-ours.length, 0, hook),
  });
}

function testsIn(block: Block): JestTest[] {
  return block.children.flatMap((child) => (child.type === 'test' ? child : testsIn(child)));
}

/** Jest runs no hooks around a concurrent test. */
function wrapConcurrent(test: JestTest): void {
  const { fn } = test;
  // One that takes a `done` callback has no promise to follow, so the file's lifetime serves it.
  if (!fn || fn.length > 0) return;
  test.fn = async function (this: unknown): Promise<void> {
    const { lifetime, end } = beginTest(test.name);
    try {
      await lifetime.run(() => fn.call(this));
    } catch (error) {
      await end(true).catch((another: unknown) => test.errors.push(another));
      throw error;
    }
    await end(false);
  };
}
