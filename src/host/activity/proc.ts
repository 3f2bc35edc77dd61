import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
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

/** What each open descriptor of a process leads to, such as `socket:[123]`. */
export function readDescriptors(pid: string): [fd: number, target: string][] {
  const fds = tolerate(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
  return fds.map((fd) => [Number(fd), tolerate(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) ?? '']);
}
