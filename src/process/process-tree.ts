import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { readProc, readStat } from '../host/activity/proc.js';
import { tolerate } from '../host/tolerate.js';

/** Kills a process that leads its own group, that group, and every descendant that has left it. */
export function killTree(pid: number): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(pid), '/T', '/F']);
    return;
  }
  // The group is stopped first, so that no member can fork, or exit and orphan its children, while the tree
  // is read.
  sendSignal(-pid, 'SIGSTOP');
  const table = processTable();
  const tree = new Set(table.filter((row) => row.group === pid || row.session === pid).map((row) => row.pid));
  for (const parent of tree) for (const row of table) if (row.parent === parent) tree.add(row.pid);
  sendSignal(-pid, 'SIGKILL');
  for (const member of tree) sendSignal(member, 'SIGKILL');
}

/** Kills the processes that started with `text` in their environment, which finds daemons too. Linux only. */
export function killMarked(text: string): void {
  if (process.platform !== 'linux') return;
  for (const pid of processIds()) {
    if (pid !== process.pid && readProc(`${pid}/environ`)?.includes(text)) sendSignal(pid, 'SIGKILL');
  }
}

/** Whether there was a process, or a group for a negative `pid`, to receive the signal. */
export function sendSignal(pid: number, signal: NodeJS.Signals | 0): boolean {
  return tolerate(() => process.kill(pid, signal), ['ESRCH', 'EPERM']) ?? false;
}

interface ProcessRow {
  pid: number;
  parent?: number | undefined;
  group?: number | undefined;
  session?: number | undefined;
}

function processTable(): ProcessRow[] {
  // Slim Linux images have no `ps`.
  const rows =
    process.platform === 'linux'
      ? processIds().map((pid) => [pid, ...readStat(pid).slice(1, 4).map(Number)])
      : spawnSync('ps', ['-A', '-o', 'pid=,ppid=,pgid='], { encoding: 'utf8' })
          .stdout.trim()
          .split('\n')
          .map((line) => line.trim().split(/\s+/).map(Number));
  return rows.map(([pid, parent, group, session]) => ({ pid: pid!, parent, group, session }));
}

function processIds(): number[] {
  return readdirSync('/proc').map(Number).filter(Number.isInteger);
}
