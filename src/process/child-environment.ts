import { delimiter, dirname, join } from 'node:path';
import { findOnPath } from './executable.js';

/** Variables to set. `undefined` removes one. */
export type Environment = Record<string, string | undefined>;

export function sandboxEnvironment({ home, tmp }: { home: string; tmp: string }): Environment {
  return {
    ...Object.fromEntries(inherited.map((name) => [name, process.env[name]])),
    ...localeEnvironment,
    PATH: pathWithThisNode(),
    TZ: 'UTC',
    HOME: home,
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_CACHE_HOME: join(home, '.cache'),
    XDG_DATA_HOME: join(home, '.local', 'share'),
    XDG_STATE_HOME: join(home, '.local', 'state'),
    XDG_RUNTIME_DIR: tmp,
    TMPDIR: tmp,
    ...(process.platform === 'win32' && {
      USERPROFILE: home,
      APPDATA: join(home, '.config'),
      LOCALAPPDATA: join(home, '.local', 'share'),
      TEMP: tmp,
      TMP: tmp,
    }),
  };
}

/** This process's own variables, less those that the plugin sets to make it look like a terminal. */
export function hostEnvironment(): Environment {
  const forced = { FORCE_COLOR: undefined, FORCE_HYPERLINK: undefined, COLORTERM: undefined };
  return { ...process.env, ...forced, ...localeEnvironment };
}

/** A stand-in command must win over the real one, whatever PATH the test sets. */
export function withFirstOnPath(folder: string, env: Record<string, string>): Record<string, string> {
  const others = env['PATH']?.split(delimiter).filter((other) => other !== folder) ?? [];
  return { ...env, PATH: [folder, ...others].join(delimiter) };
}

/** Merges sets of variables. A later set wins, and `undefined` removes a variable. */
export function mergeEnvironments(...layers: (Environment | undefined)[]): Record<string, string> {
  const merged: Environment = Object.assign({}, ...layers);
  return Object.fromEntries(
    Object.entries(merged).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
}

/** Shells warn about a locale that isn't installed, and Linux always has only this UTF-8 one. */
const localeEnvironment: Environment =
  process.platform === 'linux'
    ? { LANG: 'C.UTF-8', LC_ALL: 'C.UTF-8' }
    : { LANG: 'en_US.UTF-8', LC_ALL: 'en_US.UTF-8' };

/** What a program needs in order to start at all. */
const inherited: string[] = ['LD_LIBRARY_PATH', 'SystemRoot', 'SystemDrive', 'windir', 'ComSpec', 'PATHEXT'];

/** The `node` on PATH may be another version, or a version manager's shim that needs the real HOME. */
function pathWithThisNode(): string {
  const path = process.env['PATH'] ?? '';
  const folder = dirname(process.execPath);
  return dirname(findOnPath('node', path, '.') ?? '') === folder ? path : folder + delimiter + path;
}
