import { pathReader } from '../../json/selector.js';
import type { Finding } from '../../messages/finding.js';
import { didYouMean } from '../../messages/suggest.js';
import { parsePattern, testsIn } from '../../ndjson/pattern.js';
import type { Contract, EventDefinition } from '../document/document.js';
import { definitionFor, globsOf, matchesEvent } from '../document/event-name.js';
import type { Naming } from './event-namer.js';
import { type Listener, type Occurrence, type Show, shownAt } from './occurrence.js';
import { describeSchemaError, type Violation } from './schema-findings.js';
import { validatorFor, type Validator } from './validator.js';

/** Checks the name, schemas, version and size of each event in a stream. Order and secrets are checked elsewhere. */
export class EventChecks {
  #envelope: Validator | undefined;
  readonly #globs: string[];
  readonly #totals: (Listener | undefined)[];

  constructor(
    private readonly contract: Contract,
    private readonly show: Show,
    private readonly add: (finding: Finding, source?: string) => void,
  ) {
    this.#globs = globsOf(contract);
    const { maxEvents, maxStreamBytes } = contract.limits ?? {};
    this.#totals = [this.#total('events', maxEvents), this.#total('bytes', maxStreamBytes)];
  }

  /** The checks for events of this name, without those that the contract doesn't ask for. */
  listenersFor({ name, fault }: Naming): Listener[] {
    const { events, envelope, versionField, limits } = this.contract;
    const isListed = Object.hasOwn(events, name);
    // A line that may be either of two events, or that has no name, is held only to what all lines share.
    const isNamed = isListed ? fault?.rule !== 'event/ambiguous' : name !== '';
    const definition = isNamed ? definitionFor(this.contract, name, this.#globs) : {};
    const { version, maxLineBytes = limits?.maxLineBytes } = definition;
    const globs = this.#globs.filter((glob) => isNamed && glob !== name && matchesEvent(glob, name));
    if (envelope !== undefined) this.#envelope ??= validatorFor(this.contract, envelope);
    const validators = [...globs.map((glob) => events[glob]!), definition].flatMap(({ schema }) =>
      schema === undefined ? [] : validatorFor(this.contract, schema),
    );
    if (this.#envelope) validators.unshift(this.#envelope);
    return [
      fault && ((occurrence: Occurrence) => this.#report(occurrence, fault)),
      isListed ? undefined : this.#unknown(name),
      validators.length > 0 ? this.#schemas(validators, definition.match) : undefined,
      versionField === undefined || version === undefined ? undefined : this.#version(versionField, version),
      maxLineBytes === undefined ? undefined : this.#size(maxLineBytes),
      ...this.#totals,
    ].filter((listener) => listener !== undefined);
  }

  #unknown(name: string): Listener | undefined {
    const { discriminator, events, unknownEvents = 'error' } = this.contract;
    const path = discriminator[0];
    if (name === '' && path !== undefined) {
      const patterns = Object.values(events).some(({ match }) => match)
        ? ", and matches no event's pattern"
        : '';
      const message = `This event has no name: it has no text at ${discriminator.join(' or ')}${patterns}.`;
      const violation = { rule: 'event/unnamed', message, path, expected: 'a name', seen: 'none' };
      return (occurrence) => this.#report(occurrence, violation);
    }
    if (unknownEvents === 'ignore') return undefined;
    if (name === '')
      return (occurrence) => this.#report(occurrence, this.#unmatched(occurrence), unknownEvents);
    const message = `The contract has no event "${name}".${didYouMean(name, Object.keys(events))}`;
    const violation = { rule: 'event/unknown', message, path, expected: 'a listed event', seen: name };
    return (occurrence) => this.#report(occurrence, violation, unknownEvents);
  }

  #unmatched({ event }: Occurrence): Violation {
    const isArray = Array.isArray(event);
    const seen = isArray ? this.show(event[0], [0]) : this.show(Object.keys(event).join(', '), []);
    const message = `No event's "match" fits this line. Its ${isArray ? 'first item is' : 'fields are'} ${seen}.`;
    return { rule: 'event/unknown', message, expected: 'a listed event', seen };
  }

  #schemas(all: Validator[], match: EventDefinition['match']): Listener {
    const { discriminator, versionField = '' } = this.contract;
    // Only a finding asks this, so a stream that has none does not pay for it.
    const declares = (field: string): boolean =>
      [...discriminator, versionField].some((path) => path.split('.').includes(field)) ||
      (match !== undefined &&
        testsIn(parsePattern(match)).some(({ path }) => path.map(String).includes(field))) ||
      all.some((one) => one.fields.has(field));
    return (occurrence) => {
      let reported: Set<string> | undefined;
      for (let index = 0; index < all.length; index++) {
        const validator = all[index]!;
        if (validator.accepts(occurrence.event, occurrence.text)) continue;
        const context = { show: this.show, declares };
        const source = validator === this.#envelope ? 'envelope' : undefined;
        for (const cause of validator.causes()) {
          const violation = describeSchemaError(cause, context);
          // Two schemas may ask for the same thing, which is still one fault.
          if (reported?.has(violation.message)) continue;
          (reported ??= new Set()).add(violation.message);
          this.#report(occurrence, violation, 'error', source);
        }
      }
    };
  }

  #version(path: string, version: number): Listener {
    const read = pathReader(path);
    return (occurrence) => {
      if (read(occurrence.event) === version) return;
      const seen = shownAt(occurrence, path, this.show);
      const message = `${path} should be ${version}, this event's version in the contract, but is ${seen}.`;
      this.#report(occurrence, { rule: 'event/version', message, path, expected: String(version), seen });
    };
  }

  #size(limit: number): Listener {
    return (occurrence) => {
      // One UTF-16 unit is at most three bytes, so most lines need no counting.
      if (occurrence.text.length * 3 <= limit) return;
      const bytes = Buffer.byteLength(occurrence.text);
      if (bytes <= limit) return;
      const [expected, seen] = [`at most ${limit} bytes`, `${bytes} bytes`];
      const message = `The line should be ${expected}, but is ${seen}.`;
      this.#report(occurrence, { rule: 'size/line', message, expected, seen });
    };
  }

  #total(unit: 'events' | 'bytes', limit: number | undefined): Listener | undefined {
    if (limit === undefined) return undefined;
    const rule = unit === 'events' ? 'size/events' : 'size/stream';
    let total = 0;
    return (occurrence) => {
      if (total > limit) return;
      total += unit === 'events' ? 1 : Buffer.byteLength(occurrence.text);
      if (total <= limit) return;
      const [expected, seen] = [`at most ${limit} ${unit}`, `${total} ${unit}`];
      const message = `The stream should be ${expected}, but with this line it is ${seen}.`;
      this.#report(occurrence, { rule, message, expected, seen });
    };
  }

  #report(
    { name, line }: Occurrence,
    violation: Violation,
    severity: Finding['severity'] = 'error',
    source?: string,
  ): void {
    this.add({ ...violation, severity, event: name || undefined, line }, source);
  }
}
