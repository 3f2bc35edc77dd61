import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findUpward, foldersUpward, type Project, readManifest } from './project.js';

/** The project's package manager, and how to speak to it. */
export interface Installer {
  name: keyof typeof dialects;
  add: string;
  exec: string;
  /** The install command for CI. */
  install: string;
  lockFile: string | undefined;
  /** The folder whose package.json names it in `packageManager`. */
  pinnedIn: string | undefined;
  /** Known where it started this command. */
  runningMajor: string | undefined;
}

export function findInstaller(project: Project, userAgent: string = ''): Installer {
  const [running, runningVersion] = userAgent.split(/[/ ]/);
  const found = findEvidence(project);
  const name = names.find((each) => each === (found?.name ?? running)) ?? 'npm';
  const { add, exec, frozen, locks } = dialects[name];
  const lockFile = found && locks.map((lock) => join(found.folder, lock)).find(existsSync);
  return {
    name,
    add,
    exec,
    install: lockFile ? frozen : `${name} install`,
    lockFile,
    pinnedIn: found?.isPinned ? found.folder : undefined,
    runningMajor: running === name ? /^\d+/.exec(runningVersion ?? '')?.[0] : undefined,
  };
}

// npm is last, because a stray package-lock.json is common beside the others' lock files.
const dialects = {
  pnpm: {
    add: 'pnpm add',
    exec: 'pnpm exec',
    frozen: 'pnpm install --frozen-lockfile',
    locks: ['pnpm-lock.yaml'],
  },
  yarn: { add: 'yarn add', exec: 'yarn', frozen: 'yarn install --frozen-lockfile', locks: ['yarn.lock'] },
  bun: {
    add: 'bun add',
    exec: 'bunx',
    frozen: 'bun install --frozen-lockfile',
    locks: ['bun.lock', 'bun.lockb'],
  },
  npm: {
    add: 'npm install',
    exec: 'npx',
    frozen: 'npm ci',
    locks: ['package-lock.json', 'npm-shrinkwrap.json'],
  },
};
const names = Object.keys(dialects) as Installer['name'][];

/** In a workspace, the evidence is in a folder above. */
function findEvidence(project: Project): { name: string; folder: string; isPinned: boolean } | undefined {
  for (const folder of foldersUpward(project.folder, findUpward(project.folder, '.git'))) {
    if (!existsSync(join(folder, 'package.json'))) continue;
    const pinned = /^\w+(?=@)/.exec(String(readManifest(folder).packageManager))?.[0];
    const name =
      pinned ?? names.find((each) => dialects[each].locks.some((lock) => existsSync(join(folder, lock))));
    if (name) return { name, folder, isPinned: pinned !== undefined };
  }
  return undefined;
}
