import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { runBuildStep } from './build-step.js';
import type { Packed } from './once-per-run.js';
import { enclosingFolders, listSources, stageSources } from './sources.js';

type Build = readonly string[] | false | undefined;

/** Every file whose change could change the installed package. */
export function packageInputs(project: string, build: Build): string[] {
  const settings = enclosingFolders(project).flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /\.(json|ya?ml|[cm]?[jt]s|lock)$|^\.npmrc$/.test(name))
      .map((name) => join(folder, name)),
  );
  const linked = linkedPackages(project, ['dependencies', 'devDependencies']);
  const siblings = [...linked]
    .filter(([name]) => name !== 'inkproof')
    .flatMap(([, folder]) => listSources(folder, 'all'));
  return [...packageSources(project, build), ...settings, ...siblings];
}

/** Builds and packs a copy of the project, and installs the tarball into `folder`. */
export async function installPackage(
  project: string,
  build: Build,
  folder: string,
  timeout: number,
): Promise<Packed> {
  const { name, bin = {} } = readManifest(project);
  const stage = join(folder, 'stage');
  const staged = stageSources(project, packageSources(project, build), stage);
  const command = build ?? defaultBuild(project);
  if (command) await runBuildStep(command, staged, timeout);

  const pack = async (source: string, ...flags: string[]): Promise<string> => {
    const destination = join(folder, 'tarballs', String(tarballs++));
    mkdirSync(destination, { recursive: true });
    await runBuildStep(['npm', 'pack', ...flags, '--pack-destination', destination], source, timeout);
    return `file:${join(destination, readdirSync(destination)[0]!)}`;
  };
  let tarballs = 0;
  const dependencies = { [name]: await pack(staged) };
  // The registry's copy of a workspace sibling, if there is one, is not the code under test.
  const overrides: Record<string, string> = {};
  for (const [sibling, source] of linkedPackages(project, ['dependencies'])) {
    const copy = stageSources(source, listSources(source, 'all'), join(stage, `.sibling-${tarballs}`));
    overrides[sibling] = await pack(copy);
  }
  rmSync(stage, { recursive: true });

  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies, overrides }));
  const settings = [project, ...enclosingFolders(project)]
    .map((above) => join(above, '.npmrc'))
    .find(existsSync);
  if (settings) copyFileSync(settings, join(folder, '.npmrc'));
  const flags = ['--prefix', folder, '--prefer-offline', '--no-audit', '--no-fund'];
  await runBuildStep(['npm', 'install', ...flags], folder, timeout);

  const declared = Object.entries(typeof bin === 'string' ? { [basename(name)]: bin } : bin);
  if (declared.length === 0) throw new Error(`installPacked: ${join(project, 'package.json')} has no "bin".`);
  const links = declared.map(([command, path]) => {
    const link = join(folder, 'node_modules', '.bin', command + (process.platform === 'win32' ? '.cmd' : ''));
    if (existsSync(link)) return [command, link] as const;
    throw new Error(
      `installPacked: the bin "${command}" is ${path}, which is not in the package. Does the build make it?`,
    );
  });
  return { directory: join(folder, 'node_modules', name), bin: Object.fromEntries(links) };
}

type DependencyKind = 'dependencies' | 'devDependencies';

interface Manifest extends Partial<Record<DependencyKind | 'scripts', Record<string, string>>> {
  name: string;
  bin?: string | Record<string, string>;
}

function readManifest(project: string): Manifest {
  const file = join(project, 'package.json');
  try {
    return JSON.parse(new TextDecoder().decode(readFileSync(file))) as Manifest;
  } catch (error) {
    throw new Error(`installPacked: could not read ${file}: ${(error as Error).message}`, { cause: error });
  }
}

function defaultBuild(project: string): Build {
  const { build, prepack = '', prepare = '' } = readManifest(project).scripts ?? {};
  const packingBuilds = /\b(run( -\S+)*|pnpm|yarn) build(\s|$)/.test(`${prepack} ${prepare}`);
  return build !== undefined && !packingBuilds && ['npm', 'run', 'build'];
}

/** A project that builds starts as a fresh clone would, so that no old output gets packed. */
function packageSources(project: string, build: Build): string[] {
  const { build: script, prepack } = readManifest(project).scripts ?? {};
  return listSources(project, (build ?? script ?? prepack) ? 'tracked' : 'all');
}

/** Dependencies that are folders of the same workspace, and theirs in turn. */
function linkedPackages(
  project: string,
  kinds: DependencyKind[],
  found: Map<string, string> = new Map(),
): Map<string, string> {
  const manifest = readManifest(project);
  const folders = [project, ...enclosingFolders(project)];
  for (const name of kinds.flatMap((kind) => Object.keys(manifest[kind] ?? {}))) {
    const installed = folders
      .map((folder) => join(folder, 'node_modules', name, 'package.json'))
      .find(existsSync);
    const source = installed && dirname(realpathSync(installed));
    if (!source || source.split(sep).includes('node_modules') || found.has(name)) continue;
    linkedPackages(source, ['dependencies'], found.set(name, source));
  }
  return found;
}
