import { beforeAll, describe, type SuiteFactory } from 'vitest';
import { rejectUnknownOptions } from '../messages/suggest.js';
import { liveSuite } from '../process/live.js';
import { aroundSuite } from './lifetimes/around.js';

/** Configures `describeLive`. */
export interface LiveOptions {
  /**
   * Lists commands that must be on the PATH. With `LIVE=1`, the suite fails if one is missing.
   * @default []
   */
  commands?: readonly string[];
  /**
   * Limits each test, command and wait on a screen, in milliseconds.
   * @default 300000
   */
  timeout?: number;
}

/**
 * Defines a suite that talks to the real world, and runs only with `LIVE=1`. A command that is given no
 * sandbox gets a fresh working folder with the user's real HOME and variables, and so their login.
 * `CLAUDECODE` is unset while the suite runs.
 */
export function describeLive(name: string, ...rest: [SuiteFactory] | [LiveOptions, SuiteFactory]): void {
  const [options, suite] = rest.length === 1 ? [{}, rest[0]] : rest;
  rejectUnknownOptions('describeLive', options, ['commands', 'timeout']);
  const { commands = [], timeout = 300_000 }: LiveOptions = options;

  describe.runIf(process.env['LIVE'] === '1')(name, { timeout }, (test) => {
    aroundSuite((runSuite) => withoutNesting(() => liveSuite.run({ timeout }, runSuite)));
    beforeAll(async () => {
      const { findOnPath } = await import('../process/executable.js');
      const missing = commands.filter((command) => !findOnPath(command, process.env['PATH'] ?? '', '.'));
      if (missing.length === 0) return;
      throw new Error(
        `LIVE=1, but the PATH has no ${missing.join(' and no ')}. Install it and log in, or leave "${name}" out with -t.`,
      );
    });
    return suite(test);
  });
}

let running = 0;
let nesting: string | undefined;

/** Claude Code refuses to start inside another session of itself. Suites may overlap, so the last one restores it. */
async function withoutNesting(run: () => Promise<void>): Promise<void> {
  if (running++ === 0) nesting = process.env['CLAUDECODE'];
  delete process.env['CLAUDECODE'];
  try {
    await run();
  } finally {
    if (--running === 0 && nesting !== undefined) process.env['CLAUDECODE'] = nesting;
  }
}
