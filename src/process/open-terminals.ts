// node-pty leaves a terminal's master end open across exec, and Node has no call to change that. A child that
// inherited one could read another app's output, and would keep that terminal from hanging up.
import type { IOType } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { readDescriptors } from '../host/activity/proc.js';

type Stdio = (IOType | number)[];

/** Calls `spawn` with a longer `stdio`, which puts /dev/null where the child would inherit a terminal. */
export function spawnWithoutTerminals<Child>(stdio: Stdio, spawn: (stdio: Stdio) => Child): Child {
  const masters = openMasters();
  if (masters.length === 0) return spawn(stdio);
  const nothing = openSync('/dev/null', 'r');
  try {
    const length = Math.max(stdio.length, Math.max(...masters) + 1);
    return spawn(Array.from({ length }, (_, fd) => stdio[fd] ?? (masters.includes(fd) ? nothing : 'ignore')));
  } finally {
    closeSync(nothing);
  }
}

/** node-pty's child closes what it inherits, but only up to the first unused number. So the gaps are filled. */
export function forkWithoutTerminals<Child>(fork: () => Child): Child {
  const highest = Math.max(-1, ...openMasters());
  const fillers: number[] = [];
  try {
    while ((fillers.at(-1) ?? -1) < highest) fillers.push(openSync('/dev/null', 'r'));
    return fork();
  } finally {
    for (const fd of fillers) closeSync(fd);
  }
}

/** Asked of the system, because worker threads share their descriptors. Linux only. */
function openMasters(): number[] {
  return readDescriptors('self').flatMap(([fd, target]) => (target.endsWith('/ptmx') ? fd : []));
}
