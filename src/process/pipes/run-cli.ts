import { rejectUnknownOptions } from '../../messages/suggest.js';
import { REDACTOR_OPTIONS, type RedactorOptions } from '../../ndjson/redact/redactor.js';
import { checkTimeout } from '../../screen/driver/condition.js';
import { launchOptionNames, type LaunchOptions, prepareLaunch } from '../launch.js';
import { liveSuite } from '../live.js';
import { PipedRun } from './piped-run.js';
import type { RunResult } from './run-result.js';
import { type Step, StepQueue } from './steps.js';

export interface RunOptions extends LaunchOptions {
  /** Written to stdin at the start. Default: nothing. */
  stdin?: string | Uint8Array | undefined;
  /** What to do as output appears, in order. A step that is never reached is an error. Default: none. */
  steps?: readonly Step[] | undefined;
  /** Leaves stdin open when there is nothing more to send. Default: false. */
  keepStdinOpen?: boolean | undefined;
  /** Real milliseconds until the command and all that it started are killed. Default: 30,000, or that of `describeLive`. */
  timeout?: number | undefined;
  /** Further paths and rules for the redacted forms. Default: none. */
  redact?: RedactorOptions | undefined;
}

/** Runs a command to its end, with pipes and no shell. Any exit status is a result; failing to start is an error. */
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
