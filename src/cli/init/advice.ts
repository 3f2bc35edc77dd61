import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Project, readText } from './project.js';
import { isHiddenFromJest, JEST_FLAG, loadsModulesInJest, type Runner, settingsOf } from './runner.js';
import { findConfig, narrowsFiles } from './vitest-config.js';

/** The changes to the project's own settings that the first test needs. `init` edits none of them. */
export function adviseOnTest(project: Project, runner: Runner, test: string, isNew: boolean): string[] {
  return [
    ...adviseOnRival(project, runner),
    ...adviseOnJest(project, runner, test),
    ...adviseOnBuild(project, runner, test),
    ...(isNew ? adviseOnInclude(project, runner, test) : []),
  ];
}

function adviseOnInclude(project: Project, runner: Runner, test: string): string[] {
  if (runner.name !== 'vitest' || runner.tests.length > 0 || !narrowsFiles(project)) return [];
  return [
    `See that test.include in ${findConfig(project)} matches ${test}, or add:\n  '**/*.snap.test.{jsx,tsx}'`,
  ];
}

/** Mocha and others would take the new files for tests of theirs. */
function adviseOnRival({ manifest }: Project, { rival }: Runner): string[] {
  if (!rival || JSON.stringify(manifest).includes('.snap')) return [];
  const how =
    rival === 'mocha' ? ', by adding to its settings:\n  "ignore": ["**/*.snap.test.*", "test/kit.*"]' : '.';
  return [`Keep ${rival} away from *.snap.test.* and test/kit.*, which vitest runs${how}`];
}

function adviseOnJest(project: Project, runner: Runner, test: string): string[] {
  const { name, script } = runner;
  if (name !== 'jest') return [];
  const flag = `Jest loads Ink only as an ES module. In the "${script}" script, put this before jest:\n  ${JEST_FLAG.trim()}`;
  const match = `To have Jest find ${test}, add to its settings:\n  "testMatch": ["**/__tests__/**/*.[jt]s?(x)", "**/?(*.)+(spec|test).?(m)[jt]s?(x)"]`;
  return [
    ...(script !== undefined && !loadsModulesInJest(project) ? [flag] : []),
    ...(isHiddenFromJest(project, test) && !settingsOf(project, runner).includes('testMatch') ? [match] : []),
  ];
}

/** If tsc takes in a new file outside the sources, it puts all its output one folder deeper. */
function adviseOnBuild(project: Project, runner: Runner, test: string): string[] {
  const isBuiltByTsc = /\btsc\b(?! +(-p|--project|--noEmit))/.test(project.manifest.scripts?.['build'] ?? '');
  // A test beside the project's own is treated as they are.
  const isAlone =
    runner.name === 'vitest' ? test.startsWith('test/') : runner.tests.every((file) => file === test);
  if (!isAlone || !isBuiltByTsc) return [];
  if (!existsSync(join(project.folder, 'tsconfig.json'))) return [];
  const tsconfig = readText(project, 'tsconfig.json');
  const outDir = /^(?!\s*\/\/).*"outDir"\s*:\s*("[^"]*")/m.exec(tsconfig)?.[1];
  if (!outDir || tsconfig.includes('.test.')) return [];
  const exclude = `["node_modules", ${outDir}, "**/*.snap.test.*", "test/kit.*", "vitest.config.*"]`;
  return [`Keep the tests out of the build, by adding to tsconfig.json:\n  "exclude": ${exclude}`];
}
