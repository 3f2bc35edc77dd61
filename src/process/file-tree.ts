import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { tolerate } from '../host/tolerate.js';

/** What each path under a folder holds, as a short text. Paths use `/`, and a folder's ends in one. */
export type FileTree = Map<string, string>;

export function readFileTree(folder: string, prefix: string = '', tree: FileTree = new Map()): FileTree {
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return tree;
  for (const entry of ifPermitted(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      tree.set(`${prefix}${entry.name}/`, 'folder');
      readFileTree(path, `${prefix}${entry.name}/`, tree);
    } else tree.set(prefix + entry.name, fingerprint(path));
  }
  return tree;
}

/** Changes when a file's bytes or permissions do, or a link's target, and not when only its times do. */
export function fingerprint(path: string): string {
  const stats = lstatSync(path);
  if (stats.isSymbolicLink()) return `link ${readlinkSync(path)}`;
  if (!stats.isFile()) return 'special';
  const content = ifPermitted(() => createHash('sha256').update(readFileSync(path)).digest('base64'));
  return `${stats.mode} ${content ?? stats.mtimeMs}`;
}

/** Tests of permission errors leave files that can't be read. */
function ifPermitted<T>(read: () => T): T | undefined {
  return tolerate(read, ['EACCES']);
}
