import { boundedRegExp } from '../../json/backtracking/bounded.js';
import { listOf } from '../../json/lists.js';
import { formatPath, parseSelector, type Path, pathReader, type Step } from '../../json/selector.js';
import { isObject, type JsonObject } from '../../json/value.js';
import { InputError, type Place } from '../../messages/input-error.js';
import { didYouMean } from '../../messages/suggest.js';
import { compileCondition, type EventPattern, parsePattern } from '../pattern.js';
import { type Preset, PRESETS } from './presets.js';

/** Each kind, and what stands for a value of it. */
export const PLACEHOLDERS = {
  timestamp: '<TS>',
  duration: '<DURATION>',
  id: '<ID_n>',
  uuid: '<UUID_n>',
  pid: '<PID>',
  host: '<HOST>',
  port: '<PORT>',
  number: '<NUMBER>',
  string: '<STRING>',
  secret: '<SECRET>',
  any: '<ANY>',
};

/**
 * Names a kind of placeholder, such as `'id'` or `'timestamp'`. `id` and `uuid` are numbered. `number` and
 * `string` replace only a value of that type, and `any` replaces any value whole, even an object or an array.
 */
export type Kind = keyof typeof PLACEHOLDERS;

/**
 * Gets the raw value and its event, and returns the replacement, or `undefined` to drop the value. It may be
 * called more than once.
 */
// oxlint-disable-next-line typescript/no-explicit-any -- the caller knows the type of its own field
export type RuleFunction = (value: any, event: any) => unknown;

/**
 * Says what redaction does with a field.
 *
 * - A kind, such as `id`, replaces the value with that placeholder.
 * - `keep` turns the built-in rules off, though well-known tokens are still masked.
 * - `drop` removes the field or item, and `sort` sorts an array by what is stable in its items.
 * - A regular expression replaces each match, or its groups if it has any, with `<ANY>`.
 * - A function returns the replacement.
 * - `{ as, regex, where }` applies a kind only to the matches of `regex`, in the events that `where` chooses.
 */
export type Rule =
  | Kind
  | 'keep'
  | 'drop'
  | 'sort'
  | RegExp
  | `/${string}`
  | RuleFunction
  | { as?: Kind | 'keep' | 'drop' | 'sort'; regex?: RegExp | string; where?: OneOrMore<EventPattern> };

export interface StreamRules {
  /** Adds ready-made rules, as the `presets` option does. */
  $presets?: OneOrMore<Preset>;
  /** Leaves out the events that match these patterns. */
  $ignore?: OneOrMore<EventPattern>;
  /**
   * Names groups of events that may come in any order. Each unbroken run of events that match a group's
   * `where` is put into one order. Events with the same values at `by` keep their order among themselves.
   */
  $unordered?: Record<string, { where: OneOrMore<EventPattern>; by?: OneOrMore<string> }>;
  /**
   * Joins the text at `field` across neighbouring events, before redaction, and keeps the first event. The
   * events must agree on the fields in `by`, or without `by` on everything but times and new IDs. `where`
   * limits which events are joined.
   */
  $join?: OneOrMore<{ field: string; where?: OneOrMore<EventPattern>; by?: OneOrMore<string> }>;
}

/**
 * Maps selectors, such as `files[*].size`, to rules. The keys that start with `$` hold rules for the stream
 * as a whole.
 */
export type Rules = StreamRules & {
  [selector: string]: OneOrMore<Rule> | StreamRules[keyof StreamRules];
};

export interface FieldRule {
  steps: Step[];
  action: Kind | 'keep' | 'drop' | 'sort' | RuleFunction;
  /** With the flags `d` and `g`. */
  regex?: RegExp | undefined;
  applies?: EventTest | undefined;
}

export interface CompiledRules {
  /** The most specific first. */
  fields: FieldRule[];
  ignore: EventTest | undefined;
  unordered: { applies: EventTest; by: Reader[] }[];
  join: { applies: EventTest; field: Path; by: Reader[] | undefined }[];
}

/** Checks rules that came from a file. A mistake throws an `InputError`, at the place that `locate` gives. */
export function parseRules(value: unknown, locate?: (path: Path) => Place): Rules {
  compileRules(value ?? {}, [], locate);
  return (value ?? {}) as Rules;
}

export function compileRules(
  rules: unknown,
  presets: readonly string[] = [],
  locate?: (path: Path) => Place,
): CompiledRules {
  let current: Path = [];
  /** Compiles each of one or more entries, and notes which, for the error message. */
  function each<T>(path: Path, value: unknown, compile: (entry: unknown) => T): T[] {
    return listOf(value).map((entry, index) => {
      current = Array.isArray(value) ? [...path, index] : path;
      return compile(entry);
    });
  }

  try {
    if (!isObject(rules)) throw new InputError('rules map selectors to kinds, as in "data.nonce: id".');
    const { $presets, $ignore, $unordered = {}, $join, ...fields } = rules;
    const compileFields = (source: object): FieldRule[] =>
      Object.entries(source)
        .flatMap(([selector, rule]) => each([selector], rule, (entry) => compileField(selector, entry)))
        .sort((a, b) => specificity(b) - specificity(a));
    const chosen = [...listOf(presets).map(presetNamed), ...each(['$presets'], $presets, presetNamed)];
    const ignored = each(['$ignore'], $ignore, compileChoosing);
    current = ['$unordered'];
    if (!isObject($unordered))
      throw new InputError('each group needs a name, as in "workers: { where: … }".');
    return {
      fields: [fields, ...new Set(chosen)].flatMap(compileFields),
      ignore: ignored.length > 0 ? (event) => ignored.some((test) => test(event)) : undefined,
      unordered: Object.entries($unordered).flatMap(([name, group]) =>
        each(['$unordered', name], group, compileGroup),
      ),
      join: each(['$join'], $join, compileJoin),
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const subject = current.length > 0 ? `rule ${nameOfRule(current)}: ` : '';
    throw new InputError(subject + error.reason, locate?.(current));
  }
}

type OneOrMore<T> = T | readonly T[];
type EventTest = (event: unknown) => boolean;
type Reader = (event: unknown) => unknown;

const KINDS = Object.keys(PLACEHOLDERS) as Kind[];
const ACTIONS = [...KINDS, 'keep', 'drop', 'sort'] as const;

/** Such as `$ignore[1]`. The first key is a selector already, so it is shown as the user wrote it. */
function nameOfRule([key, ...within]: Path): string {
  const rest = formatPath(within);
  return rest === '' || rest.startsWith('[') ? `${key}${rest}` : `${key}.${rest}`;
}

function compileField(selector: string, rule: unknown): FieldRule {
  const steps = parseSelector(selector);
  if (typeof rule === 'function') return { steps, action: rule as RuleFunction };
  const isRegex = rule instanceof RegExp || (typeof rule === 'string' && rule[0] === '/');
  const hint =
    selector[0] === '$' ? didYouMean(selector, ['$presets', '$ignore', '$unordered', '$join']) : '';
  if (hint)
    throw new InputError(`there is no such rule for streams.${hint} For a field, write ["${selector}"].`);
  const long = isRegex ? { regex: rule } : isObject(rule) ? rule : { as: rule };
  const {
    regex,
    where,
    as = regex === undefined ? undefined : 'any',
  } = withKeys(long, ['as', 'regex', 'where']);
  return {
    steps,
    action: oneOf(as, regex === undefined ? ACTIONS : [...KINDS, 'drop'], 'kind'),
    regex: regex === undefined ? undefined : compileRegex(regex),
    applies: where === undefined ? undefined : compileChoosing(where),
  };
}

function compileRegex(regex: unknown): RegExp {
  if (typeof regex !== 'string' && !(regex instanceof RegExp))
    throw new InputError('"regex" has to be a string.');
  const [, source = String(regex), flags = ''] = /^\/(.+)\/([dgimsuvy]*)$/s.exec(String(regex)) ?? [];
  try {
    return boundedRegExp(source, `${flags.replace(/[dgy]/g, '')}dg`);
  } catch (error) {
    throw new InputError(`${(error as Error).message}.`);
  }
}

/** An empty pattern matches every event, which in a redaction rule would hide a whole stream by mistake. */
function compileChoosing(where: unknown): EventTest {
  const patterns = listOf(where);
  if (patterns.length === 0) throw new InputError('"where" has to choose events, as in { type: delta }.');
  if (patterns.some((pattern) => isObject(pattern) && Object.keys(pattern).length === 0)) {
    throw new InputError('events are chosen by their fields, as in { type: heartbeat }.');
  }
  return compileCondition(parsePattern(where));
}

function compileGroup(group: unknown): CompiledRules['unordered'][number] {
  const { where, by } = withKeys(group, ['where', 'by']);
  return { applies: compileChoosing(where), by: listOf(by).map(readerOf) };
}

function compileJoin(join: unknown): CompiledRules['join'][number] {
  const { field, where, by } = withKeys(join, ['field', 'where', 'by']);
  const read = readerOf(field);
  const isChosen = where === undefined ? undefined : compileChoosing(where);
  return {
    applies: (event) => typeof read(event) === 'string' && (isChosen?.(event) ?? true),
    field: parseSelector(field as string) as Path,
    by: by === undefined ? undefined : listOf(by).map(readerOf),
  };
}

function readerOf(path: unknown): Reader {
  if (typeof path !== 'string')
    throw new InputError('a field is named by a dotted path, such as delta.text.');
  return pathReader(path);
}

function presetNamed(name: unknown): object {
  return PRESETS[oneOf(name, Object.keys(PRESETS) as Preset[], 'preset')];
}

function oneOf<T extends string>(value: unknown, choices: readonly T[], noun: string): T {
  if (choices.includes(value as T)) return value as T;
  const problem =
    typeof value === 'string'
      ? `"${value}" is not a ${noun}.${didYouMean(value, choices)}`
      : `it needs a ${noun}.`;
  throw new InputError(`${problem} The ${noun}s are ${choices.join(', ')}.`);
}

function withKeys(value: unknown, known: string[]): JsonObject {
  const stray = isObject(value) ? Object.keys(value).find((key) => !known.includes(key)) : undefined;
  if (isObject(value) && stray === undefined) return value;
  const problem =
    stray === undefined ? 'it has to be a map.' : `unknown key "${stray}".${didYouMean(stray, known)}`;
  throw new InputError(`${problem} The keys are ${known.join(', ')}.`);
}

function specificity({ steps, applies }: FieldRule): number {
  const scores = steps.map((step): number =>
    typeof step !== 'object' ? 100 : step.wildcard === '**' ? -2 : 2,
  );
  return scores.reduce((sum, score) => sum + score, applies ? 1 : 0);
}
