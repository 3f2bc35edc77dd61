import semver from 'semver';
import { findInstalled } from '../../host/packages/manifest.js';
import type { Part } from './part.js';
import { findScript, type Project, readText } from './project.js';
import type { Runner } from './runner.js';
import { fillTemplate } from './template.js';

export function planConfig(project: Project, { name, rival }: Runner): Part {
  if (name !== 'vitest') return {};
  const existing = findConfig(project);
  if (existing) {
    if (readText(project, existing).includes('inkproof/plugin')) return { kept: [existing] };
    const lines = [
      "import { inkproof } from 'inkproof/plugin';",
      'plugins: [inkproof()],',
      ...jsxInJs(project),
    ];
    return { kept: [existing], advice: [`Add the plugin to ${existing}:\n  ${lines.join('\n  ')}`] };
  }

  const include = [`// The other test files are ${rival}'s.`, "include: ['**/*.snap.test.{js,jsx,ts,tsx}'],"];
  // The plugin is an ES module, so the config has to be one.
  const extension = (project.manifest.type === 'module' ? '' : 'm') + (project.isTypeScript ? 'ts' : 'js');
  const text = fillTemplate('vitest.config.txt', { JSX: jsxInJs(project), INCLUDE: rival ? include : [] });
  return { files: { [`vitest.config.${extension}`]: text } };
}

/** A vite.config counts, because a new vitest.config would hide it from tests that may rely on it. */
export function findConfig(project: Project): string | undefined {
  return findScript(project, ['vitest.config', 'vite.config']);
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

/** Whether the project's config may keep vitest from a test file that its defaults would take in. */
export function narrowsFiles(project: Project): boolean {
  const config = findConfig(project);
  return config !== undefined && /\b(include|dir)\s*:/.test(readText(project, config));
}
