import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from 'package-manager-detector';
import semver from 'semver';
import {
  declaredIn,
  findInstalled,
  findUpward,
  type Manifest,
  readManifest,
} from '../../host/packages/manifest.js';
import { findPackageManager } from '../../host/packages/package-manager.js';
import { InputError } from '../../messages/input-error.js';

export interface Project {
  folder: string;
  /** The top of its git repository, or else its own folder. */
  repository: string;
  manifest: Manifest;
  /** The range of each dependency, of any kind. */
  declared: Record<string, string>;
  isTypeScript: boolean;
  /** Its package manager. */
  agent: Agent;
}

export async function readProject(folder: string): Promise<Project> {
  if (!existsSync(join(folder, 'package.json'))) {
    throw new InputError("there is no package.json here. Run this command in your project's folder.");
  }
  const manifest = readManifest(folder);
  const declared = declaredIn(manifest);
  return {
    folder,
    repository: findUpward(folder, '.git') ?? folder,
    manifest,
    declared,
    isTypeScript: existsSync(join(folder, 'tsconfig.json')) || 'typescript' in declared,
    agent: await findPackageManager(folder),
  };
}

/** Whether the project is a program that doesn't use Ink. One with no code yet is taken for a new Ink app. */
export function isWithoutInk({ folder, declared }: Project): boolean {
  if (['ink', 'react'].some((name) => name in declared || findInstalled(folder, name))) return false;
  return readdirSync(folder).some((name) => !setUpFile.test(name));
}

/** What a package manager, a git host or `init` itself puts in a project that has no code. */
const setUpFile =
  /^(\.|package[.-]|pnpm-|(yarn|bun)\.lock|tsconfig\.|vite(st)?\.config\.|readme|licen[cs]e|(node_modules|test|contracts)$)/i;

/** The first file of the project that has one of these paths and the extension of a script. */
export function findScript({ folder }: Project, stems: string[]): string | undefined {
  return stems
    .flatMap((stem) => ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs', 'tsx', 'jsx'].map((end) => `${stem}.${end}`))
    .find((file) => existsSync(join(folder, file)));
}

/** The major version of a dependency as it is installed, or else as it is declared. */
export function majorOf({ folder, declared }: Project, name: string): number | undefined {
  return semver.coerce(findInstalled(folder, name)?.version ?? declared[name])?.major;
}

export function readText({ folder }: Project, file: string): string {
  return readFileSync(join(folder, file), 'utf8');
}
