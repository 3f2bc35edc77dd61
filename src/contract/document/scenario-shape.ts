import { mapStrings } from '../../json/map-strings.js';
import { fieldPath } from '../../json/selector.js';
import type { KnownViolation, ScenarioStep } from './document.js';
import {
  conform,
  parsedBy,
  choice,
  either,
  list,
  mapping,
  anything,
  matching,
  Mistake,
  record,
  type Shape,
  text,
} from './shape.js';

/** In a step's `send`, it stands for a field of the event that the step waited for. */
export const eventField: RegExp = /\{event\.([^{}]+)\}/g;

const signals =
  'SIGINT SIGTERM SIGHUP SIGQUIT SIGKILL SIGABRT SIGALRM SIGPIPE SIGUSR1 SIGUSR2 SIGSTOP SIGTSTP SIGCONT SIGWINCH';

/** One of a scenario's `steps`. `pattern` is the shape of a pattern for events. */
export function stepShape(pattern: Shape): Shape {
  const fields = record({
    when: [text, 'Text to wait for, on stdout or stderr.'],
    whenEvent: [
      either(pattern, list(pattern, 1)),
      'A pattern for the event to wait for. A list is a choice.',
    ],
    send: [
      either(text, mapping(anything), list(anything)),
      'Text for standard input, or a value to send as one JSON line. {event.FIELD} is a field of the awaited event.',
    ],
    signal: [choice(...signals.split(' ')), "A signal for the command's own process."],
    close: [choice('stdin', 'stdout'), 'The stream to close.'],
  });
  return {
    ...fields,
    inspect(step: ScenarioStep, path) {
      fields.inspect!(step as never, path);
      if (step.when !== undefined && step.whenEvent !== undefined)
        throw new Mistake([...path, 'whenEvent'], 'a step has when or whenEvent, not both. Write two steps.');
      mapStrings(step.send, (sent) => {
        for (const [reference, field] of sent.matchAll(eventField)) {
          if (step.whenEvent === undefined)
            throw new Mistake([...path, 'send'], `${reference} needs a whenEvent in the same step.`);
          conform(parsedBy(fieldPath, text), field, [...path, 'send']);
        }
        return sent;
      });
    },
  };
}

const knownFields = record(
  {
    rule: [matching(/^[\w-]+\/[\w$-]+$/, 'a rule such as order/ended-early'), "It is the finding's rule."],
    event: [text, "The finding's event. Default: any."],
    path: [text, "The finding's field, such as data.path. Default: any."],
    reason: [matching(/\S/, 'some text'), 'It says why the violation is still open.'],
  },
  ['rule', 'reason'],
);

const unknowable: [RegExp, string][] = [
  [/^forbid\//, 'the secret would be written to the golden'],
  [/^scenario\/exit-code$/, "the scenario's exitCode says which status to expect"],
  [/^stream\/malformed$/, 'a golden holds only events. To allow lines of text, set textLines: true'],
  [/^(scenario\/|stream\/empty$)/, 'such a run has no stream to keep'],
  [/^(golden|diff|coverage|check|known)\//, 'it is no violation of the contract'],
];

/** One entry of a scenario's `known`. */
export const knownShape: Shape = {
  ...knownFields,
  inspect(entry: KnownViolation, path) {
    knownFields.inspect!(entry as never, path);
    const [, why] = unknowable.find(([rules]) => rules.test(entry.rule)) ?? [];
    if (why) throw new Mistake([...path, 'rule'], `${entry.rule} cannot be known: ${why}.`);
  },
};
