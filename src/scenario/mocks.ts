import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { copyData } from '../json/copy.js';
import { isObject } from '../json/value.js';
import { parseYaml } from '../json/yaml.js';
import type { Call } from './call-log.js';
import { isFault, isRecording, raise, readRecording } from './replies.js';
import { Script } from './script.js';

/** Replies by step name, or a YAML or JSON file of them. Under `name[]`, a list is handed out in order. */
export type Steps = Record<string, unknown> | string | URL;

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

export class Mocks {
  /** Every call in order, from this object and from each driver, command and server that was given it. */
  readonly calls: readonly Call[];

  constructor(script: Script) {
    scripts.set(this, script);
    this.calls = script.calls;
  }

  /** Logs the call and gives the step's next reply. A signal among the arguments ends a `timeout`. */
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

  /** Throws if a call found no mock. The end of the test does this too. */
  readonly verify = (): void => scriptOf(this).verify();
}

const scripts = new WeakMap<Mocks, Script>();
