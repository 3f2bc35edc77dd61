import { objectOf } from '../../json/exact.js';
import type { Path } from '../../json/selector.js';
import { ExactNumber, isNumeric, type JsonObject, setMember } from '../../json/value.js';
import { InputError } from '../../messages/input-error.js';
import { rejectUnknownOptions } from '../../messages/suggest.js';
import { Secrets } from '../../secrets/secrets.js';
import { maskSecrets, maskSecretsIn } from '../../secrets/shapes.js';
import { MAX_DEPTH } from '../lines.js';
import { kindOfField, type Role } from './fields.js';
import { isPlaceholder, Numbering, PLACEHOLDER } from './numbering.js';
import { createPathRedactor, type PathOptions, type PathRedactor } from './paths.js';
import type { Preset } from './presets.js';
import { redactUnordered } from './reorder.js';
import {
  type CompiledRules,
  compileRules,
  type FieldRule,
  type Kind,
  PLACEHOLDERS,
  type Rules,
} from './rules.js';
import { type Shape, Slot } from './slots.js';
import { TextRedactor } from './text.js';

export interface RedactorOptions extends PathOptions {
  /** Adds your own rules, such as `{ 'data.nonce': 'id' }`. They apply on top of the built-in ones. */
  rules?: Rules | undefined;
  /**
   * Adds ready-made rules: `'tokens'`, `'cost'` or `'text-durations'`. These values often vary, but nothing
   * in a stream tells them apart from data.
   * @default []
   */
  presets?: readonly Preset[] | undefined;
}

export const REDACTOR_OPTIONS = ['installDir', 'paths', 'cwd', 'home', 'tmp', 'rules', 'presets'];

/** One redactor numbers IDs across all its calls. It does not apply `$ignore`, `$join` or `$unordered`. */
export function createRedactor(options: RedactorOptions = {}): Redactor {
  rejectUnknownOptions('createRedactor', options, [...REDACTOR_OPTIONS, 'defaults']);
  return new Redactor(options);
}

export class Redactor {
  readonly rules: CompiledRules;
  readonly numbering = new Numbering();
  readonly secrets: Secrets = new Secrets({
    numbersUuids: true,
    isSpared: (path, value) => this.isRuled(path, value),
  });
  root: Slot;
  readonly #defaults: boolean;
  readonly #paths: PathRedactor;
  readonly #text: TextRedactor;
  #event: unknown;

  constructor(options: RedactorOptions) {
    this.rules = compileRules(options.rules ?? {}, options.presets);
    this.#defaults = options.defaults ?? true;
    this.#paths = createPathRedactor(options, this.numbering);
    this.#text = new TextRedactor(this.numbering, this.#paths);
    this.root = Slot.root(this.rules.fields);
  }

  /** Whether `root` holds only what any redactor with no rules would have found, so that another may start from it. */
  get mayShareRoot(): boolean {
    return !this.#text.hasPassedDoubtfulKey && !this.root.isOvergrown;
  }

  /** A redacted copy of a JSON value, with its keys in sorted order. */
  event(event: unknown): unknown {
    this.#event = event;
    return this.maskedEvent(this.#defaults ? this.secrets.event(event) : event);
  }

  /** `event` for a value that is known to hold no secret. */
  maskedEvent(event: unknown): unknown {
    if (this.root.isOvergrown) this.root = Slot.root(this.rules.fields);
    return this.asEvent(this.#fromRoot, event);
  }

  /** `text` for what a command printed, where a value after a secret's name is masked too. */
  output(text: string): string {
    return this.text(this.#defaults ? this.secrets.event(text) : text);
  }

  /**
   * Plain text, such as a screen. Of the rules, only the regexes under `**` apply. Of secrets, only well-known shapes
   * go, since a test has to see a password that a form shows by mistake.
   */
  text(text: string): string {
    this.#text.startEvent();
    const rules = this.rules.fields.filter(
      ({ steps, applies }) =>
        !applies && steps.every((step) => typeof step === 'object' && step.wildcard === '**'),
    );
    return this.#applyRegexes(this.#string(this.#defaults ? maskSecrets(text) : text), rules);
  }

  /** Redacts one event with `build`. It runs twice if a string mentioned an ID before the field that defines it. */
  asEvent<T>(build: (source: T) => unknown, source: T): unknown {
    this.#text.startEvent();
    const redacted = build(source);
    return this.#text.hasMissedMention ? build(source) : redacted;
  }

  /** Records a string whose redacted form came from a cache, in case it mentions an ID that a later field defines. */
  noteText(text: string): void {
    this.#text.note(text);
  }

  /** The object's sorted keys and their slots, or `undefined` if a key may itself need redacting. */
  shapeOf(object: JsonObject, slot: Slot): Shape | undefined {
    return slot.shapeOf(object, this.#mayBeVolatile);
  }

  /** One value of the current event, or `undefined` if a rule drops it. */
  value(value: unknown, slot: Slot): unknown {
    return slot.rules.length === 0 ? this.#byDefault(value, slot) : this.#byRules(value, slot);
  }

  readonly #fromRoot = (event: unknown): unknown => this.value(event, this.root);

  /** A rule for this very place overrules what its name says. One that reaches it from above lets no secret through. */
  readonly isRuled = (path: Path, value: unknown): boolean => {
    if (this.rules.fields.length === 0) return false;
    let [above, slot] = [this.root, this.root];
    for (const step of path)
      [above, slot] = [slot, typeof step === 'number' ? slot.item(step) : slot.member(step)];
    return this.#rulesAt(slot).some(
      (rule) => !rule.regex && rule.action !== 'sort' && reaches(rule, value) && !above.rules.includes(rule),
    );
  };

  #byDefault(value: unknown, slot: Slot): unknown {
    if (typeof value === 'string') {
      if (!this.#defaults) return this.#paths.redact(value);
      if (slot.role) return this.#stringInRole(value, slot.role);
      const isName = slot.purpose === 'name' && SHORT_NAME.test(value) && !this.numbering.has(value);
      return isName ? value : this.#text.redact(value, slot.purpose === 'route');
    }
    if (isNumeric(value)) {
      const kind = slot.role && this.#defaults && kindOfField(slot.role, value);
      return kind ? this.#placeholder(kind, value) : value;
    }
    if (typeof value !== 'object' || value === null) return value;
    if (slot.depth >= MAX_DEPTH)
      throw new InputError('an event nests deeper than the limit of 1,000 levels.');
    return Array.isArray(value) ? this.#array(value, slot) : this.#object(value as JsonObject, slot);
  }

  #stringInRole(text: string, role: Role): string {
    const whole =
      role === 'time'
        ? this.#text.wholeTimestamp(text)
        : (role === 'id' || role === 'run-id') && this.#text.wholeId(text);
    if (whole) return whole;
    const kind = kindOfField(role, text);
    return kind ? this.#placeholder(kind, text) : this.#text.redact(text);
  }

  #byRules(value: unknown, slot: Slot): unknown {
    const rules = this.#rulesAt(slot);
    const action = actionFor(rules, value);
    if (action === 'drop') return undefined;
    if (typeof action === 'function')
      return isPlaceholder(value) ? value : maskSecretsIn(action(value, this.#event));
    if (action === 'any') return '<ANY>';
    if (typeof value === 'string' || isNumeric(value)) {
      if (action === 'keep') return maskSecretsIn(value);
      if (action && !isPlaceholder(value)) return this.#placeholder(action, value);
    }
    if (Array.isArray(value) && rules.some((rule) => rule.action === 'sort')) {
      const items = redactUnordered(value, (item) => this.value(item, slot.item(-1)), this.numbering);
      return items.filter((item) => item !== undefined);
    }
    const redacted = this.#byDefault(value, slot);
    return typeof redacted === 'string' ? this.#applyRegexes(redacted, rules) : redacted;
  }

  #rulesAt(slot: Slot): FieldRule[] {
    return slot.rules.filter(({ applies }) => !applies || applies(this.#event));
  }

  #array(items: unknown[], slot: Slot): unknown[] {
    const result: unknown[] = [];
    for (let index = 0; index < items.length; index++) {
      const item = this.value(items[index], slot.item(index));
      if (item !== undefined) result.push(item);
    }
    return result;
  }

  #object(object: JsonObject, slot: Slot): JsonObject {
    const shape = this.shapeOf(object, slot);
    if (!shape) return this.#objectWithVolatileKeys(object, slot);
    const { keys, slots } = shape;
    const result: JsonObject = {};
    for (let index = 0; index < keys.length; index++) {
      const member = this.value(object[keys[index]!], slots[index]!);
      if (member !== undefined) setMember(result, keys[index]!, member);
    }
    return result;
  }

  readonly #mayBeVolatile = (key: string): boolean =>
    this.#defaults ? this.#text.mayChange(key) : this.#paths.redact(key) !== key;

  #objectWithVolatileKeys(object: JsonObject, slot: Slot): JsonObject {
    const isKept = this.#rulesAt(slot).find((rule) => !rule.regex)?.action === 'keep';
    const redactKey = (key: string): string => (isKept ? key : this.#string(key));
    const redactMember = (key: string): [string, unknown] => {
      const name = redactKey(key);
      const member = this.value(object[key], slot.member(key));
      // In `{ [id]: { id } }` it is the value that shows the key to be an ID.
      return [name === key ? redactKey(key) : name, member];
    };
    // A random key sorts anywhere, so such members come after the others, in the order of their content.
    const keys = Object.keys(object).sort();
    const volatile = new Set(keys.filter(this.#mayBeVolatile));
    const members = keys.filter((key) => !volatile.has(key)).map(redactMember);
    const others = redactUnordered([...volatile], redactMember, this.numbering);
    return objectOf(members.concat(others).filter(([, member]) => member !== undefined));
  }

  #string(text: string): string {
    return this.#defaults ? this.#text.redact(text) : this.#paths.redact(text);
  }

  #placeholder(kind: Kind, value: string | number | ExactNumber): string {
    if (kind !== 'id' && kind !== 'uuid') return PLACEHOLDERS[kind];
    return this.#text.numberId(kind === 'id' ? 'ID' : 'UUID', value.toString());
  }

  /** Replaces each match, or its groups if it has any, but never part of a placeholder. */
  #applyRegexes(original: string, rules: FieldRule[]): string {
    let text = original;
    for (const { regex, action } of rules) {
      if (!regex || text.search(regex) === -1) continue;
      const taken = new Uint8Array(text.length);
      for (const { index, 0: found } of text.matchAll(PLACEHOLDER))
        taken.fill(1, index + 1, index + found.length);
      let result = '';
      let done = 0;
      for (const [start, end] of spansOf(text, regex)) {
        const part = text.slice(start, end);
        if (taken[start] || taken[end] || isPlaceholder(part)) continue;
        result +=
          text.slice(done, start) + (action === 'drop' ? '' : this.#placeholder(action as Kind, part));
        done = end;
      }
      text = result + text.slice(done);
    }
    return text;
  }
}

// Such as `call_s3Put`, which would pass for an ID in any other field.
const SHORT_NAME = /^[a-z]{2,12}_(?:[a-z]{2,8}_)?[A-Za-z\d]{1,15}$/;

/** What the most specific of the rules for a whole value does with it. */
export function actionFor(
  rules: FieldRule[],
  value: unknown,
): Exclude<FieldRule['action'], 'sort'> | undefined {
  const rule = rules.find((one) => !one.regex && one.action !== 'sort' && reaches(one, value));
  return rule?.action as ReturnType<typeof actionFor>;
}

/** Where each match of a rule's regex is, or its groups if it has any. They are in order, and do not overlap. */
export function spansOf(text: string, regex: RegExp): [start: number, end: number][] {
  const spans: [number, number][] = [];
  for (const { indices } of text.matchAll(regex)) {
    for (const span of indices!.length > 1 ? indices!.slice(1) : indices!) {
      if (span && span[0] < span[1] && span[0] >= (spans.at(-1)?.[1] ?? 0)) spans.push(span);
    }
  }
  return spans;
}

/** A value that went empty, negative or to another type is a change, which only `any` hides. */
function reaches({ action }: FieldRule, value: unknown): boolean {
  if (action === 'number') return isNumeric(value);
  if (action === 'keep' || action === 'drop' || action === 'any' || typeof action === 'function') return true;
  if (action === 'string') return typeof value === 'string' && value !== '';
  return value !== '' && !(action === 'duration' && typeof value === 'number' && value < 0);
}
