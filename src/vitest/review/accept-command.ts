import { basename, dirname, resolve } from 'node:path';
import { escapePath } from 'tinyglobby';
import type { TestCase, TestSuite, Vitest } from 'vitest/node';
import { portablePath } from '../../host/portable-path.js';
import { globTestFiles, namePatternOf, viteOf } from '../../host/runners/vitest.js';
import { escapeRegExp } from '../../json/regex.js';
import { escapeUnit } from '../../messages/visible.js';
import { localFileOf } from './test-paths.js';

/** Gives the command that runs vitest with these arguments, through the project's package manager. */
export type VitestCommand = (words: string[]) => string;

/** Commands to type in the folder where vitest was started. */
export interface AcceptCommands {
  one(test: TestCase): string;
  /** For every change in the files of these tests. */
  all(tests: readonly TestCase[]): string;
}

export async function createAcceptCommands(
  vitest: Vitest,
  vitestCommand: VitestCommand,
): Promise<AcceptCommands> {
  const everyFile = (await globTestFiles(vitest)).map(({ moduleId }) => resolve(moduleId));
  // vitest does not expose how `-t` joins the names of a suite and its test.
  const separator = Number.parseInt(vitest.version) >= 5 ? ' > ' : ' ';
  // `-u` takes a value, so it goes last.
  const command = (words: string[]): string => vitestCommand(['run', ...words, ...settingsOf(vitest), '-u']);
  const selections = new Map<unknown, string[]>();
  return {
    one(test) {
      if (!selections.has(test.module)) selections.set(test.module, select([test], everyFile));
      return command([
        ...selections.get(test.module)!,
        '-t',
        `^${escapePattern(namesOf(test).join(separator))}$`,
      ]);
    },
    all(tests) {
      // After a filtered run, a bare `-u` would accept changes that nobody has seen.
      const ranAll = vitest.state.getFiles().length >= everyFile.length && !vitest.config.project?.length;
      const needsFiles = !ranAll || new Set(tests.map(({ module }) => module)).size <= MOST_FILES;
      const pattern = namePatternOf(vitest);
      return command([
        ...(needsFiles ? select(tests, everyFile) : []),
        ...(pattern ? [`--testNamePattern=${pattern.source}`] : []),
      ]);
    },
  };
}

const MOST_FILES = 5;

function settingsOf(vitest: Vitest): string[] {
  const { config } = vitest;
  const root = portablePath(config.root);
  const file = viteOf(vitest).config.configFile;
  const isUsual =
    !file ||
    (resolve(dirname(file)) === resolve(config.root) && /^vite(st)?\.config\.\w+$/.test(basename(file)));
  return [
    ...(root ? [`--root=${root}`] : []),
    ...(isUsual ? [] : [`--config=${portablePath(file, config.root)}`]),
  ];
}

/** vitest takes a file's name as a part of a path, so `a.test.ts` would run `data.test.ts` too. */
function select(tests: readonly TestCase[], everyFile: readonly string[]): string[] {
  const files = new Set(tests.map(({ module }) => localFileOf(module)));
  const words = new Set(Array.from(files, (file) => portablePath(file).replace(/^-/, './-')));
  for (const { project } of tests) if (project.name) words.add(`--project=${project.name}`);
  for (const root of new Set(tests.map(({ project }) => project.config.dir || project.config.root))) {
    const filters = Array.from(files, (file) => portablePath(file, root).toLowerCase());
    for (const other of everyFile) {
      const path = portablePath(other, root);
      if (
        !files.has(other) &&
        !path.startsWith('../../') &&
        filters.some((filter) => path.toLowerCase().includes(filter))
      )
        words.add(`--exclude=${escapePath(path)}`);
    }
  }
  return [...words];
}

function namesOf({ name, parent }: TestCase | TestSuite): string[] {
  return parent.type === 'module' ? [name] : [...namesOf(parent), name];
}

function escapePattern(text: string): string {
  return escapeRegExp(text).replaceAll(/[\p{Cc}\p{Cs}\u200b\u2028-\u202e\u2066-\u2069\ufeff]/gu, escapeUnit);
}
