import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { basename, dirname, posix, relative, resolve, sep } from 'node:path';
import { InputError } from '../../messages/input-error.js';

/** The files of one commit, by their paths from the working folder. Nothing is checked out, and nothing runs. */
export interface Revision {
  /** The files directly in a folder. */
  list(folder: string): string[];
  /** Undefined if the commit has no such file. */
  read(file: string): string | undefined;
}

export function openRevision(ref: string): Revision {
  const where = git(['rev-parse', '--show-toplevel', '--is-shallow-repository']);
  if (!where.ok) throw new InputError(`--against needs a git repository. git says: ${where.stderr}`);
  const [top = '', isShallow] = where.stdout.toString().split('\n');

  const found = git(['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
  const commit = found.stdout.toString().trim();
  if (!found.ok || !/^[\da-f]+$/.test(commit))
    throw new InputError(explainMissing(ref, isShallow === 'true'));

  const fromTop = (path: string): string => {
    const inside = relative(realpathSync(top), real(resolve(path))).replaceAll(sep, '/');
    if (inside.split('/')[0] === '..')
      throw new InputError('this is outside the git repository.', { file: path });
    return inside;
  };
  const object = (path: string): { id: string; type: string; body: Buffer } | undefined => {
    const { ok, stdout, stderr } = git(
      ['cat-file', '--batch', '--follow-symlinks'],
      `${commit}:${fromTop(path)}\n`,
    );
    if (!ok) throw new InputError(`git could not read it at ${ref}: ${stderr}`, { file: path });
    const end = stdout.indexOf('\n');
    const header = stdout.subarray(0, end).toString();
    const [, id, type] = /^([\da-f]+) (blob|tree) \d+$/.exec(header) ?? [];
    if (id && type) return { id, type, body: stdout.subarray(end + 1, -1) };
    if (header.endsWith(' missing')) return undefined;
    throw new InputError(`at ${ref} this is a link that git cannot follow.`, { file: path });
  };

  return {
    list(folder) {
      const tree = object(folder);
      if (tree?.type !== 'tree') return [];
      const { ok, stdout, stderr } = git(['ls-tree', '--full-tree', '--name-only', '-z', tree.id]);
      if (!ok) throw new InputError(`git could not list it at ${ref}: ${stderr}`, { file: folder });
      const names = stdout.toString().split('\0').filter(Boolean);
      return names.map((name) => posix.join(folder.replaceAll(sep, '/'), name));
    },
    read(file) {
      const blob = object(file);
      return blob?.type === 'blob' ? new TextDecoder().decode(blob.body) : undefined;
    },
  };
}

function explainMissing(ref: string, isShallow: boolean): string {
  const remote = git(['rev-parse', '--verify', '--quiet', '--end-of-options', `origin/${ref}^{commit}`]);
  if (remote.ok) return `git has no commit "${ref}". Did you mean "origin/${ref}"?`;
  if (!isShallow) return `git has no commit "${ref}". Check the name, or fetch it first.`;
  return (
    `git has no commit "${ref}" in this shallow clone. Fetch it first, as with ` +
    '`git fetch --depth=1 origin main` and then `--against FETCH_HEAD`, or set `fetch-depth: 0` on actions/checkout.'
  );
}

/** Git names the top folder by its real path. The file itself may be gone. */
function real(path: string): string {
  const parent = dirname(path);
  if (parent === path) return path;
  try {
    return resolve(realpathSync(parent), basename(path));
  } catch {
    return resolve(real(parent), basename(path));
  }
}

function git(args: string[], input = ''): { ok: boolean; stdout: Buffer; stderr: string } {
  const { status, stdout, stderr, error } = spawnSync('git', args, { input, maxBuffer: 256 * 2 ** 20 });
  if (error) throw new InputError(`--against could not run git: ${error.message}`);
  return { ok: status === 0, stdout, stderr: stderr.toString().trim() };
}
