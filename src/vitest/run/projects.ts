import { availableParallelism } from 'node:os';
import { sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vitest/config';
import type { TestProject, TestSpecification, Vitest } from 'vitest/node';
import {
  hasChosenWorkers,
  inlineFiles,
  inlinesSetupFiles,
  projectOf,
  sharesWorkers,
  viteOf,
} from '../../host/runners/vitest.js';
import { cached } from '../../json/cached.js';
import { WarmPool } from '../warm/pool.js';
import { findWorkerClass } from '../warm/suitability.js';
import { findScreenFiles } from './screen-files.js';

export const PLUGIN_NAME = 'inkproof';
export const SETUP_FILE = pathOf('../setup.js');
export const GLOBAL_SETUP_FILE = pathOf('global-setup.js');

/** vitest's 5 s are wall time, which a busy machine uses up. Each step has a limit of its own that counts only work. */
const SCREEN_TEST_TIMEOUT = 60_000;

/** What is the same for every test file of a run. Each rerun in watch mode gets a new one. */
export interface Run {
  id: string;
  /** A temporary folder, in which the workers note what each golden has to hold. */
  claims: string;
  /** A temporary file, for what fails after vitest has stopped listening. */
  lateFailures: string;
}

/** What the plugin hands to each worker. */
export interface RunSettings extends Run {
  /** The root of the project that the test file belongs to. */
  root: string;
  /** The names in the user's own `test.env`, which win over the pinned ones. */
  ownVariables: string[];
  /** The test files that use no screen. Their environment is left as it is. */
  plainFiles: string[];
  /** The limit for a test in the other files, unless the user has chosen one. */
  testTimeout?: number;
}

export function pluginOf({ plugins }: { plugins: readonly Plugin[] }): Plugin | undefined {
  return plugins.find(({ name }) => name === PLUGIN_NAME);
}

/** Sets up each project that lists the plugin, or every project if the root does. */
export async function prepareProjects(
  vitest: Vitest,
  run: Run,
  specifications: readonly TestSpecification[],
): Promise<void> {
  const atRoot = pluginOf(viteOf(vitest).config);
  for (const project of vitest.projects) {
    const { config } = project;
    const own = pluginOf(viteOf(project).config);
    // The set-up needs Node, so it cannot run in a browser.
    if (!own && (!atRoot || config.browser.enabled)) continue;
    addSetupFile(project);
    useBothCores(vitest, project);

    const tests = specifications.filter((each) => projectOf(each) === project && each.pool === config.pool);
    const files = vitest.config.mergeReports ? [] : tests.map(({ moduleId }) => moduleId);
    const screenFiles = new Set(await findScreenFiles(vitest, project, files));
    // Where files share a worker, the first one to load Ink decides its colours for all.
    const plainFiles =
      screenFiles.size > 0 && sharesWorkers(project) ? [] : files.filter((file) => !screenFiles.has(file));
    const ownVariables = Object.keys({ ...vitest.config.env, ...config.env });
    const settings: RunSettings = { ...run, root: config.root, ownVariables, plainFiles };
    // vitest fills its default in, so only the plugin can tell that a config has asked for that very number.
    const hasTimeout = config.testTimeout !== 5000 || [own, atRoot].some((plugin) => plugin?.api.hasTimeout);
    if (!hasTimeout) settings.testTimeout = SCREEN_TEST_TIMEOUT;
    project.provide('inkproof' as never, settings as never);

    if (screenFiles.size === 0 || ![own, atRoot].every((plugin) => plugin?.api.isWarm ?? true)) continue;
    const Plain = await findWorkerClass(vitest, project);
    if (!Plain) continue;
    const pool = cached(warmPools, project, () => new WarmPool(project, Plain));
    pool.take(tests.filter(({ moduleId }) => screenFiles.has(moduleId)));
  }
}

const warmPools = new WeakMap<TestProject, WarmPool>();

export async function endWarmRuns(vitest: Vitest): Promise<void> {
  for (const project of vitest.projects) await warmPools.get(project)?.endRun();
}

/** Matches the set-up file of any installed copy of inkproof, since a project and the root may each have one. */
const ANY_SETUP_FILE = /\/inkproof\/dist\/vitest\/setup\.js$/;

function addSetupFile(project: TestProject): void {
  const { setupFiles } = project.config;
  const isListed = setupFiles.some((file) => file === SETUP_FILE || ANY_SETUP_FILE.test(file));
  if (!isListed || !inlinesSetupFiles(project)) inlineFiles(project, /\/dist\/vitest\/setup\.js$/);
  if (isListed) return;
  setupFiles.unshift(SETUP_FILE);
  allowOwnFiles(viteOf(project).config);
}

/** Vite 6 refuses to load a file from outside the folders that it serves, as a hoisted or linked inkproof is. */
export function allowOwnFiles({ server }: Vitest['vite']['config']): void {
  server.fs.allow.push(pathOf('../..').replace(/\/$/, ''));
}

/**
 * vitest reserves one core for its main process, which is mostly idle. On two cores, as in most CI, that
 * would leave a single worker.
 */
function useBothCores(vitest: Vitest, project: TestProject): void {
  const { fileParallelism } = project.config as { fileParallelism?: boolean };
  const isSerial = fileParallelism === false || vitest.config.watch || vitest.config.inspector.enabled;
  // Projects that run together have to agree on the number.
  if (availableParallelism() !== 2 || isSerial || vitest.projects.length > 1) return;
  if (!hasChosenWorkers(vitest, project)) project.config.maxWorkers = vitest.config.maxWorkers = 2;
}

/** With forward slashes, as vitest writes every path. */
function pathOf(file: string): string {
  return fileURLToPath(new URL(file, import.meta.url)).replaceAll(sep, '/');
}
