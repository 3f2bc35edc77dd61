import { dirname, extname, join, posix } from 'node:path';
import semver from 'semver';
import { globSync } from 'tinyglobby';
import { findInstalled, findUpward } from '../../host/packages/manifest.js';
import { adviseOnTest } from './advice.js';
import type { Part } from './part.js';
import { findScript, type Project, readText } from './project.js';
import { loadsModulesInJest, type Runner, type RunnerName, settingsOf } from './runner.js';
import { fillTemplate } from './template.js';
import { narrowsFiles } from './vitest-config.js';

export function planFirstTest(project: Project, runner: Runner): Part & { test: string } {
  const [existing] = globSync('**/first.snap.{test,spec}.{js,jsx,mjs,ts,tsx,mts}', {
    cwd: project.folder,
    ignore: ['**/{node_modules,dist,build}/**'],
    followSymbolicLinks: false,
  }).filter((file) => !isInOtherPackage(project, file));
  const { test, hasJsx } = placeTest(project, runner);
  if (existing)
    return { test: existing, kept: [existing], advice: adviseOnTest(project, runner, existing, false) };

  // Other runners take every file in test/ for a test. A kit of the project's own may wrap every screen.
  const getsKit =
    runner.name === 'vitest' && test.startsWith('test/first') && !findScript(project, ['test/kit']);
  const kit = `test/kit.${project.isTypeScript ? 'ts' : 'js'}`;
  const { imports, parameter, equals } = dialects[runner.name];
  const isBun = runner.name === 'bun';
  const counter = hasJsx ? '<Counter />' : 'React.createElement(Counter)';
  const text = fillTemplate('first-test.txt', {
    PREAMBLE: preamble(project, runner),
    // Where Jest's globals have types, the package that exports them may be out of a type checker's reach.
    IMPORTS: runner.name === 'jest' && '@types/jest' in project.declared ? [] : imports,
    KIT: getsKit ? './kit.js' : 'inkproof',
    VIEW: hasJsx ? '<Text>Count: {count}</Text>' : 'React.createElement(Text, null, `Count: ${count}`)',
    COUNTER: counter,
    NOTE: isBun ? ["// Bun doesn't report an app's I/O, so a step can't wait for it."] : [],
    OPTIONS: isBun ? ', { waitForIo: false }' : '',
    NAMES: `${isBun ? '' : 'explore, '}renderScreen, renderSnapshot`,
    EXPLORER: isBun ? [] : explorerTest(counter, dialects[runner.name]),
    PARAMETER: parameter,
    FIRST: equals('frame', 'Count: 0'),
    SECOND: equals('screen.frame', 'Count: 2'),
  });
  return {
    test,
    files: { ...(getsKit ? { [kit]: fillTemplate('kit.ts') } : {}), [test]: text },
    advice: adviseOnTest(project, runner, test, true),
  };
}

function explorerTest(element: string, { parameter, equals }: Dialect): string[] {
  return [
    '',
    '// Give the explorer your whole app. It fails on a crash, an overflow or a dead end,',
    '// and a snapshot of `map.outline` guards every screen.',
    `test('no key breaks the counter', async (${parameter}) => {`,
    `  const map = await explore(() => ${element}, { steps: 300 });`,
    `  ${equals("map.screens.join(', ')", 'Count: 0')};`,
    '});',
  ];
}

interface Dialect {
  imports: string[];
  parameter: string;
  equals: (actual: string, expected: string) => string;
}

const withExpect = (module: string): Dialect => ({
  imports: [`import { expect, test } from '${module}';`],
  parameter: '',
  equals: (actual, expected) => `expect(${actual}).toBe('${expected}')`,
});

const dialects: Record<RunnerName, Dialect> = {
  vitest: {
    ...withExpect('vitest'),
    equals: (actual, expected) => `expect(${actual}).toMatchInlineSnapshot(\`"${expected}"\`)`,
  },
  jest: withExpect('@jest/globals'),
  bun: withExpect('bun:test'),
  ava: {
    imports: ["import test from 'ava';"],
    parameter: 't',
    equals: (actual, expected) => `t.is(${actual}, '${expected}')`,
  },
  node: {
    imports: ["import assert from 'node:assert/strict';", "import { test } from 'node:test';"],
    parameter: '',
    equals: (actual, expected) => `assert.equal(${actual}, '${expected}')`,
  },
};

function preamble(project: Project, runner: Runner): string[] {
  const sample = '// A sample. Copy it, and render a component of yours in place of Counter';
  if (runner.name === 'vitest') return [`${sample}.`, '// `vitest -u` then fills in the frames.'];
  const hasXo = 'xo' in project.declared;
  // Before 0.56, xo took the subpath of a package for a file that lacks its extension.
  const xo = findInstalled(project.folder, 'xo')?.version ?? semver.coerce(project.declared['xo']);
  const waiver = xo && semver.lt(xo, '0.56.0') ? ' // eslint-disable-line n/file-extension-in-import' : '';
  const checksTypes = runner.name === 'ava' && /ts-node\/esm(?!\/)/.test(settingsOf(project, runner));
  return [
    `${sample}.`,
    ...(checksTypes
      ? [
          "// The ts-node loader misreads AVA's types, and would refuse to run this file.",
          ...(hasXo ? ['// eslint-disable-next-line @typescript-eslint/ban-ts-comment'] : []),
          '// @ts-nocheck',
        ]
      : []),
    '',
    '// This import comes first, because it pins the environment that Ink reads as it loads.',
    `import 'inkproof/register';${waiver}`,
  ];
}

/**
 * A runner's settings are code, and `init` can't tell which files they take in or how they compile them.
 * What holds for one of the project's tests holds for a file beside it with the same kind of name.
 */
function placeTest(project: Project, runner: Runner): { test: string; hasJsx: boolean } {
  const { isTypeScript, manifest } = project;
  const alwaysHasJsx = runner.name === 'vitest' || runner.name === 'bun';
  const writesJsx = (file: string): boolean =>
    file.endsWith('x') ||
    (file.endsWith('.js') && /[(=]\s*<[A-Z][^]*(\/>|<\/[A-Z])/.test(readText(project, file)));
  const tests = runner.tests.filter((file) => !isInOtherPackage(project, file));
  const takesAnyFile = runner.name === 'vitest' && !narrowsFiles(project);
  const isCompiledAway = runner.name === 'jest' && !loadsModulesInJest(project);
  const model = takesAnyFile ? undefined : (tests.find(writesJsx) ?? tests[0]);
  const plainExtension = manifest.type === 'module' ? '.js' : '.mjs';
  if (model) {
    const folder = /^test\.\w+$/.test(model) ? 'test' : posix.dirname(model);
    const isCommonJs = manifest.type !== 'module' && !alwaysHasJsx && extname(model) === '.js';
    const extension = isCommonJs || isCompiledAway ? plainExtension : extname(model);
    const name = `first.snap.${model.includes('.spec.') ? 'spec' : 'test'}${extension}`;
    // vitest finds JSX only in a file that is named for it.
    const hasJsx =
      extension.endsWith('x') ||
      (extension === '.js' && !alwaysHasJsx && !isCompiledAway && writesJsx(model));
    return { test: posix.join(folder, name), hasJsx };
  }
  const settings = settingsOf(project, runner);
  const loadsTypeScript = isTypeScript && !isCompiledAway && /\b(tsx?|ts-node|ts-jest|swc)\b/.test(settings);
  const extension = alwaysHasJsx
    ? isTypeScript
      ? '.tsx'
      : '.jsx'
    : loadsTypeScript
      ? '.ts'
      : plainExtension;
  return { test: `test/first.snap.test${extension}`, hasJsx: alwaysHasJsx };
}

function isInOtherPackage(project: Project, file: string): boolean {
  return findUpward(dirname(join(project.folder, file)), 'package.json', project.folder) !== project.folder;
}
