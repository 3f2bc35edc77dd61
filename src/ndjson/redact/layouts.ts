import { canonicalJson, scalarJson } from '../../json/canonical.js';
import { parseNumber } from '../../json/exact.js';
import { escapeRegExp } from '../../json/regex.js';
import { ExactNumber, type JsonObject } from '../../json/value.js';
import type { Redactor } from './redactor.js';
import type { Slot } from './slots.js';

/**
 * The fast lane for long streams. Most lines repeat the keys of an earlier one, so each recurring layout gets
 * a regex that checks such a line and captures its values, and a function that builds the event from them.
 * That replaces parsing, the checks for exactness and the walk. Each value still goes through the redactor.
 */
export class Layouts {
  readonly #redactor: Redactor;
  readonly #bySource = new Map<string, Layout>();
  #previous: Layout = newLayout();
  /** Learning starts late, to spare short streams. It then skips more and more lines, in case no layout repeats. */
  #linesToSkip = 100;
  #lessons = 0;
  #compiled = 0;

  /** With `asText`, each event is given as its canonical JSON, and never built. */
  constructor(
    redactor: Redactor,
    readonly asText: boolean,
  ) {
    this.#redactor = redactor;
  }

  /** The redacted event, or `undefined`. Only layouts that have come after the previous line's layout are tried. */
  redact(line: string): unknown {
    const { followers } = this.#previous;
    if (line.length > MAX_LINE) return undefined;
    for (let at = 0; at < followers.length; at++) {
      const layout = followers[at]!;
      const match = layout.pattern!.exec(line);
      if (!match) continue;
      if (at > 0) [followers[at - 1], followers[at]] = [layout, followers[at - 1]!];
      this.#previous = layout;
      return this.#redactor.asEvent(layout.build!, match);
    }
    return undefined;
  }

  /** Notes the layout of a line that `redact` did not know. */
  learn(event: unknown, line: string): void {
    if (line.length > MAX_LINE || this.#linesToSkip-- > 0) return;
    this.#linesToSkip = this.#lessons++ >> 7;
    const plan = planFor(event, this.#redactor);
    if (!plan) return;
    let layout = this.#bySource.get(plan.source);
    if (!layout && this.#bySource.size < 20 * MAX_LAYOUTS)
      this.#bySource.set(plan.source, (layout = newLayout()));
    if (!layout || ++layout.sightings < 4) return;
    if (!layout.pattern) {
      if (this.#compiled++ >= MAX_LAYOUTS) return;
      layout.pattern = toPattern(plan);
      layout.build = compile(plan, this.#redactor, this.asText);
    }
    const { followers } = this.#previous;
    if (!followers.includes(layout)) followers[Math.min(followers.length, MAX_FOLLOWERS - 1)] = layout;
    this.#previous = layout;
  }
}

const MAX_LINE = 32_000;
const MAX_LAYOUTS = 100;
const MAX_FOLLOWERS = 12;
const MAX_VALUES = 200;

const STRING = String.raw`"([^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\dA-Fa-f]{4})[^"\\\0-\x1f]*)*)"`;
// What canonical JSON may write differently in a string.
const RESPELLED = /\\[u/]|[\ud800-\udfff]/;
const OTHER_SCALAR = String.raw`(-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false|null)`;

interface Layout {
  sightings: number;
  pattern: RegExp | undefined;
  build: ((match: string[]) => unknown) | undefined;
  /** The layouts that have come next, the likeliest first. */
  followers: Layout[];
}

interface Plan {
  /** Regex source, with `\0` for each string and `\x01` for each other scalar. */
  source: string;
  /** The event's canonical JSON, with the number of each value's group between two `\0` in its place. */
  code: string;
  leaves: Leaf[];
}

interface Leaf {
  slot: Slot;
  isString: boolean;
  /** The text of this value in the line that the layout was compiled from. */
  usual: string;
  /** The last value here and its redacted form, which hold while the numbering's `epoch` is the same. */
  text: string;
  value: unknown;
  redacted: unknown;
  epoch: number;
}

function newLayout(): Layout {
  return { sightings: 0, pattern: undefined, build: undefined, followers: [] };
}

/** Gives `undefined` for an event whose redacted form may have another layout than its raw one. */
function planFor(event: unknown, redactor: Redactor): Plan | undefined {
  const leaves: Leaf[] = [];
  let budget = MAX_VALUES;

  function visit(value: unknown, slot: Slot): [source: string, code: string] | undefined {
    if (budget-- === 0 || slot.rules.some(({ action }) => action === 'drop')) return undefined;
    if (typeof value !== 'object' || value === null || value instanceof ExactNumber) {
      const isString = typeof value === 'string';
      const usual = isString ? canonicalJson(value).slice(1, -1) : canonicalJson(value);
      const group = leaves.push({ slot, isString, usual, text: '', value: '', redacted: '', epoch: -1 });
      return [isString ? '\0' : '\x01', `\0${group}\0`];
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
  const whole = source.replace(/[\0\x01]/g, () => {
    const { isString, usual, slot } = leaves[at++]!;
    const any = isString ? STRING : OTHER_SCALAR;
    if (slot.role || usual.length > 35) return any;
    // Most values never change, and matching one without capturing it is cheaper. The choices exclude each
    // other, or a line that fails later would try every combination of them.
    const same = isString ? `"${escapeRegExp(usual)}"` : `${escapeRegExp(usual)}(?=[,}\\]])`;
    return `(?:${same}|(?!${same})${any})`;
  });
  return new RegExp(`^${whole}$`);
}

function compile({ code, leaves }: Plan, redactor: Redactor, asText: boolean): Layout['build'] {
  const { numbering } = redactor;
  function read(captured: string | undefined, leaf: Leaf): unknown {
    const text = captured ?? leaf.usual;
    if (text === leaf.text && leaf.epoch === numbering.epoch) {
      if (leaf.isString) redactor.noteText(leaf.value as string);
      return leaf.redacted;
    }
    const value: unknown = !leaf.isString
      ? parseScalar(text)
      : text.includes('\\')
        ? JSON.parse(`"${text}"`)
        : text;
    const redacted = redactor.value(value, leaf.slot);
    if (!asText) leaf.redacted = redacted;
    else if (leaf.isString && redacted === value && !RESPELLED.test(text)) leaf.redacted = `"${text}"`;
    else leaf.redacted = redacted instanceof ExactNumber ? redacted.text : scalarJson(redacted);
    leaf.text = text;
    leaf.value = value;
    leaf.epoch = numbering.epoch;
    return leaf.redacted;
  }
  const pieces = code.split('\0').map((piece, at) => {
    if (at % 2 === 1) return `read(match[${piece}], leaves[${Number(piece) - 1}])`;
    return asText ? JSON.stringify(piece) : piece;
  });
  // The only input in the code is keys, as JSON strings. A literal builds an object many times faster than a loop.
  // oxlint-disable-next-line typescript/no-implied-eval
  return new Function('read', 'leaves', `return (match) => (${pieces.join(asText ? '+' : '')})`)(
    read,
    leaves,
  ) as Layout['build'];
}

function parseScalar(text: string): unknown {
  if (text.charCodeAt(0) > 57) return text === 'null' ? null : text === 'true';
  return text.length < 16 && !/e/i.test(text) ? Number(text) : parseNumber(text);
}
