/** What the app, with all the processes it started, is doing at one moment. */
export interface Look {
  /** Every thread is asleep. */
  resting: boolean;
  /** Whether a sleeping thread is `blocked` reading the terminal, or `watching` it among other things. */
  readonly reading: 'blocked' | 'watching' | 'no';
  /** The shortest time for which a resting thread went to sleep, in milliseconds. */
  shortestSleep: number;
  /** Bytes read so far, from any source. */
  bytesRead: number;
  /** Milliseconds spent on a CPU so far. */
  worked: number;
  /** Milliseconds spent waiting for a CPU so far. */
  queued: number;
  /** Each thread's folder under /proc, where there is one. */
  threads?: string[];
}

export type Activity = () => Look;

/** Milliseconds on the one clock that fake timers leave alone. */
export function realNow(): number {
  return process.uptime() * 1000;
}

/** The estimate for systems that don't show what a process waits for: an app rests when it has gone quiet. */
export function activityFromSilence(lastOutput: () => number | undefined): Activity {
  let worked = 0;
  let lookedAt = realNow();
  return () => {
    const now = realNow();
    const resting = now - (lastOutput() ?? now) > 30;
    if (!resting) worked += now - lookedAt;
    lookedAt = now;
    return { resting, reading: 'watching', shortestSleep: 0, bytesRead: 0, worked, queued: 0 };
  };
}
