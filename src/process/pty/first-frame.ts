import { readDescriptors, readProc } from '../../host/activity/proc.js';
import type { Look } from '../../host/activity/activity.js';
import { Deadline } from '../../host/activity/deadline.js';
import type { RunningApp } from './running-app.js';

/**
 * Waits while the screen is blank and the app has work under way. The result is `late` if that work
 * outlasts the timeout, so that the blank screen says nothing about the app.
 */
export async function untilFirstFrame(
  app: RunningApp,
  isBlank: () => boolean,
  timeout: number,
): Promise<'shown' | 'silent' | 'late'> {
  let look = app.look();
  const deadline = new Deadline(timeout, look);
  for (; !app.exit && isBlank() && app.received < longestPreamble; look = await app.nextLook()) {
    if (look.resting && !hasConnection(look)) {
      if (isIdle(look)) return 'silent';
      // It sleeps until after the timeout, or for something that can't be seen from here.
      if (look.shortestSleep > deadline.remaining) return 'late';
    }
    if (deadline.hasPassed(() => look)) return 'late';
  }
  return 'shown';
}

/** It waits for input, or sleeps only to stay alive. */
function isIdle({ shortestSleep, reading }: Look): boolean {
  return shortestSleep === Infinity ? reading !== 'no' : shortestSleep > longestStartUp;
}

/** Milliseconds. */
const longestStartUp = 60_000;
/** Characters. An app that has printed this many is past setting up its terminal, and means its blank screen. */
const longestPreamble = 100_000;

/** Whether one of the app's processes has a TCP connection, over which an answer may come. */
function hasConnection({ threads = [] }: Look): boolean {
  return [...new Set(threads.map((thread) => thread.split('/')[0]))].some((pid) => {
    const sockets = readDescriptors(pid!).flatMap(([, target]) => /^socket:\[(\d+)/.exec(target)?.[1] ?? []);
    if (sockets.length === 0) return false;
    const rows = ['tcp', 'tcp6'].flatMap((table) => readProc(`${pid}/net/${table}`)?.split('\n') ?? []);
    return rows
      .map((row) => row.trim().split(/\s+/))
      .some((fields) => fields[3] !== listening && sockets.includes(fields[9]!));
  });
}

const listening = '0A';
