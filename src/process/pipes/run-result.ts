import { InputError } from '../../messages/input-error.js';
import { parseLines } from '../../ndjson/lines.js';
import { formatRedactedNdjson, type RedactedEvent, redactNdjsonStream } from '../../ndjson/redact/redact.js';
import { createRedactor, type RedactorOptions } from '../../ndjson/redact/redactor.js';
import type { Sandbox } from '../sandbox.js';

/** How a command ended and what it printed. Only the first four members show in a snapshot or a diff. */
export class RunResult {
  /** `null` if a signal ended the process. */
  readonly exitCode: number | null;
  readonly signal: NodeJS.Signals | null;
  readonly stdout: string;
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

  /** stdout with placeholders. NDJSON is redacted by field, and comes one event a line, with sorted keys. */
  get redactedStdout(): string {
    return (this.#redactedStdout ??= this.#redactedNdjson() ?? this.#redactText(this.stdout));
  }

  get redactedStderr(): string {
    return (this.#redactedStderr ??= this.#redactText(this.stderr));
  }

  /** stdout's lines, parsed. One that is not JSON is an error. */
  get events(): RedactedEvent[] {
    return parseLines(this.stdoutBytes, 'stdout');
  }

  get redactedEvents(): RedactedEvent[] {
    return redactNdjsonStream(this.stdoutBytes, { ...this.#run.redaction, file: 'stdout' });
  }

  /** stdout before decoding. */
  get stdoutBytes(): Buffer {
    const chunks = this.#run.stdoutChunks;
    // Joined in place, so that the bytes are not held twice.
    if (chunks.length !== 1) chunks.push(Buffer.concat(chunks.splice(0)));
    return chunks[0]!;
  }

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

/** The command started, but the run went wrong: it timed out, printed too much, or never reached a step. */
export class RunError extends Error {
  override readonly name: string = 'RunError';
  readonly #result: RunResult;

  constructor(
    /** The message without the output. */
    readonly reason: string,
    result: RunResult,
  ) {
    super([reason, showEnd('stdout', result.stdout), showEnd('stderr', result.stderr)].join('\n\n'));
    this.#result = result;
  }

  /** All the output so far. */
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
  return [heading, ...lines.map((line) => `  ${line.replaceAll('\x1b', '␛').replaceAll('\r', '␍')}`)].join(
    '\n',
  );
}
