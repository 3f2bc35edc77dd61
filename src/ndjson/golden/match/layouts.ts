import { parseNumber } from '../../../json/exact.js';
import { escapeRegExp } from '../../../json/regex.js';
import { isObject } from '../../../json/value.js';
import { isTemplate } from '../placeholders.js';
import type { Matcher } from './matcher.js';

/**
 * The fast lane. Most lines repeat the keys of an earlier one, so each recurring layout gets two regexes, which
 * capture the values of a stream's line and of a golden's. Equal values then match with neither line being parsed.
 * Gives `undefined` if no layout fits both lines.
 */
export function matchByLayout(golden: string, line: string, matcher: Matcher): boolean | undefined {
  if (line.length > MAX_LINE || golden.length > MAX_LINE) return undefined;
  const { followers } = previous;
  for (let at = 0; at < followers.length; at++) {
    const layout = followers[at]!;
    const seen = layout.ofStream!.exec(line);
    const expected = seen && layout.ofGolden!.exec(golden);
    if (!expected) continue;
    if (at > 0) [followers[at - 1], followers[at]] = [layout, followers[at - 1]!];
    previous = layout;
    return matchLeaves(layout.leaves, expected, seen, matcher);
  }
  return undefined;
}

/** Notes the layout of a pair of parsed lines that matched. */
export function learnLayout(pattern: unknown, event: unknown): void {
  if (linesToSkip-- > 0) return;
  // More and more lines are skipped, in case no layout repeats.
  linesToSkip = Math.min(lessons++ >> 7, 100);
  const plan = planFor(pattern, event);
  if (!plan) return;
  const name = plan.ofStream + plan.ofGolden;
  if (layouts.size === MAX_LAYOUTS && !layouts.has(name)) layouts.clear();
  let layout = layouts.get(name);
  if (!layout) layouts.set(name, (layout = { sightings: 0, leaves: plan.leaves, followers: [] }));
  if (++layout.sightings < 4) return;
  layout.ofStream ??= new RegExp(`^${plan.ofStream}$`);
  layout.ofGolden ??= new RegExp(`^${plan.ofGolden}$`);
  const { followers } = previous;
  if (!followers.includes(layout)) followers[Math.min(followers.length, MAX_FOLLOWERS - 1)] = layout;
  previous = layout;
}

interface Layout {
  sightings: number;
  ofStream?: RegExp;
  ofGolden?: RegExp;
  /** In the golden's order. */
  leaves: Leaf[];
  /** The layouts that have come next, the likeliest first. */
  followers: Layout[];
}

interface Leaf {
  key: string;
  /** The number of its group in the stream's regex. */
  group: number;
  isTextInGolden: boolean;
  isTextInStream: boolean;
}

const MAX_LINE = 32_000;
const MAX_LAYOUTS = 500;
const MAX_FOLLOWERS = 12;
const MAX_VALUES = 200;
const STRING = String.raw`"([^"\\\0-\x1f]*(?:\\(?:["\\/bfnrt]|u[\dA-Fa-f]{4})[^"\\\0-\x1f]*)*)"`;
const OTHER_SCALAR = String.raw`(-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false|null)`;

// A layout holds only keys, and the goldens of one project share most of theirs, so layouts outlast a comparison.
const layouts = new Map<string, Layout>();
let previous: Pick<Layout, 'followers'> = { followers: [] };
let linesToSkip = 0;
let lessons = 0;

function matchLeaves(leaves: Leaf[], expected: string[], seen: string[], matcher: Matcher): boolean {
  for (let at = 0; at < leaves.length; at++) {
    const { key, group, isTextInGolden, isTextInStream } = leaves[at]!;
    const [ours, theirs] = [expected[at + 1]!, seen[group]!];
    if (ours === theirs && isTextInGolden === isTextInStream && !ours.includes('<')) continue;
    if (!matcher.match(parse(ours, isTextInGolden), parse(theirs, isTextInStream), key)) return false;
  }
  return true;
}

function parse(text: string, isText: boolean): unknown {
  if (isText) return text.includes('\\') ? JSON.parse(`"${text}"`) : text;
  return text[0]! > '9' ? JSON.parse(text) : parseNumber(text);
}

/** The sources of the two regexes, or `undefined` unless both lines have the same plain keys. */
function planFor(
  pattern: unknown,
  event: unknown,
): { ofStream: string; ofGolden: string; leaves: Leaf[] } | undefined {
  const [ours, theirs] = [outline(pattern), outline(event)];
  if (!ours || !theirs || !isObject(event) || ours.leaves.size !== theirs.leaves.size) return undefined;
  const groups = [...theirs.leaves.keys()];
  const leaves: Leaf[] = [];
  for (const [path, { key, isText }] of ours.leaves) {
    const other = theirs.leaves.get(path);
    if (!other) return undefined;
    leaves.push({
      key,
      group: groups.indexOf(path) + 1,
      isTextInGolden: isText,
      isTextInStream: other.isText,
    });
  }
  return ours.empties === theirs.empties
    ? { ofStream: theirs.source, ofGolden: ours.source, leaves }
    : undefined;
}

interface Outline {
  source: string;
  /** By path, in the order of their groups. */
  leaves: Map<string, { key: string; isText: boolean }>;
  /** The paths of its empty objects and arrays. */
  empties: string;
}

function outline(event: unknown): Outline | undefined {
  const leaves: Outline['leaves'] = new Map();
  const empties: string[] = [];
  let budget = MAX_VALUES;
  function visit(value: unknown, path: string, key: string): string {
    if (--budget < 0) return '';
    const isList = Array.isArray(value);
    if (!isList && !isObject(value)) {
      leaves.set(path, { key, isText: typeof value === 'string' });
      return typeof value === 'string' ? STRING : OTHER_SCALAR;
    }
    const members = Object.entries(value).map(([name, member]) => {
      if (isList) return visit(member, `${path}[${name}]`, key);
      if (isTemplate(name) || name.includes('<DUPLICATE_')) budget = 0;
      const label = JSON.stringify(name);
      return `${escapeRegExp(label)}: ?${visit(member, path + label, name)}`;
    });
    const [open, close] = isList ? '[]' : '{}';
    if (members.length === 0) empties.push(path + open);
    return `\\${open}${members.join(', ?')}\\${close}`;
  }
  const source = visit(event, '', '');
  return budget < 0 ? undefined : { source, leaves, empties: empties.sort().join() };
}
