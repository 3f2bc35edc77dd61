import { availableParallelism } from 'node:os';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vitest/config';
import type { TestProject, Vitest } from 'vitest/node';
import { hasChosenWorkers, inlineFiles, inlinesSetupFiles, viteConfigOf } from '../../host/runners/vitest.js';

export const PLUGIN_NAME = 'inkproof';
export const SETUP_FILE = pathOf('../setup.js');
export const GLOBAL_SETUP_FILE = pathOf('global-setup.js');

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
}

export function pluginOf({ plugins }: { plugins: readonly Plugin[] }): Plugin | undefined {
  return plugins.find(({ name }) => name === PLUGIN_NAME);
}

/** Sets up each project that lists the plugin, or every project if the root does. */
export function prepareProjects(vitest: Vitest, run: Run): void {
  const isAtRoot = pluginOf(viteConfigOf(vitest)) !== undefined;
  for (const project of vitest.projects) {
    const { config } = project;
    // The set-up needs Node, so it cannot run in a browser.
    if (!pluginOf(viteConfigOf(project)) && (!isAtRoot || config.browser.enabled)) continue;
    addSetupFile(project);

    const ownVariables = Object.keys({ ...vitest.config.env, ...config.env });
    // Threads take their time zone from the main process.
    if (/threads/i.test(config.pool) && !ownVariables.includes('TZ')) process.env['TZ'] = 'UTC';
    // V8's coverage is wrong for code from a compile cache.
    if (!vitest.config.coverage.enabled && !process.env['NODE_COMPILE_CACHE']) {
      const folder = join(vitest.config.root, 'node_modules/.cache/inkproof/compiled');
      config.env = { NODE_COMPILE_CACHE: folder, ...config.env };
    }
    useBothCores(vitest, project);
    const settings: RunSettings = { ...run, root: config.root, ownVariables };
    project.provide('inkproof' as never, settings as never);
  }
}

/** Matches the set-up file of any installed copy of inkproof, since a project and the root may each have one. */
const ANY_SETUP_FILE = /\/inkproof\/dist\/vitest\/setup\.js$/;

function addSetupFile(project: TestProject): void {
  const { setupFiles } = project.config;
  const isListed = setupFiles.some((file) => file === SETUP_FILE || ANY_SETUP_FILE.test(file));
  if (!isListed || !inlinesSetupFiles(project)) inlineFiles(project, /\/dist\/vitest\/setup\.js$/);
  if (isListed) return;
  setupFiles.unshift(SETUP_FILE);
  allowOwnFiles(viteConfigOf(project));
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
