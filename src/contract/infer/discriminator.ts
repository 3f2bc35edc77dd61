import { wordsOf } from '../../json/words.js';
import { append } from '../../json/lists.js';
import { fieldPath, formatPath } from '../../json/selector.js';
import { isObject, type JsonObject } from '../../json/value.js';
import { createEventNamer, isNamePart } from '../../ndjson/event-name.js';
import { isSecretKey } from '../../secrets/names.js';
import type { EventValue } from '../check/occurrence.js';
import { startsAtItem } from '../document/event-name.js';
import { isLabel, type StabilityTest } from './words.js';

/** The paths whose values best name these events. Some events may be left without a name. */
export function findDiscriminator(events: readonly JsonObject[], isStable: StabilityTest): string[] {
  const shapes = events.map((event) => shapeOf(event, 1));
  const candidates = candidatesOf(events).filter((candidate) => isPlausible(candidate, isStable));
  const chosen: Candidate[] = [];
  const names = (): string[] => events.map(createEventNamer(chosen.map(({ path }) => path)));

  // One field for most streams; more where lines of different origins are mixed.
  for (let unnamed = [...events.keys()]; unnamed.length > 0 && chosen.length < maxPaths;) {
    const scored = candidates.map((candidate) => ({ candidate, score: scoreOf(candidate, unnamed, shapes) }));
    const best = scored.reduce((a, b) => (b.score > a.score ? b : a), scored[0]!);
    if (!best || best.score === -Infinity) break;
    chosen.push(best.candidate);
    unnamed = unnamed.filter((at) => !best.candidate.values.has(at));
  }
  for (const candidate of candidates) {
    if (chosen.length === 0 || chosen.length >= maxPaths || chosen.includes(candidate)) continue;
    if (candidate.rank >= 3 && refines(candidate, names(), shapes)) chosen.push(candidate);
  }
  return chosen.sort((a, b) => Number(a.isNested) - Number(b.isNested)).map(({ path }) => path);
}

/** Whether a path is a top-level key that suggests that it names events, as `type` does. */
export function isSuggestive(path: string): boolean {
  return fieldPath(path).length === 1 && ranks.some(([pattern]) => pattern.test(wordsOf(path)));
}

/** Calls `visit` for each text, number or boolean that is at most `depth` objects down. */
export function visitLeaves(
  object: EventValue,
  depth: number,
  visit: (path: string, key: string, value: string | number | boolean) => void,
  prefix = '',
): void {
  for (const [key, value] of Object.entries(object)) {
    const step = formatPath([Array.isArray(object) ? Number(key) : key]);
    const path = prefix && !step.startsWith('[') ? `${prefix}.${step}` : prefix + step;
    if (isNamePart(value)) visit(path, key, value);
    else if (depth > 0 && isObject(value)) visitLeaves(value, depth - 1, visit, path);
  }
}

const maxPaths = 4;

interface Candidate {
  path: string;
  words: string;
  isNested: boolean;
  /** How strongly the key suggests that it names events. */
  rank: number;
  /** By the event's position in the sample. */
  values: Map<number, string | number | boolean>;
}

const ranks: [RegExp, number][] = [
  [/^(?:(?:event|message|msg|record) )?type$|^event(?: name)?$/, 4],
  [/^(?:kind|evt|sub ?type|event kind)$/, 3],
  [/^(?:action|reason|op|method|cmd|command|tag|topic)$|\b(?:type|kind|event)$/, 2],
  [/\b(?:level|levelname|severity|lvl)$/, 1],
];

function candidatesOf(events: readonly JsonObject[]): Candidate[] {
  const byPath = new Map<string, Candidate>();
  events.forEach((event, at) =>
    visitLeaves(event, 2, (path, key, value) => {
      let candidate = byPath.get(path);
      if (!candidate) {
        if (byPath.size >= 5000 && !Object.hasOwn(event, key)) return;
        const words = isSecretKey(key) ? 'secret' : wordsOf(key);
        const rank = ranks.find(([pattern]) => pattern.test(words))?.[1] ?? 0;
        candidate = { path, words, isNested: event[key] !== value, rank, values: new Map() };
        byPath.set(path, candidate);
      }
      candidate.values.set(at, value);
    }),
  );
  return [...byPath.values()];
}

function isPlausible({ path, words, rank, values }: Candidate, isStable: StabilityTest): boolean {
  // A contract reads a first step such as `0` as an array's item.
  if (startsAtItem(fieldPath(path))) return false;
  const distinct = new Set(values.values());
  if (rank === 0 && /\b(?:ids?|uuid|secret|token|host|hostname|user|path|file|url)$/.test(words))
    return false;
  if (distinct.size > (rank >= 3 ? 1000 : 100)) return false;
  // If the key does not suggest names and its values never repeat, the field holds data and names no events.
  if (rank === 0 && distinct.size > 5 && distinct.size > values.size / 2) return false;
  // One odd value does not disqualify a key that suggests names.
  const labels = [...values.values()].filter((value) => typeof value === 'string' && isLabel(value)).length;
  const isLenient = rank >= 3 || (rank > 0 && labels >= 0.8 * values.size);
  const fits = (value: string | number | boolean): boolean => {
    if (typeof value !== 'string') return rank > 0 && !/\.|\d{6}/.test(String(value));
    return (isLenient ? value.length <= 100 && value.trim() !== '' : isLabel(value)) && isStable(value);
  };
  return [...distinct].every(fits) && isStable(path);
}

function scoreOf({ rank, isNested, values }: Candidate, among: number[], shapes: string[]): number {
  const covered = among.filter((at) => values.has(at));
  if (covered.length === 0) return -Infinity;
  const groups = groupBy(covered, (at) => values.get(at));
  // Events of one name have much the same fields, so a good discriminator predicts them.
  const gain = Math.max(0, agreement(groups, shapes) - agreement([covered], shapes));
  const isConstant = groups.length === 1 && covered.length > 1;
  // A top-level `type` leads, even where a nested field tells more: that one then refines it.
  const standing = isNested ? rank - 1.5 : rank >= 3 ? rank + 3 : rank;
  return (10 * covered.length) / among.length + standing + 4 * gain - (isConstant ? 0.5 : 0);
}

/** Whether a second field tells apart events that the first gives one name, as `subtype` does. */
function refines({ words, isNested, values }: Candidate, names: string[], shapes: string[]): boolean {
  if (/^sub ?type$/.test(words) ? !isNested : words === 'event') return true;
  const groups = groupBy([...names.keys()], (at) => names[at]).filter((all) =>
    all.some((at) => values.has(at)),
  );
  if (!groups.every((all) => all.every((at) => values.has(at)))) return false;
  return groups.some((all) => {
    const parts = groupBy(all, (at) => values.get(at));
    const forms = parts.map((part) => new Set(part.map((at) => shapes[at])));
    const isOwn = (shape: string | undefined): boolean =>
      forms.filter((other) => other.has(shape)).length === 1;
    return parts.length > 1 && forms.some((form) => [...form].every(isOwn));
  });
}

/** The chance that two events of one group have the same fields. */
function agreement(groups: number[][], shapes: string[]): number {
  const pairs = (members: unknown[]): number => members.length * (members.length - 1);
  const all = groups.reduce((sum, group) => sum + pairs(group), 0);
  const alike = groups
    .flatMap((group) => groupBy(group, (at) => shapes[at]))
    .reduce((sum, same) => sum + pairs(same), 0);
  return all === 0 ? 0 : alike / all;
}

function shapeOf(object: JsonObject, depth: number): string {
  const keys = Object.keys(object).sort();
  return keys
    .map((key) => (depth > 0 && isObject(object[key]) ? `${key}{${shapeOf(object[key], depth - 1)}}` : key))
    .join();
}

function groupBy(items: number[], keyOf: (item: number) => unknown): number[][] {
  const groups = new Map<unknown, number[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return [...groups.values()];
}
