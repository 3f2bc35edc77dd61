import { existsSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { escapeRegExp, matchAt } from '../../json/regex.js';
import { InputError } from '../../messages/input-error.js';
import { isPlaceholder, type Numbering } from './numbering.js';
import { isRandomTempName } from '../../secrets/randomness.js';

export interface PathOptions {
  /** Shows this folder as `<INSTALL_DIR>`. */
  installDir?: string | undefined;
  /**
   * Shows folders by name, so that `{ CACHE: dir }` shows as `<CACHE>`. A name may have a list of folders,
   * such as one for each run.
   */
  paths?: Record<string, string | readonly string[]> | undefined;
  /**
   * Names the folder that shows as `<CWD>`. It is the working folder of the program that wrote the stream.
   * `false` turns the placeholder off.
   * @default process.cwd()
   */
  cwd?: string | false | undefined;
  /**
   * Names the folder that shows as `<HOME>`. It is the home folder of the program that wrote the stream.
   * `false` turns the placeholder off.
   * @default os.homedir()
   */
  home?: string | false | undefined;
  /**
   * Names the folder that shows as `<TMP>`. It is the temp folder of the program that wrote the stream.
   * `/tmp` and the temp folders of macOS and Windows show that way too. `false` turns the placeholder off.
   * @default os.tmpdir()
   */
  tmp?: string | false | undefined;
  /**
   * With `false`, only named paths and rules apply. A screen that has `paths` and no `redact` sets this.
   * @default true
   * @internal
   */
  defaults?: boolean | undefined;
}

export interface PathRedactor {
  /** Is found in every text that `redact` would change. */
  hint: RegExp;
  /** With `isRoute`, the text stands where a path on a server or in a document is usual. */
  redact(text: string, isRoute?: boolean): string;
}

export function createPathRedactor(options: PathOptions, numbering: Numbering): PathRedactor {
  const listed = listFolders(options);
  const folders = new Map(listed.toReversed());
  const { candidates, pattern, hint } = searchFor(listed);

  function redact(text: string, isRoute = false): string {
    let result = '';
    let done = 0;
    pattern.lastIndex = 0;
    for (let match; (match = pattern.exec(text));) {
      const candidate = candidates[match.indexOf(match[0], 1) - 1]!;
      let { placeholder } = candidate;
      let end = pattern.lastIndex;
      const isCoincidence = candidate.depth === 1 && isOtherPath(text, match.index, placeholder, isRoute);
      if (isCoincidence || !isAtStartOfPath(text, match.index)) {
        pattern.lastIndex = match.index + 1;
        continue;
      }
      const child = placeholder === '<TMP>' ? matchAt(CHILD, text, end) : null;
      const name = child && withoutExtensions(child[2]!);
      if (name && isRandomTempName(name)) {
        placeholder = numbering.placeholderFor('TMP', `${folders.get('<TMP>')}/${name}`);
        end += child![1]!.length + name.length;
      }
      const below = windowsRestOf(match[0], text, end);
      result += text.slice(done, match.index) + placeholder + (below && below.replace(/\\+/g, '/'));
      pattern.lastIndex = done = end + below.length;
    }
    return done === 0 ? text : result + text.slice(done);
  }

  return { hint, redact };
}

interface Search {
  candidates: ReturnType<typeof listSpellings>;
  pattern: RegExp;
  hint: RegExp;
}

/** Building the search takes longer than redacting a short stream, and one call's folders are usually the next one's. */
let latest: { key: string; search: Search } | undefined;

function searchFor(listed: [placeholder: string, folder: string][]): Search {
  let key = '';
  for (const [placeholder, folder] of listed) key += `${placeholder}${folder}\0${targetOf(folder)}\0`;
  if (latest?.key === key) return latest.search;
  const candidates = listSpellings(listed);
  const anyOf = (sources: string[]): string => `(?:${sources.join('|') || '(?!)'})`;
  const names = anyOf([...new Set(candidates.map(({ hint }) => hint))]);
  const pattern = new RegExp(anyOf(candidates.map(({ source }) => `(${source})`)) + END, 'g');
  const hint = new RegExp(String.raw`[/\\]${names}|%[25][FfCc]${names}`);
  return (latest = { key, search: { candidates, pattern, hint } }).search;
}

/** For each folder and each of its aliases, regex source for all the ways to spell it. */
export function listSpellings(
  listed: [placeholder: string, folder: string][],
): { placeholder: string; source: string; hint: string; depth: number }[] {
  // Deepest first. The sort is stable, so of two names for one folder the first listed wins.
  return listed
    .flatMap(([placeholder, folder]) => aliasesOf(folder).map((alias) => ({ placeholder, alias })))
    .map(({ placeholder, alias }) => ({
      placeholder,
      source: spellingsOf(alias),
      hint: hintFor(alias),
      depth: alias.split('/').length - 1,
    }))
    .concat(listed.some(([placeholder]) => placeholder === '<TMP>') ? [MACOS_TEMP, WINDOWS_TEMP] : [])
    .sort((a, b) => b.depth - a.depth);
}

/** The rest of a Windows path, which starts at `end` if the folder before it is spelled with backslashes. */
export function windowsRestOf(folder: string, text: string, end: number): string {
  return /\\(?!\/)/.test(folder) ? (matchAt(WINDOWS_REST, text, end)?.[0] ?? '') : '';
}

const SEPARATOR = String.raw`(?:\/|\\\/|\\\\?|%2[Ff]|%5[Cc])`;
// A full stop ends a sentence, unless more of a name follows it.
const END = String.raw`(?![\w~@+\xc0-\u1fff\u3040-\ud7ff-]|\.+[\w-]|%(?!2[27CFcf]|5[Cc]|3[Aa]|0[Aa])[\dA-Fa-f]{2})`;
const NOT_A_START = /(?<=[\w.~*\xc0-\u1fff-]|\w\/|<[A-Z][A-Z\d_]{0,60}>|\$\{\w{1,60}\})/y;
// What ends in a letter or digit and still comes before a path: a colour code, an escape, a flag such as -I.
const STILL_A_START =
  /(?<=\x1b\[[\d;:?]{0,20}[A-Za-z]|\\[nrt]|%(?:2[027CFcf]|3[ADad])|(?:^|\s)-[A-Za-z]|\.\.\.)/y;
const CHILD = new RegExp(String.raw`(${SEPARATOR})([\w.-]{1,255})`, 'y');
// A folder's name may hold spaces. In the last name, a space may as well end the path.
const WINDOWS_NAME = String.raw`[^\s\\/"'<>|:*?]{1,255}`;
const WINDOWS_REST = new RegExp(
  String.raw`(?:\\{1,2}${WINDOWS_NAME}(?:(?: ${WINDOWS_NAME}){1,3}(?=\\))?){1,100}`,
  'y',
);

// The slash of a URI's path, as in `/c:/work`, and the prefix of a long path, as in `\\?\C:\work`.
const BEFORE_DRIVE = String.raw`(?:(?<!:/)/|(?:\\{2,4}|//)[?.](?:\\{1,2}|/))?`;
// The end of a part of a glob or a template, but not of a log's `[INFO]`.
const AFTER_PATTERN = /(?<=[})?]|(?<!\[[A-Z]{3,8})\])/y;
const AFTER_METHOD = /(?<=\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS) )/y;

// A stream may come from another system than the one that reads it.
const MACOS_TEMP = {
  placeholder: '<TMP>',
  source: ['(?:', 'private)?', 'var', 'folders', '[\\w+-]{2}', '[\\w+-]{1,64}', 'T'].join(SEPARATOR),
  hint: 'var',
  depth: 5,
};
const WINDOWS_TEMP = {
  placeholder: '<TMP>',
  source: [`${BEFORE_DRIVE}[A-Za-z](?::|%3A)`, 'Users', '[^\\\\/:]{1,64}?', 'AppData', 'Local', 'Temp'].join(
    SEPARATOR,
  ),
  hint: 'Users',
  depth: 5,
};

export function listFolders(options: PathOptions): [placeholder: string, folder: string][] {
  const { installDir, paths, cwd, home, tmp, defaults = true } = options;
  const named = Object.entries({ ...(installDir !== undefined && { INSTALL_DIR: installDir }), ...paths });
  const folders = named
    .flatMap(([name, folder]) => [folder].flat().map((one) => [name, one] as const))
    .map(([name, folder]): [string, string] => {
      const placeholder = `<${name.toUpperCase().replaceAll('-', '_')}>`;
      if (!isPlaceholder(placeholder)) {
        throw new InputError(`"${name}" cannot name a path. Use letters, digits and _, as in CACHE_DIR.`);
      }
      const absolute = typeof folder === 'string' && folder !== '' ? absoluteFolder(folder) : '';
      if (isRoot(absolute))
        throw new InputError(`the path ${name} has to be a string that names a folder below the root.`);
      return [placeholder, absolute];
    });
  if (!defaults) return folders;

  const add = (placeholder: string, folder: string | false | undefined): void => {
    // Every path starts with the root, so a process that runs there has no folder to name.
    if (folder && !isRoot(absoluteFolder(folder))) folders.push([placeholder, absoluteFolder(folder)]);
  };
  add('<CWD>', cwd);
  add('<HOME>', home);
  for (const folder of new Set([tmp ?? tmpdir(), tmp !== false && '/tmp'])) add('<TMP>', folder);
  add('<CWD>', cwd === undefined && process.cwd());
  add('<HOME>', home === undefined && homedir());
  return folders;
}

/** With forward slashes, and none at the end. The folder may be another system's. */
function absoluteFolder(folder: string): string {
  const path = folder.startsWith('file://') ? fileURLToPath(folder) : folder;
  const isWindows = /^(?:[A-Za-z]:|\\\\)/.test(path);
  const absolute = isWindows || (path[0] === '/' && !/\/[./]/.test(path)) ? path : resolve(path);
  return absolute.replaceAll('\\', '/').replace(/\/$/, '');
}

function isRoot(folder: string): boolean {
  return /^(?:[A-Za-z]:)?$/.test(folder);
}

/** The targets of this process's own folders, which stay where they are. Any other may be made or linked later. */
const ownTargets = new Map<string, string>();

function targetOf(folder: string): string {
  const known = ownTargets.get(folder);
  if (known !== undefined || !existsSync(folder)) return known ?? folder;
  const target = absoluteFolder(realpathSync.native(folder));
  if (['/tmp', tmpdir(), process.cwd(), homedir()].includes(folder)) ownTargets.set(folder, target);
  return target;
}

/** The folder, its target if it is behind a link, and both with and without macOS's `/private`. */
function aliasesOf(folder: string): string[] {
  const aliases = [folder, targetOf(folder)].flatMap((path) => {
    const bare = path.replace(/^\/private(?=\/(?:tmp|var|etc)\b)/, '');
    return /^\/(?:tmp|var|etc)\b/.test(bare) ? [bare, `/private${bare}`] : [path];
  });
  // macOS may give a name back with its accents decomposed.
  const forms = aliases.flatMap((alias) => [alias, alias.normalize('NFC'), alias.normalize('NFD')]);
  return [...new Set(forms)].filter((alias) => !isRoot(alias));
}

function spellingsOf(folder: string): string {
  const [, drive, rest] = /^(?:([A-Za-z])(?=:))?(.*)$/s.exec(folder)!;
  const start = drive ? `${BEFORE_DRIVE}[${drive.toLowerCase()}${drive.toUpperCase()}]` : '';
  const spelled = rest!.replace(/\W/gu, (character) => {
    if (character === '/') return SEPARATOR;
    if (character === '-' || character === '.') return escapeRegExp(character);
    const encoded = Buffer.from(character).toString('hex').replace(/../g, '%$&');
    return `(?:${escapeRegExp(character)}|${encoded.toUpperCase()}|${encoded}${character === ' ' ? '|\\+|\\\\ ' : ''})`;
  });
  return start + spelled;
}

/** The start of the folder's first name, such as `home`, which is the same in every spelling of the path. */
function hintFor(folder: string): string {
  return /\/+([\w-]*)/.exec(folder)![1]!;
}

/** A folder right below the root, such as a container's `/app`, also begins routes and parts of globs. */
function isOtherPath(text: string, at: number, placeholder: string, isRoute: boolean): boolean {
  if (matchAt(AFTER_PATTERN, text, at)) return true;
  if (placeholder !== '<CWD>' && placeholder !== '<HOME>') return false;
  return matchAt(AFTER_METHOD, text, at) !== null || (isRoute && at === 0 && !/^[^?#]*\.\w+$/.test(text));
}

/** A file's name up to its extensions. A long or upper-case one has to leave a name that still looks random. */
function withoutExtensions(file: string): string {
  const name = file.replace(/(?:\.[a-z][a-z\d]{0,4}|\.ndjson)*\.*$/, '');
  const stem = name.replace(/\.(?:[a-z]{2,12}\d?(?:-[a-z]{3,8})?|[A-Z]{2,4}\d?|\d[a-z]{1,2})$/, '');
  const rest = stem === name ? name : withoutExtensions(stem);
  return rest !== name && isRandomTempName(rest) ? rest : name;
}

function isAtStartOfPath(text: string, at: number): boolean {
  return at === 0 || !matchAt(NOT_A_START, text, at) || matchAt(STILL_A_START, text, at) !== null;
}
