// vitest has `aroundAll` and `aroundEach` from 4.1 on. For earlier versions they are built here: a wrapper
// is started from a plain hook, and each later hook and test is called in the async context that it made.
import { AsyncLocalStorage } from 'node:async_hooks';
import * as vitest from 'vitest';
import type { RunnerTask, RunnerTestCase, RunnerTestSuite, TestContext } from 'vitest';
import { importOldEntry, lastHooksOf } from '../../host/runners/vitest.js';

/** Code that runs around a test or a suite. It has to call `run` before its first `await`. */
type Wrapper<Task> = (run: () => Promise<void>, task: Task) => Promise<void>;
type Hook = (...args: never[]) => unknown;

/** The part of `vitest/suite` that reads and replaces what was collected. */
interface Collected {
  getHooks(suite: RunnerTestSuite): Record<'beforeAll' | 'afterAll' | 'beforeEach' | 'afterEach', Hook[]>;
  getFn(test: RunnerTestCase): Hook | undefined;
  setFn(test: RunnerTestCase, body: Hook): void;
}
const collected = 'aroundEach' in vitest ? undefined : ((await importOldEntry('suite')) as Collected);

/** Wraps the suite that is being collected, with all its hooks. Call it before the suite adds any. */
export function aroundSuite(wrapper: Wrapper<RunnerTestSuite>): void {
  // vitest reads the first parameter's source for fixture names, so it has to be a pattern.
  // oxlint-disable-next-line no-empty-pattern
  if (!collected) return vitest.aroundAll((run, {}, suite) => wrapper(run, suite));

  onSuiteStart(collected, (suite) => {
    const end = start(wrapper, suite);
    endAfterLastHook(collected.getHooks(suite), async () => {
      // Before vitest 3.1, a test that skips itself runs no later hook.
      for (const test of testsOf(suite)) await running.get(test)?.end();
      await end();
    });
  });
}

/** Wraps each attempt at each test of the suite that is being collected, with its hooks and fixtures. */
export function aroundTest(wrapper: Wrapper<RunnerTestCase>): void {
  if (!collected) return vitest.aroundEach((run, { task }) => wrapper(run, task));

  onSuiteStart(collected, (suite) => {
    const begin = ({ task, onTestFinished }: TestContext): Promise<void> | void => {
      // Early releases of vitest 2.1 call `onTestFinished` only after the last attempt.
      const earlier = running.get(task)?.end();
      if (earlier) return earlier.then(() => begin(task.context));
      // vitest runs these callbacks in reverse order, so this one, which is added first, runs last.
      onTestFinished(start(wrapper, task), 0);
    };
    // The hook is added directly, because `beforeEach()` would set up automatic fixtures before it.
    collected.getHooks(suite).beforeEach.unshift(begin);
  });
}

/** Calls `first` once each test has started, and awaits `last` before its result goes to the reporters. */
export function duringTest(first: () => void, last: (test: RunnerTestCase) => Promise<void>): void {
  if (!collected) {
    vitest.beforeEach(first);
    return aroundTest((run, task) => run().finally(() => last(task)));
  }
  onSuiteStart(collected, (suite) => {
    // They are added directly, because `afterEach()` would try once more to set up a fixture that has failed.
    const { beforeEach, afterEach } = collected.getHooks(suite);
    beforeEach.unshift(first);
    afterEach.unshift(({ task }: TestContext) => last(task));
  });
}

interface Running {
  enter: ReturnType<typeof AsyncLocalStorage.snapshot>;
  end(): Promise<void>;
}
const running = new WeakMap<RunnerTask, Running>();

/** Runs a wrapper up to its call of `run`. The returned function lets that call return, and awaits the rest. */
function start<Task extends RunnerTask>(wrapper: Wrapper<Task>, task: Task): () => Promise<void> {
  let release: (() => void) | undefined;
  const end = async (): Promise<void> => {
    if (!release) return;
    release();
    release = undefined;
    running.delete(task);
    await wrapped;
  };
  const run = (): Promise<void> => {
    running.set(task, { enter: AsyncLocalStorage.snapshot(), end });
    return new Promise((resolve) => (release = resolve));
  };
  const wrapped = within(task, () => wrapper(run, task));
  return end;
}

/** Calls `work` in the context of the nearest wrapper around a task. */
function within<T>(task: RunnerTask, work: () => T): T {
  const own = running.get(task);
  if (own) return own.enter(work);
  return task === task.file ? work() : within(task.suite ?? task.file, work);
}

function onSuiteStart(api: Collected, listener: (suite: RunnerTestSuite) => void): void {
  const hook = (suite: RunnerTestSuite): void => {
    if (!bound.has(suite.file)) bindSuite(api, suite.file);
    bound.add(suite.file);
    listener(suite);
  };
  // These versions pass the suite as the first argument.
  vitest.beforeAll(hook as Hook as () => void);
}
const bound = new WeakSet<RunnerTestSuite | Hook>();

function bindSuite(api: Collected, suite: RunnerTestSuite): void {
  const { beforeAll, afterAll, beforeEach, afterEach } = api.getHooks(suite);
  for (const hooks of [beforeAll, afterAll]) replaceEach(hooks, (hook) => bind(hook, () => suite));
  for (const hooks of [beforeEach, afterEach])
    replaceEach(hooks, (hook) => bind(hook, (context) => (context as TestContext).task));
  for (const task of suite.tasks) {
    if (task.type === 'suite') bindSuite(api, task);
    else bindTest(api, task);
  }
}

function bindTest(api: Collected, test: RunnerTestCase): void {
  const body = api.getFn(test);
  if (body)
    api.setFn(
      test,
      bind(body, () => test),
    );
}

/** A hook may return its clean-up or call `onTestFinished`, and those functions belong to the same task. */
function bind(hook: Hook, taskOf: (first: unknown) => RunnerTask): Hook {
  const inTask: Hook = async (...args) => {
    const task = taskOf(args[0]);
    try {
      const result = await within(task, () => hook(...args));
      return typeof result === 'function' ? bind(result as Hook, () => task) : result;
    } finally {
      for (const hooks of lastHooksOf(task))
        replaceEach(hooks, (last) => (bound.has(last) ? last : bind(last, () => task)));
    }
  };
  bound.add(inTask);
  return inTask;
}

/** Calls `end` after the last `afterAll` hook or `beforeAll` clean-up, in whichever order vitest runs them. */
function endAfterLastHook(hooks: ReturnType<Collected['getHooks']>, end: () => Promise<void>): void {
  hooks.afterAll.push(() => {});
  const afterAllCount = hooks.afterAll.length;
  let left = afterAllCount;
  const counted =
    (hook: Hook): Hook =>
    async (...args) => {
      try {
        await hook(...args);
      } catch (error) {
        // vitest skips the remaining hooks after an error, so end now. The hook's error already fails the suite.
        await end().catch(() => {});
        throw error;
      }
      if (--left === 0) await end();
    };
  replaceEach(hooks.afterAll, counted);
  replaceEach(hooks.beforeAll, (hook) => async (...args) => {
    try {
      const result = await hook(...args);
      if (typeof result !== 'function') return result;
      left++;
      return counted(result as Hook);
    } catch (error) {
      // When a `beforeAll` hook throws, vitest never runs the clean-ups that earlier hooks returned.
      left = afterAllCount;
      throw error;
    }
  });
}

/**
 * Changes the list in place, since vitest may be iterating over it. Each hook's properties are copied,
 * because vitest stores the timeout there.
 */
function replaceEach(hooks: Hook[], replace: (hook: Hook) => Hook): void {
  for (const [at, hook] of hooks.entries()) hooks[at] = Object.assign(replace(hook), hook);
}

function testsOf(task: RunnerTask): RunnerTask[] {
  return task.type === 'suite' ? task.tasks.flatMap(testsOf) : [task];
}
