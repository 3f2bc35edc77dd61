import { StringDecoder } from 'node:string_decoder';
import { clearTimeout, setTimeout } from 'node:timers';
import { cleanUpLater } from '../../host/cleanup.js';
import type { RedactorOptions } from '../../ndjson/redact/redactor.js';
import { type Launch, LaunchError, type LaunchOptions, redactionFor } from '../launch.js';
import { processLeftover } from '../leftovers/leftover.js';
import { clearAwayIfKilled } from '../leftovers/watcher.js';
import { killMarked, sendSignal } from '../process-tree.js';
import { PipedChild } from './piped-child.js';
import { RunError, RunResult } from './run-result.js';
import type { StepQueue } from './steps.js';

interface PipedRunOptions extends Pick<LaunchOptions, 'sandbox'> {
  stdin?: string | Uint8Array | undefined;
  keepStdinOpen?: boolean | undefined;
  redact?: RedactorOptions | undefined;
}

/** Takes a command's output as it comes. If it throws, the command is killed and the run fails with that error. */
type OutputConsumer = (stream: 'stdout' | 'stderr', chunk: Buffer) => void;

/** The time ran out, a step was never reached, or the output passed its limit. */
export type Fault = 'timeout' | 'step' | 'output';

/** How many characters of each output a result has at least, if a consumer took the rest. */
const keptEnd = 65_536;
const outputLimit: number = 500 * 2 ** 20;
const leftOpen = 'had exited, but a process that it started still held its stdout or stderr open';
const leftOpenAdvice = `A pipe's reader would wait too. Start that process with stdio: 'ignore', or >/dev/null 2>&1`;

/** One run of a command on pipes, with its steps and its time limit. */
export class PipedRun {
  /** Why `finish` threw a `RunError`. */
  fault: Fault | undefined;
  readonly #piped: PipedChild;
  readonly #output = { stdout: '', stderr: '' };
  readonly #stdoutChunks: Buffer[] = [];
  readonly #decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  #size = 0;
  #failure: (() => unknown) | undefined;

  constructor(
    private readonly launch: Launch,
    private readonly steps: StepQueue,
    private readonly options: PipedRunOptions,
    /** With one, the result holds only the end of each output, as text. Default: none, and it holds all. */
    private readonly consume?: OutputConsumer,
  ) {
    const closesAt = steps.remaining.findIndex((step) => step.close === 'stdout');
    const isImmediate = steps.remaining.slice(0, closesAt + 1).every((step) => !step.when && !step.whenEvent);
    // Closed before the command starts, or its first write could get in first.
    this.#piped = new PipedChild(launch, { isStdoutClosed: closesAt >= 0 && isImmediate });
  }

  async finish(timeout: number): Promise<RunResult> {
    const { child } = this.#piped;
    const { pid } = child;
    if (pid === undefined) {
      const error = await new Promise<Error>((resolve) => child.once('error', resolve));
      throw new LaunchError(this.launch.title, error.message);
    }
    const unwatch = clearAwayIfKilled(processLeftover(pid));
    const kill = (): void => {
      this.#piped.kill();
      unwatch();
    };
    let isRunning = true;
    const withdraw = cleanUpLater(kill, async ({ failed }) => {
      const state = isRunning && (this.#piped.hasExited ? leftOpen : 'was still running');
      kill();
      await ended;
      if (failed && state) throw this.#error('timeout', `${state} when the test ended`);
    });
    const timer = setTimeout(
      () => {
        const what = this.#piped.hasExited
          ? `${leftOpen} after ${timeout} ms. ${leftOpenAdvice}`
          : `timed out after ${timeout} ms, and was killed`;
        this.#abort(() => this.#error('timeout', what));
      },
      Math.min(timeout, 2 ** 31 - 1),
    );
    const ended = this.#piped.readToEnd({
      isWaiting: () => this.steps.remaining.length > 0,
      receive: (stream, chunk) => this.#receive(stream, chunk),
    });
    if (this.options.stdin !== undefined) this.#piped.stdin.write(this.options.stdin);
    this.#act('stdout', '');

    await ended;
    isRunning = false;
    clearTimeout(timer);
    // An empty group's number can go to another process, which must not be killed later.
    if (process.platform === 'win32' || !sendSignal(-pid, 0)) {
      withdraw();
      unwatch();
    }
    if (this.#failure) throw this.#failure();
    if (this.steps.awaited)
      throw this.#error('step', `ended with ${child.signalCode ?? `exit code ${child.exitCode}`}`);
    return this.#result();
  }

  #receive(stream: 'stdout' | 'stderr', chunk: Buffer): void {
    if ((this.#size += chunk.length) > outputLimit) {
      return this.#abort(() => this.#error('output', 'printed more than 500 MiB, and was killed'));
    }
    // Decoded now, while the command refills the pipe.
    const text = this.#decoders[stream].write(chunk);
    this.#output[stream] += text;
    if (this.consume) this.#handOver(this.consume, stream, chunk);
    else if (stream === 'stdout') this.#stdoutChunks.push(chunk);
    if (this.steps.remaining.length > 0) this.#act(stream, text);
  }

  #handOver(consume: OutputConsumer, stream: 'stdout' | 'stderr', chunk: Buffer): void {
    if (this.#output[stream].length > 2 * keptEnd)
      this.#output[stream] = this.#output[stream].slice(-keptEnd);
    try {
      consume(stream, chunk);
    } catch (error) {
      this.#abort(() => error);
    }
  }

  #act(stream: 'stdout' | 'stderr', text: string): void {
    const { child, stdin } = this.#piped;
    try {
      for (const { step, input } of this.steps.take(stream, text)) {
        if (input !== undefined) stdin.write(input);
        if (step.signal) child.kill(step.signal);
        if (step.close === 'stdin') stdin.end();
        if (step.close === 'stdout') this.#piped.closeStdout();
      }
    } catch (error) {
      this.#abort(() => error);
    }
    const needsStdin = this.steps.remaining.some((step) => step.send !== undefined || step.close === 'stdin');
    if (!needsStdin && !this.options.keepStdinOpen) stdin.end();
  }

  #abort(failure: () => unknown): void {
    if (this.#failure) return;
    this.#failure = failure;
    this.#piped.kill();
    // Another command may be running in a sandbox that the caller gave.
    if (this.launch.sandbox && !this.options.sandbox) killMarked(this.launch.sandbox.root);
  }

  #error(fault: Fault, what: string): RunError {
    this.fault = fault;
    const { awaited } = this.steps;
    const step = awaited ? ` A step was still waiting for ${awaited}.` : '';
    return new RunError(`${this.launch.title} ${what}.${step}`, this.#result());
  }

  #result(): RunResult {
    return new RunResult({
      exitCode: this.#piped.child.exitCode,
      signal: this.#piped.child.signalCode,
      stdout: (this.#output.stdout += this.#decoders.stdout.end()),
      stderr: (this.#output.stderr += this.#decoders.stderr.end()),
      stdoutChunks: this.#stdoutChunks,
      sandbox: this.launch.sandbox,
      redaction: redactionFor(this.launch, this.options.redact),
    });
  }
}
