import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { TestModule, Vitest } from 'vitest/node';
import { portablePath } from '../../host/portable-path.js';
import { globTestFiles, namePatternOf } from '../../host/runners/vitest.js';
import { counted } from '../../messages/plural.js';
import { visible } from '../../messages/visible.js';
import { allPassed } from './all-passed.js';
import { goldenFoldersOf, localFileOf, localPath } from './test-paths.js';

/** For a run that passed: the lines that list goldens which no test used. Nothing is ever deleted. */
export async function describeUnownedGoldens(
  vitest: Vitest,
  modules: readonly TestModule[],
): Promise<string | undefined> {
  const suspects = findSuspects(modules);
  if (suspects.length === 0 || !(await isFullRun(vitest, modules))) return undefined;
  const sources = modules.map((module) => readFileSync(localFileOf(module), 'utf8'));
  if (modules.some((module, at) => mayOwnMore(module, sources[at]!))) return undefined;

  // A file whose name appears in a test or a contract is not listed. It may be a test's input, or the golden
  // of a skipped test or of a scenario.
  const { globSync } = await import('tinyglobby');
  const contracts = globSync('**/*.contract.{yaml,yml,json}', {
    cwd: vitest.config.root,
    ignore: '**/node_modules/**',
    absolute: true,
  });
  const text = [...sources, ...contracts.map((file) => readFileSync(file, 'utf8'))].join('\n');
  const named = text
    .split(/[\s'"`{}(),]+/)
    .filter((word) => STREAM.test(word))
    .map((word) => word.replace(/^(\.*\/)+/, ''));
  const unowned = suspects
    .map((path) => portablePath(path))
    .filter((path) => !named.some((name) => `/${path}`.endsWith(`/${name}`) || path.endsWith(` ${name}`)));
  if (unowned.length === 0) return undefined;
  return [
    `No test owns ${counted(unowned.length, 'golden')}:`,
    ...unowned.sort().map((path) => `  ${visible(path)}`),
    `Delete ${unowned.length === 1 ? 'it if its test is' : 'them if their tests are'} gone. inkproof never deletes a golden.\n`,
  ].join('\n');
}

const STREAM = /\.(ndjson|jsonl)$/;

/** Unused streams in a `goldens` folder, and those beside a used golden that have its ending. */
function findSuspects(modules: readonly TestModule[]): string[] {
  const owned = new Set(modules.flatMap(goldensOf));
  const kindOf = (path: string): string => join(dirname(path), basename(path).replace(/^[^.]*/, '*'));
  const kinds = new Set(Array.from(owned, kindOf));
  const list = (folder: string, recursive: boolean): string[] =>
    existsSync(folder)
      ? readdirSync(folder, { recursive, encoding: 'utf8' }).map((name) => join(folder, name))
      : [];
  const beside = [...new Set(Array.from(owned, dirname))].flatMap((folder) => list(folder, false));
  const inFolders = [...new Set(modules.flatMap(goldenFoldersOf))].flatMap((folder) => list(folder, true));
  return [...new Set([...beside.filter((path) => kinds.has(kindOf(path))), ...inFolders])].filter(
    (path) => STREAM.test(path) && !owned.has(path),
  );
}

function goldensOf(module: TestModule): string[] {
  return [...module.children.allTests()]
    .flatMap((test) => test.meta().inkproofGoldens ?? [])
    .map(({ path }) => localPath(module, path));
}

async function isFullRun(vitest: Vitest, modules: readonly TestModule[]): Promise<boolean> {
  const { shard, project, tagsFilter, cliExclude } = vitest.config as Vitest['config'] & {
    cliExclude?: string[];
  };
  if (shard || namePatternOf(vitest) || [project, tagsFilter, cliExclude].some((list) => list?.length))
    return false;
  const ran = new Set(modules.map(localFileOf));
  return (await globTestFiles(vitest)).every(({ moduleId }) => ran.has(resolve(moduleId)));
}

/** Whether a skipped test could own a golden whose name is not written in its file. */
function mayOwnMore(module: TestModule, source: string): boolean {
  if (allPassed(module)) return false;
  if (source.includes('assertMatchesGolden(')) return true;
  const calls = source.match(/toMatchNdjson\(\s*((['"])[^'"\n]*\2\s*[,)])?/g);
  return calls ? calls.some((call) => !/[,)]$/.test(call)) : goldensOf(module).length > 0;
}
