import { InputError } from '../../messages/input-error.js';
import { visible } from '../../messages/visible.js';
import { parseLines } from '../../ndjson/lines.js';
import { formatRedactedNdjson, type RedactedEvent, redactNdjsonStream } from '../../ndjson/redact/redact.js';
import { createRedactor, type RedactorOptions } from '../../ndjson/redact/redactor.js';
import type { Sandbox } from '../sandbox.js';

/**
 * Tells how a command ended and what it printed. Only `exitCode`, `signal`, `stdout` and `stderr` show in a
 * snapshot or a diff.
 */
export class RunResult {
  /** Gives the exit status, or `null` if a signal ended the process. */
  readonly exitCode: number | null;
  /** Names the signal that ended the process, or is `null`. */
  readonly signal: NodeJS.Signals | null;
  /** Holds standard output as it was printed. Colour is not forced. */
  readonly stdout: string;
  /** Holds standard error as it was printed. */
  readonly stderr: string;
  readonly #run: FinishedRun;
  #redactedStdout: string | undefined;
  #redactedStderr: string | undefined;

  constructor(run: FinishedRun) {
    this.exitCode = run.exitCode;
    this.signal = run.signal;
    this.stdout = run.stdout;
    this.stderr = run.stderr;
    this.#run = run;
  }

  /**
   * Holds standard output with placeholders for what varies. They include `<CWD>`, `<HOME>`, `<TMP>`,
   * `<SANDBOX>`, and `<PROJECT>` for the project that the tests run in. NDJSON is redacted by field, and
   * comes one event a line, with sorted keys.
   */
  get redactedStdout(): string {
    return (this.#redactedStdout ??= this.#redactedNdjson() ?? this.#redactText(this.stdout));
  }

  /**
   * Holds standard error with placeholders for what varies. Its IDs are numbered apart from those of standard
   * output.
   */
  get redactedStderr(): string {
    return (this.#redactedStderr ??= this.#redactText(this.stderr));
  }

  /** Holds the lines of standard output, parsed. Reading it throws if a line is not JSON. */
  get events(): RedactedEvent[] {
    return parseLines(this.stdoutBytes, 'stdout');
  }

  /** Holds `events` with placeholders for what varies. */
  get redactedEvents(): RedactedEvent[] {
    return redactNdjsonStream(this.stdoutBytes, { ...this.#run.redaction, file: 'stdout' });
  }

  /** Holds standard output before it was decoded. */
  get stdoutBytes(): Buffer {
    const chunks = this.#run.stdoutChunks;
    // Joined in place, so that the bytes are not held twice.
    if (chunks.length !== 1) chunks.push(Buffer.concat(chunks.splice(0)));
    return chunks[0]!;
  }

  /** Gives the sandbox that the command ran in. Reading it throws after `sandbox: false`. */
  get sandbox(): Sandbox {
    if (!this.#run.sandbox) throw new Error('This command ran with sandbox: false.');
    return this.#run.sandbox;
  }

  #redactText(text: string): string {
    return createRedactor(this.#run.redaction).output(text);
  }

  #redactedNdjson(): string | undefined {
    try {
      return this.stdout.startsWith('{') ? formatRedactedNdjson(this.redactedEvents) : undefined;
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }
}

interface FinishedRun {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
  stdoutChunks: Buffer[];
  sandbox: Sandbox | undefined;
  redaction: RedactorOptions;
}

/**
 * Is thrown when a command started but its run went wrong. It timed out, left its pipes open, printed more
 * than 500 MiB, or ended before a step was reached. The message shows the end of the output.
 */
export class RunError extends Error {
  /** Tells this error from others. */
  override readonly name: string = 'RunError';
  readonly #result: RunResult;

  constructor(
    /** Holds the message without the output. */
    readonly reason: string,
    result: RunResult,
  ) {
    super([reason, showEnd('stdout', result.stdout), showEnd('stderr', result.stderr)].join('\n\n'));
    this.#result = result;
  }

  /** Holds all the output so far. */
  get result(): RunResult {
    return this.#result;
  }
}

function showEnd(name: string, text: string): string {
  if (text === '') return `${name} is empty.`;
  const whole = text.trimEnd();
  const lines = whole.slice(-4000).split('\n').slice(-40);
  const heading = lines.join('\n').length < whole.length ? `The end of ${name}:` : `${name}:`;
  // Raw escapes would repaint the terminal that shows this message.
  return [heading, ...lines.map((line) => `  ${visible(line)}`)].join('\n');
}
