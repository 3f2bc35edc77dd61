import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { closeAfterTest } from '../host/lifetime.js';
import { copyData } from '../json/copy.js';
import { isObject } from '../json/value.js';
import { InputError, type Place } from '../messages/input-error.js';
import { listSome } from '../messages/list-some.js';
import { didYouMean } from '../messages/suggest.js';
import { maskText } from '../secrets/secrets.js';
import { type Call, liveView } from './call-log.js';
import { isCommandResult, isFault, isRecording, isValidFault } from './replies.js';

/** What every kind of mock plays from: the replies by step, the log of calls, and the calls that had no reply. */
export class Script {
  readonly steps: Map<string, unknown[]> = new Map();
  /** Gives the calls that other processes have logged since it was last called. */
  readOthers: () => Call[] = () => [];
  readonly #log: Call[] = [];
  readonly calls: readonly Call[] = liveView(this.#log, () => this.catchUp());
  readonly #turns = new Map<string, number>();
  readonly #misses: string[] = [];

  constructor(steps: unknown, locate: (path: string[]) => Place = () => ({})) {
    if (!isObject(steps))
      throw new InputError('mocks have to be a map from step names to values.', locate([]));
    for (const [key, value] of Object.entries(steps)) {
      const place = locate([key]);
      const name = key.replace(/\[\]$/, '');
      const replies = name === key ? [value] : value;
      if (this.steps.has(name)) throw new InputError(`give "${name}" or "${name}[]", not both.`, place);
      if (!Array.isArray(replies) || replies.length === 0) {
        throw new InputError(`"${key}" has to be a list of at least one value.`, place);
      }
      this.steps.set(name, checkReply(copyData(replies), name, place) as unknown[]);
    }
    closeAfterTest(() => this.verify());
  }

  /** The step's next reply. The last one is reused. */
  next(step: string): unknown {
    const replies = this.steps.get(step);
    if (!replies) throw new Error(this.missStep(step));
    const turn = this.#turns.get(step) ?? 0;
    this.#turns.set(step, turn + 1);
    return copyData(replies[Math.min(turn, replies.length - 1)]);
  }

  log(call: Call): void {
    this.catchUp();
    this.#log.push(call);
  }

  catchUp(): void {
    for (const call of this.readOthers()) this.#log.push(call);
  }

  /** Notes a call that had no reply. The app may swallow the error, so `verify` raises it again. */
  miss(message: string): string {
    this.#misses.push(message);
    return message;
  }

  missStep(step: string): string {
    const names = [...this.steps.keys()];
    const listed = names.slice(0, 20).map((name) => `"${name}"`);
    const known =
      names.length > 0
        ? `The steps are ${listed.join(', ')}${names[20] ? ', …' : '.'}`
        : 'There are no steps.';
    return this.miss(`No mock for "${maskText(step)}".${didYouMean(step, names)} ${known}`);
  }

  /** Throws the misses so far, once. */
  verify(): void {
    this.catchUp();
    const misses = [...new Set(this.#misses.splice(0))];
    if (misses.length > 0) throw new Error(listSome(misses).join('\n\n'));
  }
}

/** Finds mistakes before the app runs, and makes a recording's path absolute. */
function checkReply(reply: unknown, step: string, place: Place): unknown {
  const refuse = (reason: string): InputError => new InputError(`in "${step}", ${reason}`, place);
  if (Array.isArray(reply)) return reply.map((item) => checkReply(item, step, place));
  if (typeof reply === 'function')
    throw refuse('a function is no reply. Give the value that it would return.');
  if (isFault(reply) && !isValidFault(reply)) {
    throw refuse(
      `${JSON.stringify(reply.fault)} is no fault. Use a status from 400 to 599, a code such as ECONNRESET, or timeout.`,
    );
  }
  if (isCommandResult(reply) && 'exitCode' in reply) throw refuse('write exit_code, not exitCode.');
  if (isCommandResult(reply) && reply.stdout)
    return { ...reply, stdout: checkReply(reply.stdout, step, place) };
  if (!isRecording(reply)) return reply;
  const recording = resolve(dirname(place.file ?? '.'), reply.recording);
  if (!existsSync(recording)) throw refuse(`the recording ${recording} does not exist.`);
  return { recording };
}
