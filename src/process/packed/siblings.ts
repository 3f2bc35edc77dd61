import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { type DependencyKind, readManifest } from '../../host/packages/manifest.js';
import { parseYaml } from '../../json/yaml.js';
import { enclosingFolders } from './sources.js';

/** The kinds of dependency that an install of a package brings along. */
export const installedKinds: DependencyKind[] = ['dependencies', 'optionalDependencies', 'peerDependencies'];

/** The folder of each dependency that is part of the same workspace, and of theirs in turn, by name. */
export function findSiblings(
  project: string,
  kinds: DependencyKind[],
  found: Map<string, string> = new Map(),
): Map<string, string> {
  const manifest = readManifest(project);
  const folders = [project, ...enclosingFolders(project)];
  for (const [name, version] of kinds.flatMap((kind) => Object.entries(manifest[kind] ?? {}))) {
    const installed = folders
      .map((folder) => join(folder, 'node_modules', name, 'package.json'))
      .find(existsSync);
    const linked = installed && dirname(realpathSync(installed));
    const isLink = linked !== undefined && !linked.split(sep).includes('node_modules');
    // Plug'n'Play has no links to follow, and pnpm can inject a copy in place of one.
    const mayBeMember = installed === undefined || version.startsWith('workspace:');
    const source = isLink ? linked : mayBeMember ? findMember(folders, name) : undefined;
    if (source && !found.has(name)) findSiblings(source, installedKinds, found.set(name, source));
  }
  return found;
}

function findMember(folders: string[], name: string): string | undefined {
  return folders
    .flatMap((cwd) =>
      globSync(
        memberPatterns(cwd).map((pattern) => `${pattern.replace(/\/$/, '')}/package.json`),
        { cwd, absolute: true, ignore: ['**/node_modules/**'] },
      ),
    )
    .map((file) => dirname(file))
    .find((folder) => readManifest(folder).name === name);
}

function memberPatterns(folder: string): string[] {
  const settings = join(folder, 'pnpm-workspace.yaml');
  const workspaces = existsSync(settings)
    ? (parseYaml(readFileSync(settings, 'utf8'), settings).value as { packages?: string[] } | null)
    : existsSync(join(folder, 'package.json')) && readManifest(folder).workspaces;
  return Array.isArray(workspaces) ? workspaces : ((workspaces || {}).packages ?? []);
}
