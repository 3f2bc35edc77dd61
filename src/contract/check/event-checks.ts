import { pathReader } from '../../json/selector.js';
import type { Finding } from '../../messages/finding.js';
import { didYouMean } from '../../messages/suggest.js';
import type { Contract, EventDefinition } from '../document/document.js';
import { type Listener, type Occurrence, type Show, shownAt } from './occurrence.js';
import { describeSchemaError, type Violation } from './schema-findings.js';
import { validatorFor, type Validator } from './validator.js';

/** Checks the name, schemas, version and size of each event in a stream. Order and secrets are checked elsewhere. */
export class EventChecks {
  #envelope: Validator | undefined;
  readonly #totals: (Listener | undefined)[];

  constructor(
    private readonly contract: Contract,
    private readonly show: Show,
    private readonly add: (finding: Finding) => void,
  ) {
    const { maxEvents, maxStreamBytes } = contract.limits ?? {};
    this.#totals = [this.#total('events', maxEvents), this.#total('bytes', maxStreamBytes)];
  }

  /** The checks for events of this name, without those that the contract doesn't ask for. */
  listenersFor(name: string): Listener[] {
    const { events, envelope, versionField, limits } = this.contract;
    const definition: EventDefinition | undefined = Object.hasOwn(events, name) ? events[name] : undefined;
    const { schema, version, maxLineBytes = limits?.maxLineBytes } = definition ?? {};
    if (envelope !== undefined) this.#envelope ??= validatorFor(this.contract, envelope);
    const validators = [
      this.#envelope,
      schema === undefined ? undefined : validatorFor(this.contract, schema),
    ].filter((one) => one !== undefined);
    return [
      definition ? undefined : this.#unknown(name),
      ...validators.map((validator) => this.#schema(validator, validators)),
      versionField === undefined || version === undefined ? undefined : this.#version(versionField, version),
      maxLineBytes === undefined ? undefined : this.#size(maxLineBytes),
      ...this.#totals,
    ].filter((listener) => listener !== undefined);
  }

  #unknown(name: string): Listener | undefined {
    const { discriminator, events, unknownEvents = 'error' } = this.contract;
    const path = discriminator[0];
    if (name === '') {
      const message = `This event has no name: it has no text at ${discriminator.join(' or ')}.`;
      const violation = { rule: 'event/unnamed', message, path, expected: 'a name', seen: 'none' };
      return (occurrence) => this.#report(occurrence, violation);
    }
    if (unknownEvents === 'ignore') return undefined;
    const message = `The contract has no event "${name}".${didYouMean(name, Object.keys(events))}`;
    const violation = { rule: 'event/unknown', message, path, expected: 'a listed event', seen: name };
    return (occurrence) => this.#report(occurrence, violation, unknownEvents);
  }

  #schema(validator: Validator, all: Validator[]): Listener {
    const { accepts } = validator;
    const { discriminator, versionField = '' } = this.contract;
    const named = [...discriminator, versionField].flatMap((path) => path.split('.'));
    const declares = (field: string): boolean =>
      named.includes(field) || all.some((one) => one.fields.has(field));
    return (occurrence) => {
      if (accepts(occurrence.event, occurrence.text)) return;
      const context = { show: this.show, declares };
      for (const error of validator.causes()) this.#report(occurrence, describeSchemaError(error, context));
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

  #report({ name, line }: Occurrence, violation: Violation, severity: Finding['severity'] = 'error'): void {
    this.add({ ...violation, severity, event: name || undefined, line });
  }
}
