import { tolerate } from '../../host/tolerate.js';
import { rejectUnknownOptions } from '../../messages/suggest.js';
import { compileCondition, type EventPattern, parsePattern, testsIn } from '../../ndjson/pattern.js';

/**
 * Tells `runCli` what to wait for, and what to do then. With neither `when` nor `whenEvent`, it acts at once.
 */
export interface Step {
  /** Waits for text or a pattern on stdout or stderr. It looks only after what the step before matched. */
  when?: string | RegExp;
  /**
   * Waits for a JSON line on stdout that matches a pattern or passes a test. A list is a choice of patterns.
   */
  whenEvent?: EventPattern | readonly EventPattern[] | ((event: Fields) => unknown);
  /**
   * Sends text to standard input, or an object as a JSON line. A function gets the awaited event, and returns
   * either.
   */
  send?: string | Fields | ((event: Fields) => string | Fields);
  /** Sends a signal to the command's own process. */
  signal?: NodeJS.Signals;
  /**
   * Closes `'stdin'` or `'stdout'`. Closing stdout makes the command's next write fail with EPIPE, as after
   * `| head`.
   */
  close?: 'stdin' | 'stdout';
}

// oxlint-disable-next-line typescript/no-explicit-any -- an event's shape is the user's, who should need no casts
type Fields = Record<string, any>;

/** Matches output against the steps, in order, and hands each over once its turn has come. */
export class StepQueue {
  readonly #steps: Step[];
  readonly #tests = new Map<Step, EventTest>();
  readonly #unread = { stdout: '', stderr: '' };

  constructor(
    steps: readonly Step[],
    /** The output in which `whenEvent` looks. */
    private readonly events: 'stdout' | 'stderr' = 'stdout',
  ) {
    for (const step of steps) {
      rejectUnknownOptions('runCli step', step, ['when', 'whenEvent', 'send', 'signal', 'close']);
      if (step.when !== undefined && step.whenEvent)
        throw new TypeError('A step has when or whenEvent, not both.');
      if (step.whenEvent) this.#tests.set(step, testOf(step.whenEvent));
      if (step.close && !['stdin', 'stdout'].includes(step.close)) {
        throw new TypeError(`A step can close "stdin" or "stdout", not "${step.close}".`);
      }
    }
    this.#steps = [...steps];
  }

  get remaining(): readonly Step[] {
    return this.#steps;
  }

  /** What the next step is waiting for, for a message. */
  get awaited(): string | undefined {
    const { when, whenEvent } = this.#steps[0] ?? {};
    if (whenEvent)
      return `the event ${typeof whenEvent === 'function' ? String(whenEvent) : JSON.stringify(whenEvent)}`;
    return typeof when === 'string' ? JSON.stringify(when) : when?.toString();
  }

  *take(stream: 'stdout' | 'stderr', text: string): Generator<{ step: Step; input: string | undefined }> {
    // Output that no step can match is not kept.
    if (stream === this.events || this.#steps.some((step) => step.when !== undefined))
      this.#unread[stream] += text;
    // Searching a long line for its end again at each chunk would take quadratic time.
    if (this.#steps[0]?.whenEvent && !(stream === this.events && text.includes('\n'))) return;
    for (let step; (step = this.#steps[0]);) {
      const test = this.#tests.get(step);
      const event = test ? this.#findEvent(test) : this.#findText(step.when ?? '') && {};
      if (!event) return;
      this.#steps.shift();
      const reply = typeof step.send === 'function' ? (step.send(event) as string | Fields) : step.send;
      yield { step, input: typeof reply === 'object' ? `${JSON.stringify(reply)}\n` : reply };
    }
  }

  #findText(wanted: string | RegExp): boolean {
    return (['stdout', 'stderr'] as const).some((stream) => {
      const text = this.#unread[stream];
      const end = endOfMatch(text, wanted);
      // Searching all the output again for each chunk would take quadratic time.
      this.#unread[stream] = text.slice(
        end ?? Math.max(0, text.lastIndexOf('\n', text.length - longestMatch)),
      );
      return end !== undefined;
    });
  }

  #findEvent(isWanted: EventTest): Fields | undefined {
    const stream = this.events;
    for (let end; (end = this.#unread[stream].indexOf('\n')) >= 0;) {
      const event = parseEvent(this.#unread[stream].slice(0, end));
      this.#unread[stream] = this.#unread[stream].slice(end + 1);
      if (event && isWanted(event)) return event;
    }
    return undefined;
  }
}

const longestMatch = 65_536;

function endOfMatch(text: string, wanted: string | RegExp): number | undefined {
  if (typeof wanted === 'string')
    return text.includes(wanted) ? text.indexOf(wanted) + wanted.length : undefined;
  // A copy, because a global pattern remembers where it last matched.
  const match = new RegExp(wanted).exec(text);
  return match ? match.index + match[0].length : undefined;
}

type EventTest = (event: Fields) => unknown;

/** A line that is an array counts only for a pattern that names one of its items, such as `[0]`. */
function testOf(wanted: NonNullable<Step['whenEvent']>): EventTest {
  if (typeof wanted === 'function') return (event) => !Array.isArray(event) && wanted(event);
  const condition = parsePattern(wanted);
  const takesArrays = testsIn(condition).some(({ path }) => typeof path[0] === 'number');
  const matches = compileCondition(condition);
  return (event) => (takesArrays || !Array.isArray(event)) && matches(event);
}

function parseEvent(line: string): Fields | undefined {
  return /^\s*[{[]/.test(line) ? tolerate(() => JSON.parse(line.trim()) as Fields) : undefined;
}
