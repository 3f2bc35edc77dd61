import type { Lifetime } from './lifetimes.js';

/** What inkproof needs to know of the runner that it has found itself in. */
export interface TestRunner {
  /** The current test's lifetime, for a runner whose tests don't run inside `Lifetime.run`. */
  findLifetime?(): Lifetime | undefined;
  /** `undefined` if the runner has no update switch, or there is no telling whether it was given. */
  updateSwitch(): UpdateSwitch | undefined;
  command(): RunnerCommand;
}

/** What it takes to run the current file again. */
export interface RunnerCommand {
  variables?: string;
  words: [program: string, ...flags: string[]];
  /** Whether the program is one of the project's dependencies, and so is not on the PATH. */
  isDependency?: boolean;
  file: string;
}

export interface UpdateSwitch {
  flag: string;
  /** Which snapshots the runner would write: `new` is the missing ones, and `all` the changed ones too. */
  writes: UpdateMode;
}

/** Which snapshots and goldens may be written: `new` is the missing ones, and `all` the changed ones too. */
export type UpdateMode = 'none' | 'new' | 'all';
