import { boundedRegExp } from '../../../json/backtracking/bounded.js';
import { isNumeric, isObject, type JsonObject, mapValues, setMember } from '../../../json/value.js';
import { type FieldRule, type Kind, PLACEHOLDERS } from '../../redact/rules.js';
import { actionFor, spansOf } from '../../redact/redactor.js';
import { Slot } from '../../redact/slots.js';

/** A part of a string that one of the user's regexes chose. `kind` is a placeholder's, such as `ID`. */
export interface RuledSpan {
  start: number;
  end: number;
  kind: string;
}

/** A raw value, with what the user's rules say about it. */
export class Ruled {
  constructor(
    readonly value: unknown,
    readonly says: {
      /** The whole value is of this kind, such as `ID`, whatever it looks like. */
      kind?: string;
      /** By a rule for this very value, or for an object or array above it, which spares no secret. */
      kept?: 'here' | 'above';
      isUnordered?: true;
      spans?: RuledSpan[];
      /** The kinds of the regexes that reach this string, also of those that found nothing in it. */
      regexKinds?: string[];
    },
  ) {}

  toJSON(): unknown {
    return this.value;
  }
}

export function unwrap(value: unknown): unknown {
  return value instanceof Ruled ? value.value : value;
}

/** Applies the rules that remove or replace values, and wraps each value that another rule reaches in a `Ruled`. */
export function createRuleApplier(fields: FieldRule[]): (event: unknown) => unknown {
  if (fields.length === 0) return (event) => event;
  const rules = fields.map((rule) => (rule.regex ? { ...rule, regex: forRawText(rule.regex) } : rule));
  let root = Slot.root(rules);
  return (event) => {
    if (root.isOvergrown) root = Slot.root(rules);
    return apply(event, root, event);
  };
}

function apply(value: unknown, slot: Slot, event: unknown, above?: Slot): unknown {
  if (slot.rules.length === 0) return applyInside(value, slot, event);
  const rules = slot.rules.filter(({ applies }) => !applies || applies(event));
  const action = actionFor(rules, value);
  if (action === 'drop') return undefined;
  if (typeof action === 'function') {
    const replacement = JSON.stringify(action(value, event)) as string | undefined;
    return replacement && keepAll(JSON.parse(replacement));
  }
  const isScalar = typeof value === 'string' || isNumeric(value);
  if (action === 'keep' && isScalar) {
    const isOwn = rules.some((rule) => rule.action === 'keep' && !above?.rules.includes(rule));
    return new Ruled(value, { kept: isOwn ? 'here' : 'above' });
  }
  if (action === 'any' || (action && isScalar)) return new Ruled(value, { kind: kindOfRule(action as Kind) });
  if (typeof value === 'string') return applyRegexes(value, rules);
  const inside = applyInside(value, slot, event);
  const isSorted = Array.isArray(value) && rules.some((rule) => rule.action === 'sort');
  return isSorted ? new Ruled(inside, { isUnordered: true }) : inside;
}

function applyInside(value: unknown, slot: Slot, event: unknown): unknown {
  if (Array.isArray(value))
    return value
      .map((item, at) => apply(item, slot.item(at), event, slot))
      .filter((item) => item !== undefined);
  if (!isObject(value)) return value;
  const result: JsonObject = {};
  for (const key of Object.keys(value)) {
    const member = apply(value[key], slot.member(key), event, slot);
    if (member !== undefined) setMember(result, key, member);
  }
  return result;
}

function keepAll(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(keepAll);
  if (!isObject(value)) return new Ruled(value, { kept: 'here' });
  return mapValues(value, keepAll);
}

function applyRegexes(original: string, rules: FieldRule[]): unknown {
  const regexRules = rules.filter(({ regex }) => regex);
  if (regexRules.length === 0) return original;
  let text = original;
  const spans: RuledSpan[] = [];
  const regexKinds: string[] = [];
  for (const { regex, action } of regexRules) {
    if (action !== 'drop') continue;
    const found = spansOf(text, regex!);
    text = [[0, 0], ...found].map(([, end], at) => text.slice(end, found[at]?.[0])).join('');
  }
  for (const { regex, action } of regexRules) {
    if (action === 'drop') continue;
    const kind = kindOfRule(action as Kind);
    regexKinds.push(kind);
    for (const [start, end] of spansOf(text, regex!)) spans.push({ start, end, kind });
  }
  return new Ruled(text, { spans: spans.sort((a, b) => a.start - b.start), regexKinds });
}

/** A regex is written for redacted text, so a placeholder that it names has to stand for the raw value here. */
function forRawText(regex: RegExp): RegExp {
  const named = /(?<!\(\?|\\k)<(?:\\w\+|[A-Z][A-Z_]*(?:\\d\+?|\d+)?)>/g;
  if (regex.source.search(named) === -1) return regex;
  return boundedRegExp(regex.source.replace(named, '(?:.{1,100}?)'), regex.flags);
}

function kindOfRule(kind: Kind): string {
  return /[A-Z]+/.exec(PLACEHOLDERS[kind])![0];
}
