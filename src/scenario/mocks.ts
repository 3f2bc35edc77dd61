import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { copyData } from '../json/copy.js';
import { isObject } from '../json/value.js';
import { parseYaml } from '../json/yaml.js';
import type { Call } from './call-log.js';
import { isFault, isRecording, raise, readRecording } from './replies.js';
import { Script } from './script.js';

/**
 * Gives replies by step name, or names a YAML or JSON file of them. Under `name[]`, a list is handed out in
 * order, and its last reply is reused.
 */
export type Steps = Record<string, unknown> | string | URL;

/**
 * Creates scripted replies that functions, drivers, commands and servers can share. They then have one call
 * log. `steps` maps step names to replies, or is the path or URL of a YAML or JSON file that does. Under
 * `name[]`, a list is handed out in order, and its last reply is reused.
 */
export function createMocks(steps: Steps): Mocks {
  if (typeof steps !== 'string' && !(steps instanceof URL)) return new Mocks(new Script(steps));
  const file = steps instanceof URL ? fileURLToPath(steps) : steps;
  const document = parseYaml(readFileSync(file, 'utf8'), file);
  return new Mocks(new Script(document.value, (path) => document.locate(path)));
}

/** The script behind a `mocks` option. */
export function scriptOf(mocks: Mocks | Steps): Script {
  return scripts.get(mocks instanceof Mocks ? mocks : createMocks(mocks))!;
}

/** Plays replies through `call`, and logs all `calls`. */
export class Mocks {
  /**
   * Lists every call in order, from this object and from each driver, command and server that was given it.
   */
  readonly calls: readonly Call[];

  constructor(script: Script) {
    scripts.set(this, script);
    this.calls = script.calls;
  }

  /**
   * Logs the call, and resolves to the step's next reply. A recording gives its events, and a fault rejects.
   * The fault `timeout` waits until an `AbortSignal` among the arguments aborts.
   */
  readonly call = async <Reply = unknown>(step: string, ...args: unknown[]): Promise<Reply> => {
    const script = scriptOf(this);
    script.log({ step, args: copyData(args) });
    const reply = script.next(step);
    if (reply instanceof Error) throw reply;
    if (isFault(reply)) {
      const candidates = args.map((arg) => (isObject(arg) && arg['signal']) || arg);
      const signal = candidates.find((arg) => arg instanceof AbortSignal);
      return raise(reply, signal);
    }
    return (isRecording(reply) ? readRecording(reply) : reply) as Reply;
  };

  /**
   * Throws, once, if a call found no mock, even if the app swallowed that error. The vitest plugin calls it
   * after the test.
   */
  readonly verify = (): void => scriptOf(this).verify();
}

const scripts = new WeakMap<Mocks, Script>();
