import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError } from '../json/input-error.js';
import { isObject } from '../json/value.js';

/** The parts of a package.json that `init` reads. */
export interface Manifest {
  version?: string;
  type?: string;
  packageManager?: string;
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

export interface Project {
  folder: string;
  /** The top of its git repository, or else its own folder. */
  repository: string;
  manifest: Manifest;
  /** The range of each dependency, of any kind. */
  declared: Record<string, string>;
  isTypeScript: boolean;
}

export function readProject(folder: string): Project {
  if (!existsSync(join(folder, 'package.json'))) {
    throw new InputError("there is no package.json here. Run `inkproof init` in your project's folder.");
  }
  const manifest = readManifest(folder);
  const declared = { ...manifest.peerDependencies, ...manifest.devDependencies, ...manifest.dependencies };
  return {
    folder,
    repository: findUpward(folder, '.git') ?? folder,
    manifest,
    declared,
    isTypeScript: existsSync(join(folder, 'tsconfig.json')) || 'typescript' in declared,
  };
}

export function readManifest(folder: string): Manifest {
  const file = join(folder, 'package.json');
  const text = new TextDecoder().decode(readFileSync(file));
  let manifest: unknown;
  try {
    manifest = JSON.parse(text);
  } catch (error) {
    throw new InputError((error as Error).message, { file });
  }
  if (!isObject(manifest)) throw new InputError('it must hold an object.', { file });
  return manifest;
}

/** The package that an import in `from` would load. Node's resolver would also look in NODE_PATH. */
export function findInstalled(from: string, name: string): { folder: string; version: string } | undefined {
  const owner = findUpward(from, `node_modules/${name}/package.json`);
  if (owner === undefined) return undefined;
  const folder = realpathSync(join(owner, 'node_modules', name));
  return { folder, version: readManifest(folder).version ?? '0.0.0' };
}

/** The nearest folder, from `start` upward, that holds `path`. */
export function findUpward(start: string, path: string): string | undefined {
  return foldersUpward(start).find((folder) => existsSync(join(folder, path)));
}

/** From `start` to `last`, or to the top of the file system. */
export function foldersUpward(start: string, last?: string): string[] {
  return start === last || start === dirname(start)
    ? [start]
    : [start, ...foldersUpward(dirname(start), last)];
}
