import { AsyncResource, createHook } from 'node:async_hooks';
import { pathToFileURL } from 'node:url';
import { requireMembers } from '../members.js';
import { endFile, endFileAtExit } from './exit.js';
import { beginTest, fileLifetime, running } from './lifetimes.js';
import type { TestRunner } from './test-runner.js';

/*
 * node:test's public hooks cannot tell which of several tests opened a screen, and they run before the
 * hooks that a file declares later. So this wraps the class of its tests, suites and hooks.
 */

interface NodeTest extends AsyncResource {
  name: string;
  /** `null` for the file's root, and for a hook. */
  parent: NodeTest | null;
  /** The test, suite or root that a hook belongs to. */
  parentTest?: NodeTest | null;
  root: NodeTest;
  subtests: NodeTest[];
  error: unknown;
  finished: boolean;
  createHook(name: 'after', hook: () => void, options: object): unknown;
  run: (this: NodeTest, ...args: unknown[]) => Promise<void>;
  runHook: (this: NodeTest, name: string, ...args: unknown[]) => Promise<void>;
}

// Taken at import, before a test can mock it.
const { setImmediate } = globalThis;
const NODE_TEST = /^NativeModule test$/;
/** node:test loads its reporter when the first test is declared, and not for a script that only mocks. */
const REPORTER = /test_runner\/reporter\/(spec|tap|dot|junit)$/;
const UPDATE_FLAG = '--test-update-snapshots';

export function connectNodeTest(): TestRunner | undefined {
  // A test's own child processes inherit the variable, so a script that has it may never declare a test.
  const isRunnersChild = process.env['NODE_TEST_CONTEXT'] !== undefined;
  if (!isRunnersChild && !hasLoaded(NODE_TEST)) return undefined;
  endFileAtExit();

  let isWrapped = false;
  const firstTest = createHook({
    init(_id, type, _trigger, resource) {
      if (type !== 'Test' || isWrapped) return;
      isWrapped = true;
      firstTest.disable();
      wrapTests(resource);
    },
  }).enable();

  return {
    findLifetime() {
      // If every test was declared before inkproof was imported, their class has not been seen yet. A hook is
      // of the same class, so declaring an empty one reveals it.
      const isRunning = (): boolean => hasLoaded(isRunnersChild ? NODE_TEST : REPORTER);
      if (!isWrapped && isRunning()) process.getBuiltinModule('node:test').after(() => {});
      return undefined;
    },
    updateSwitch() {
      if (!('snapshot' in process.getBuiltinModule('node:test'))) return undefined;
      const flags = [...process.execArgv, ...(process.env['NODE_OPTIONS'] ?? '').split(/\s+/)];
      return { flag: UPDATE_FLAG, writes: flags.includes(UPDATE_FLAG) ? 'all' : 'new' };
    },
    command: () => ({ words: ['node', ...loadingFlags(), '--test'], file: process.argv[1] ?? '.' }),
  };
}

function hasLoaded(builtin: RegExp): boolean {
  const loaded = Reflect.get(process, 'moduleLoadList') as string[] | undefined;
  return loaded?.some((name) => builtin.test(name)) ?? false;
}

/** The flags that decide how the file loads. Node 24 passes some thirty defaults along with them. */
function loadingFlags(): string[] {
  const flags = process.execArgv.flatMap((flag, index, all) => {
    if (/^(-r|-C|--(import|require|conditions|env-file|(experimental-)?loader))$/.test(flag))
      return [`${{ '-r': '--require', '-C': '--conditions' }[flag] ?? flag}=${all[index + 1]}`];
    return /^--((import|require|conditions|env-file|loader)=|experimental-)/.test(flag) ? [flag] : [];
  });
  return [...new Set(flags)];
}

function wrapTests(resource: object): void {
  let prototype = Object.getPrototypeOf(resource) as NodeTest;
  while (prototype instanceof AsyncResource && Object.getPrototypeOf(prototype) !== AsyncResource.prototype)
    prototype = Object.getPrototypeOf(prototype) as NodeTest;
  requireMembers("node:test's Test", prototype, { function: ['run', 'runHook', 'createHook'] });
  const { run, runHook } = prototype;
  const tests = new WeakMap<NodeTest, ReturnType<typeof beginTest>>();
  const roots = new WeakSet<NodeTest>();

  // A suite has a `run` of its own, so only tests, hooks and the root come here.
  prototype.run = function (...args): Promise<void> {
    requireMembers("node:test's Test", this, { object: ['parent'] });
    const root = (this.parent ?? this.parentTest)?.root;
    if (root && !roots.has(root)) watchRoot(root, roots);
    if (!this.parent) return run.apply(this, args);
    const test = beginTest(this.name);
    tests.set(this, test);
    addAfterHook(this);
    return test.lifetime.run(() => run.apply(this, args));
  };

  // Each test and hook would otherwise go back to the context in which it was declared.
  prototype.runInAsyncScope = function (work, self, ...args) {
    const lifetime = running.getStore() ?? fileLifetime;
    const inLifetime = (): unknown => lifetime.run(() => Reflect.apply(work, self, args));
    return AsyncResource.prototype.runInAsyncScope.call(this, inLifetime) as never;
  };

  prototype.runHook = async function (name, ...args): Promise<void> {
    if (name !== 'before' && name !== 'after') return runHook.call(this, name, ...args);
    const test = tests.get(this);
    let failed = true;
    try {
      await (test?.lifetime ?? fileLifetime).run(() => runHook.call(this, name, ...args));
      failed = Boolean(this.error);
    } finally {
      if (name === 'after') await (roots.has(this) ? endFileAfter(this) : test?.end(failed));
    }
  };
}

/** Adds an empty `after` hook, because node:test calls `runHook` only for a test that has one. */
function addAfterHook(test: NodeTest): void {
  test.createHook('after', () => {}, { parent: test, hookType: 'after' });
}

function watchRoot(root: NodeTest, roots: WeakSet<NodeTest>): void {
  requireMembers("node:test's root", root, { object: ['subtests'], boolean: ['finished'] });
  roots.add(root);
  addAfterHook(root);
}

/** The root's hooks run whenever no test is left, and a file that awaits at its top level may declare more. */
async function endFileAfter(root: NodeTest): Promise<void> {
  const entry = process.argv[1];
  if (entry && /\.m?[jt]sx?$/.test(entry) && !process.mainModule)
    await import(pathToFileURL(entry).href).catch(() => {});
  // Code that awaited the last test declares the next one within this turn.
  await new Promise((resolve) => setImmediate(resolve));
  if (root.subtests.every((test) => test.finished)) await endFile(root.subtests.some((test) => test.error));
}
