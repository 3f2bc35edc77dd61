import { pathReader } from '../../json/selector.js';
import { isObject } from '../../json/value.js';
import { isNamePart } from '../../ndjson/event-name.js';
import { compileCondition, parsePattern, spellCondition } from '../../ndjson/pattern.js';
import type { Contract } from '../document/document.js';
import { lineTypesOf } from '../document/event-name.js';
import { createReadingJudge, fieldListsOf, type Reading } from '../document/name-fields.js';
import type { EventValue } from './occurrence.js';
import type { Violation } from './schema-findings.js';

/** Which event a line is. The name is empty if nothing names the line. */
export interface Naming {
  name: string;
  /** What is wrong with the way in which the line came by its name. */
  fault?: Violation;
}

/** Names each line by the pattern that it matches, or else by the discriminator. Lines named alike share a `Kind`. */
export class EventNamer<Kind extends object> {
  readonly #patterns: Pattern[];
  readonly #readers: ((event: unknown) => unknown)[];
  readonly #takesArrays: boolean;
  readonly #matched = new Map<string, Kind>();
  #judge: ReturnType<typeof createReadingJudge> | undefined;
  #tree: Tree<Kind> = new Map();
  #kindCount = 0;

  constructor(
    private readonly contract: Contract,
    private readonly create: (naming: Naming) => Kind,
  ) {
    const { discriminator, events } = contract;
    this.#patterns = Object.entries(events).flatMap(([name, event]) => {
      if (event.match === undefined) return [];
      const matches = compileCondition(parsePattern(event.match));
      return [{ name, matches, isArray: lineTypesOf(contract, event).includes('array') }];
    });
    this.#readers = discriminator.length > 0 ? discriminator.map(pathReader) : [() => undefined];
    this.#takesArrays =
      lineTypesOf(contract, {}).includes('array') || this.#patterns.some(({ isArray }) => isArray);
  }

  /** An array is an event only in a contract that names some event by an item. */
  isEvent(value: unknown): value is EventValue {
    return isObject(value) || (this.#takesArrays && Array.isArray(value));
  }

  kindOf(event: EventValue): Kind {
    return (this.#patterns.length > 0 && this.#byPattern(event)) || this.#byFields(event);
  }

  #byPattern(event: EventValue): Kind | undefined {
    let first: string | undefined;
    let second: string | undefined;
    for (const { name, matches, isArray } of this.#patterns) {
      if (isArray !== Array.isArray(event) || !matches(event)) continue;
      if (first === undefined) first = name;
      else second ??= name;
    }
    if (first === undefined) return undefined;
    const key = second === undefined ? first : `${first}\0${second}`;
    if (!this.#matched.has(key)) {
      const naming = { name: first, ...(second !== undefined && { fault: ambiguity(first, second) }) };
      this.#matched.set(key, this.create(naming));
    }
    return this.#matched.get(key);
  }

  /** Looks the discriminator's values up one by one, which is cheaper than joining them for every event. */
  #byFields(event: EventValue): Kind {
    let node: Tree<Kind> | Kind = this.#tree;
    const readers = this.#readers;
    for (let index = 0; index < readers.length; index++) {
      const value = readers[index]!(event);
      const key = isNamePart(value) ? value : undefined;
      let next: Tree<Kind> | Kind | undefined = (node as Tree<Kind>).get(key);
      if (next === undefined) {
        next = index < readers.length - 1 ? new Map() : this.create(this.#name(event));
        (node as Tree<Kind>).set(key, next);
      }
      node = next;
    }
    return node as Kind;
  }

  #name(event: EventValue): Naming {
    // A discriminator that holds IDs would otherwise fill the memory.
    if (++this.#kindCount % 10_000 === 0) this.#tree = new Map();
    const { discriminator, events } = this.contract;
    if (discriminator.length === 0) {
      const keys = Object.keys(events);
      return { name: this.#patterns.length > 0 ? '' : (keys.find((key) => !key.includes('*')) ?? keys[0]!) };
    }
    const reading = discriminator.flatMap((field, index): Reading => {
      const value = this.#readers[index]!(event);
      return isNamePart(value) ? [[field, String(value)]] : [];
    });
    const name = reading.map(([, text]) => text).join('/');
    if (name === '' || !Object.hasOwn(events, name)) return { name };
    this.#judge ??= createReadingJudge(this.contract);
    const isRight = events[name]!.match === undefined && this.#judge(name, reading) !== 'ruled-out';
    return isRight ? { name } : { name, fault: this.#misnaming(name, reading) };
  }

  #misnaming(name: string, reading: Reading): Violation {
    const { match, namedBy } = this.contract.events[name]!;
    const fields = reading.map(([field]) => field);
    const usual = this.contract.discriminator.slice(0, name.split('/').length);
    const expected = match
      ? `a line with ${spellCondition(parsePattern(match)).join(' and ')}`
      : `named by ${fieldListsOf(namedBy ?? usual)
          .map((list) => list.join(' and '))
          .join(', or by ')}`;
    const seen = `named by ${fields.join(' and ')}`;
    const advice =
      (match ?? namedBy) ? '' : ` If that is meant, give the event "namedBy: [${fields.join(', ')}]".`;
    const message = `${name} should be ${expected}, but this line is ${seen}.${advice}`;
    return { rule: 'event/misnamed', message, path: fields[0], expected, seen };
  }
}

interface Pattern {
  name: string;
  matches: (event: unknown) => boolean;
  isArray: boolean;
}

type Tree<Kind> = Map<unknown, Tree<Kind> | Kind>;

function ambiguity(first: string, second: string): Violation {
  const seen = `${first} and ${second}`;
  const message = `This line matches the patterns of both ${seen}, but a line is one event.`;
  return { rule: 'event/ambiguous', message, expected: `only one of ${seen}`, seen };
}
