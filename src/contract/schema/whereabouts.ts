import { distance } from 'fastest-levenshtein';
import { formatPath, valueAt } from '../../json/selector.js';
import { isObject, type JsonObject } from '../../json/value.js';
import type { Fault } from './causes.js';

/** A sentence about where a missing field went, with its leading space, or nothing. */
export function guessWhereabouts(fault: Fault, declares: (field: string) => boolean): string {
  const [missing, siblings] = [fault.missing!, fault.value as JsonObject];
  const pathOf = (...keys: string[]): string => formatPath([...fault.path, ...keys]);
  const type = valueAt(fault.schema, ['properties', missing, 'type']);
  const unlisted = Object.keys(siblings).filter((key) => !declares(key));
  const fitting = unlisted.filter((key) => !type || [type].flat().some((one) => hasType(siblings[key], one)));
  const wanted = wordsOf(missing);
  const renamed = [
    unlisted.filter((key) => isRespelling(wordsOf(key).join(''), wanted.join(''))),
    fitting.filter((key) => holdsAll(wordsOf(key), wanted) || holdsAll(wanted, wordsOf(key))),
    fitting.filter((key) => synonyms.some((group) => group.includes(key) && group.includes(missing))),
  ].find((names) => names.length === 1)?.[0];
  if (renamed !== undefined) return ` Is ${pathOf(renamed)} its new name?`;
  const home = Object.keys(siblings).find(
    (key) => isObject(siblings[key]) && Object.hasOwn(siblings[key], missing),
  );
  if (home !== undefined) return ` Has it moved to ${pathOf(home, missing)}?`;
  if (fitting.length === 0 || fitting.length > 5) return '';
  return ` The event has ${fitting.map((key) => pathOf(key)).join(', ')}, which the contract doesn't list.`;
}

/** Names that producers use for the same thing. */
const synonyms = [
  ['path', 'file', 'filename'],
  ['dir', 'directory', 'folder', 'cwd'],
  ['message', 'msg', 'text', 'content', 'body'],
  ['timestamp', 'time', 'ts', 'at'],
  ['operation', 'op', 'action'],
  ['status', 'state', 'outcome'],
  ['duration', 'elapsed'],
  ['error', 'err'],
  ['url', 'uri', 'href', 'link'],
  ['ok', 'success'],
];

function hasType(value: unknown, type: unknown): boolean {
  if (type === 'integer') return Number.isInteger(value);
  return type === (value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value);
}

/** Such as `file` and `path` for `filePath` or `file_path`. */
function wordsOf(name: string): string[] {
  return name.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u).flatMap((word) => word.toLowerCase() || []);
}

function holdsAll(words: string[], wanted: string[]): boolean {
  return wanted.length > 0 && wanted.every((word) => words.includes(word));
}

/** Unrelated short names, such as `type` and `time` or `code` and `mode`, are only an edit or two apart. */
function isRespelling(a: string, b: string): boolean {
  const allowed = Math.min(2, Math.floor(Math.min(a.length, b.length) / 4));
  return a[0] === b[0] && Math.abs(a.length - b.length) <= allowed && distance(a, b) <= allowed;
}
