import { rejectUnknownOptions } from '../../messages/suggest.js';
import { REDACTOR_OPTIONS, type RedactorOptions } from '../../ndjson/redact/redactor.js';
import { checkTimeout } from '../../screen/driver/condition.js';
import { launchOptionNames, type LaunchOptions, prepareLaunch } from '../launch.js';
import { liveSuite } from '../live.js';
import { PipedRun } from './piped-run.js';
import type { RunResult } from './run-result.js';
import { type Step, StepQueue } from './steps.js';

/** Configures `runCli`. */
export interface RunOptions extends LaunchOptions {
  /** Gives what to write to standard input at the start. */
  stdin?: string | Uint8Array | undefined;
  /**
   * Lists what to wait for and what to send, in order. Each step happens once. A step that is never reached
   * is an error.
   * @default []
   */
  steps?: readonly Step[] | undefined;
  /**
   * Leaves standard input open when there is nothing more to send.
   * @default false
   */
  keepStdinOpen?: boolean | undefined;
  /**
   * Kills the command and all that it started after this many milliseconds. In `describeLive`, the suite's
   * `timeout` applies unless this is given.
   * @default 30000
   */
  timeout?: number | undefined;
  /** Adds `paths`, `rules` and the like for the result's redacted forms. */
  redact?: RedactorOptions | undefined;
}

/**
 * Runs a command to its end in a sandbox, with pipes and no shell. Any exit status is a result, so assert on
 * it. It rejects with a `LaunchError` if the command never ran, and with a `RunError` if the run went wrong.
 *
 * A relative command, or an interpreter's script, is looked for in the child's folder and then in the test's
 * own. If you give `cwd` and no `sandbox`, only that folder is tried.
 */
export async function runCli(
  command: string,
  args: readonly string[] = [],
  options: RunOptions = {},
): Promise<RunResult> {
  rejectUnknownOptions('runCli', options, [
    ...launchOptionNames,
    'stdin',
    'steps',
    'keepStdinOpen',
    'timeout',
    'redact',
  ]);
  rejectUnknownOptions('runCli redact', options.redact ?? {}, REDACTOR_OPTIONS);
  const timeout = checkTimeout('runCli', options.timeout ?? liveSuite.getStore()?.timeout ?? 30_000);
  const { stdin = '' } = options;
  if (typeof stdin !== 'string' && !ArrayBuffer.isView(stdin)) {
    throw new TypeError('runCli: stdin must be text or bytes. To send events, use steps.');
  }
  const steps = new StepQueue(options.steps ?? []);
  // Awaited, so that an error's stack leads back to the test.
  return await new PipedRun(prepareLaunch(command, args, options), steps, options).finish(timeout);
}
