import { existsSync, readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import type { Installer } from './installer.js';
import type { Part } from './part.js';
import type { Project } from './project.js';
import { fillTemplate } from './template.js';

export function planWorkflow(project: Project, installer: Installer): Part {
  const { folder, repository, manifest } = project;
  const subfolder = between(repository, folder);
  const name = ['inkproof', ...(subfolder.match(/\w+/g) ?? [])].join('-');
  const file = `.github/workflows/${name}.yml`;

  const atTop = join(repository, file);
  const existing = existsSync(atTop) ? between(folder, atTop) : findChecking(folder);
  if (existing) return { kept: [existing] };

  const text = fillTemplate('workflow.yml', {
    NAME: name,
    DEFAULTS: subfolder ? ['defaults:', '  run:', `    working-directory: ${quote(subfolder)}`] : [],
    INSTALL: [
      ...setUpInstaller(project, installer),
      `- run: ${installer.install}`,
      ...installFromLock(project, installer),
      ...(manifest.scripts?.['build'] ? [`- run: ${installer.name} run build`] : []),
    ],
    EXEC: installer.exec,
    REVIEW: subfolder ? quote(`${subfolder}/.inkproof`) : '.inkproof',
  });
  // Nothing is written outside the project's folder.
  const move = `GitHub reads workflows only at the top of a repository. Move ${file} to ${between(folder, atTop)}.`;
  return { files: { [file]: text }, advice: subfolder ? [move] : [] };
}

function findChecking(folder: string): string | undefined {
  return globSync('.github/workflows/*.{yml,yaml}', { cwd: folder })
    .sort()
    .find((file) => readFileSync(join(folder, file), 'utf8').includes('inkproof check'));
}

/** GitHub's runners come with npm and Yarn 1. */
function setUpInstaller({ repository }: Project, installer: Installer): string[] {
  const { name, pinnedIn, runningMajor, lockFile } = installer;
  if (name === 'bun') return ['- uses: oven-sh/setup-bun@v2'];
  if (name === 'yarn' && pinnedIn) return ['- run: corepack enable'];
  if (name !== 'pnpm') return [];

  const action = '- uses: pnpm/action-setup@v4';
  // The action fails if it is given a version and finds one in package.json too.
  if (pinnedIn === repository) return [action];
  if (pinnedIn)
    return [
      action,
      '  with:',
      `    package_json_file: ${quote(`${between(repository, pinnedIn)}/package.json`)}`,
    ];
  const isFromPnpm8 = lockFile !== undefined && /^lockfileVersion: '?6/.test(readFileSync(lockFile, 'utf8'));
  return [action, '  with:', `    version: ${runningMajor ?? (isFromPnpm8 ? 8 : 10)}`];
}

/** In a workspace's member, npm would install that member alone, without the tools at the top. */
function installFromLock({ folder, repository }: Project, { lockFile }: Installer): string[] {
  const workspace = lockFile && join(lockFile, '..');
  if (!workspace || workspace === folder || folder === repository) return [];
  return [`  working-directory: ${quote(between(repository, workspace) || '.')}`];
}

function between(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, '/');
}

/** A YAML string that GitHub takes for no expression. */
function quote(text: string): string {
  return JSON.stringify(text.replaceAll('${{', () => "${{ '${{' }}"));
}
