import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, posix, resolve, sep } from 'node:path';
import { portablePath } from '../../../host/portable-path.js';
import { realPathOf } from '../../../host/real-path.js';
import { InputError } from '../../../messages/input-error.js';
import { type Git, gitIn, ownRepository } from './repository.js';

/** A file, link, folder or submodule in a commit. */
interface Entry {
  kind: 'file' | 'link' | 'folder' | 'submodule';
  id: string;
  /** From the top of the outermost repository. */
  path: string;
  owner: Owner;
}

/** The repository that an entry is in, with its commit and its own path. */
interface Owner {
  git: Git;
  commit: string;
  path: string;
}

/**
 * The files of one commit, with those of its submodules as it pinned them, by their paths from the working
 * folder. Nothing is checked out, and nothing runs.
 */
export class Revision {
  readonly #git: Git = ownRepository();
  readonly #top: string;
  readonly #root: Entry;
  readonly #listings = new Map<string, Entry[]>();

  constructor(readonly ref: string) {
    const top = this.#git('rev-parse', '--show-toplevel');
    if (!top.ok) throw new InputError(`--against needs a git repository. git says: ${top.stderr}`);
    this.#top = realpathSync(top.text);
    const id = findCommit(this.#git, ref);
    if (id === undefined) throw new InputError(explainMissing(this.#git, ref));
    this.#root = { kind: 'folder', id, path: '', owner: { git: this.#git, commit: id, path: '' } };
  }

  /** The files directly in a folder. */
  list(folder: string): string[] {
    const found = this.#find(folder);
    const entries = found && found.kind !== 'file' ? this.#children(found) : [];
    return entries.map(({ path }) => posix.join(folder.replaceAll(sep, '/'), posix.basename(path)));
  }

  /** Undefined if the commit has no such file. */
  read(file: string): string | undefined {
    const found = this.#find(file);
    return found?.kind === 'file' ? this.#text(found) : undefined;
  }

  /** Every file whose name passes the test, and every submodule that could not be searched. */
  search(isWanted: (name: string) => boolean): { files: string[]; unsearched: string[] } {
    const found = { files: [] as string[], unsearched: [] as string[] };
    const visit = (folder: Entry): void => {
      for (const entry of this.#entries(folder, '-r')) {
        if (entry.kind === 'file' && isWanted(posix.basename(entry.path)))
          found.files.push(this.#local(entry.path));
        if (entry.kind !== 'submodule') continue;
        const inner = this.#enter(entry);
        if (inner) visit(inner);
        else found.unsearched.push(this.#local(entry.path));
      }
    };
    visit(this.#root);
    return found;
  }

  /** Every file of the working tree that git does not ignore. */
  presentFiles(): string[] {
    const { text } = this.#git(
      'ls-files',
      '-z',
      '--cached',
      '--others',
      '--exclude-standard',
      '--full-name',
      ':/',
    );
    return text
      .split('\0')
      .filter(Boolean)
      .map((path) => this.#local(path));
  }

  /** Whether a sparse checkout leaves the file out. */
  isOutsideCheckout(file: string): boolean {
    return this.#git('--literal-pathspecs', 'ls-files', '-t', '--', file).text.startsWith('S ');
  }

  /** Throws for a file that no commit of this repository could hold, since it would be new for ever. */
  requireTrackable(file: string): void {
    const there = gitIn(dirname(file));
    const top = there('rev-parse', '--show-toplevel');
    const isNested = top.ok && realpathSync(top.text).startsWith(this.#top + sep);
    if (isNested && there('rev-parse', '--show-superproject-working-tree').text === '')
      throw new InputError(
        `this is in another git repository, which is no submodule. Run compat in ${portablePath(top.text)}.`,
        { file },
      );
    if ((isNested ? there : this.#git)('check-ignore', '--quiet', '--', real(resolve(file))).ok)
      throw new InputError(`git ignores this file, so ${this.ref} has no copy to compare with. Commit it.`, {
        file,
      });
  }

  /** Links may have changed since the commit, so the path counts as it is written, and then as it leads now. */
  #find(file: string): Entry | undefined {
    const paths = [resolve(file), real(resolve(file))].map((path) => portablePath(path, this.#top));
    const inside = [...new Set(paths)].filter((path) => path.split('/')[0] !== '..');
    if (inside.length === 0) throw new InputError('this is outside the git repository.', { file });
    let found: Entry | 'astray' | undefined;
    for (const path of inside) if (typeof found !== 'object') found = this.#walk(path);
    if (found !== 'astray' && (found || inside.includes(paths[1]!))) return found;
    throw new InputError(`at ${this.ref} this is a link that git cannot follow.`, { file });
  }

  /** A link is astray if it leads out of the repository, or in a circle. */
  #walk(path: string): Entry | 'astray' | undefined {
    let names = path.split('/');
    let entry: Entry | undefined = this.#root;
    for (let links = 0, name; entry && (name = names.shift()) !== undefined;) {
      if (name === '' || name === '.') continue;
      const wanted = posix.join(entry.path, name);
      entry = entry.kind === 'file' ? undefined : this.#children(entry).find((one) => one.path === wanted);
      if (entry?.kind !== 'link') continue;
      const target = this.#text(entry);
      names = [...posix.join(posix.dirname(entry.path), target).split('/'), ...names];
      if (posix.isAbsolute(target) || names[0] === '..' || ++links > 40) return 'astray';
      entry = this.#root;
    }
    return entry;
  }

  #children(parent: Entry): Entry[] {
    if (!this.#listings.has(parent.path)) {
      const folder = parent.kind === 'submodule' ? this.#enter(parent) : parent;
      if (!folder) {
        throw new InputError(
          `at ${this.ref} this is a submodule, and its commit ${parent.id.slice(0, 12)} is not here. Fetch it with ` +
            '`git submodule update --init` and then `git fetch` in that folder (with --unshallow, if it is shallow), ' +
            'or set `submodules: true` and `fetch-depth: 0` on actions/checkout.',
          { file: this.#local(parent.path) },
        );
      }
      this.#listings.set(parent.path, this.#entries(folder));
    }
    return this.#listings.get(parent.path)!;
  }

  /** The top folder of a submodule, if a repository with its commit is here. */
  #enter({ id, path, owner }: Entry): Entry | undefined {
    const checkout = join(this.#top, path);
    // An empty folder is a submodule that was never checked out, whose contracts must not look deleted.
    if (existsSync(checkout) && readdirSync(checkout).length === 0) return undefined;
    const git = existsSync(join(checkout, '.git')) ? gitIn(checkout) : storedSubmodule(owner, path);
    return git && findCommit(git, id)
      ? { kind: 'folder', id, path, owner: { git, commit: id, path } }
      : undefined;
  }

  #entries({ id, path, owner }: Entry, ...flags: string[]): Entry[] {
    const lines = this.#ask(owner.git, path, ['ls-tree', '--full-tree', '-z', ...flags, id]).split('\0');
    return lines.filter(Boolean).map((line) => {
      const tab = line.indexOf('\t');
      const [mode = '', , object = ''] = line.slice(0, tab).split(' ');
      return {
        kind: kindByMode[mode] ?? 'file',
        id: object,
        path: posix.join(path, line.slice(tab + 1)),
        owner,
      };
    });
  }

  #text({ id, path, owner }: Entry): string {
    return this.#ask(owner.git, path, ['cat-file', 'blob', id]);
  }

  #ask(git: Git, path: string, args: string[]): string {
    const { ok, bytes, stderr } = git(...args);
    if (!ok)
      throw new InputError(`git could not read it at ${this.ref}: ${stderr}`, { file: this.#local(path) });
    return new TextDecoder().decode(bytes);
  }

  #local(path: string): string {
    return portablePath(join(this.#top, path)) || '.';
  }
}

const kindByMode: Record<string, Entry['kind']> = { '040000': 'folder', 120000: 'link', 160000: 'submodule' };

/** Git keeps the repository of a submodule that was moved or removed, under the name in `.gitmodules`. */
function storedSubmodule({ git, commit, path: parent }: Owner, path: string): Git | undefined {
  const settings = git('config', '-z', '--blob', `${commit}:.gitmodules`, '--get-regexp', '\\.path$').text;
  const ending = `.path\n${posix.relative(`/${parent}`, `/${path}`)}`;
  const name = settings
    .split('\0')
    .find((setting) => setting.endsWith(ending))
    ?.slice('submodule.'.length, -ending.length);
  if (name === undefined) return undefined;
  const folder = join(git('rev-parse', '--absolute-git-dir').text, 'modules', name);
  // Its own work tree may be gone, and git would refuse to start.
  return existsSync(folder) ? gitIn(folder, '--git-dir=.', '--work-tree=.') : undefined;
}

function findCommit(git: Git, ref: string): string | undefined {
  const { ok, text } = git('rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`);
  return ok && /^[\da-f]+$/.test(text) ? text : undefined;
}

function explainMissing(git: Git, ref: string): string {
  if (findCommit(git, `origin/${ref}`)) return `git has no commit "${ref}". Did you mean "origin/${ref}"?`;
  if (git('rev-parse', '--is-shallow-repository').text !== 'true')
    return `git has no commit "${ref}". Check the name, or fetch it first.`;
  return (
    `git has no commit "${ref}" in this shallow clone. Fetch it first, as with ` +
    '`git fetch --depth=1 origin main` and then `--against FETCH_HEAD`, or set `fetch-depth: 0` on actions/checkout.'
  );
}

/** Git names the top folder by its real path. The file itself may be gone. */
function real(path: string): string {
  return join(realPathOf(dirname(path)), basename(path));
}
