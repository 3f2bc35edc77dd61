import { cached } from '../../json/cached.js';
import type { Contract, JsonSchema } from '../document/document.js';
import { type Fault, findCauses } from '../schema/causes.js';
import { type CompiledSchema, compileSchema, setLine } from '../schema/compiled.js';
import { interpretSchema } from '../schema/interpreted.js';
import { fieldNamesIn, standaloneSchema } from '../schema/standalone.js';

/** Judges events by one schema. It prepares nothing before an event needs it. */
export class Validator {
  readonly #schema: JsonSchema;
  #interpreted: ((event: unknown) => boolean) | undefined;
  #compiled: CompiledSchema | undefined;
  #refused: unknown;
  #fields: Set<string> | undefined;

  constructor(standalone: JsonSchema) {
    this.#schema = standalone;
    if (interpretingLeft > 0) this.#interpreted = interpretSchema(standalone);
  }

  /** `text` is the line that the event was parsed from. */
  readonly accepts = (event: unknown, text: string): boolean => {
    if (!this.#compiled) {
      interpretingLeft -= 1000 + text.length;
      if (interpretingLeft > 0 && this.#interpreted?.(event)) return true;
      this.#compiled = compileSchema(this.#schema);
    }
    if (this.#compiled.needsLine) setLine(text);
    if (this.#compiled.accepts(event)) return true;
    this.#refused = event;
    return false;
  };

  /** Why `accepts` has just said no. */
  causes(): Fault[] {
    return findCauses(this.#compiled!, this.#refused);
  }

  /** Every field name that the schema mentions, at any depth. */
  get fields(): ReadonlySet<string> {
    return (this.#fields ??= fieldNamesIn(this.#schema));
  }
}

/** The validator of a loaded contract's envelope, or of one event's schema. */
export function validatorFor(contract: Contract, schema: JsonSchema): Validator {
  const known = cached(validators, contract, () => new Map<JsonSchema, Validator>());
  return cached(known, schema, () => new Validator(standaloneSchema(contract, schema)));
}

/** A large piece of input means that Ajv will be needed, and then interpreting first would only add to the time. */
export function expectInput(length: number): void {
  if (length >= 65_536) interpretingLeft = 0;
}

/** A test file checks many streams against one contract. */
const validators = new WeakMap<Contract, Map<JsonSchema, Validator>>();

/** In characters, with 1,000 more for each event. Interpreting this much takes less time than loading Ajv. */
let interpretingLeft = 600_000;
