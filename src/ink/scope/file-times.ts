import { fstatSync, ftruncateSync, openSync, readSync, writeSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { isMainThread } from 'node:worker_threads';
import { openScratchFile } from '../../host/scratch-file.js';
import { perProcess } from '../../host/shared.js';
import { tolerate } from '../../host/tolerate.js';
import type { Clock } from './clock.js';
import { RealDate, realNow } from './real-time.js';
import { outsideScope } from './scope.js';

/** The system stamps files from a coarse clock, which is at most this many milliseconds behind the date. */
const COARSENESS = 20;
/** No count shows a new folder or an empty file, so this many of a screen's steps are taken to have made one. */
const STEPS_ON_TRUST = 25;
const runStart = performance.timeOrigin - COARSENESS;

/** Translates the time at which the system stamped a file into what the app's clock showed at that moment. */
export class FileTimes {
  /** A time that the app has read which is ahead of its clock, and from outside this run. */
  ahead: number | undefined;
  readonly #clock: Clock;
  /** Stamps up to `until` were made while the app's clock showed `time`. */
  readonly #periods: { until: number; time: number }[] = [];
  /** The latest change that the app has seen of each file. */
  readonly #changes = new Map<string, { version: string; time: number }>();
  #writes = '';
  #countedAt = -Infinity;
  #isNewStep = true;
  #steps = 0;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  beginStep(): void {
    this.#isNewStep = true;
  }

  /** The clock is about to move. Ending a period takes milliseconds, so it is done only if a file may have been written. */
  beforeMove(): void {
    const { now, lastFired } = this.#clock;
    const isNewStep = this.#isNewStep;
    // Counting writes would take as long as a spinner's tick does.
    if (!isNewStep && lastFired?.repeats && now - this.#countedAt < 1000) return;
    const writes = countWrites();
    const mayHaveWritten = (isNewStep && this.#steps++ < STEPS_ON_TRUST) || writes !== this.#writes;
    if (mayHaveWritten) this.#periods.push({ until: outsideScope(awaitNextStamp), time: now });
    [this.#isNewStep, this.#countedAt, this.#writes] = [false, now, mayHaveWritten ? countWrites() : writes];
  }

  /** A stamp from outside this run is a fixture's or was set on purpose, and stays as it is. */
  translate(stamp: number): number | undefined {
    if (stamp < runStart || stamp > outsideScope(RealDate.now) + COARSENESS) return undefined;
    // A stamp in whole milliseconds, as with `bigint`, has been rounded down, and lands in the same period.
    return this.#periods.find(({ until }) => stamp <= until)?.time ?? this.#clock.now;
  }

  /** As `translate`, for the time of a file's last change. Apps compare it, so each new version gets a later one. */
  translateChange(stamp: number, file: string, size: number): number | undefined {
    let time = this.translate(stamp);
    if (time === undefined) {
      if (stamp > this.#clock.now) this.ahead = stamp;
      return undefined;
    }
    const version = `${Math.floor(stamp)} ${size}`;
    const last = this.#changes.get(file);
    if (last) time = last.version === version ? last.time : Math.max(time, last.time + 1);
    if (time > this.#clock.now) this.#clock.moveTo(time - this.#clock.epoch);
    this.#changes.set(file, { version, time });
    return time;
  }
}

const text = Buffer.alloc(256);

/** Two totals, of which one changes when this process, or a child that has ended, writes to a file. */
function countWrites(): string {
  // In a worker thread, the process's totals would include every other test file's writes.
  const counters = perProcess('write-counters', () =>
    tolerate(() => openSync(`/proc/${isMainThread ? 'self' : 'thread-self'}/io`, 'r')),
  );
  const blocks = process.resourceUsage().fsWrite;
  if (counters === undefined) return String(blocks);
  const length = readSync(counters, text, 0, text.length, 0);
  const [, bytes = 0, , calls = 0] = text.toString('latin1', 0, length).match(/\d+/g) ?? [];
  // Node's threads wake each other with writes of 8 bytes.
  return `${Number(bytes) - 8 * Number(calls)} ${blocks}`;
}

/** Gives the stamp that a file would get now, and returns once every later write is sure to get a later one. */
function awaitNextStamp(): number {
  const stamp = (): number => {
    const scratch = perProcess('stamp-file', () => openScratchFile());
    ftruncateSync(scratch);
    writeSync(scratch, '.');
    return fstatSync(scratch).mtimeMs;
  };
  const last = tolerate(stamp);
  if (last === undefined) return RealDate.now();
  for (const until = realNow() + COARSENESS; Math.floor(stamp()) <= last && realNow() < until;);
  return last;
}
