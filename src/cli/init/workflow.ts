import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LOCKS } from 'package-manager-detector';
import { globSync } from 'tinyglobby';
import { foldersUpward, readManifest } from '../../host/packages/manifest.js';
import { execCommand, installCommand, scriptCommand } from '../../host/packages/package-manager.js';
import { portablePath } from '../../host/portable-path.js';
import type { Part } from './part.js';
import type { Project } from './project.js';
import { runCommand, type Runner } from './runner.js';
import { fillTemplate } from './template.js';

export function planWorkflow(project: Project, runner: Runner | undefined): Part {
  const { folder, repository, manifest, agent } = project;
  const subfolder = portablePath(folder, repository);
  const name = ['inkproof', ...(subfolder.match(/\w+/g) ?? [])].join('-');
  const file = `.github/workflows/${name}.yml`;

  const atTop = join(repository, file);
  const existing = existsSync(atTop) ? portablePath(atTop, folder) : findChecking(folder);
  if (existing) return { kept: [existing] };

  const lockFile = findLockFile(project);
  const node = Number.parseInt(process.versions.node);
  const inkproof = (...words: string[]): string =>
    execCommand(agent, ['inkproof', ...words, '--format', 'github']);
  const text = fillTemplate('workflow.yml', {
    NAME: name,
    DEFAULTS: subfolder ? ['defaults:', '  run:', `    working-directory: ${quote(subfolder)}`] : [],
    // Yarn comes through Corepack, and Node 24 is the last to include that.
    NODE: String(agent === 'yarn@berry' ? Math.min(node, 24) : node),
    INSTALL: [
      ...(agent === 'bun' || runner?.name === 'bun' ? ['- uses: oven-sh/setup-bun@v2'] : []),
      ...(agent.startsWith('yarn') ? setUpYarn(project) : []),
      ...(agent.startsWith('pnpm') ? setUpPnpm(project, lockFile) : []),
      `- run: ${installCommand(agent, lockFile ? 'frozen' : 'install')}`,
      ...installFromLock(project, lockFile),
      ...(manifest.scripts?.['build'] ? [`- run: ${scriptCommand(agent, 'build')}`] : []),
    ],
    TEST: runner
      ? [
          '- name: The screens match their snapshots',
          `  run: ${runCommand(project, runner).replace(/.*['#].*/s, quote)}`,
        ]
      : [],
    CHECK: inkproof('check'),
    COMPAT: inkproof('compat', '--against', 'HEAD^1'),
    REVIEW: runner ? keepReviewPage(subfolder) : [],
  });
  // Nothing is written outside the project's folder.
  const move = `GitHub reads workflows only at the top of a repository. Move ${file} to ${portablePath(atTop, folder)}.`;
  return { files: { [file]: text }, advice: subfolder ? [move] : [] };
}

function keepReviewPage(subfolder: string): string[] {
  const path = subfolder ? quote(`${subfolder}/.inkproof`) : '.inkproof';
  return fillTemplate('review-step.yml', { PATH: path }).trimEnd().split(/\r?\n/);
}

function findChecking(folder: string): string | undefined {
  return globSync('.github/workflows/*.{yml,yaml}', { cwd: folder })
    .sort()
    .find((file) => /inkproof (-- )?check/.test(readFileSync(join(folder, file), 'utf8')));
}

/** In a workspace, it is in a folder above. */
function findLockFile({ folder, repository, agent }: Project): string | undefined {
  const names = Object.keys(LOCKS).filter(
    (name) => agent.startsWith(LOCKS[name]!) && !name.includes('workspace'),
  );
  return foldersUpward(folder, repository)
    .flatMap((each) => names.map((name) => join(each, name)))
    .find(existsSync);
}

function packagesUpward({ folder, repository }: Project): string[] {
  return foldersUpward(folder, repository).filter((each) => existsSync(join(each, 'package.json')));
}

/** The folder whose package.json has a `packageManager`, which Corepack and pnpm's action read. */
function findPin(project: Project): string | undefined {
  return packagesUpward(project).find((folder) => readManifest(folder).packageManager);
}

/** GitHub's runners come with Yarn 1. */
function setUpYarn(project: Project): string[] {
  if (findPin(project)) return ['- run: corepack enable'];
  return project.agent === 'yarn' ? [] : ['- run: corepack enable && corepack install --global yarn@4'];
}

function setUpPnpm(project: Project, lockFile: string | undefined): string[] {
  const action = '- uses: pnpm/action-setup@v4';
  const pin = findPin(project);
  // The action fails if it is given a version and finds one in package.json too.
  if (pin === project.repository) return [action];
  if (pin) {
    const manifest = `${portablePath(pin, project.repository)}/package.json`;
    return [action, '  with:', `    package_json_file: ${quote(manifest)}`];
  }
  const wanted = packagesUpward(project)
    .map((folder) => readManifest(folder).devEngines?.packageManager?.version)
    .find(Boolean);
  const running = /^pnpm\/(\d+)/.exec(process.env['npm_config_user_agent'] ?? '')?.[1];
  const isFromPnpm8 = lockFile !== undefined && /^lockfileVersion: '?6/.test(readFileSync(lockFile, 'utf8'));
  return [action, '  with:', `    version: ${wanted ? quote(wanted) : (running ?? (isFromPnpm8 ? 8 : 10))}`];
}

/** In a workspace's member, npm would install that member alone, without the tools at the top. */
function installFromLock({ folder, repository }: Project, lockFile: string | undefined): string[] {
  if (!lockFile || dirname(lockFile) === folder) return [];
  return [`  working-directory: ${quote(portablePath(dirname(lockFile), repository) || '.')}`];
}

/** A YAML string that GitHub takes for no expression. */
function quote(text: string): string {
  return JSON.stringify(text.replaceAll('${{', () => "${{ '${{' }}"));
}
