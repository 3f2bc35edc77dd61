import { cached } from '../../json/cached.js';
import { fieldPath, formatPath, pathReader } from '../../json/selector.js';
import { isObject, type JsonObject } from '../../json/value.js';
import { InputError, type Place } from '../../messages/input-error.js';
import { isNamePart } from '../../ndjson/event-name.js';
import type { EventPattern } from '../../ndjson/pattern.js';
import type { EventValue } from '../check/occurrence.js';
import type { Contract, EventDefinition } from '../document/document.js';
import { lineTypesOf } from '../document/event-name.js';
import { createReadingJudge, readingsOf } from '../document/name-fields.js';
import { findDiscriminator } from './discriminator.js';
import { createMarkerTest, findMarkers, findScheme } from './markers.js';
import type { StabilityTest } from './words.js';

export const advice = 'Give the fields that name events with --discriminator.';

/** Chooses how a stream's events are named, names them, and keeps what the contract must say to do the same. */
export class Naming {
  readonly discriminator: string[];
  readonly #markers: string[];
  readonly #isPlain: boolean;
  /** The names that a pattern gives, by the key that is present or by the array's first item. */
  readonly #byMarker = new Map<string, string>();
  readonly #byItem = new Map<string, string>();
  readonly #patternNames = new Set<string>();
  /** For each name that the discriminator gave, the sets of fields that gave it, as bits. */
  readonly #sources = new Map<string, Set<number>>();
  #readers: ((event: unknown) => unknown)[];

  constructor(
    sample: EventValue[],
    private readonly given: readonly string[],
    private readonly isStable: StabilityTest,
    /** Whether no earlier event had this key. */
    private readonly isUnseen: (key: string) => boolean,
  ) {
    const objects = sample.filter((event) => isObject(event));
    const { discriminator, markers } =
      given.length > 0 ? { discriminator: [...given], markers: [] } : findScheme(objects, isStable);
    this.discriminator = discriminator;
    this.#markers = markers;
    this.#readers = discriminator.map(pathReader);
    // Lines with no label at all, such as a plain log's, are of one kind.
    this.#isPlain = discriminator.length + markers.length === 0 && objects.length === sample.length;
    // The discriminator's names are kept as they are, so a pattern's name has to give way to them.
    for (const event of sample) this.#byFields(event);
  }

  /** The paths, as steps, whose values the names already give. */
  get namedPaths(): string[][] {
    const paths = this.discriminator.map((path) => fieldPath(path).map(String));
    return this.#byItem.size > 0 ? [...paths, ['0']] : paths;
  }

  /** The event's name, or nothing if the scheme so far gives it none. */
  nameOf(event: EventValue): string {
    if (this.#isPlain) return Array.isArray(event) ? '' : 'line';
    const name = this.#byFields(event);
    if (name !== '') return this.#patternNames.has(name) ? '' : name;
    if (Array.isArray(event)) {
      const [item] = event;
      return typeof item === 'string' && item !== ''
        ? cached(this.#byItem, item, () => this.#free(item))
        : '';
    }
    const [marker, other] = this.#markers.filter((key) => Object.hasOwn(event, key));
    if (marker === undefined || other !== undefined || this.#hasNameField(event)) return '';
    return cached(this.#byMarker, marker, () => this.#free(marker));
  }

  /** Names an event that the scheme did not. A field that no earlier event had can join it and rename none. */
  nameStranger(event: EventValue, place: Place): string {
    if (Array.isArray(event)) {
      const why = this.#isPlain ? 'the events before it have no names' : 'its first item is no text';
      throw new InputError(`cannot name this array: ${why}. ${advice}`, place);
    }
    const clash = this.#byFields(event);
    if (clash !== '') {
      const remedy = 'Give a stream that starts with this line first.';
      throw new InputError(
        `cannot name this event: earlier lines of another kind are called ${clash}. ${remedy}`,
        place,
      );
    }
    const unseen = Object.fromEntries(Object.entries(event).filter(([key]) => this.isUnseen(key)));
    if (this.given.length === 0 && !this.#markers.some((key) => Object.hasOwn(event, key)))
      this.#extend(unseen);
    const name = this.nameOf(event);
    if (name !== '') return name;
    const held = this.#markers.filter((key) => Object.hasOwn(event, key));
    const why =
      held.length > 1
        ? `it has both ${held.join(' and ')}`
        : `it has no ${[...this.discriminator, ...this.#markers].join(' or ') || 'label'}`;
    throw new InputError(`cannot name this event: ${why}. ${advice}`, place);
  }

  /** Gives a function for the `match` or `namedBy` that an event of `draft` needs, if it needs either. */
  keysFor(draft: Contract): (name: string) => Pick<EventDefinition, 'match' | 'namedBy'> {
    const patterns = this.#patterns();
    const events = Object.entries(draft.events).map(([name, event]): [string, EventDefinition] => [
      name,
      { ...event, ...patterns.get(name), ...(name.includes('*') && { namedBy: [] }) },
    ]);
    const judge = createReadingJudge({ ...draft, events: Object.fromEntries(events) });
    return (name) => {
      if (patterns.has(name) || this.#isPlain) return patterns.get(name) ?? {};
      const lists = [...this.#sources.get(name)!].map((bits) =>
        this.discriminator.filter((_, index) => bits & (1 << index)),
      );
      const likely = new Set<string>();
      for (const reading of readingsOf(name, this.discriminator))
        if (judge(name, reading) === 'likely') likely.add(reading.map(([field]) => field).join());
      const isImplied = likely.size === lists.length && lists.every((list) => likely.has(list.join()));
      return isImplied ? {} : { namedBy: lists.length === 1 ? lists[0]! : lists };
    };
  }

  #patterns(): Map<string, { match: EventPattern }> {
    // A pattern comes before the discriminator, so it has to leave out the lines that the discriminator names.
    const unnamed = (): EventPattern =>
      Object.fromEntries(this.discriminator.map((path) => [path, { exists: false }]));
    const patterns = new Map<string, { match: EventPattern }>();
    for (const [key, name] of this.#byMarker)
      patterns.set(name, { match: { [formatPath([key])]: { exists: true }, ...unnamed() } });
    for (const [item, name] of this.#byItem)
      patterns.set(name, { match: { '[0]': item.includes('*') ? { equals: item } : item } });
    return patterns;
  }

  #extend(unseen: JsonObject): void {
    const fits = createMarkerTest(this.discriminator, this.isStable);
    const [marker] = this.#markers.length > 0 ? (findMarkers([unseen], fits) ?? []) : [];
    const [path] = findDiscriminator([unseen], this.isStable);
    if (marker !== undefined && path !== 'method') this.#markers.push(marker);
    else if (path !== undefined && this.discriminator.length < maxFields) this.discriminator.push(path);
    else this.#markers.push(...(findMarkers([unseen], fits) ?? []));
    this.#readers = this.discriminator.map(pathReader);
  }

  #byFields(event: EventValue): string {
    if (Array.isArray(event) && !lineTypesOf(this, {}).includes('array')) return '';
    let [name, bits] = ['', 0];
    for (let index = 0; index < this.#readers.length; index++) {
      const part = this.#readers[index]!(event);
      if (!isNamePart(part)) continue;
      name = name ? `${name}/${part}` : `${part}`;
      bits |= 1 << index;
    }
    if (name !== '') cached(this.#sources, name, () => new Set<number>()).add(bits);
    return name;
  }

  #hasNameField(event: JsonObject): boolean {
    return this.#readers.some((read) => read(event) !== undefined);
  }

  /** A name for a pattern's event that is no glob, and that no other event has. */
  #free(label: string): string {
    const stem = label.replaceAll('*', '_');
    let name = stem;
    for (let count = 2; this.#sources.has(name) || this.#patternNames.has(name); count++)
      name = `${stem}_${count}`;
    this.#patternNames.add(name);
    return name;
  }
}

const maxFields = 30;
