import { accessSync, closeSync, constants, existsSync, openSync, readSync, statSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import { tolerate } from '../host/tolerate.js';

export function findOnPath(name: string, path: string, cwd: string): string | undefined {
  const extensions = isWindows ? [...(process.env['PATHEXT'] ?? '.EXE').split(';'), ''] : [''];
  return path
    .split(delimiter)
    .flatMap((folder) => extensions.map((extension) => resolve(cwd, folder, name + extension)))
    .find((file) => isFile(file) && hasAccess(file, constants.X_OK));
}

/**
 * Says why a file that exists would not run. The system reports most of these only as an exit status,
 * which a test could take for the program's own.
 */
export function whyNotRunnable(file: string, path: string, cwd: string): string | undefined {
  if (!isFile(file)) return `${file} is not a file.`;
  if (isWindows) return undefined;
  if (!hasAccess(file, constants.X_OK))
    return `${file} is not executable. Run chmod +x on it, or name its interpreter first.`;
  const head = readHead(file);
  // Text with no #! line would be handed to sh, whatever its language.
  if (!head.startsWith('#!')) {
    return head.includes('\0')
      ? undefined
      : `${file} does not start with a #! line, such as "#!/usr/bin/env node".`;
  }
  const line = head.split('\n', 1)[0]!;
  if (line.endsWith('\r'))
    return `the #! line of ${file} ends in a carriage return. Save it with LF line ends.`;
  const [interpreter = '', program = '-'] = line.slice(2).trim().split(/\s+/);
  if (!isFile(resolve(cwd, interpreter))) return `its #! line names ${interpreter}, which does not exist.`;
  if (basename(interpreter) === 'env' && /^\w[\w.-]*$/.test(program) && !findOnPath(program, path, cwd)) {
    return `its #! line names ${program}, which is not on the PATH.`;
  }
  return undefined;
}

/** Where the script is among the arguments of `node cli.js` and the like, or -1. */
export function scriptIndex(command: string, args: readonly string[]): number {
  if (!/^(node|tsx|bun|python[\d.]*|ruby|perl|(ba|da|z)?sh)(\.exe)?$/i.test(basename(command))) return -1;
  const isJavaScript = /^(node|tsx|bun)/i.test(basename(command));
  let index = 0;
  // Only options that are known here are skipped. After any other, such as -e, there may be no script.
  for (; index < args.length; index++) {
    if (isJavaScript && optionWithValue.test(args[index]!)) index++;
    else if (!optionAlone.test(args[index]!)) break;
  }
  return /^(?!-|\w+:\/\/).*(\/|\.([cm]?[jt]sx?|py|rb|pl|sh)$)/.test(args[index] ?? '') ? index : -1;
}

/** Node and tsx also find a script whose name is given without its extension. */
export function isScript(path: string): boolean {
  return ['', '.js', '.ts', '.tsx'].some((extension) => existsSync(path + extension));
}

const optionAlone = /^(--([\w-]+=|no-|enable-|experimental-|trace-|expose-gc)|-[uBOx]+$)/;
const optionWithValue = /^(-[rC]|--(import|require|(experimental-)?loader|conditions|env-file|tsconfig))$/;

const isWindows: boolean = process.platform === 'win32';

function isFile(path: string): boolean {
  return tolerate(() => statSync(path, { throwIfNoEntry: false }))?.isFile() ?? false;
}

function hasAccess(file: string, mode: number): boolean {
  try {
    accessSync(file, mode);
    return true;
  } catch {
    return false;
  }
}

/** A file that may be run but not read counts as a binary. */
function readHead(file: string): string {
  if (!hasAccess(file, constants.R_OK)) return '\0';
  const head = Buffer.alloc(256);
  const fd = openSync(file, 'r');
  try {
    return head.toString('utf8', 0, readSync(fd, head));
  } finally {
    closeSync(fd);
  }
}
