import stripAnsi from 'strip-ansi';
import { createCanonicalWriter } from '../../json/canonical.js';
import { isAsyncIterable } from '../../json/value.js';
import { InputError } from '../../messages/input-error.js';
import { didYouMeanOutput, rejectUnknownOptions } from '../../messages/suggest.js';
import type { KnownSecrets } from '../../secrets/known.js';
import { mayRevealSecret } from '../../secrets/secrets.js';
import {
  type Chunk,
  createLineReader,
  isChunk,
  type LineReader,
  type LineReaderOptions,
  type MalformedLine,
} from '../lines.js';
import { Layouts } from './layouts.js';
import { Redactor, REDACTOR_OPTIONS, type RedactorOptions } from './redactor.js';
import type { CompiledRules } from './rules.js';
import { createEventPipeline, type EventSink, ignoringAndJoining, type Located } from './stream-rules.js';

/** Configures redaction. */
export interface RedactOptions extends Omit<RedactorOptions, 'defaults'> {
  /**
   * Keeps a line that is not JSON as the event `{ "$text": line }`. Its colour codes are removed. Otherwise
   * such a line is an error.
   * @default false
   */
  textLines?: boolean | undefined;
  /** Names the input in errors and findings. */
  file?: string | undefined;
}

/** Holds NDJSON as text, bytes or parsed events. */
export type NdjsonInput = string | Uint8Array | readonly unknown[];

/**
 * Yields NDJSON in chunks of text or bytes. Node's and web streams both work, and the chunks may be cut
 * anywhere.
 */
export type NdjsonSource = AsyncIterable<Chunk> | Iterable<Chunk>;

/** Holds one parsed line. It is usually an object, though a line may hold any JSON value. */
// oxlint-disable-next-line typescript/no-explicit-any -- as with JSON.parse, tests read fields without casts
export type RedactedEvent = any;

interface ReaderOptions extends RedactOptions {
  allowLoneArray?: boolean;
  /** Give each event as its canonical JSON, which is faster than writing the events afterwards. */
  asText?: boolean;
  /** Apply only `$ignore` and `$join`. */
  isRaw?: boolean;
  onText?: LineReaderOptions['onText'];
  /** The secrets that the stream will give away, so that a copy is masked even before the event that names it. */
  secrets?: Iterable<string> | undefined;
}

// One for all calls, since it learns the keys of the events that it writes.
const write = createCanonicalWriter();

export const REDACT_OPTIONS = [...REDACTOR_OPTIONS, 'textLines', 'file'];

/**
 * Returns a stream's events, with a placeholder for each value that varies between runs. The input is text,
 * bytes or an array of parsed events, and is not changed.
 */
export function redactNdjsonStream(input: NdjsonInput, options: RedactOptions = {}): RedactedEvent[] {
  rejectUnknownOptions('redactNdjsonStream', options, REDACT_OPTIONS);
  return redactAll(input, options).events;
}

/** Writes events one to a line, with sorted keys and a final newline. */
export function formatRedactedNdjson(events: readonly unknown[]): string {
  if (!Array.isArray(events))
    throw new TypeError('formatRedactedNdjson takes the array from redactNdjsonStream.');
  let text = '';
  // Joining makes one string of many small pieces, which is far cheaper while they are still young.
  for (let at = 0; at < events.length; at += 100) {
    const lines = events.slice(at, at + 100).map(write);
    text += `${lines.join('\n')}\n`;
  }
  return text;
}

/**
 * Redacts a stream as it arrives, and yields each event. It gives the same events as `redactNdjsonStream`,
 * each as soon as its line is complete.
 */
export async function* redactNdjsonEvents(
  source: NdjsonSource | Uint8Array,
  options: RedactOptions = {},
): AsyncGenerator<RedactedEvent, void> {
  rejectUnknownOptions('redactNdjsonEvents', options, REDACT_OPTIONS);
  for await (const events of redactInBatches(source, options)) yield* events;
}

/** The events that each chunk completes. Those before a malformed line are given before its error. */
export async function* redactInBatches(
  source: NdjsonSource | Uint8Array,
  options: ReaderOptions,
): AsyncGenerator<unknown[], void> {
  const events: unknown[] = [];
  const reader = createRedactingReader(options, (event) => events.push(event));
  try {
    for await (const chunk of isChunk(source) ? [source] : source) {
      reader.write(chunk);
      if (events.length > 0) yield events.splice(0);
    }
    reader.end();
  } finally {
    if (events.length > 0) yield events;
  }
}

/** `redactNdjsonStream`, with the line that each event came from. */
export function redactLocated(input: NdjsonInput, options: RedactOptions): Located[] {
  const texts: string[] = [];
  const onText = (text: string, line: number): string => (texts[line] = text);
  const { events, lines } = redactAll(input, { ...options, onText });
  return lines.map((line, at) => ({ event: events[at], line, text: texts[line] }));
}

/** The secrets of a stream that can be read twice, for the `secrets` option of the second reading. */
export function secretsIn(source: Iterable<Chunk>, options: RedactOptions): Iterable<string> {
  const redactor = new Redactor(options);
  const reader = createLineReader({
    file: options.file,
    exact: true,
    shortcut: (text) => !mayRevealSecret(text),
    onLine: (event) => void redactor.event(event),
    // The second reading reports such a line, unless lines of text are allowed.
    onMalformed: ({ text }) => void redactor.event({ $text: stripAnsi(text) }),
  });
  for (const chunk of source) reader.write(chunk);
  reader.end();
  return redactor.secrets.known.spellings;
}

/** Few streams show a copy of a secret before the event that names it, so only those are redacted a second time. */
function redactAll(input: NdjsonInput, options: ReaderOptions): { events: unknown[]; lines: number[] } {
  const events: unknown[] = [];
  const lines: number[] = [];
  const known = redactWhole(input, options, (event, line) => {
    events.push(event);
    lines.push(line);
  });
  const showsCopy = (text: string): boolean => known.mask(text) !== text;
  return !options.secrets && known.spellings.size > 0 && events.some((event) => showsCopy(write(event)))
    ? redactAll(input, { ...options, secrets: known.spellings })
    : { events, lines };
}

/** The raw events of a stream in their own order, after `textLines`, `$ignore` and `$join`. */
export function readEvents(input: NdjsonInput, options: RedactOptions): Located[] {
  const events: Located[] = [];
  redactWhole(input, { ...options, isRaw: true }, (event, line) => events.push({ event, line }));
  return events;
}

function createRedactingReader(
  options: ReaderOptions,
  emit: EventSink['push'],
): LineReader & { known: KnownSecrets } {
  const { file, textLines, allowLoneArray, isRaw, asText = false } = options;
  const redactor = new Redactor(options);
  const { known } = redactor.secrets;
  for (const secret of options.secrets ?? []) known.add(secret);
  const give: EventSink['push'] = asText ? (event, line) => emit(write(event), line) : emit;
  const pipeline = isRaw
    ? ignoringAndJoining(redactor, { push: emit, end() {} })
    : createEventPipeline(redactor, give);
  const layouts = isRaw || needsRawEvents(redactor.rules) ? undefined : Layouts.open(redactor, asText);
  function keepAsText({ cause, reason, line, text }: MalformedLine): void {
    if (cause === 'encoding') throw new InputError(reason, { file, line });
    pipeline.push({ $text: stripAnsi(text) }, line);
  }
  const reader = createLineReader({
    file,
    allowLoneArray,
    exact: true,
    onText: options.onText,
    shortcut(text, line) {
      const event = layouts?.redact(text);
      if (event !== undefined) emit(event, line);
      return event !== undefined;
    },
    onLine(event, line, text) {
      if (!layouts || redactor.secrets.suspects(text)) return pipeline.push(event, line);
      give(redactor.maskedEvent(event), line);
      layouts.learn(event, text);
    },
    onMalformed: textLines ? keepAsText : undefined,
  });
  return {
    known,
    write: (chunk) => reader.write(chunk),
    end() {
      reader.end();
      pipeline.end();
      layouts?.close();
    },
  };
}

/** Gives each redacted event to `emit`, and returns the secrets that it found. */
export function redactWhole(
  input: NdjsonInput,
  options: ReaderOptions,
  emit: EventSink['push'],
): KnownSecrets {
  const reader = createRedactingReader({ ...options, allowLoneArray: Array.isArray(input) }, emit);
  if (isChunk(input)) reader.write(input);
  else if (Array.isArray(input)) reader.write(formatRedactedNdjson(input));
  else {
    const advice = isAsyncIterable(input)
      ? ' For a stream, use redactNdjsonEvents.'
      : didYouMeanOutput(input);
    throw new TypeError(
      `Expected NDJSON as a string, bytes or an array of events, not ${typeof input}.${advice}`,
    );
  }
  reader.end();
  return reader.known;
}

function needsRawEvents({ fields, ignore, join, unordered }: CompiledRules): boolean {
  const hasStreamRules = ignore !== undefined || join.length > 0 || unordered.length > 0;
  return hasStreamRules || fields.some(({ applies, action }) => applies || typeof action === 'function');
}
