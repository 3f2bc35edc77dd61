import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import { readStat } from '../../host/activity/proc.js';
import { killMarked, killTree } from '../process-tree.js';

/** Something that inkproof started or made, in a form that another process can clear away. */
export type Leftover = { pid: number; startedAt: string | undefined } | { folder: string };

/** A process that leads its own group. Its start time tells it from a later one that gets its number. */
export function processLeftover(pid: number): Leftover {
  return { pid, startedAt: startOf(pid) };
}

/** Kills a process with all that it started. Or kills what runs with a folder in its variables, and removes that. */
export function clearAway(leftover: Leftover): void {
  if ('folder' in leftover) {
    killMarked(leftover.folder + sep);
    removeFolder(leftover.folder);
  } else if ([undefined, leftover.startedAt].includes(startOf(leftover.pid))) killTree(leftover.pid);
}

function startOf(pid: number): string | undefined {
  return readStat(pid)[19];
}

function removeFolder(folder: string): void {
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  try {
    remove();
  } catch {
    // Tests of permission errors, and Go's module cache, leave read-only folders.
    makeWritable(folder);
    remove();
  }
}

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
  }
}
