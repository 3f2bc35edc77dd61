import { append } from '../../json/lists.js';
import { escapeRegExp } from '../../json/regex.js';
import { isPlaceholder, PLACEHOLDER } from '../redact/numbering.js';
import type { Kind } from '../redact/rules.js';
import type { Span } from './spans.js';

export interface Sighting {
  span: Span;
  sample: [string, string];
}

export interface TextPattern {
  rule: { regex: string; as: Kind };
  ifNoId: Kind | undefined;
  sample: [string, string];
}

/**
 * Regexes for the varying parts of a field's strings. Each part is found by the words next to it: the fewest
 * that leave the strings in `stable` alone, so that the rule also fits similar text in a later run.
 */
export function proposePatterns(sightings: Sighting[], stable: string[]): TextPattern[] {
  const byPunctuation = groupByContext(sightings, 0);
  return byPunctuation.flatMap((alike) => {
    const groups = groupByContext(alike, 1);
    // Next to many different words, or in brackets as test runners print it, the value's own form is the clue.
    const isBracketed = alike.every(({ span }) => span.kind === 'duration' && /[([]$/.test(span.before));
    if (isBracketed || (groups.length > MAX_CONTEXTS && isAnchored(alike[0]!.span)))
      return [toPattern(alike, 0)];
    return groups.slice(0, MAX_PATTERNS).flatMap((group) => narrowest(group, stable.slice(0, 2000)));
  });
}

const MAX_CONTEXTS = 8;
const MAX_PATTERNS = 200;
const WORD_OR_CHARACTER = /<[A-Z][A-Z\d_]*>|\w+|[^]/g;

function narrowest(group: Sighting[], stable: string[]): TextPattern[] {
  const countHits = (patterns: TextPattern[]): number => {
    const regexes = patterns.map(({ rule }) => new RegExp(rule.regex));
    return stable.filter((text) => regexes.some((regex) => regex.test(text))).length;
  };
  let best = [toPattern(group, 1)];
  for (const words of [2, 4, 12]) {
    const hits = countHits(best);
    const groups = hits === 0 ? [] : groupByContext(group, words);
    if (groups.length === 0 || groups.length > MAX_CONTEXTS) break;
    const wider = groups.map((one) => toPattern(one, words));
    if (countHits(wider) < hits) best = wider;
  }
  // Words that are the same in most such places, and different in a few, have really changed.
  return best[0]!.rule.as === 'string' && countHits(best) > group.length ? [] : best;
}

function groupByContext(sightings: Sighting[], words: number): Sighting[][] {
  const groups = new Map<string, Sighting[]>();
  let previous: Span | undefined;
  let context = '';
  for (const one of sightings) {
    const { before, after, kind, isFirst, isLast } = one.span;
    const isRepeat =
      previous?.before === before &&
      previous.after === after &&
      previous.isFirst === isFirst &&
      previous.isLast === isLast;
    if (!isRepeat) context = contextOf((previous = one.span), words).join('\0');
    append(groups, `${kind === 'duration'}${context}`, one);
  }
  return [...groups.values()];
}

function isAnchored(span: Span): boolean {
  return span.kind !== 'string' && (span.kind !== 'number' || contextOf(span, 0).join('').trim() !== '');
}

/** Regex source for the text on each side, up to so many words. Letters that touch the value always count. */
function contextOf({ before, after, isFirst, isLast }: Span, words: number): [string, string] {
  const take = (tokens: string[]): string[] => {
    const isWord = (token: string | undefined): boolean => /\w/.test(token ?? '');
    let left = words + (isWord(tokens[0]) ? 1 : 0);
    const end = tokens.findIndex((token, at) => (isWord(token) && left-- === 0) || (words === 0 && at === 2));
    const taken = end === -1 ? tokens : tokens.slice(0, end);
    // What follows the last word adds nothing, unless it leads to the end of the string.
    const last = words === 0 ? (isWord(taken[0]) ? 1 : 0) : taken.findLastIndex(isWord);
    return end === -1 && words > 0 ? taken : taken.slice(0, last + 1);
  };
  const reach = 20 + 40 * words;
  const left = take((before.slice(-reach).match(WORD_OR_CHARACTER) ?? []).reverse())
    .reverse()
    .join('');
  const right = take(after.slice(0, reach).match(WORD_OR_CHARACTER) ?? []).join('');
  const edge = (context: string, whole: string, isEnd: boolean, anchor: string, isWord: boolean): string => {
    if (context === whole) return isEnd && (words > 0 || context === '') ? anchor : '';
    return isWord && context.length < reach ? '\\b' : '';
  };
  const start = edge(left, before, isFirst, '^', /^\w/.test(left));
  const end = edge(right, after, isLast, '$', /\w$/.test(right));
  return [start + toSource(left), toSource(right) + end];
}

/** Any placeholder stands for any other, since a later run may have more IDs or a name for its folder. */
function toSource(literal: string): string {
  return escapeRegExp(literal)
    .replaceAll('\\/', '/')
    .replace(/[\0-\x07\t-\x1f]/g, (control) => JSON.stringify(control).slice(1, -1))
    .replace(PLACEHOLDER, '<\\w+>');
}

function toPattern(group: Sighting[], words: number): TextPattern {
  const { span, sample } = group[0]!;
  const kinds = new Set(group.map((one) => one.span.kind));
  const as = kinds.size === 1 ? span.kind : kinds.has('id') ? 'id' : 'string';
  const values = group.flatMap((one) => one.span.values).filter((value) => !isPlaceholder(value));
  const [left, right] = contextOf(span, words);
  const regex = `${left}(${shapeOf(values, as)})${right}`;
  return { rule: { regex, as }, ifNoId: as === 'id' ? 'string' : undefined, sample };
}

/** The narrowest class that holds the values, and that values like them in a later run will fit too. */
function shapeOf(values: string[], kind: Kind): string {
  const all = (pattern: RegExp): boolean => values.every((value) => pattern.test(value));
  if (kind === 'duration') {
    const [hours, space] = [all(/^[\d.]+\D+$/) ? '' : '(?:\\d+[hm]){0,2}', all(/^\S+$/) ? '' : ' ?'];
    return String.raw`${hours}\d+(?:\.\d+)?${space}[nuµμm]?s`;
  }
  if (all(/^\d+$/)) return String.raw`\d+`;
  if (kind === 'number') return String.raw`\d+(?:\.\d+)?${all(/^[\d.]+$/) ? '' : '(?:e[-+]?\\d+)?'}`;
  const longest = values.reduce((most, value) => Math.max(most, value.length), 0);
  const isFixed = kind === 'id' && values.every((value) => value.length === longest);
  if (isFixed && longest >= 16 && all(/^[\da-f]+$/)) return String.raw`[\da-f]{${longest}}`;
  if (all(/^\w{1,16}$/)) return isFixed && longest <= 8 ? String.raw`\w{${longest}}` : String.raw`\w{1,64}`;
  const count = `{1,${Math.max(200, 4 * longest)}}`;
  if (all(/^[\w-]+$/)) return String.raw`[\w-]${count}`;
  return all(/^\S+$/) ? String.raw`\S${count}?` : `${all(/^.*$/) ? '.' : '[^]'}${count}?`;
}
