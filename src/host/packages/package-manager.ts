import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Agent, detect, getUserAgent, resolveCommand } from 'package-manager-detector';
import { formatCommand } from '../../messages/shell.js';
import { findInstalled, findUpward, parseManifest, readManifest } from './manifest.js';

/** The package manager that a folder's project uses, or else the one that started this process, or else npm. */
export async function findPackageManager(folder: string): Promise<Agent> {
  const cwd = resolve(folder);
  const top = findUpward(cwd, '.git');
  const found = await detect({
    cwd,
    stopDir: (each) => each === top,
    packageJsonParser: parseManifest,
  });
  const agent = found?.agent ?? getUserAgent() ?? 'npm';
  // The detector takes every yarn.lock for Yarn 1's, unless package.json names a version.
  const locked = agent === 'yarn' && findUpward(cwd, 'yarn.lock', top);
  const isLaterYarn = locked && /^__metadata:/m.test(readFileSync(join(locked, 'yarn.lock'), 'utf8'));
  return isLaterYarn ? 'yarn@berry' : agent;
}

/**
 * The command that adds or upgrades packages. `words` are their specs and any flags.
 * Give the package's `folder` if it may be the top of a workspace, where pnpm and Yarn 1 need one more flag.
 */
export function addCommand(agent: Agent, words: string[], folder?: string): string {
  const ignoreWorkspaceRootCheck = folder !== undefined && isWorkspaceRoot(folder);
  return commandOf(agent, 'add', words, { ignoreWorkspaceRootCheck });
}

/** The command that runs a program from the project's dependencies. `words` start with its name. */
export function execCommand(agent: Agent, words: string[]): string {
  return agent === 'npm' ? formatCommand(['npx', ...words]) : commandOf(agent, 'execute-local', words);
}

/** The command that runs inkproof in the working folder. Where it is no dependency, it is on the PATH. */
export async function ownCommand(words: string[]): Promise<string> {
  const all = ['inkproof', ...words];
  return findInstalled(resolve('.'), 'inkproof')
    ? execCommand(await findPackageManager('.'), all)
    : formatCommand(all);
}

/** The command that runs one of the package's scripts. */
export function scriptCommand(agent: Agent, script: string, args: string[] = []): string {
  return commandOf(agent, 'run', [script, ...args]);
}

/** The command that installs what package.json declares. A frozen install fails if the lock file is out of date. */
export function installCommand(agent: Agent, kind: 'install' | 'frozen' = 'install'): string {
  const { command, args } = resolveCommand(agent, kind, [])!;
  return formatCommand([command, ...args.map((word) => (word === 'i' ? 'install' : word))]);
}

function commandOf(...request: Parameters<typeof resolveCommand>): string {
  const { command, args } = resolveCommand(...request)!;
  return formatCommand([command, ...args]);
}

function isWorkspaceRoot(folder: string): boolean {
  const settings = join(folder, 'pnpm-workspace.yaml');
  if (existsSync(settings)) return /^packages:/m.test(new TextDecoder().decode(readFileSync(settings)));
  return existsSync(join(folder, 'package.json')) && readManifest(folder).workspaces !== undefined;
}
