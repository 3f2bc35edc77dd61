import { isDeepStrictEqual } from 'node:util';
import { tolerate } from '../host/tolerate.js';
import { listOf } from '../json/lists.js';
import { fieldPath, formatPath, type Path, valueAt } from '../json/selector.js';
import { ExactNumber, isObject } from '../json/value.js';
import { InputError } from '../messages/input-error.js';

/**
 * Chooses events by their fields, as in `{ type: 'log' }`. Fields may be dotted or nested, and all of them
 * must match. A list is a choice, and `*` in a string is any text. `{ exists: true }` asks whether the field
 * is there, and `{ equals: VALUE }` takes a value literally.
 */
export type EventPattern = { [field: string]: Wanted };

type Wanted = string | number | boolean | null | undefined | EventPattern | readonly Wanted[];

/** A parsed pattern. Nested and dotted spellings of a field give the same condition. */
export type Condition = { kind: 'all' | 'any'; parts: Condition[] } | FieldTest;

/** `list` is the list that the test was a choice in. A field that holds that very array passes too. */
type FieldTest = { path: Path; list?: unknown[] } & (
  | { kind: 'present' | 'absent' | 'object' }
  | { kind: 'glob'; glob: string }
  | { kind: 'equals'; value: unknown }
);

/** Parses a pattern, or a list of them as a choice. An empty pattern matches every event. */
export function parsePattern(patterns: unknown): Condition {
  const choices = listOf(patterns);
  if (choices.length === 0 || !choices.every(isMapping)) {
    throw new InputError('events are chosen by their fields, as in { type: heartbeat }.');
  }
  const parts = choices.map((pattern) => parseFields(pattern, []));
  return group('any', parts);
}

export function compileCondition(condition: Condition): (event: unknown) => boolean {
  if ('parts' in condition) {
    const tests = condition.parts.map(compileCondition);
    if (condition.kind === 'all') return (event) => tests.every((test) => test(event));
    return (event) => tests.some((test) => test(event));
  }
  const read = readerOf(condition.path);
  return (event) => {
    const value = read(event);
    return passes(condition, value) || (Array.isArray(value) && isEqual(value, condition.list));
  };
}

/** The terms that must all hold, in words, such as `level "error" or "fatal"`. `quote` marks up paths and values. */
export function spellCondition(condition: Condition, quote = (text: string): string => text): string[] {
  if (!('parts' in condition)) return [`${quote(formatPath(condition.path))} ${spellTest(condition, quote)}`];
  const { kind, parts } = condition;
  if (kind === 'all') return parts.flatMap((part) => spellCondition(part, quote));
  if (isAboutOneField(condition)) {
    const tests = testsIn(condition);
    return [
      `${quote(formatPath(tests[0]!.path))} ${tests.map((test) => spellTest(test, quote)).join(' or ')}`,
    ];
  }
  const choices = parts.map((part) => spellCondition(part, quote).join(' and ') || 'any fields');
  return [`either (${choices.join(') or (')})`];
}

export function testsIn(condition: Condition): FieldTest[] {
  return 'parts' in condition ? condition.parts.flatMap(testsIn) : [condition];
}

/** Whether the condition is one test, or a choice between tests of the same field. */
export function isAboutOneField(condition: Condition): boolean {
  if (!('parts' in condition)) return true;
  const paths = condition.parts.map((part) => ('path' in part ? formatPath(part.path) : undefined));
  return condition.kind === 'any' && paths.every((path) => path !== undefined && path === paths[0]);
}

/** Whether a field's value, which is `undefined` if the field is missing, passes a test. */
export function passes(test: FieldTest, value: unknown): boolean {
  if (test.kind === 'equals') return isEqual(value, test.value);
  if (test.kind === 'glob') return typeof value === 'string' && matchesGlob(test.glob, value);
  return test.kind === 'object' ? isObject(value) : (value !== undefined) === (test.kind === 'present');
}

/** `*` is any text. Taking the first match of each part is always right, so no input makes the search slow. */
export function matchesGlob(glob: string, text: string): boolean {
  if (!glob.includes('*')) return glob === text;
  const [first = '', ...middle] = glob.split('*');
  const last = middle.pop()!;
  let at = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

function parseFields(fields: object, parent: Path): Condition {
  const parts = Object.entries(fields).map(([key, wanted]) => {
    const path = [...parent, ...(parent.length === 0 ? fieldPath(key) : nestedPath(key))];
    if (!Array.isArray(wanted) || wanted.length === 0) return parseChoice(wanted, path);
    const choices = wanted.map((choice) => ({ ...parseChoice(choice, path), list: wanted }));
    return group('any', choices);
  });
  return group('all', parts);
}

/** A nested map often mirrors the data, so a key that is no path, such as `*.ts`, stands for itself. */
function nestedPath(key: string): Path {
  return tolerate(() => fieldPath(key)) ?? [key];
}

function parseChoice(wanted: unknown, path: Path): Condition {
  if (wanted === undefined) return { kind: 'absent', path };
  if (wanted === '*') return { kind: 'present', path };
  if (typeof wanted === 'string' && wanted.includes('*')) return { kind: 'glob', path, glob: wanted };
  if (wanted === null || Array.isArray(wanted) || ['string', 'number', 'boolean'].includes(typeof wanted)) {
    return { kind: 'equals', path, value: wanted };
  }
  const name = formatPath(path);
  if (!isMapping(wanted))
    throw new InputError(`"${name}" needs a JSON value. For any text, write * in a string.`);
  const keys = Object.keys(wanted);
  if (keys.length === 0) return { kind: 'object', path };
  if (keys.join() === 'equals') return { kind: 'equals', path, value: wanted.equals };
  if (keys.join() !== 'exists') return parseFields(wanted, path);
  if (typeof wanted.exists === 'boolean') return { kind: wanted.exists ? 'present' : 'absent', path };
  throw new InputError(`"exists" is true or false. For a field of that name, write "${name}.exists".`);
}

/** A RegExp or a Date has no fields, so as a map it would match far too much. */
function isMapping(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === '[object Object]';
}

function group(kind: 'all' | 'any', members: Condition[]): Condition {
  const parts = members.flatMap((part) => ('parts' in part && part.kind === kind ? part.parts : [part]));
  return parts.length === 1 ? parts[0]! : { kind, parts };
}

/** Loggers write flat keys such as `"log.level"` at any depth, so neighbouring steps may be one key. */
function readerOf(path: Path): (value: unknown) => unknown {
  if (path.length === 1) return (value) => valueAt(value, path);
  const keys = path.map((step, end) => [end === 0 ? step : formatPath(path.slice(0, end + 1))]);
  const rests: ReturnType<typeof readerOf>[] = [];
  return (value) => {
    for (const [end, key] of keys.entries()) {
      let found = valueAt(value, key);
      if (found !== undefined && end < path.length - 1)
        found = (rests[end] ??= readerOf(path.slice(end + 1)))(found);
      if (found !== undefined) return found;
    }
    return undefined;
  };
}

/** Numbers compare as doubles, since that is all that a pattern can hold. As in JSON, -0 is 0. */
function isEqual(value: unknown, wanted: unknown): boolean {
  if (value instanceof ExactNumber) return Number(value.text) === wanted;
  if (typeof value !== 'object' || typeof wanted !== 'object' || !value || !wanted) return value === wanted;
  return (
    Array.isArray(value) === Array.isArray(wanted) &&
    isDeepStrictEqual(Object.keys(value).sort(), Object.keys(wanted).sort()) &&
    Object.entries(value).every(([key, member]) => isEqual(member, valueAt(wanted, [key])))
  );
}

function spellTest(test: FieldTest, quote: (text: string) => string): string {
  if (test.kind === 'equals') return quote(JSON.stringify(test.value));
  if (test.kind === 'glob') return `like ${quote(JSON.stringify(test.glob))}`;
  return test.kind === 'object' ? 'an object' : test.kind;
}
