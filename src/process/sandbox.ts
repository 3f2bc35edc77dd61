import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cleanUpLater } from '../host/cleanup.js';
import { isObject } from '../json/value.js';
import { rejectUnknownOptions } from '../messages/suggest.js';
import {
  type Environment,
  mergeEnvironments,
  sandboxEnvironment,
  withFirstOnPath,
} from './child-environment.js';
import { type FileTree, fingerprint, readFileTree } from './file-tree.js';
import { clearAway } from './leftovers/leftover.js';
import { clearAwayIfKilled } from './leftovers/watcher.js';

/**
 * Gives the contents of files, by path. `~/` starts a path in HOME, a final `/` makes a folder, and text that
 * starts with `#!` is made executable.
 */
export type FileMap = Record<string, string | Uint8Array>;

/** Configures `createSandbox`. */
export interface SandboxOptions {
  /** Names a folder to copy into the working folder. It is a path or a URL. */
  fixture?: string | URL | undefined;
  /**
   * Gives files to write after the fixture, by path. `~/` starts a path in HOME, a final `/` makes a folder,
   * and text that starts with `#!` is made executable.
   */
  files?: FileMap | undefined;
  /** Adds variables for every command that runs here. */
  env?: Environment | undefined;
}

/**
 * Lists the `created`, `changed` and `deleted` paths. They are sorted, and are relative to the working folder
 * or start with `~/`. An empty folder ends in `/`.
 */
export interface Changes {
  /** Lists the paths that were not among the starting files. */
  created: string[];
  /** Lists the paths whose content, permissions or link target changed. */
  changed: string[];
  /** Lists the starting paths that are gone. */
  deleted: string[];
}

/**
 * Creates a private working folder, HOME and temp folder. Under the vitest plugin it is removed when its test
 * ends, and otherwise at `close()` or when the process exits. It is no security boundary: a command can still
 * write to any absolute path, and use the network.
 */
export function createSandbox(options: SandboxOptions = {}): Sandbox {
  rejectUnknownOptions('createSandbox', options, ['fixture', 'files', 'env']);
  return new Sandbox(options);
}

/** Holds a command's private folders and their files. */
export class Sandbox implements Disposable {
  /** Names the folder that holds all the others. */
  readonly root: string = realpathSync.native(mkdtempSync(join(tmpdir(), 'inkproof-')));
  /** Names the working folder. */
  readonly cwd: string = join(this.root, 'work');
  /** Names the folder that commands get as HOME. */
  readonly home: string = join(this.root, 'home');
  /** Names the folder that commands get as TMPDIR. */
  readonly tmp: string = join(this.root, 'tmp');
  /** Names a folder that is first on a command's PATH. */
  readonly bin: string = join(this.root, 'bin');
  /** Gives the folders by their placeholders' names, for the `paths` option of redaction. */
  readonly paths: Readonly<Record<string, string>> = {
    CWD: this.cwd,
    HOME: this.home,
    TMP: this.tmp,
    SANDBOX: this.root,
  };
  /**
   * Holds a command's whole environment, before its own `env`. Only `PATH`, `LD_LIBRARY_PATH` and the few
   * variables that Windows needs are inherited. It has its own `HOME`, `XDG_*` and `TMPDIR`, with `TZ=UTC`
   * and a UTF-8 locale, and `node` is the Node that runs the tests.
   */
  readonly env: Record<string, string>;

  readonly #seeded: FileTree = new Map(homeFolders.map((folder) => [`~/${folder}/`, 'folder']));
  readonly #withdraw: () => void = cleanUpLater(() => this.close());
  readonly #unwatch: () => void = clearAwayIfKilled({ folder: this.root });

  constructor({ fixture, files = {}, env }: SandboxOptions) {
    for (const folder of [this.cwd, this.home, this.tmp, this.bin]) mkdirSync(folder, 0o700);
    for (const folder of homeFolders) mkdirSync(join(this.home, folder));
    this.env = withFirstOnPath(this.bin, mergeEnvironments(sandboxEnvironment(this), env));
    if (fixture !== undefined) this.#copy(fixture instanceof URL ? fileURLToPath(fixture) : resolve(fixture));
    this.write(files);
  }

  /** Returns the absolute form of a path in the working folder, or in HOME after `~/`. */
  path(path: string = '.'): string {
    return /^~(\/|$)/.test(path) ? join(this.home, path.slice(1)) : resolve(this.cwd, path);
  }

  /** Returns a file's text. If there is no such file, it throws and lists the files that there are. */
  read(path: string): string {
    if (existsSync(this.path(path))) return readFileSync(this.path(path), 'utf8');
    const files = [...this.#tree().keys()].filter((name) => !name.endsWith('/')).sort();
    const list = files.slice(0, 20).join(', ') + (files.length > 20 ? ', …' : '');
    throw new Error(`The sandbox has no file "${path}". ${list ? `It has: ${list}` : 'It is empty.'}`);
  }

  /** Adds starting files, which `changes()` does not list. */
  write(files: FileMap): void {
    if (!isObject(files)) throw new TypeError("Give a sandbox's files by path, as in { 'a.txt': 'text' }.");
    for (const [name, content] of Object.entries(files)) {
      if (!name.endsWith('/') && typeof content !== 'string' && !ArrayBuffer.isView(content))
        throw new TypeError(
          `The content of "${name}" has to be text or bytes. For JSON, use JSON.stringify.`,
        );
      const path = resolve(this.path(name));
      const base = [this.cwd, this.home].find((folder) => path.startsWith(folder + sep));
      if (!base) throw new Error(`"${name}" is outside the sandbox. Give a relative path, or one after ~/.`);
      const isFolder = name.endsWith('/');
      mkdirSync(isFolder ? path : dirname(path), { recursive: true });
      if (!isFolder) {
        // A fixture's link may point at a real file, which must not be written through.
        rmSync(path, { force: true });
        writeFileSync(path, content, { mode: content[0] === '#' && content[1] === '!' ? 0o755 : 0o644 });
      }
      let key = base === this.home ? '~/' : '';
      const parts = path.slice(base.length + 1).split(sep);
      const file = isFolder ? undefined : parts.pop();
      for (const part of parts) this.#seeded.set((key += `${part}/`), 'folder');
      if (file) this.#seeded.set(key + file, fingerprint(path));
    }
  }

  /** Tells how the working folder and HOME differ from the starting files. `tmp` and `bin` are left out. */
  changes(): Changes {
    const now = this.#tree();
    const changed = [...now].filter(([path, print]) => (this.#seeded.get(path) ?? print) !== print);
    return {
      created: onlyIn(now, this.#seeded),
      changed: changed.map(([path]) => path).sort(),
      deleted: onlyIn(this.#seeded, now),
    };
  }

  /** Kills what still runs in the sandbox, and removes it. `using` does that too. */
  close(): void {
    this.#withdraw();
    clearAway({ folder: this.root });
    this.#unwatch();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #tree(): FileTree {
    if (!existsSync(this.root)) throw new Error('The sandbox is closed, and its files are gone.');
    return readFileTree(this.home, '~/', readFileTree(this.cwd));
  }

  #copy(fixture: string): void {
    if (!statSync(fixture, { throwIfNoEntry: false })?.isDirectory()) {
      throw new Error(`createSandbox: the fixture ${fixture} is not a folder.`);
    }
    const source = realpathSync(fixture);
    cpSync(source, this.cwd, { recursive: true, verbatimSymlinks: true });
    // A link that leads back into the fixture would let the child change the original.
    for (const [name, print] of readFileTree(this.cwd)) {
      if (!print.startsWith(`link ${source}${sep}`)) continue;
      const link = join(this.cwd, name);
      const target = join(this.cwd, relative(source, readlinkSync(link)));
      rmSync(link);
      symlinkSync(target, link);
    }
    readFileTree(this.cwd, '', this.#seeded);
  }
}

const homeFolders: string[] = ['.config', '.cache', '.local', '.local/share', '.local/state'];

/** The paths that `other` lacks. A folder is left out if a path inside it is listed. */
function onlyIn(tree: FileTree, other: FileTree): string[] {
  const paths = [...tree.keys()].filter((path) => !other.has(path)).sort();
  return paths.filter((path, index) => !(path.endsWith('/') && paths[index + 1]?.startsWith(path)));
}
