import { canonicalJson } from '../../../json/canonical.js';
import { parseIfJson } from '../../../json/exact.js';
import { append } from '../../../json/lists.js';
import type { DiffOptions } from '../../diff/diff.js';
import { isChunk, readLines } from '../../lines.js';
import { type NdjsonInput, readEvents } from '../../redact/redact.js';
import { type CompiledRules, compileRules } from '../../redact/rules.js';
import type { Located } from '../../redact/stream-rules.js';
import { parseGolden, splitLines } from '../file.js';
import { Kinds } from './kinds.js';
import { learnLayout, matchByLayout } from './layouts.js';
import { Matcher } from './matcher.js';
import { createRuleApplier } from './ruled.js';

/** What one run of a job printed. The options hold the user's rules, and the folders of this run. */
export interface Run {
  stream: NdjsonInput;
  options: DiffOptions;
}

/** A raw event that the user's rules have not left out. */
export interface SeenEvent extends Located {
  /** The event as it is matched: see `createRuleApplier`. */
  ruled: unknown;
}

export type Group = CompiledRules['unordered'][number];

/** Neighbouring events of one `$unordered` group, or one event of none. Only the events of one lane have an order. */
export interface Block<T> {
  group: Group | undefined;
  lanes: T[][];
}

/** Whether the run matches a golden with this text. A malformed stream may throw. */
export function matchesRun(golden: string, run: Run): boolean {
  const { stream, options } = run;
  const matcher = new Matcher(new Kinds(options));
  const isPlain =
    isChunk(stream) &&
    !options.textLines &&
    !options.presets &&
    Object.keys(options.rules ?? {}).length === 0;
  return (
    (isPlain ? matchLines(golden, stream, options, matcher) : matchBlocks(golden, run, matcher)) &&
    matcher.settle()
  );
}

export function eventsOf({ stream, options }: Run): SeenEvent[] {
  const apply = createRuleApplier(rulesOf(options).fields);
  return readEvents(stream, options).map(({ event, line }) => ({ event, line, ruled: apply(event) ?? null }));
}

export function rulesOf({ rules = {}, presets }: DiffOptions): CompiledRules {
  return compileRules(rules, presets);
}

export function blocksOf<T extends { event: unknown }>(events: readonly T[], groups: Group[]): Block<T>[] {
  const blocks: { group: Group | undefined; events: T[] }[] = [];
  for (const one of events) {
    const group = groups.find(({ applies }) => applies(one.event));
    if (group && group === blocks.at(-1)?.group) blocks.at(-1)!.events.push(one);
    else blocks.push({ group, events: [one] });
  }
  return blocks.map(({ group, events: own }) => ({ group, lanes: group ? lanesOf(own, group) : [own] }));
}

function matchLines(
  golden: string,
  stream: string | Uint8Array,
  { file }: DiffOptions,
  matcher: Matcher,
): boolean {
  const lines = splitLines(golden).filter((line) => line[0] === '{' || line.trim() !== '');
  let at = 0;
  let isMatch = true;
  readLines(stream, {
    file,
    exact: true,
    // No golden is ever written from a lone array, so the search for differences can report one.
    allowLoneArray: true,
    shortcut(text) {
      const verdict = isMatch && at < lines.length && matchByLayout(lines[at]!, text, matcher);
      if (verdict === undefined) return false;
      isMatch = verdict;
      at++;
      return true;
    },
    onLine(event) {
      const pattern = isMatch ? parseIfJson(lines[at++] ?? '') : undefined;
      isMatch = pattern !== undefined && matcher.match(pattern, event);
      if (isMatch) learnLayout(pattern, event);
    },
  });
  return isMatch && at === lines.length && at > 0;
}

function matchBlocks(golden: string, run: Run, matcher: Matcher): boolean {
  const lines = parseGolden(golden);
  const events = eventsOf(run);
  if (lines.length !== events.length || lines.length === 0 || lines.some(({ event }) => event === undefined))
    return false;
  let at = 0;
  return blocksOf(events, rulesOf(run.options).unordered).every(({ group, lanes }) => {
    if (!group) return matcher.match(lines[at++]!.event, lanes[0]![0]!.ruled);
    const own = lines.slice(at, (at += lanes.flat().length));
    const seen = lanes.map((lane) => lane.map(({ ruled }) => ruled));
    const expected = lanesOf(own, group).map((lane) => lane.map(({ event }) => event));
    const isClear = expected.length === seen.length;
    return matcher.matchInAnyOrder(
      isClear
        ? expected
        : cutLanes(
            own.map(({ event }) => event),
            seen,
            matcher,
          ),
      seen,
    );
  });
}

function lanesOf<T extends { event: unknown }>(events: T[], { by }: Group): T[][] {
  if (by.length === 0) return events.map((one) => [one]);
  const lanes = new Map<string, T[]>();
  for (const one of events) {
    const key = canonicalJson(by.map((read) => read(one.event)));
    // An ID has its form only where it first appears.
    append(lanes, key.replace(/(<ID_\d+):[a-z]+>/g, '$1>'), one);
  }
  return [...lanes.values()];
}

/** Lanes that `by: pid` tells apart all have `<PID>` in a golden. There, each lane's events stand together. */
function cutLanes(patterns: unknown[], lanes: unknown[][], matcher: Matcher): unknown[][] {
  const left = lanes.toSorted((a, b) => b.length - a.length);
  const cuts: unknown[][] = [];
  for (let at = 0; at < patterns.length;) {
    const found = left.findIndex((lane) => matcher.fits(patterns.slice(at, at + lane.length), lane));
    if (found === -1) return [];
    cuts.push(patterns.slice(at, (at += left.splice(found, 1)[0]!.length)));
  }
  return cuts;
}
