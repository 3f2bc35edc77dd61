import { wordsOf } from '../../json/words.js';
import { listOf } from '../../json/lists.js';
import { isObject } from '../../json/value.js';
import { InputError, type Place } from '../../messages/input-error.js';
import { createLineReader, type LineReader } from '../../ndjson/lines.js';
import { SecretGuard } from '../check/forbid.js';
import type { Occurrence } from '../check/occurrence.js';
import type { Contract, EventDefinition } from '../document/document.js';
import { toContract } from '../document/load.js';
import { extractDefinitions } from './definitions.js';
import { advice, Naming } from './naming.js';
import { OrderSurvey } from './order.js';
import { schemasOf } from './schema.js';
import { Tally } from './tally.js';
import { createStabilityTest } from './words.js';

/** Configures `inferContract`. */
export interface InferOptions {
  /**
   * Names the contract.
   * @default 'app'
   */
  name?: string | undefined;
  /**
   * Lists the fields whose values name an event. Each is a dotted path, such as `data.event`.
   * @default Those that fit the streams best.
   */
  discriminator?: string | readonly string[] | undefined;
}

/** Reads streams one after another, in one pass. Only the first events are held, to choose the discriminator by. */
export class Survey {
  /** The first secret in the streams, if they hold any. */
  leak: (Place & { message: string }) | undefined;
  readonly #isStable = createStabilityTest();
  readonly #guard = new SecretGuard();
  readonly #tallies = new Map<string, Tally>();
  readonly #sample: Stream[] = [];
  #room = sampleSize;
  #naming: Naming | undefined;
  #order: OrderSurvey | undefined;
  #current: Stream | undefined;

  constructor(private readonly options: InferOptions) {}

  /** The reader for the next stream. End it before asking for another. */
  read(file: string | undefined): LineReader {
    const stream: Stream = { file, held: [] };
    let isEmpty = true;
    const reader = createLineReader({
      file,
      onLine: (event, line, text) => {
        if (!isObject(event) && !Array.isArray(event))
          throw new InputError(
            'an event has to be a JSON object. An array that starts with its name will do too.',
            { file, line },
          );
        const occurrence = { name: '', line, text, event };
        if (isEmpty && !this.#order) this.#sample.push(stream);
        isEmpty = false;
        if (this.#order) return this.#take(occurrence, stream);
        stream.held.push(occurrence);
        if ((this.#room -= text.length + lineCost) <= 0) this.#settle();
      },
      onMalformed({ reason, line }) {
        // The reader's advice to use --text-lines is left out, because `infer` has no such option.
        throw new InputError(reason.replace(/, or keep them as events.*/, '.'), { file, line });
      },
    });
    return {
      write: (chunk) => reader.write(chunk),
      end() {
        reader.end();
        if (isEmpty)
          throw new InputError('the stream is empty, so there is nothing to infer from.', { file });
      },
    };
  }

  finish(): Contract {
    const order = (this.#order ?? this.#settle()).finish();
    const tallies = this.#tallies;
    const versionField = findVersionField([...tallies.values()]);
    const { discriminator, namedPaths: named } = this.#naming!;
    const { envelope, events } = schemasOf(
      tallies,
      versionField ? [...named, [versionField]] : named,
      this.#isStable,
    );
    const $defs = extractDefinitions([envelope, ...events.values()].filter((schema) => schema !== undefined));
    const definitions = [...events].map(([name, schema]): [string, EventDefinition] => {
      const version = versionField === undefined ? undefined : onlyVersion(tallies.get(name)!, versionField);
      return [name, { ...(version !== undefined && { version }), ...(schema && { schema }) }];
    });
    const draft: Contract = {
      inkproof: 1,
      name: this.options.name ?? 'app',
      version: '1.0.0',
      discriminator,
      ...(versionField && { versionField }),
      ...(Object.keys($defs).length > 0 && { $defs }),
      envelope,
      events: Object.fromEntries(definitions),
      ...(order.length > 0 && { order }),
    };
    const keysOf = this.#naming!.keysFor(draft);
    const withKeys = definitions.map(([name, definition]) => [name, { ...keysOf(name), ...definition }]);
    return toContract({ ...draft, events: Object.fromEntries(withKeys) as Contract['events'] });
  }

  #settle(): OrderSurvey {
    const sample = this.#sample.map(({ held }) => held);
    const events = sample.flat().map(({ event }) => event);
    const isUnseen = (key: string): boolean =>
      [...this.#tallies.values()].every(({ fields, others }) => !fields.has(key) && !others);
    this.#naming = new Naming(events, listOf(this.options.discriminator), this.#isStable, isUnseen);
    for (const occurrence of sample.flat()) occurrence.name = this.#naming.nameOf(occurrence.event);
    this.#order = new OrderSurvey(sample, this.#isStable);
    for (const stream of this.#sample)
      for (const occurrence of stream.held.splice(0)) this.#take(occurrence, stream);
    return this.#order;
  }

  #take(occurrence: Occurrence, stream: Stream): void {
    const { event, line, text } = occurrence;
    const name = (occurrence.name =
      this.#naming!.nameOf(event) || this.#naming!.nameStranger(event, { file: stream.file, line }));
    (this.#tallies.get(name) ?? this.#admit(name, { file: stream.file, line })).add(event);
    if (!this.leak && this.#guard.suspects(text)) {
      const [finding] = this.#guard.scan(occurrence);
      if (finding) this.leak = { file: stream.file, line, message: this.#guard.mask(finding.message) };
    }
    if (this.#current !== stream) this.#order!.startStream(occurrence);
    this.#current = stream;
    this.#order!.add(occurrence);
  }

  #admit(name: string, place: Place): Tally {
    const paths = this.#naming!.discriminator.join(' and ') || 'the first item';
    if (this.#tallies.size === maxEvents) {
      throw new InputError(`naming events by ${paths} gives over ${maxEvents} kinds. ${advice}`, place);
    }
    if (this.options.discriminator ? this.#guard.mask(name) !== name : !this.#isStable(name)) {
      throw new InputError(
        `this event's name, from ${paths}, holds a secret or a value that varies. ${advice}`,
        place,
      );
    }
    const tally = new Tally(this.#isStable);
    this.#tallies.set(name, tally);
    return tally;
  }
}

interface Stream {
  file: string | undefined;
  held: Occurrence[];
}

/** In characters, with each line counted as `lineCost` more: some thousands of events. */
const sampleSize = 4_000_000;
const lineCost = 600;
const maxEvents = 1000;

function findVersionField(tallies: Tally[]): string | undefined {
  const keys = new Set(tallies.flatMap(({ fields }) => [...fields.keys()]));
  return [...keys].find(
    (key) =>
      /^\w+$/.test(key) &&
      /^(?:data|event|payload) version$/.test(wordsOf(key)) &&
      tallies.every((tally) => !tally.fields.has(key) || onlyVersion(tally, key) !== undefined),
  );
}

function onlyVersion({ fields, count }: Tally, key: string): number | undefined {
  const field = fields.get(key);
  const [version, ...others] = field?.values?.keys() ?? [];
  return field?.kinds.integer === count && others.length === 0 && Number(version) >= 0
    ? Number(version)
    : undefined;
}
