import { canonicalJson } from '../../../json/canonical.js';
import { escapeRegExp } from '../../../json/regex.js';
import { isObject } from '../../../json/value.js';
import {
  addFollower,
  IN_STRING,
  MAX_LINE,
  MAX_VALUES,
  OTHER_SCALAR,
  parseScalar,
  usualOr,
} from '../../layout-parts.js';
import { isTemplate, parseTemplate, type Template } from '../placeholders.js';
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
    const seen = layout.ofStream.exec(line);
    const expected = seen && layout.ofGolden.exec(golden);
    if (!expected) continue;
    if (at > 0) [followers[at - 1], followers[at]] = [layout, followers[at - 1]!];
    previous = layout;
    return matchLeaves(layout.leaves, expected, seen, matcher);
  }
  return undefined;
}

/** Notes the layout of a pair of parsed lines that matched. */
export function learnLayout(pattern: unknown, event: unknown): void {
  if (linesToSkip-- > 0 || !isObject(event)) return;
  // More and more lines are skipped, in case no layout repeats.
  linesToSkip = Math.min(lessons++ >> 7, 100);
  const [ours, theirs] = [outline(pattern), outline(event)];
  if (!ours || !theirs || ours.paths !== theirs.paths) return;
  const name = ours.source + theirs.source;
  let layout = layouts.get(name) ?? 0;
  if (typeof layout === 'number') {
    if (layouts.size === MAX_LAYOUTS) layouts.clear();
    layouts.set(name, (layout = layout < 3 ? layout + 1 : compile(ours, theirs)));
    if (typeof layout === 'number') return;
  }
  addFollower(previous.followers, layout);
  previous = layout;
}

interface Layout {
  ofStream: RegExp;
  ofGolden: RegExp;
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
  /** What the golden had here when the layout was compiled. A regex does not capture this text. */
  usual: string;
  /** Set if that is a string with placeholders. */
  template: Template | undefined;
}

const MAX_LAYOUTS = 500;
const MAX_USUAL = 60;
const STRING = `"(${IN_STRING})"`;

// The goldens of one project share most of their layouts, so these outlast a comparison. A number counts sightings.
const layouts = new Map<string, Layout | number>();
let previous: Pick<Layout, 'followers'> = { followers: [] };
let linesToSkip = 0;
let lessons = 0;

function matchLeaves(
  leaves: Leaf[],
  expected: (string | undefined)[],
  seen: (string | undefined)[],
  matcher: Matcher,
): boolean {
  for (let at = 0; at < leaves.length; at++) {
    const leaf = leaves[at]!;
    const ours = expected[at + 1];
    const theirs = seen[leaf.group];
    if (
      ours === theirs &&
      (ours === undefined || (leaf.isTextInGolden === leaf.isTextInStream && !ours.includes('<')))
    )
      continue;
    const value = parse(theirs ?? leaf.usual, leaf.isTextInStream);
    const isMatch =
      ours === undefined && leaf.template
        ? matcher.matchTemplate(leaf.template, leaf.usual, value, leaf.key)
        : matcher.match(parse(ours ?? leaf.usual, leaf.isTextInGolden), value, leaf.key);
    if (!isMatch) return false;
  }
  return true;
}

function parse(text: string, isText: boolean): unknown {
  if (!isText) return parseScalar(text);
  return text.includes('\\') ? JSON.parse(`"${text}"`) : text;
}

function compile(ours: Outline, theirs: Outline): Layout {
  const groups = [...theirs.leaves.keys()];
  const [inGolden, inStream] = [[] as string[], [] as string[]];
  const leaves = Array.from(ours.leaves, ([path, { key, value }]): Leaf => {
    const [at, seen] = [groups.indexOf(path), theirs.leaves.get(path)!.value];
    const [isTextInGolden, isTextInStream] = [typeof value === 'string', typeof seen === 'string'];
    const json = canonicalJson(value);
    const usual = isTextInGolden ? json.slice(1, -1) : json;
    const hasUsual = usual.length <= MAX_USUAL && !usual.includes('\\');
    const template = hasUsual && usual.includes('<') ? parseTemplate(usual) : undefined;
    inGolden.push(sourceOf(isTextInGolden, hasUsual && json));
    inStream[at] = sourceOf(isTextInStream, hasUsual && !template && value === seen && json);
    return { key, group: at + 1, isTextInGolden, isTextInStream, usual, template };
  });
  const toRegex = ({ source }: Outline, values: string[]): RegExp =>
    new RegExp(`^${source.replace(/[\0\x01]/g, () => values.shift()!)}$`);
  return { ofGolden: toRegex(ours, inGolden), ofStream: toRegex(theirs, inStream), leaves, followers: [] };
}

function sourceOf(isText: boolean, usual: string | false): string {
  const any = isText ? STRING : OTHER_SCALAR;
  return usual ? usualOr(usual, any) : any;
}

interface Outline {
  /** Regex source, with `\0` for each string and `\x01` for each other value. */
  source: string;
  /** By path, in the order of the line. */
  leaves: Map<string, { key: string; value: unknown }>;
  /** The same for two lines that have the same keys and items. */
  paths: string;
}

/** Gives `undefined` for a line with too many values, or with a key that is more than its text. */
function outline(event: unknown): Outline | undefined {
  const leaves: Outline['leaves'] = new Map();
  const paths: string[] = [];
  let budget = MAX_VALUES;
  function visit(value: unknown, path: string, key: string): string {
    if (--budget < 0) return '';
    const isList = Array.isArray(value);
    if (!isList && !isObject(value)) {
      leaves.set(path, { key, value });
      paths.push(path);
      return typeof value === 'string' ? '\0' : '\x01';
    }
    const members = Object.entries(value).map(([name, member]) => {
      if (isList) return visit(member, `${path}[${name}]`, key);
      if (isTemplate(name) || name.includes('<DUPLICATE_')) budget = -1;
      const label = JSON.stringify(name);
      return `${escapeRegExp(label)}: ?${visit(member, path + label, name)}`;
    });
    const [open, close] = isList ? '[]' : '{}';
    paths.push(path + open);
    return `\\${open}${members.join(', ?')}\\${close}`;
  }
  const source = visit(event, '', '');
  return budget < 0 ? undefined : { source, leaves, paths: paths.sort().join('\n') };
}
