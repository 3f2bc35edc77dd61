import { mapStrings } from '../../json/map-strings.js';
import { valueAt } from '../../json/selector.js';
import { isObject, mapValues } from '../../json/value.js';
import { LaunchError, prepareLaunch } from '../../process/launch.js';
import { type Fault, PipedRun } from '../../process/pipes/piped-run.js';
import { RunError, type RunResult } from '../../process/pipes/run-result.js';
import { type Step, StepQueue } from '../../process/pipes/steps.js';
import type { Sandbox } from '../../process/sandbox.js';
import type { ScenarioStep } from '../document/document.js';
import { toMilliseconds } from '../document/duration.js';
import { eventField } from '../document/scenario-shape.js';
import { type Subject, withTmp, workingFolder } from './subject.js';

/** Thrown by whatever takes the stream, to end the run at once. */
export class Stop extends Error {}

/** A step's `send` names a field that the awaited event lacks. */
class MissingField extends Error {
  constructor(
    readonly step: number,
    path: string,
  ) {
    super(`The step sends {event.${path}}, but the event has no ${path}.`);
  }
}

/** How a command that started came to its end. A result holds only the end of each output. */
export type Ending =
  | { kind: 'exit'; result: RunResult }
  | { kind: 'stopped' }
  | { kind: Fault; reason: string; step: number; result?: RunResult };

/** Runs a scenario's command and steps, and gives its stream to `take` as it comes. */
export async function launch(
  subject: Subject,
  sandbox: Sandbox,
  take: (chunk: Buffer) => void,
): Promise<Ending | LaunchError> {
  const { scenario } = subject;
  const { stream = 'stdout', steps = [] } = scenario;
  const fill = (text: string): string => withTmp(text, sandbox.cwd);
  const [command, ...args] = scenario.run.map(fill);
  const options = {
    sandbox,
    cwd: workingFolder(subject, sandbox.cwd),
    env: mapValues(scenario.env ?? {}, fill),
    stdin: scenario.stdin && fill(scenario.stdin),
  };
  const queue = new StepQueue(mapStrings(steps, fill).map(toStep), stream);
  let run: PipedRun | undefined;
  try {
    run = new PipedRun(prepareLaunch(command!, args, options), queue, options, (from, chunk) => {
      if (from === stream) take(chunk);
    });
    return { kind: 'exit', result: await run.finish(toMilliseconds(scenario.timeout ?? '60s')) };
  } catch (error) {
    if (error instanceof LaunchError) return error;
    if (error instanceof Stop) return { kind: 'stopped' };
    if (error instanceof MissingField) return { kind: 'step', reason: error.message, step: error.step };
    if (!(error instanceof RunError && run?.fault)) throw error;
    const step = steps.length - queue.remaining.length;
    return { kind: run.fault, reason: error.reason, step, result: error.result };
  }
}

function toStep({ when, whenEvent, send, signal, close }: ScenarioStep, index: number): Step {
  const reply = (event: unknown): unknown => withFields(send, event, index);
  return { when, whenEvent, send: send === undefined ? undefined : reply, signal, close } as Step;
}

/** Inside a JSON value, a string that is one reference and nothing else takes the field's own type. */
function withFields(send: ScenarioStep['send'], event: unknown, step: number): unknown {
  const read = (path: string): unknown => {
    const value = valueAt(event, path);
    if (value === undefined) throw new MissingField(step, path);
    return value;
  };
  const inText = (text: string): string =>
    text.replaceAll(eventField, (_, path: string) => {
      const value = read(path);
      return typeof value === 'string' ? value : JSON.stringify(value);
    });
  const inValue = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(inValue);
    if (isObject(value)) return mapValues(value, inValue);
    if (typeof value !== 'string') return value;
    const [first] = value.matchAll(eventField);
    return first?.[0] === value ? read(first[1]!) : inText(value);
  };
  return typeof send === 'string' ? inText(send) : inValue(send);
}
