import { readFileSync } from 'node:fs';
import { tolerate } from '../tolerate.js';

/** A file under /proc, or nothing if its process is gone or is another user's. */
export function readProc(path: string): string | undefined {
  return tolerate(() => readFileSync(`/proc/${path}`, 'utf8'));
}

/** The fields of a `stat` file that follow the command's name, which may itself hold spaces. */
export function readStat(path: string | number): string[] {
  const stat = readProc(`${path}/stat`);
  return stat ? stat.slice(stat.lastIndexOf(')') + 2).split(' ') : [];
}
