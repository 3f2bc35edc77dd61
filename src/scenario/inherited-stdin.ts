import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { readProc, readStat } from '../host/activity/proc.js';
import { tolerate } from '../host/tolerate.js';

/**
 * Whether this process's stdin is meant for the command. One that it merely shares with its caller, as in a
 * `while read` loop, is the caller's. Only Linux shows that, so elsewhere stdin always counts as the command's.
 */
export function isStdinMeantFor(name: string, argv: readonly string[]): boolean {
  if (argv.some((word) => /(^|[=@])(-|\/dev\/stdin)$|^--([\w-]+-)?stdin$/.test(word))) return true;
  for (let pid = process.ppid; sharesStdin(pid); pid = Number(readStat(pid)[1])) {
    const [program = '', option, text = ''] = (readProc(`${pid}/cmdline`) ?? '').split('\0');
    if (!/^(ba|da|a|z)?sh$/.test(basename(program))) return false;
    // dash redirects its own stdin while a command runs, so only its script, at descriptor 10, tells whose that is.
    const script = option === '-c' ? text : readFile(`${pid}/fd/10`);
    if (redirectsInto([name, ...argv], script)) return true;
    // The shell that `execSync` puts around one command does nothing but pass its input on.
    if (option !== '-c' || /[;&|\n`(]/.test(unquoted(text).replaceAll('>&', '').trim())) return false;
  }
  return true;
}

/** Whether the script has this command with `<` or `<<`. Words are compared up to the first that a shell expands. */
function redirectsInto(command: string[], script: string): boolean {
  return unquoted(script.replaceAll('\\\n', ' ').replaceAll(/^\s*#.*/gm, ''))
    .split(/[;&|\n`(]/)
    .filter((part) => part.includes('<'))
    .some((part) => {
      const words = part
        .trim()
        .split(/\s+|(?=<)/)
        .map((word, index) => (index === 0 ? basename(word) : word));
      const start = words.indexOf(command[0]!);
      const end = words.findIndex((word, index) => index > start && !/^[\w@%+=:,./-]+$/.test(word));
      return start >= 0 && words.slice(start, end).every((word, index) => word === command[index]);
    });
}

/** Empties each quoted string, but for one that runs a command. */
function unquoted(script: string): string {
  return script.replaceAll(/'[^'\n]*'|"(?:[^"\\\n]|\\.)*"/g, (text) =>
    /^".*(\$\(|`)/.test(text) ? text : '""',
  );
}

function sharesStdin(pid: number): boolean {
  const [ours, theirs] = ['self', pid].map((owner) => tolerate(() => statSync(`/proc/${owner}/fd/0`)));
  return theirs !== undefined && theirs.ino === ours?.ino && theirs.dev === ours.dev;
}

/** The descriptor may be a pipe, which must not be read. */
function readFile(path: string): string {
  return tolerate(() => statSync(`/proc/${path}`))?.isFile() ? (readProc(path) ?? '') : '';
}
