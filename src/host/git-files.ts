import { spawnSync } from 'node:child_process';

/**
 * The files under a folder that git does not ignore, of the kinds that these flags of `git ls-files` choose. Gives
 * nothing if there are none, as when the folder is outside a repository or git ignores all of it.
 */
export function gitFiles(folder: string, ...flags: string[]): string[] | undefined {
  const args = ['ls-files', '-z', '--exclude-standard', ...flags];
  const { status, stdout } = spawnSync('git', args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 });
  const names = status === 0 ? stdout.split('\0').filter((name) => name && name !== './') : [];
  return names.length > 0 ? names : undefined;
}
