import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { isObject } from '../../json/value.js';
import { InputError } from '../../messages/input-error.js';

export type DependencyKind = 'dependencies' | 'devDependencies' | 'optionalDependencies' | 'peerDependencies';

/** The parts of a package.json that inkproof reads. */
export interface Manifest extends Partial<Record<DependencyKind | 'scripts', Record<string, string>>> {
  name?: string;
  version?: string;
  type?: string;
  bin?: string | string[] | Record<string, string>;
  directories?: { bin?: string };
  workspaces?: string[] | { packages?: string[] };
  publishConfig?: Record<string, unknown>;
  packageManager?: string;
  devEngines?: { packageManager?: { name?: string; version?: string } };
}

export interface Installed {
  folder: string;
  version: string;
  /** Its own name, which differs from the one asked for if it is installed under an alias. */
  name: string;
}

export function readManifest(folder: string): Manifest {
  const file = join(folder, 'package.json');
  return parseManifest(readFileSync(file, 'utf8'), file);
}

export function parseManifest(text: string, file: string): Manifest {
  let manifest: unknown;
  try {
    manifest = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new InputError((error as Error).message, { file });
  }
  if (!isObject(manifest)) throw new InputError('it must hold an object.', { file });
  return manifest;
}

/** The range of each dependency, of any kind. */
export function declaredIn(manifest: Manifest): Record<string, string> {
  const { peerDependencies, devDependencies, optionalDependencies, dependencies } = manifest;
  return { ...peerDependencies, ...devDependencies, ...optionalDependencies, ...dependencies };
}

/** The package that an import in `from` would load. Node's resolver would also look in NODE_PATH. */
export function findInstalled(from: string, name: string): Installed | undefined {
  const folder = process.versions['pnp'] ? findInPlugAndPlay(from, name) : findInNodeModules(from, name);
  if (folder === undefined) return undefined;
  const manifest = readManifest(folder);
  return { folder, version: manifest.version ?? '0.0.0', name: manifest.name ?? name };
}

/** The nearest folder, from `start` upward as far as `last`, that holds `path`. */
export function findUpward(start: string, path: string, last?: string): string | undefined {
  return foldersUpward(start, last).find((folder) => existsSync(join(folder, path)));
}

/** From `start` to `last`, or to the top of the file system. */
export function foldersUpward(start: string, last?: string): string[] {
  return start === last || start === dirname(start)
    ? [start]
    : [start, ...foldersUpward(dirname(start), last)];
}

export function findInNodeModules(from: string, name: string): string | undefined {
  const owner = findUpward(from, `node_modules/${name}/package.json`);
  return owner && realpathSync(join(owner, 'node_modules', name));
}

/** Yarn's Plug'n'Play has no node_modules. Its API finds a package even if that exports no package.json. */
function findInPlugAndPlay(from: string, name: string): string | undefined {
  const issuer = join(from, 'package.json');
  try {
    const api = createRequire(issuer)('pnpapi') as {
      resolveToUnqualified(request: string, issuer: string): string;
    };
    return dirname(api.resolveToUnqualified(`${name}/package.json`, issuer));
  } catch {
    return findInNodeModules(from, name);
  }
}
