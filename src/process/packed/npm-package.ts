import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { findUpward, readManifest } from '../../host/packages/manifest.js';
import { runBuildStep } from './build-step.js';
import type { Packed } from './once-per-run.js';
import { findPacker, type Packer } from './packer.js';
import { findSiblings, installedKinds } from './siblings.js';
import { copySources, enclosingFolders, listSources, stageSources } from './sources.js';

type Build = readonly string[] | false | undefined;

/** Every file whose change could change the installed package. */
export function packageInputs(project: string, build: Build): string[] {
  const settings = enclosingFolders(project).flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /\.(json|ya?ml|[cm]?[jt]s|lock)$|^\.npmrc$/.test(name))
      .map((name) => join(folder, name)),
  );
  return [...packageSources(project, build), ...settings, ...siblingSources(project)];
}

/** Builds and packs a copy of the project, and installs the tarball into `folder`. */
export async function installPackage(
  project: string,
  build: Build,
  folder: string,
  timeout: number,
): Promise<Packed> {
  const { name } = readManifest(project);
  if (!name) throw new Error(`installPacked: ${join(project, 'package.json')} has no "name".`);
  const packer = await findPacker(project, timeout);
  const stage = join(folder, 'stage');
  const sources = packageSources(project, build);
  const inWorkspace = packer.needsOwnInstall && (await stageYarnWorkspace(project, sources, stage, timeout));
  const staged = inWorkspace ? inWorkspace(project) : stageSources(project, sources, stage);
  const command = build ?? defaultBuild(project, packer);
  if (command) await runBuildStep(command, staged, timeout);

  let tarballs = 0;
  const pack = async (source: string): Promise<string> => {
    const destination = join(folder, 'tarballs', String(tarballs++));
    mkdirSync(destination, { recursive: true });
    // `ignore-scripts` is meant for other people's packages. Here it would skip the build in `prepack`.
    const variables = { npm_config_ignore_scripts: 'false', pnpm_config_ignore_scripts: 'false' };
    await runBuildStep(packer.pack(destination), source, timeout, variables);
    return `file:${join(destination, readdirSync(destination)[0]!)}`;
  };
  const dependencies = { [name]: await pack(staged) };
  // The registry's copy of a workspace sibling, if there is one, is not the code under test.
  const overrides: Record<string, string> = {};
  for (const [sibling, source] of findSiblings(project, installedKinds)) {
    if (sibling === name) continue;
    const copy = inWorkspace
      ? inWorkspace(source)
      : stageSources(source, listSources(source, 'all'), join(folder, 'stages', String(tarballs)));
    overrides[sibling] = await pack(copy);
  }
  for (const each of [stage, join(folder, 'stages')]) rmSync(each, { recursive: true, force: true });

  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies, overrides }));
  const settings = [project, ...enclosingFolders(project)]
    .map((above) => join(above, '.npmrc'))
    .find(existsSync);
  if (settings) copyFileSync(settings, join(folder, '.npmrc'));
  const flags = ['--prefix', folder, '--bin-links', '--prefer-offline', '--no-audit', '--no-fund'];
  await runBuildStep(['npm', 'install', ...flags], folder, timeout);

  const directory = join(folder, 'node_modules', name);
  const declared = listCommands(directory);
  if (declared.length === 0) throw new Error(`installPacked: ${join(project, 'package.json')} has no "bin".`);
  const links = declared.map(([command, path]) => {
    const link = join(folder, 'node_modules', '.bin', command + (process.platform === 'win32' ? '.cmd' : ''));
    if (existsSync(link)) return [command, link] as const;
    throw new Error(
      `installPacked: the bin "${command}" is ${path}, which is not in the package. Does the build make it?`,
    );
  });
  return { directory, bin: Object.fromEntries(links) };
}

/** The commands of an installed package, with their files. `publishConfig` may have changed them in packing. */
function listCommands(directory: string): [command: string, path: string][] {
  const { name = '', bin, directories } = readManifest(directory);
  if (typeof bin === 'string') return [[basename(name), bin]];
  if (bin && !Array.isArray(bin))
    return Object.entries(bin).map(([command, path]) => [basename(command), path]);
  const paths = bin ?? (directories?.bin ? globSync('**', { cwd: join(directory, directories.bin) }) : []);
  return paths.map((path) => [basename(path), path]);
}

/**
 * Yarn 2 and later know a project by its path, so a copy needs an install of its own, which comes from Yarn's cache.
 * The returned function gives the place of a folder in that copy.
 */
async function stageYarnWorkspace(
  project: string,
  sources: string[],
  stage: string,
  timeout: number,
): Promise<(folder: string) => string> {
  const top = findUpward(project, 'yarn.lock') ?? project;
  const others = listSources(top, 'tracked').filter((file) => !file.startsWith(project + sep));
  const settings = ['yarn.lock', '.yarnrc.yml', '.yarn'].map((name) => join(top, name)).filter(existsSync);
  const siblings = siblingSources(project).filter((file) => file.startsWith(top + sep));
  const staged = copySources(top, [...others, ...settings, ...siblings, ...sources], stage);
  await runBuildStep(['yarn', 'install'], staged, timeout, { YARN_ENABLE_IMMUTABLE_INSTALLS: 'false' });
  return (folder) => join(staged, relative(top, folder));
}

function defaultBuild(project: string, packer: Packer): Build {
  const { build, prepack = '', prepare = '' } = readManifest(project).scripts ?? {};
  // Yarn 2 and later run no `prepare` script.
  const packing = packer.needsOwnInstall ? prepack : `${prepack} ${prepare}`;
  const packingBuilds = /\b(run( -\S+)*|pnpm|yarn) build(\s|$)/.test(packing);
  return build !== undefined && !packingBuilds && [...packer.run, 'build'];
}

/** A project that builds starts as a fresh clone would, so that no old output gets packed. */
function packageSources(project: string, build: Build): string[] {
  const { build: script, prepack } = readManifest(project).scripts ?? {};
  return listSources(project, (build ?? script ?? prepack) ? 'tracked' : 'all');
}

function siblingSources(project: string): string[] {
  return [...findSiblings(project, [...installedKinds, 'devDependencies'])]
    .filter(([name, folder]) => name !== 'inkproof' && folder !== project)
    .flatMap(([, folder]) => listSources(folder, 'all'));
}
