import type { ChildProcessWithoutNullStreams, StdioOptions } from 'node:child_process';
import { closeSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';
import spawn from 'cross-spawn';
import { cleanUpLater } from '../../host/cleanup.js';
import { rejectUnknownOptions } from '../../messages/suggest.js';
import { REDACTOR_OPTIONS, type RedactorOptions } from '../../ndjson/redact/redactor.js';
import { checkTimeout } from '../../screen/driver/condition.js';
import {
  type Launch,
  LaunchError,
  type LaunchOptions,
  launchOptionNames,
  prepareLaunch,
  redactionFor,
} from '../launch.js';
import { liveSuite } from '../live.js';
import { killMarked, killTree, sendSignal } from '../process-tree.js';
import { RunError, RunResult } from './run-result.js';
import { createRealPipe } from './stdout-pipe.js';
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

const outputLimit: number = 500 * 2 ** 20;
/** How long a process that the command left behind may hold its pipes open before the run counts as over. */
const leftoverGrace = 1000;

class PipedRun {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #output = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
  #size = 0;
  #failure: (() => unknown) | undefined;

  constructor(
    private readonly launch: Launch,
    private readonly steps: StepQueue,
    private readonly options: RunOptions,
  ) {
    const { file, args, cwd, env } = launch;
    // A group of its own lets one signal reach everything that the command starts.
    const detached = process.platform !== 'win32';
    const closesAt = steps.remaining.findIndex((step) => step.close === 'stdout');
    const pipe = detached && closesAt >= 0 ? createRealPipe() : undefined;
    // Closed before the command starts, or its first write could get in first.
    const isImmediate = steps.remaining.slice(0, closesAt + 1).every((step) => !step.when && !step.whenEvent);
    if (isImmediate) pipe?.reader.destroy();
    const stdio: StdioOptions = ['pipe', pipe?.writeEnd ?? 'pipe', 'pipe'];
    this.#child = spawn(file, args, { cwd, env, detached, stdio }) as ChildProcessWithoutNullStreams;
    if (pipe) {
      closeSync(pipe.writeEnd);
      this.#child.stdout = pipe.reader;
    }
  }

  async finish(timeout: number): Promise<RunResult> {
    const child = this.#child;
    const { pid } = child;
    if (pid === undefined) {
      const error = await new Promise<Error>((resolve) => child.once('error', resolve));
      throw new LaunchError(this.launch.title, error.message);
    }
    const ended = this.#ended();
    let isRunning = true;
    const withdraw = cleanUpLater(
      () => killTree(pid),
      async ({ failed }) => {
        const wasRunning = isRunning;
        killTree(pid);
        await ended;
        if (failed && wasRunning) throw this.#error('was still running when the test ended');
      },
    );
    const timer = setTimeout(
      () => this.#abort(() => this.#error(`timed out after ${timeout} ms, and was killed`)),
      Math.min(timeout, 2 ** 31 - 1),
    );
    this.#connect();

    await ended;
    isRunning = false;
    clearTimeout(timer);
    // An empty group's number can go to another process, which must not be killed later.
    if (process.platform === 'win32' || !sendSignal(-pid, 0)) withdraw();
    if (this.#failure) throw this.#failure();
    if (this.steps.awaited)
      throw this.#error(`ended with ${child.signalCode ?? `exit code ${child.exitCode}`}`);
    return this.#result();
  }

  #connect(): void {
    const child = this.#child;
    // A command need not read its input.
    child.stdin.on('error', () => {});
    if (this.options.stdin !== undefined) child.stdin.write(this.options.stdin);
    for (const stream of ['stdout', 'stderr'] as const) {
      const decoder = new StringDecoder();
      child[stream].on('data', (chunk: Buffer) => {
        if ((this.#size += chunk.length) > outputLimit) {
          return this.#abort(() => this.#error('printed more than 500 MiB, and was killed'));
        }
        this.#output[stream].push(chunk);
        if (this.steps.remaining.length > 0) this.#act(stream, decoder.write(chunk));
      });
    }
    this.#act('stdout', '');
  }

  #act(stream: 'stdout' | 'stderr', text: string): void {
    const child = this.#child;
    try {
      for (const { step, input } of this.steps.take(stream, text)) {
        if (input !== undefined) child.stdin.write(input);
        if (step.signal) child.kill(step.signal);
        if (step.close === 'stdin') child.stdin.end();
        if (step.close === 'stdout') child.stdout.destroy();
      }
    } catch (error) {
      this.#abort(() => error);
    }
    const needsStdin = this.steps.remaining.some((step) => step.send !== undefined || step.close === 'stdin');
    if (!needsStdin && !this.options.keepStdinOpen) child.stdin.end();
  }

  async #ended(): Promise<void> {
    const child = this.#child;
    let grace: NodeJS.Timeout | undefined;
    await new Promise((resolve) => {
      const closings = [child, child.stdout].map(
        (part) => new Promise((closed) => part.once('close', closed)),
      );
      void Promise.all(closings).then(resolve);
      // The immediate lets a busy event loop read what is already in the pipes.
      child.once('exit', () => (grace = setTimeout(() => setImmediate(resolve), leftoverGrace)));
    });
    clearTimeout(grace);
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
  }

  #abort(failure: () => unknown): void {
    if (this.#failure) return;
    this.#failure = failure;
    killTree(this.#child.pid!);
    // Another command may be running in a sandbox that the caller gave.
    if (this.launch.sandbox && !this.options.sandbox) killMarked(this.launch.sandbox.root);
  }

  #error(what: string): RunError {
    const { awaited } = this.steps;
    const step = awaited ? ` A step was still waiting for ${awaited}.` : '';
    return new RunError(`${this.launch.title} ${what}.${step}`, this.#result());
  }

  #result(): RunResult {
    return new RunResult({
      exitCode: this.#child.exitCode,
      signal: this.#child.signalCode,
      stdout: Buffer.concat(this.#output.stdout),
      stderr: Buffer.concat(this.#output.stderr),
      sandbox: this.launch.sandbox,
      redaction: redactionFor(this.launch, this.options.redact),
    });
  }
}
