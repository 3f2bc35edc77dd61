import { fieldPath } from '../../json/selector.js';
import { parsePattern } from '../../ndjson/pattern.js';
import { durationPattern } from './duration.js';
import { knownShape, stepShape } from './scenario-shape.js';
import { jsonSchema } from './schema-shape.js';
import {
  anything,
  choice,
  conform,
  either,
  empty,
  flag,
  list,
  mapping,
  matching,
  parsedBy,
  record,
  regex,
  type Shape,
  text,
  whole,
} from './shape.js';

const name = matching(/\S/, 'a name');
const field = parsedBy(fieldPath, matching(/\S/, 'a dotted path such as data.code'));
const fields = either(field, list(field, 1));

const secretPattern = parsedBy((source: string) => {
  if (new RegExp(source, 'u').test(''))
    throw new Error('this pattern matches empty text too. Use + in place of *, or give a length.');
}, regex);
// Each field is parsed alone, so that a mistake is reported at its own line.
const pattern: Shape = {
  ...mapping(anything),
  inspect(entries: object, path) {
    for (const [key, wanted] of Object.entries(entries))
      conform(parsedBy(parsePattern, anything), { [key]: wanted }, [...path, key]);
  },
};
const patterns = either(pattern, list(pattern, 1));
const events = either(name, list(name, 1));
const eventsWhere = record(
  {
    event: [events, 'It names the events: a name, a glob such as error/*, or a list.'],
    where: [patterns, 'A pattern that the event matches. Default: any event of that name.'],
  },
  ['event'],
);
const eventChoice = either(name, eventsWhere, list(either(name, eventsWhere), 1));
const span = record({
  from: [eventChoice, 'The event that starts a span. Default: the start of the stream.'],
  to: [eventChoice, 'The event that ends a span. Default: the end of the stream.'],
});
const fieldLists: Shape = {
  ...list(fields, 1),
  schema: { anyOf: [list(field, 1).schema, list(list(field, 1), 1).schema] },
  inspect: (items: unknown[], path) =>
    conform(list(Array.isArray(items[0]) ? list(field, 1) : field), items, path),
};
// YAML would turn 20.10 into 20.1, so a decimal needs quotes.
const word = either({ ...text, noun: 'text in quotes' }, whole(0), flag);
const duration = matching(durationPattern, 'a duration such as 500ms, 30s, 5m or 1h');
const semver = matching(
  /^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)(-[\dA-Za-z-]+(\.[\dA-Za-z-]+)*)?(\+[\dA-Za-z.-]+)?$/,
  'a semantic version such as 1.0.0',
);

const event = record({
  description: [text, 'What the event means.'],
  match: [patterns, 'A line that matches this pattern is this event, whatever the discriminator says.'],
  namedBy: [fieldLists, "The discriminator's fields that this name comes from. Default: the first ones."],
  version: [whole(0), 'What versionField must hold on this event.'],
  stability: [choice('stable', 'free-form'), 'A free-form event may change in any release. Default: stable.'],
  schema: [jsonSchema, 'JSON Schema for the whole line, on top of the envelope.'],
  maxLineBytes: [whole(1), 'The longest line for this event. Default: limits.maxLineBytes.'],
  examples: [list(either(mapping(anything), list(anything))), 'Whole events, for the generated reference.'],
});

const orderRule = record({
  description: [text, 'Why the rule holds.'],
  event: [events, 'The events that the rule is about: a name, a glob such as error/*, or a list.'],
  count: [whole(0), 'It occurs exactly this often.'],
  min: [whole(0), 'It occurs at least this often.'],
  max: [whole(0), 'It occurs at most this often.'],
  first: [flag, 'The stream starts with it. With min: 0, only if it occurs.'],
  last: [flag, 'The stream ends with it. With min: 0, only if it occurs.'],
  ignoring: [events, 'Events that first and last look past.'],
  after: [events, 'Each one has an earlier partner of this name.'],
  followedBy: [events, 'Each one has a later partner of this name.'],
  same: [fields, 'Fields in which the event and its partner are equal.'],
  where: [
    patterns,
    'A pattern that the partner matches or, without one, that picks out the event: dotted or nested fields, a list for a choice, * in a string, { exists: true | false } or { equals: VALUE }.',
  ],
  unless: [eventChoice, 'Events that waive the rule: names, or { event, where }.'],
  between: [span, 'The rule holds within each span from one event to another. Default: the whole stream.'],
  every: [duration, 'The longest time without it.'],
  clock: [field, 'The timestamp that every reads.'],
  constant: [field, 'A field whose value never changes within a stream.'],
});

const scenario = record(
  {
    description: [text, 'What the scenario shows.'],
    run: [list(word, 1), 'The command and its arguments, as a list. {tmp} is a fresh folder.'],
    cwd: [name, "The working folder. Default: the contract's folder."],
    env: [mapping(word), "Variables added to the sandbox's environment."],
    stdin: [text, 'Text for standard input. Default: none.'],
    steps: [list(stepShape(pattern)), 'What to wait for and what to send then, in order. Default: none.'],
    stream: [choice('stdout', 'stderr'), 'The output that holds the events. Default: stdout.'],
    textLines: [flag, 'Allow lines of text among the events. Default: false.'],
    known: [list(knownShape), 'Violations that are still open. Each must occur, and does not fail the run.'],
    timeout: [either(duration, whole(1)), 'Such as 90s, or a number of milliseconds. Default: 60s.'],
    exitCode: [whole(0), 'The expected exit status, or 128 plus the number of a signal. Default: 0.'],
    golden: [name, "The file that holds the redacted stream, relative to the contract's folder."],
  },
  ['run'],
);

const producer = record(
  { name: [name, "The program's name."], version: [text, 'The release that the contract describes.'] },
  ['name', 'version'],
);

const forbid = record({
  defaults: [flag, 'Forbid well-known token shapes and credentials in URLs. Default: true.'],
  patterns: [list(secretPattern), 'Regular expressions that no key or string may match.'],
  keys: [list(name), 'Keys that may not occur at any depth, in any case, with or without _ and -.'],
});

const limits = record({
  maxLineBytes: [whole(1), 'The longest line, in UTF-8 bytes.'],
  maxStreamBytes: [whole(1), 'The most UTF-8 bytes in all lines together.'],
  maxEvents: [whole(1), 'The most events in one stream.'],
});

/** The whole document. `contracts/contract.schema.json` is its `schema`, and a test holds the two equal. */
export const documentShape: Shape = record(
  {
    $schema: [text, 'For editors: the path or URL of the schema of contract documents.'],
    inkproof: [choice(1), 'It gives the format of the document: "inkproof: 1".'],
    name: [name, "It is the stream's name."],
    version: [semver, "It is the stream's semantic version."],
    description: [text, 'What the stream is for.'],
    producer: [producer, 'The program that writes the stream, where someone else owns it.'],
    discriminator: [
      either(field, list(field)),
      'It lists the fields whose values, joined by "/", name an event. With [], events are named by "match".',
    ],
    versionField: [field, "The field that holds each event's own version."],
    unknownEvents: [
      choice('error', 'warning', 'ignore'),
      'What an unlisted event counts as. Default: error.',
    ],
    $defs: [mapping(jsonSchema), 'Schemas that any other can name as { $ref: "#/$defs/NAME" }.'],
    envelope: [jsonSchema, 'JSON Schema for every line.'],
    volatile: [mapping(anything), 'Redaction rules, on top of the defaults.'],
    forbid: [forbid, 'What must never appear in the stream.'],
    limits: [limits, 'Size bounds.'],
    events: [
      mapping(either(event, empty)),
      'It lists the events by name. A glob such as error/* adds to those that it covers.',
    ],
    order: [list(orderRule), 'Guarantees about counts and order.'],
    scenarios: [mapping(scenario), 'Commands whose output is checked.'],
  },
  ['inkproof', 'name', 'version', 'discriminator', 'events'],
);
