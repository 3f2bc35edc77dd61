import { globSync } from 'tinyglobby';
import { execCommand, scriptCommand } from '../../host/packages/package-manager.js';
import { formatCommand } from '../../messages/shell.js';
import { findScript, majorOf, type Project, readText } from './project.js';

export type RunnerName = keyof typeof runners;

/** The test runner that the first test is written for. */
export interface Runner {
  name: RunnerName;
  /** The name of the package's script that runs it. */
  script: string | undefined;
  /** The project's test files for it, those nearest the top first. */
  tests: string[];
  /** A runner that the project uses and inkproof does not work under. vitest is then set up beside it. */
  rival: string | undefined;
}

export function findRunner(project: Project): Runner {
  const { test, ...others } = project.manifest.scripts ?? {};
  const scripts = Object.entries({ ...(test === undefined ? {} : { test }), ...others });
  const scriptFor = (name: RunnerName): string | undefined =>
    scripts.find(([, text]) => runners[name].command.test(text))?.[0];
  const files = findTestFiles(project);
  const testsFor = (name: RunnerName): string[] =>
    files.filter(({ imports }) => imports === name).map(({ file }) => file);
  const names = Object.keys(runners) as RunnerName[];
  const rival = ['mocha', 'tap', 'uvu'].find((name) => name in project.declared);

  // What the project runs counts for more than what it merely has.
  const name =
    names.find((each) => each === 'vitest' && scriptFor(each)) ??
    scripts.flatMap(([, text]) => names.filter((each) => runners[each].command.test(text)))[0] ??
    names.find((each) => each in project.declared && each !== 'bun') ??
    names.find((each) => testsFor(each).length > 0) ??
    'vitest';
  const script = scriptFor(name);
  // Tests may use a runner's globals, and so import nothing from it.
  const withGlobals = files.filter(({ file, imports }) => !imports && /\.(test|spec)\./.test(file));
  return {
    name,
    script,
    tests: [...testsFor(name), ...withGlobals.map(({ file }) => file)],
    // Where vitest is in use, narrowing what it includes would silently drop tests.
    rival: name === 'vitest' && script === undefined ? rival : undefined,
  };
}

/** The command that runs the project's tests as the project does, or only `file` where that is possible. */
export function runCommand(project: Project, { name, script }: Runner, file?: string): string {
  const { agent, manifest } = project;
  if (name === 'vitest') return execCommand(agent, ['vitest', 'run']);
  const words = runners[name].words;
  const steps = manifest.scripts?.[script ?? '']?.split(/\s*&&\s*/) ?? [];
  // A script that has flags or a build of its own for the runner must be the one to start it.
  const isPlain =
    steps.includes(words.join(' ')) && !steps.some((step) => /\b(build|compile)\b|^tsc$/.test(step));
  const needsFlag = name === 'jest' && !loadsModulesInJest(project);
  if (script !== undefined && !isPlain) return (needsFlag ? JEST_FLAG : '') + scriptCommand(agent, script);
  const all = [...words, ...(file === undefined ? [] : [name === 'bun' ? `./${file}` : file])];
  if (name === 'jest' && file && isHiddenFromJest(project, file)) all.push('--testMatch', '**/*.mjs');
  if (name === 'node' || name === 'bun') return formatCommand(all);
  return (name === 'jest' ? JEST_FLAG : '') + execCommand(agent, all);
}

/** Ink is an ES module, which Jest loads only when Node has this flag. */
export const JEST_FLAG = 'NODE_OPTIONS=--experimental-vm-modules ';

/** Before version 30, Jest's default `testMatch` leaves out .mjs files. */
export function isHiddenFromJest(project: Project, file: string): boolean {
  return file.endsWith('.mjs') && (majorOf(project, 'jest') ?? 30) < 30;
}

export function loadsModulesInJest({ manifest }: Project): boolean {
  return JSON.stringify(manifest.scripts ?? {}).includes('--experimental-vm-modules');
}

/** Everything in the project that says how the runner loads files, as text to search. */
export function settingsOf(project: Project, { name, script }: Runner): string {
  const config = findScript(project, [`${name}.config`]);
  return [
    project.manifest.scripts?.[script ?? ''],
    JSON.stringify((project.manifest as Record<string, unknown>)[name]),
    config && readText(project, config),
  ].join('\n');
}

export const runners = {
  vitest: { module: 'vitest', words: ['vitest'], command: /(^|[\s/"'])vitest(?![\w-])/ },
  ava: { module: 'ava', words: ['ava'], command: /(^|[\s/"'])ava(?![\w-])/ },
  jest: { module: '@jest/globals', words: ['jest'], command: /(^|[\s/"'])jest(?![\w-])/ },
  node: { module: 'node:test', words: ['node', '--test'], command: /\b(node|tsx)\b[^&|;]* --test(?![\w-])/ },
  bun: { module: 'bun:test', words: ['bun', 'test'], command: /\bbun( -\S+)* test(?![\w:-])/ },
};

function findTestFiles(project: Project): { file: string; imports: RunnerName | undefined }[] {
  const script = '{js,jsx,mjs,ts,tsx,mts}';
  const depth = (file: string): number => file.split('/').length;
  const files = globSync(
    [`**/*.{test,spec}.${script}`, `**/{test,tests,__tests__}/**/*.${script}`, `test.${script}`],
    {
      cwd: project.folder,
      ignore: ['**/{node_modules,dist,build,coverage,fixture,fixtures,helpers,examples,templates}/**'],
      followSymbolicLinks: false,
    },
  );
  return files
    .sort((one, other) => depth(one) - depth(other) || (one < other ? -1 : 1))
    .map((file) => {
      const text = readText(project, file);
      const imports = (Object.keys(runners) as RunnerName[]).find((name) =>
        new RegExp(`(from |require\\()['"]${runners[name].module}['"]`).test(text),
      );
      return { file, imports };
    });
}
