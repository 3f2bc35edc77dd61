import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { findUpward, foldersUpward } from '../../host/packages/manifest.js';
import { gitFiles } from '../../host/git-files.js';

/** A project's files. With `tracked`, those that git ignores count as build output, and are left out. */
export function listSources(folder: string, which: 'tracked' | 'all'): string[] {
  const names = (which === 'tracked' && gitFiles(folder, '--cached', '--others')) || readdirSync(folder);
  return names.flatMap((name) => {
    if (name.split('/').some((part) => neverSources.includes(part))) return [];
    const path = join(folder, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return existsSync(join(path, 'CACHEDIR.TAG')) ? [] : listSources(path, which);
    return stats?.isFile() || stats?.isSymbolicLink() ? [path] : [];
  });
}

/** The folders above a project, nearest first, up to the root of its repository or workspace. */
export function enclosingFolders(project: string): string[] {
  const folders = foldersUpward(project, findUpward(project, '.git'));
  const root = folders.findLastIndex((folder) => rootMarks.some((mark) => existsSync(join(folder, mark))));
  return folders.slice(1, Math.max(1, root + 1));
}

/** Copies the sources as `copySources` does, and lets the copy use the packages that the project has installed. */
export function stageSources(project: string, sources: string[], stage: string): string {
  const staged = copySources(project, sources, stage);
  for (const manifest of sources.filter((file) => basename(file) === 'package.json')) {
    const packages = join(dirname(manifest), 'node_modules');
    link(packages, join(staged, relative(project, packages)));
  }
  return staged;
}

/**
 * Copies the sources to where a build can't disturb tests that use the project's own output.
 * What surrounds the project is linked, so that `../../tsconfig.json` and hoisted packages are still found.
 */
export function copySources(project: string, sources: string[], stage: string): string {
  const above = enclosingFolders(project);
  const staged = (path: string): string => join(stage, relative(above.at(-1) ?? project, path));
  mkdirSync(staged(project), { recursive: true });
  for (const file of new Set(sources))
    cpSync(file, staged(file), { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  link(join(project, '.git'), staged(join(project, '.git')));
  for (const path of above.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))) {
    if (!existsSync(staged(path))) link(path, staged(path));
  }
  return staged(project);
}

function link(target: string, path: string): void {
  if (existsSync(target)) symlinkSync(target, path, statSync(target).isDirectory() ? 'junction' : 'file');
}

const neverSources: string[] = ['node_modules', '.git', '.inkproof'];
const rootMarks: string[] = ['.git', 'package.json', 'pnpm-workspace.yaml'];
