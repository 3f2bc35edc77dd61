import { canonicalJson, scalarJson } from '../../json/canonical.js';
import { escapeRegExp } from '../../json/regex.js';
import { ExactNumber, type JsonObject } from '../../json/value.js';
import { ISO_TIME } from '../forms.js';
import {
  addFollower,
  IN_STRING,
  MAX_LINE,
  MAX_VALUES,
  OTHER_SCALAR,
  parseScalar,
  usualOr,
} from '../layout-parts.js';
import { isPlainWords } from './ids.js';
import type { Redactor } from './redactor.js';
import type { Slot } from './slots.js';
import { UUID_SHAPE } from './text.js';

/**
 * The fast lane. Most lines repeat the keys of an earlier one, so each recurring layout gets
 * a regex that checks such a line and captures its values, and a function that builds the event from them.
 * That replaces parsing, the checks for exactness and the walk. Values come out as the redactor gives them.
 */
export class Layouts {
  #redactor: Redactor | undefined;
  #root: Slot | undefined;
  readonly #bySource = new Map<string, Layout>();
  readonly #start = newLayout();
  #previous = this.#start;
  /** Learning starts late, to spare a lone short stream. It then skips more and more lines, in case no layout repeats. */
  #linesToSkip = 100;
  #lessons = 0;
  #compiled = 0;

  /** The leaves that remember a value of the current stream. */
  readonly #used: Leaf[] = [];

  /**
   * With `asText`, each event is given as its canonical JSON, and never built. A test suite redacts many short streams
   * of one program, so a redactor with no rules takes over the layouts, and the slots, that the last one left.
   */
  static open(redactor: Redactor, asText: boolean): Layouts {
    const spare = redactor.rules.fields.length === 0 ? spares.get(asText) : undefined;
    if (spare) spares.delete(asText);
    const layouts = spare ?? new Layouts(asText);
    layouts.#redactor = redactor;
    if (spare) redactor.root = spare.#root!;
    return layouts;
  }

  private constructor(readonly asText: boolean) {}

  /** Forgets the stream's values, and leaves the layouts for the next stream. */
  close(): void {
    const redactor = this.#redactor!;
    for (const leaf of this.#used.splice(0)) {
      leaf.text = leaf.value = leaf.redacted = '';
      leaf.epoch = -1;
    }
    [this.#redactor, this.#root, this.#previous] = [undefined, redactor.root, this.#start];
    const hasRoom = this.#compiled < MAX_LAYOUTS && this.#lessons < MAX_SHARED_LESSONS;
    if (hasRoom && redactor.rules.fields.length === 0 && redactor.mayShareRoot) spares.set(this.asText, this);
  }

  /** The redacted event, or `undefined`, as for a line that may hold a secret. Only layouts that have come after the previous line's layout are tried. */
  redact(line: string): unknown {
    const { followers } = this.#previous;
    if (line.length > MAX_LINE) return undefined;
    for (let at = 0; at < followers.length; at++) {
      const layout = followers[at]!;
      const match = layout.pattern!.exec(line);
      if (!match) continue;
      if (at > 0) [followers[at - 1], followers[at]] = [layout, followers[at - 1]!];
      this.#previous = layout;
      return this.#mayHoldSecret(layout, match) ? undefined : this.#redactor!.asEvent(layout.build!, match);
    }
    return undefined;
  }

  /** Notes the layout of a line that `redact` did not know, and that holds no secret. */
  learn(event: unknown, line: string): void {
    if (line.length > MAX_LINE || this.#linesToSkip-- > 0) return;
    this.#linesToSkip = this.#lessons++ >> 7;
    const plan = planFor(event, this.#redactor!);
    if (!plan) return;
    let layout = this.#bySource.get(plan.source);
    if (!layout && this.#bySource.size < 20 * MAX_LAYOUTS)
      this.#bySource.set(plan.source, (layout = newLayout()));
    if (!layout || ++layout.sightings < 4) return;
    if (!layout.pattern) {
      if (this.#compiled++ >= MAX_LAYOUTS) return;
      layout.pattern = toPattern(plan);
      layout.leaves = plan.leaves;
      layout.build = compile(plan, this.#read, this.asText);
    }
    addFollower(this.#previous.followers, layout);
    this.#previous = layout;
  }

  /** The keys and the usual values come from a line with no secret, so only new strings need a look. */
  #mayHoldSecret({ leaves }: Layout, match: RegExpExecArray): boolean {
    const { secrets } = this.#redactor!;
    if (secrets.known.spellings.size > 0) return secrets.suspects(match.input);
    for (let at = 0; at < leaves.length; at++) {
      const leaf = leaves[at]!;
      const text = match[at + 1];
      if (text !== undefined && leaf.isString && !leaf.isUuid && text !== leaf.text && secrets.suspects(text))
        return true;
    }
    return false;
  }

  readonly #read = (captured: string | undefined, leaf: Leaf): unknown => {
    const redactor = this.#redactor!;
    const text = captured ?? leaf.usual;
    if (text === leaf.text && leaf.epoch === redactor.numbering.epoch) {
      if (leaf.isString && !leaf.isUuid) redactor.noteText(leaf.value as string);
      return leaf.redacted;
    }
    const value: unknown = !leaf.isString
      ? parseScalar(text)
      : text.includes('\\')
        ? JSON.parse(text)
        : text.slice(1, -1);
    const redacted = leaf.isUuid
      ? redactor.numbering.placeholderFor('UUID', value as string)
      : redactor.value(value, leaf.slot);
    if (!this.asText) leaf.redacted = redacted;
    else if (leaf.isString && redacted === value && !RESPELLED.test(text)) leaf.redacted = text;
    else leaf.redacted = redacted instanceof ExactNumber ? redacted.text : scalarJson(redacted);
    if (leaf.epoch === -1) this.#used.push(leaf);
    leaf.text = text;
    leaf.value = value;
    leaf.epoch = redactor.numbering.epoch;
    return leaf.redacted;
  };
}

const spares = new Map<boolean, Layouts>();

const MAX_SHARED_LESSONS = 2000;
const MAX_LAYOUTS = 100;

const STRING = `("${IN_STRING}")`;
// What canonical JSON may write differently in a string.
const RESPELLED = /\\[u/]|[\ud800-\udfff]/;
const TIME = String.raw`(?=2)${ISO_TIME}`;
const [WHOLE_TIME, WHOLE_UUID] = [new RegExp(`^${TIME}$`), new RegExp(`^${UUID_SHAPE}$`)];
const PLAIN_ROLES: Slot['role'][] = [undefined, 'time', 'id', 'run-id'];

interface Layout {
  sightings: number;
  pattern: RegExp | undefined;
  leaves: Leaf[];
  build: ((match: string[]) => unknown) | undefined;
  /** The layouts that have come next, the likeliest first. */
  followers: Layout[];
}

interface Plan {
  /** Regex source, with `\x03` for each time, `\x02` for each UUID, `\0` for other strings and `\x01` for the rest. */
  source: string;
  /** The event's canonical JSON, with the number of each value's group between two `\0` in its place. */
  code: string;
  leaves: Leaf[];
}

interface Leaf {
  slot: Slot;
  isString: boolean;
  isUuid: boolean;
  /** The JSON of this value in the line that the layout was compiled from. */
  usual: string;
  /** The last value here and its redacted form, which hold while the numbering's `epoch` is the same. */
  text: string;
  value: unknown;
  redacted: unknown;
  epoch: number;
}

function newLayout(): Layout {
  return { sightings: 0, pattern: undefined, leaves: [], build: undefined, followers: [] };
}

/** Gives `undefined` for an event whose redacted form may have another layout than its raw one. */
function planFor(event: unknown, redactor: Redactor): Plan | undefined {
  const leaves: Leaf[] = [];
  let budget = MAX_VALUES;

  function visit(value: unknown, slot: Slot): [source: string, code: string] | undefined {
    if (budget-- === 0 || slot.rules.some(({ action }) => action === 'drop')) return undefined;
    if (typeof value !== 'object' || value === null || value instanceof ExactNumber) {
      const isString = typeof value === 'string';
      const isPlain = isString && slot.rules.length === 0 && PLAIN_ROLES.includes(slot.role);
      // Nearly every event has a time or a UUID. A pattern for just that spares them every other test.
      if (isPlain && WHOLE_TIME.test(value)) return ['\x03', '"<TS>"'];
      const isUuid = isPlain && WHOLE_UUID.test(value);
      const usual = canonicalJson(value);
      const group = leaves.push({
        slot,
        isString,
        isUuid,
        usual,
        text: '',
        value: '',
        redacted: '',
        epoch: -1,
      });
      return [isUuid ? '\x02' : isString ? '\0' : '\x01', `\0${group}\0`];
    }
    if (slot.rules.some(({ action, regex }) => !regex && (action === 'any' || action === 'sort')))
      return undefined;
    const shape = Array.isArray(value) ? undefined : redactor.shapeOf(value as JsonObject, slot);
    if (!Array.isArray(value) && (!shape || shape.keys.includes('__proto__'))) return undefined;

    const sources: string[] = [];
    const codes: string[] = [];
    for (const [key, member] of Object.entries(value)) {
      const at = shape ? shape.keys.indexOf(key) : Number(key);
      const part = visit(member, shape ? shape.slots[at]! : slot.item(at));
      if (!part || key.includes('<DUPLICATE_')) return undefined;
      const label = shape ? `${JSON.stringify(key)}:` : '';
      sources.push((label && `${escapeRegExp(label)} ?`) + part[0]);
      codes[at] = label + part[1];
    }
    const [open, close] = shape ? '{}' : '[]';
    return [`\\${open}${sources.join(', ?')}\\${close}`, `${open}${codes.join()}${close}`];
  }

  const planned = visit(event, redactor.root);
  return planned && { source: planned[0], code: planned[1], leaves };
}

function toPattern({ source, leaves }: Plan): RegExp {
  let at = 0;
  const whole = source.replace(/[\0-\x03]/g, (mark) => {
    if (mark === '\x03') return `"${TIME}"`;
    const { isString, isUuid, usual, slot } = leaves[at++]!;
    if (isUuid) return `("${UUID_SHAPE}")`;
    const any = isString ? STRING : OTHER_SCALAR;
    return slot.role || usual.length > 37 ? any : usualOr(usual, any);
  });
  return new RegExp(`^${whole}$`);
}

function compile(
  { code, leaves }: Plan,
  read: (captured: string | undefined, leaf: Leaf) => unknown,
  asText: boolean,
): Layout['build'] {
  const pieces = code.split('\0').map((piece, at) => {
    const literal = (json: string): string => (asText ? JSON.stringify(json) : json);
    if (at % 2 === 0) return literal(piece);
    const call = `read(match[${piece}], leaves[${Number(piece) - 1}])`;
    const leaf = leaves[Number(piece) - 1]!;
    return isNeverRedacted(leaf)
      ? `(match[${piece}] === undefined ? ${literal(leaf.usual)} : ${call})`
      : call;
  });
  // The only input in the code is keys and plain values, as JSON. A literal builds an object many times faster than a loop.
  // oxlint-disable-next-line typescript/no-implied-eval
  return new Function('read', 'leaves', `return (match) => (${pieces.join(asText ? '+' : '')})`)(
    read,
    leaves,
  ) as Layout['build'];
}

/** Whether the usual value stays as it is in every stream, whatever its folders and IDs. */
function isNeverRedacted({ slot, usual, isString }: Leaf): boolean {
  if (slot.role || slot.rules.length > 0) return false;
  return isString ? isPlainWords(usual.slice(1, -1)) : /^(?:\d{1,9}|true|false|null)$/.test(usual);
}
