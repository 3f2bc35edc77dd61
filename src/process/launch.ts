import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { foldersUpward } from '../host/packages/manifest.js';
import { quoteText } from '../messages/visible.js';
import type { RedactorOptions } from '../ndjson/redact/redactor.js';
import {
  type Environment,
  hostEnvironment,
  mergeEnvironments,
  withFirstOnPath,
} from './child-environment.js';
import { findOnPath, isScript, scriptIndex, whyNotRunnable } from './executable.js';
import { liveSuite } from './live.js';
import { createSandbox, type Sandbox } from './sandbox.js';

/** Decides where a command runs, and with which variables. */
export interface LaunchOptions {
  /**
   * Sets the command's working folder. It may be outside the sandbox, and HOME stays private even then. A
   * relative path is looked for in the given sandbox, and then in the test's own folder.
   * @default The sandbox's.
   */
  cwd?: string | undefined;
  /** Adds environment variables, or removes those set to `undefined`. */
  env?: Environment | undefined;
  /**
   * Gives the sandbox to run in, or `false` for your real folder, HOME and variables. In `describeLive`, a
   * command that is given no sandbox gets a fresh working folder with the real HOME and variables.
   * @default A fresh one.
   */
  sandbox?: Sandbox | false | undefined;
}

/** A command that is known to exist, with all that is needed to start it. */
export interface Launch {
  /** The command as the user would type it, for messages. */
  title: string;
  file: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  sandbox: Sandbox | undefined;
  /** Whether HOME and the variables are the sandbox's. */
  isPrivate: boolean;
}

/**
 * Is thrown when a command never started. The command is missing or not executable, its `#!` line is absent
 * or broken, or the script in `node cli.js` and the like does not exist.
 */
export class LaunchError extends Error {
  /** Tells this error from others. */
  override readonly name: string = 'LaunchError';

  constructor(title: string, reason: string) {
    super(`Could not start ${title}: ${reason}`);
  }
}

export const launchOptionNames: string[] = ['cwd', 'env', 'sandbox'];

/** Decides where and with what a command runs, for pipes and terminals alike. */
export function prepareLaunch(
  command: string,
  args: readonly string[],
  options: LaunchOptions,
  terminal?: Environment,
): Launch {
  if (typeof command !== 'string' || command === '') {
    throw new LaunchError('the command', `it is ${JSON.stringify(command)}, not a name or a path.`);
  }
  if (!Array.isArray(args) || args.some((arg) => typeof arg !== 'string')) {
    throw new LaunchError(command, `its arguments must be an array of strings, not ${JSON.stringify(args)}.`);
  }
  const title = [command, ...args].map(quote).join(' ');
  const fail = (reason: string): never => {
    throw new LaunchError(title, reason);
  };
  const locate = (
    kind: string,
    path: string,
    folders: string[],
    exists: (path: string) => boolean = existsSync,
  ): string => {
    const places = [...new Set(folders.map((folder) => resolve(folder, path)))];
    return places.find(exists) ?? fail(`there is no ${kind} ${places.join(' or ')}.`);
  };

  const sandbox = options.sandbox === false ? undefined : (options.sandbox ?? createSandbox());
  if (sandbox !== undefined && typeof sandbox.root !== 'string')
    fail('sandbox has to be the result of createSandbox(), or false.');
  if (sandbox && !existsSync(sandbox.root))
    fail('its sandbox is closed. A sandbox ends with the test that made it.');
  const cwd =
    options.cwd === undefined
      ? (sandbox?.cwd ?? process.cwd())
      : locate('folder', options.cwd, options.sandbox ? [options.sandbox.cwd, '.'] : ['.']);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) fail(`its cwd ${cwd} is not a folder.`);

  const isPrivate = sandbox !== undefined && (sandbox === options.sandbox || !liveSuite.getStore());
  const base = mergeEnvironments(isPrivate ? sandbox.env : hostEnvironment(), { PWD: cwd });
  // Forced colour would win over the NO_COLOR that a test sets.
  const colour = (options.env?.['NO_COLOR'] ?? base['NO_COLOR']) ? { FORCE_COLOR: undefined } : {};
  const merged = mergeEnvironments(terminal, colour, base, options.env);
  const env = sandbox ? withFirstOnPath(sandbox.bin, merged) : merged;
  const path = env['PATH'] ?? env['Path'] ?? '';

  // Someone who writes `./dist/cli.js` means their project, unless they have chosen the folder.
  const folders = options.cwd === undefined || options.sandbox ? [cwd, '.'] : [cwd];
  const file = /[\\/]/.test(command)
    ? locate('file', command, folders)
    : (findOnPath(command, path, cwd) ?? fail(notOnPath(command, folders)));
  const fault = whyNotRunnable(file, path, cwd);
  if (fault) fail(fault);

  const index = scriptIndex(command, args);
  const script = args[index];
  const found = script && !isScript(resolve(cwd, script)) && locate('file', script, folders, isScript);
  return { title, file, args: found ? args.with(index, found) : [...args], cwd, env, sandbox, isPrivate };
}

/**
 * Names the child's own folders, which are not this process's. `<PROJECT>` is the project that holds
 * `origin`, the folder of the tests or the contract that started the child.
 */
export function redactionFor(
  { cwd, sandbox, isPrivate }: Pick<Launch, 'cwd' | 'sandbox' | 'isPrivate'>,
  options: RedactorOptions = {},
  origin: string = process.cwd(),
): RedactorOptions {
  if (!sandbox) return { cwd, ...options };
  const project = projectOf(origin);
  const paths = { ...options.paths };
  paths['SANDBOX'] ??= sandbox.root;
  if (project && project !== cwd) paths['PROJECT'] ??= project;
  return { cwd, ...(isPrivate && { home: sandbox.home, tmp: sandbox.tmp }), ...options, paths };
}

const projectMarkers = ['package.json', 'go.mod', 'Cargo.toml', 'pyproject.toml', '.git'];

/** The nearest folder with a marker, or else `start`. The root never counts, since every path starts with it. */
export function projectOf(start: string): string | undefined {
  const folders = foldersUpward(start).slice(0, -1);
  const isMarked = (folder: string): boolean => projectMarkers.some((name) => existsSync(join(folder, name)));
  return folders.find(isMarked) ?? folders[0];
}

function notOnPath(command: string, folders: string[]): string {
  const reason = `"${command}" is not on the PATH.`;
  if (/\s/.test(command)) return `${reason} No shell is used, so give the arguments as an array.`;
  const isNear = folders.some((folder) => existsSync(resolve(folder, command)));
  return isNear ? `${reason} Did you mean "./${command}"?` : reason;
}

function quote(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return quoteText(word, 120);
}
