import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import semver from 'semver';
import type { Part } from './part.js';
import { findInstalled, type Project } from './project.js';
import { fillTemplate } from './template.js';

export function planConfig(project: Project): Part {
  // A new vitest.config would hide a vite.config that the tests may rely on.
  const existing = findFile(project, ['vitest.config', 'vite.config']);
  if (existing) {
    if (read(project, existing).includes('inkproof/plugin')) return { kept: [existing] };
    const lines = [
      "import { inkproof } from 'inkproof/plugin';",
      'plugins: [inkproof()],',
      ...jsxInJs(project),
    ];
    return { kept: [existing], advice: [`Add the plugin to ${existing}:\n  ${lines.join('\n  ')}`] };
  }

  const runner = findOtherRunner(project);
  const include = [
    `// The other test files are ${runner}'s.`,
    "include: ['**/*.snap.test.{js,jsx,ts,tsx}'],",
  ];
  // The plugin is an ES module, so the config has to be one.
  const extension = (project.manifest.type === 'module' ? '' : 'm') + (project.isTypeScript ? 'ts' : 'js');
  const text = fillTemplate('vitest.config.txt', { JSX: jsxInJs(project), INCLUDE: runner ? include : [] });
  return { files: { [`vitest.config.${extension}`]: text } };
}

export function planFirstTest(project: Project): Part {
  const extension = project.isTypeScript ? 'ts' : 'js';
  const ownKit = findFile(project, ['test/kit']);
  // A kit of the project's own may wrap every screen, or be something else by that name.
  const kit = fillTemplate('kit.ts');
  const source = ownKit && read(project, ownKit) !== kit ? 'inkproof' : './kit.js';
  const test = findFile(project, ['test/first.snap.test']) ?? `test/first.snap.test.${extension}x`;
  return {
    files: {
      [ownKit ?? `test/kit.${extension}`]: kit,
      [test]: fillTemplate('first.snap.test.tsx', { KIT: source }),
    },
    advice: [...adviseOnRunner(project), ...adviseOnBuild(project), ...adviseOnInclude(project, test)],
  };
}

/** AVA, Jest and others would take the new files for tests of theirs. */
function adviseOnRunner(project: Project): string[] {
  const runner = findOtherRunner(project);
  if (!runner || JSON.stringify(project.manifest).includes('.snap')) return [];
  const settings: Record<string, string> = {
    ava: '"files": ["!**/*.snap.test.*", "!test/kit.*"]',
    jest: '"testPathIgnorePatterns": ["/node_modules/", ".snap.test."]',
    mocha: '"ignore": ["**/*.snap.test.*", "test/kit.*"]',
  };
  const how = settings[runner] ? `, by adding to its settings:\n  ${settings[runner]}` : '.';
  return [`Keep ${runner} away from *.snap.test.* and test/kit.*, which vitest runs${how}`];
}

/** tsc would follow a test's import of the kit, and then put all its output one folder deeper. */
function adviseOnBuild(project: Project): string[] {
  const isBuiltByTsc = /\btsc\b(?! +(-p|--project|--noEmit))/.test(project.manifest.scripts?.['build'] ?? '');
  if (!isBuiltByTsc || !existsSync(join(project.folder, 'tsconfig.json'))) return [];
  const tsconfig = read(project, 'tsconfig.json');
  const outDir = /^(?!\s*\/\/).*"outDir"\s*:\s*("[^"]*")/m.exec(tsconfig)?.[1];
  if (!outDir || tsconfig.includes('.test.')) return [];
  const exclude = `["node_modules", ${outDir}, "**/*.snap.test.*", "test/kit.*", "vitest.config.*"]`;
  return [`Keep the tests out of the build, by adding to tsconfig.json:\n  "exclude": ${exclude}`];
}

/** A config is code, and `init` runs none of the project's, so it cannot tell what `include` matches. */
function adviseOnInclude(project: Project, test: string): string[] {
  const config = findFile(project, ['vitest.config', 'vite.config']);
  if (!config || existsSync(join(project.folder, test)) || !/\binclude\s*:/.test(read(project, config)))
    return [];
  return [`See that test.include in ${config} matches ${test}, or add:\n  '**/*.snap.test.{jsx,tsx}'`];
}

function findOtherRunner({ declared, manifest }: Project): string | undefined {
  const scripts = Object.values(manifest.scripts ?? {}).join('\n');
  // Where vitest is in use, narrowing what it includes would silently drop tests.
  if (/\bvitest\b/.test(scripts)) return undefined;
  if (/\b(node|tsx)\b.* --test\b/.test(scripts)) return 'node:test';
  return ['ava', 'jest', 'mocha', 'tap', 'uvu'].find((name) => name in declared);
}

/** Babel projects, such as create-ink-app's, keep JSX in .js files, where Vite expects none. */
function jsxInJs({ folder, declared, isTypeScript }: Project): string[] {
  if (isTypeScript || !('@babel/preset-react' in declared || 'import-jsx' in declared)) return [];
  const vite = findInstalled(findInstalled(folder, 'vitest')?.folder ?? folder, 'vite');
  const files = String.raw`include: /\.jsx?$/, exclude: /node_modules/`;
  return [
    '// This project has JSX in .js files.',
    vite && semver.major(vite.version) < 8
      ? `esbuild: { loader: 'jsx', ${files} },`
      : `oxc: { lang: 'jsx', ${files} },`,
  ];
}

function findFile({ folder }: Project, stems: string[]): string | undefined {
  return stems
    .flatMap((stem) => ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'tsx', 'jsx'].map((end) => `${stem}.${end}`))
    .find((file) => existsSync(join(folder, file)));
}

function read({ folder }: Project, file: string): string {
  return readFileSync(join(folder, file), 'utf8');
}
