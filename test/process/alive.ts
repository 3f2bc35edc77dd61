import { readStat } from '../../src/host/activity/proc.js';
import { sendSignal } from '../../src/process/process-tree.js';

/** A killed orphan stays a zombie in a container that has no init. */
export function isAlive(pid: number | string): boolean {
  return sendSignal(Number(pid), 0) && readStat(Number(pid))[0] !== 'Z';
}
