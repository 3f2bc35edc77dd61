import { readdirSync } from 'node:fs';
import { tolerate } from '../tolerate.js';
import { readProc, readStat } from './proc.js';
import type { Activity, Look } from './activity.js';
import { canReadSleeps, readSleep, type Sleep } from './linux-sleep.js';

/** Reads the scheduler's own record of the app. Gives nothing where /proc doesn't show it. */
export function activityFromProc(pid: number, terminal: string = ''): Activity | undefined {
  const self = `${process.pid}/task/${process.pid}`;
  const isShown = [`${self}/children`, `${self}/io`, `${self}/syscall`].every(
    (file) => readProc(file) !== undefined,
  );
  if (!canReadSleeps || !isShown || !/^[1-9]/.test(readProc(`${self}/schedstat`) ?? '')) return undefined;

  // Totals by thread, kept after a thread ends so that the sums never fall.
  const times = new Map<string, { worked: number; queued: number }>();
  return () => {
    const processes = [pid];
    const threads: Thread[] = [];
    let areAsleep = true;
    for (const owner of processes) {
      for (const path of threadsOf(owner)) {
        const schedule = readProc(`${path}/schedstat`);
        const state: string | undefined = areAsleep ? readStat(path)[0] : undefined;
        areAsleep = isAsleep(state);
        threads.push({ path, schedule, state });
        processes.push(...(readProc(`${path}/children`)?.split(' ').filter(Boolean).map(Number) ?? []));
        const [worked, queued] = schedule?.split(' ').map((nanoseconds) => Number(nanoseconds) / 1e6) ?? [];
        if (worked !== undefined && queued !== undefined) times.set(path, { worked, queued });
      }
    }
    const look: Look = {
      resting: false,
      // Seldom needed of an app that is busy, so read only on demand.
      get reading() {
        return readingOf(threads.map(({ path }) => readSleep(path, terminal)));
      },
      shortestSleep: Infinity,
      bytesRead: 0,
      worked: 0,
      queued: 0,
      threads: threads.map(({ path }) => path),
    };
    for (const { worked, queued } of times.values()) {
      look.worked += worked;
      look.queued += queued;
    }
    for (const owner of processes) look.bytesRead += Number(/\d+/.exec(readProc(`${owner}/io`) ?? '') ?? 0);
    // An app that has ended doesn't rest: its exit is about to be reported.
    const isAlive = threads.some(({ path, state }) => path.startsWith(`${pid}/`) && state !== 'Z');
    return isAlive && areAsleep ? confirmRest(look, threads, terminal) : look;
  };
}

interface Thread {
  path: string;
  schedule: string | undefined;
  state: string | undefined;
}

/**
 * Threads are read one by one, and one may wake another in between. A second pass that finds
 * that none has run since the first proves that they all slept at the same moment.
 */
function confirmRest(look: Look, threads: Thread[], terminal: string): Look {
  const sleeps: Sleep[] = [];
  for (const { path, schedule, state } of threads) {
    if (state === 'Z') continue;
    const sleep = readSleep(path, terminal);
    // A thread that is being woken has not run yet and still shows its system call. Only its state tells.
    if (!sleep || !isAsleep(readStat(path)[0]) || readProc(`${path}/schedstat`) !== schedule) return look;
    sleeps.push(sleep);
  }
  const shortestSleep = Math.min(...sleeps.map(({ timeout }) => timeout));
  const { bytesRead, worked, queued, threads: paths = [] } = look;
  return {
    resting: true,
    reading: readingOf(sleeps),
    shortestSleep,
    bytesRead,
    worked,
    queued,
    threads: paths,
  };
}

function isAsleep(state: string | undefined): boolean {
  return /[STtZ]/.test(state ?? '');
}

function readingOf(sleeps: (Sleep | undefined)[]): Look['reading'] {
  return (
    (['blocked', 'watching'] as const).find((kind) => sleeps.some((sleep) => sleep?.reading === kind)) ?? 'no'
  );
}

function threadsOf(pid: number): string[] {
  // If it ended a moment ago, a thread with no state keeps this look from counting as rest.
  const threads = tolerate(() => readdirSync(`/proc/${pid}/task`)) ?? ['0'];
  return threads.map((thread) => `${pid}/task/${thread}`);
}
