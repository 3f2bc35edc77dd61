// Every private member of vitest's that inkproof uses. Screens load this file under any runner, so
// it imports only types from vitest.
/* oxlint-disable no-restricted-imports */
import type { MatcherState, RunnerTask, RunnerTestCase, RunnerTestFile } from 'vitest';
import type { Reporter, TestModule, TestProject, TestSpecification, Vitest } from 'vitest/node';
import { requireMembers } from '../members.js';
import type { UpdateMode } from './test-runner.js';

/** Whether `--update` and CI let this run write snapshots. */
export function updateModeOf({ snapshotState }: MatcherState): UpdateMode {
  requireMembers("vitest's snapshot state", snapshotState, { string: ['_updateSnapshot'] });
  return Reflect.get(snapshotState, '_updateSnapshot') as UpdateMode;
}

/** Adds one to a line of the summary, such as "Snapshots 1 written". */
export function countSnapshot(
  { snapshotState }: MatcherState,
  line: 'added' | 'updated' | 'unmatched',
  test: RunnerTestCase | undefined,
): void {
  const count: unknown = snapshotState[line];
  // vitest 2.1 has one number for the file. Later versions count by test, so that a retry starts afresh.
  if (typeof count === 'number') return void Reflect.set(snapshotState, line, count + 1);
  requireMembers("vitest's snapshot state", snapshotState, { function: [`${line}.increment`] });
  snapshotState[line].increment(test?.id ?? '');
}

/** The test that called a matcher. Old versions don't say, and then it is the one that started last. */
export function testOfMatcher(state: MatcherState): RunnerTestCase | undefined {
  if ('task' in state) return state.task as RunnerTestCase | undefined;
  requireMembers('the global object', globalThis, { object: ['__vitest_worker__.current'] });
  const task = Reflect.get(globalThis, '__vitest_worker__').current as RunnerTask;
  return task.type === 'suite' ? undefined : task;
}

/** If the test forgets to await a check, it still ends after it, so that a failure fails the run. */
export function endAfter(test: RunnerTestCase | undefined, check: Promise<unknown>): void {
  if (test) (test.promises ??= []).push(check.catch(() => {}));
}

/** The lists that `onTestFinished` and `onTestFailed` add to. Each exists only once it has a function. */
export function lastHooksOf(task: RunnerTask): ((...args: never[]) => unknown)[][] {
  return ['onFinished', 'onFailed'].map((name) => Reflect.get(task, name) ?? []);
}

/** The path of a test file from its project's root. */
export function relativePathOf(module: TestModule): string {
  if (module.relativeModuleId) return module.relativeModuleId;
  requireMembers("vitest's test module", module, { string: ['task.name'] });
  return (Reflect.get(module, 'task') as RunnerTestFile).name;
}

/** What a test file's own task was told to pass on. Before vitest 3.1, a module does not offer it. */
export function metaOf(module: TestModule): RunnerTestFile['meta'] {
  requireMembers("vitest's test module", module, { object: ['task.meta'] });
  return (Reflect.get(module, 'task') as RunnerTestFile).meta;
}

/** Gives a file's task the shape that vitest 3 and later hand to reporters. */
export function moduleOf(vitest: Vitest, file: RunnerTestFile): TestModule {
  requireMembers('vitest', vitest, { function: ['state.getReportedEntity'] });
  return vitest.state.getReportedEntity(file) as TestModule;
}

/** Every test file that the config covers, whether or not this run has it. */
export function globTestFiles(vitest: Vitest): Promise<TestSpecification[]> {
  const name = 'globTestSpecifications' in vitest ? 'globTestSpecifications' : 'globTestSpecs';
  requireMembers('vitest', vitest, { function: [name] });
  return vitest[name as 'globTestSpecifications']();
}

/** The `-t` filter, which watch mode can change. */
export function namePatternOf(vitest: Vitest): RegExp | undefined {
  if (typeof vitest.getGlobalTestNamePattern === 'function') return vitest.getGlobalTestNamePattern();
  requireMembers('vitest', vitest, { object: ['configOverride'] });
  return (Reflect.get(vitest, 'configOverride') as { testNamePattern?: RegExp }).testNamePattern;
}

export function viteOf(owner: Vitest | TestProject): Vitest['vite'] {
  const name = 'vite' in owner ? 'vite' : 'server';
  requireMembers('vitest', owner, { object: [`${name}.config`] });
  return owner[name as 'vite'];
}

/** The specifications of the run that has started, for a reporter that was added too late to be given them. */
export function specificationsOf(vitest: Vitest): TestSpecification[] {
  const name = 'getModuleSpecifications' in vitest ? 'getModuleSpecifications' : 'getFileWorkspaceSpecs';
  requireMembers('vitest', vitest, { function: [name, 'state.getPaths'] });
  return vitest.state.getPaths().flatMap((path) => vitest[name as 'getModuleSpecifications'](path));
}

/** In vitest 2.1 a specification's `project` is not one of `vitest.projects`, but its member `0` is. */
export function projectOf(specification: TestSpecification): TestProject {
  return (specification as { 0?: TestProject })[0] ?? specification.project;
}

/** Whether several of a project's test files run in one process, with one set of variables. */
export function sharesWorkers({ config }: TestProject): boolean {
  // Before version 4, each pool has options of its own.
  const own = (config as { poolOptions?: Record<string, Record<string, unknown>> }).poolOptions?.[
    config.pool
  ];
  return (
    config.pool.startsWith('vm') ||
    !(own?.['isolate'] ?? config.isolate) ||
    Boolean(own?.['singleFork'] ?? own?.['singleThread'])
  );
}

/** Makes one of vitest's workers start from another file, and gives the file that it had. */
export function swapEntry(worker: object, entry: string): string {
  requireMembers("vitest's pool worker", worker, { string: ['entrypoint'] });
  const original = Reflect.get(worker, 'entrypoint') as string;
  Reflect.set(worker, 'entrypoint', entry);
  return original;
}

/** Whether the user, and not vitest's default, chose the number of workers. */
export function hasChosenWorkers(vitest: Vitest, { config }: TestProject): boolean {
  // vitest 5 fills the default in, and notes what the user gave. Earlier versions leave it unset.
  const { providedOptions } = config as { providedOptions?: { maxWorkers?: boolean } };
  return providedOptions?.maxWorkers ?? Boolean(config.maxWorkers || vitest.config.maxWorkers);
}

/** Puts a reporter first. Once vitest has started, it no longer reads its reporters from the config. */
export function addReporter(vitest: Vitest, reporter: Reporter, isStarted: boolean): void {
  vitest.config.reporters.unshift(reporter);
  if (!isStarted) return;
  requireMembers('vitest', vitest, { object: ['reporters'] });
  // A new list, since vitest may be part of the way through the old one.
  Reflect.set(vitest, 'reporters', [reporter, ...Reflect.get(vitest, 'reporters')]);
}

/**
 * Has vitest evaluate the files that match, in a project whose config is already resolved. Left to Node,
 * a set-up file would run once in a worker, and not once for each test file.
 */
export function inlineFiles(project: TestProject, pattern: RegExp): void {
  const path = 'vitenode' in project ? 'vitenode.options.deps' : '_resolver.options';
  requireMembers("vitest's project", project, { object: [path, `${path}.moduleDirectories`] });
  const deps = path.split('.').reduce<unknown>((value, key) => Reflect.get(Object(value), key), project) as {
    inline?: true | unknown[];
  };
  if (deps.inline !== true) deps.inline = [...(deps.inline ?? []), pattern];
}

/** Early releases of vitest 2.1 leave a set-up file in node_modules to Node, even one that the config names. */
export function inlinesSetupFiles(project: TestProject): boolean {
  return !('vitenode' in project) || 'inlineFiles' in Object(project.config.server.deps);
}

/** vitest loads a dynamic import through its main process, which no hook here can see. */
export function loadingModules(): string[] {
  const worker = Reflect.get(globalThis, '__vitest_worker__') as VitestWorker | undefined;
  if (!worker) return [];
  // vitest 2 and 3 keep all of this in one map.
  const { moduleCache, evaluatedModules, resolvingModules = [] } = worker;
  if (!moduleCache)
    requireMembers("vitest's worker", worker, {
      object: ['resolvingModules', 'evaluatedModules.idToModuleMap'],
    });
  const ids = [...resolvingModules];
  for (const [id, module] of moduleCache ?? evaluatedModules!.idToModuleMap)
    if (module.resolving || (module.promise && !module.evaluated)) ids.push(id);
  return ids;
}

type VitestModules = Map<string, { promise?: unknown; evaluated?: boolean; resolving?: boolean }>;

interface VitestWorker {
  moduleCache?: VitestModules;
  resolvingModules?: Set<string>;
  evaluatedModules?: { idToModuleMap: VitestModules };
}

export function isVitest(): boolean {
  return '__vitest_worker__' in globalThis;
}

type Meet = (vitest: Vitest) => unknown;

/**
 * vitest 2.1 hands its instance to no plugin and no global set-up. Each run starts by serializing its
 * specifications for the reporters, and a specification's first item is its project.
 */
export async function meetThroughSpecifications(meet: Meet): Promise<void> {
  const node = await import('vitest/node');
  // Later versions export the class as a type alone.
  if (!('TestSpecification' in node)) return;
  requireMembers('vitest/node', node, { function: ['TestSpecification.prototype.toJSON'] });
  callBefore((node.TestSpecification as { prototype: object }).prototype, 'toJSON', function (this: unknown) {
    requireMembers("vitest's specification", this, { object: ['0.ctx'] });
    void meet((this as [{ ctx: Vitest }])[0].ctx);
  });
}

/** A merge of reports runs no global set-up, but each of vitest's own reporters is told of the instance. */
export async function meetThroughReporters(meet: Meet): Promise<void> {
  let entry: object = await import('vitest/node');
  if (!('ReportersMap' in entry)) entry = await importOldEntry('reporters');
  requireMembers('vitest', entry, { object: ['ReportersMap'] });
  for (const { prototype } of Object.values<{ prototype: object }>(Reflect.get(entry, 'ReportersMap')))
    if ('onInit' in prototype) callBefore(prototype, 'onInit', meet);
}

/** An entry that vitest 5 no longer has. Its name is computed, so that Vite doesn't try to resolve it there. */
export function importOldEntry(name: 'reporters' | 'suite'): Promise<object> {
  const specifier = `vitest/${name}`;
  return import(/* @vite-ignore */ specifier) as Promise<object>;
}

function callBefore(prototype: object, name: string, first: (...args: never[]) => unknown): void {
  const original = Reflect.get(prototype, name) as (...args: unknown[]) => unknown;
  Reflect.set(prototype, name, function (this: unknown, ...args: unknown[]) {
    const waiting: unknown = Reflect.apply(first, this, args);
    const result = original.apply(this, args);
    return waiting instanceof Promise ? waiting.then(() => result) : result;
  });
}
