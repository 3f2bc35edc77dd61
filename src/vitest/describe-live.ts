import { afterAll, beforeAll, describe } from 'vitest';
import { rejectUnknownOptions } from '../json/suggest.js';

export interface LiveOptions {
  /** Commands that have to be on the PATH. Default: none. */
  commands?: readonly string[];
  /** Milliseconds for each test and each command. Default: 300,000. */
  timeout?: number;
}

/** Options for `runCli` that give a command the user's real HOME and environment, and so their login. */
export interface Live {
  sandbox: false;
  timeout: number;
}

type Suite = (live: Live) => void | Promise<void>;

/** A suite that talks to the real world. It is skipped unless `LIVE=1`. */
export function describeLive(name: string, ...rest: [Suite] | [LiveOptions, Suite]): void {
  const [options, suite] = rest.length === 1 ? [{}, rest[0]] : rest;
  rejectUnknownOptions('describeLive', options, ['commands', 'timeout']);
  const { commands = [], timeout = 300_000 }: LiveOptions = options;

  describe.runIf(process.env['LIVE'] === '1')(name, { timeout }, () => {
    let nesting: string | undefined;
    beforeAll(async () => {
      // Claude Code refuses to start inside another session of itself.
      nesting = process.env['CLAUDECODE'];
      delete process.env['CLAUDECODE'];
      const { findOnPath } = await import('../process/executable.js');
      const missing = commands.filter((command) => !findOnPath(command, process.env['PATH'] ?? '', '.'));
      if (missing.length === 0) return;
      throw new Error(
        `LIVE=1, but the PATH has no ${missing.join(' and no ')}. Install it and log in, or leave "${name}" out with -t.`,
      );
    });
    afterAll(() => {
      if (nesting !== undefined) process.env['CLAUDECODE'] = nesting;
    });
    return suite({ sandbox: false, timeout });
  });
}
