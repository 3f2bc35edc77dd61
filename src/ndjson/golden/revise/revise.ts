import { canonicalJson } from '../../../json/canonical.js';
import { createEventNamer, USUAL_DISCRIMINATOR } from '../../event-name.js';
import type { Draft } from '../accept/draft.js';
import type { ReadRun } from '../accept/drafter.js';
import { type GoldenLine, joinLines, parseGolden } from '../file.js';
import { Matcher } from '../match/matcher.js';
import { rulesOf, type SeenEvent } from '../match/run.js';
import { Merger } from './merge.js';
import { type Pairing, pairEvents } from './pair.js';
import { Speller } from './speller.js';

/** The golden with as few lines changed as will make it match every run. `drafts` are by the first run's events. */
export function reviseGolden(stored: string, runs: ReadRun[], drafts: Map<SeenEvent, Draft>): string {
  const lines = parseGolden(stored).filter(({ event }) => event !== undefined);
  const draftOf = (event: SeenEvent): Draft => drafts.get(event)!;
  const pairing = pairWithRun(lines, { ...runs[0]!, events: [...drafts.keys()] }, draftOf);
  const matchers = runs.map(({ kinds }, run) =>
    bindIds(new Matcher(kinds), pairing, (event) => draftOf(event).values[run]),
  );
  const merger = new Merger(matchers, true);
  const merged = pairing.events.map((event) => {
    const line = pairing.lineOf.get(event);
    return { event, line, ...(line && merger.merge(line.event, draftOf(event))) };
  });
  const speller = new Speller(matchers, stored);
  const revised = merged.map(({ event, line, mismatches, revision }) =>
    line && mismatches!.length === 0
      ? line
      : {
          text: canonicalJson(revision ? revision(speller) : speller.write(draftOf(event))),
          gap: line?.gap ?? 0,
        },
  );
  return joinLines(revised, stored);
}

export function pairWithRun(
  lines: GoldenLine[],
  { events, kinds, options }: ReadRun,
  draftOf: (event: SeenEvent) => Draft,
): Pairing<GoldenLine> {
  if (lines.length === 0) return { events, lineOf: new Map(), moved: new Set(), removed: new Map() };
  return pairEvents(lines, events, {
    kinds,
    groups: rulesOf(options).unordered,
    nameOf: createEventNamer(options.discriminator ?? USUAL_DISCRIMINATOR),
    sketch: (event, numberOf) => new Speller([new Matcher(kinds)], '', numberOf).write(draftOf(event)),
  });
}

/** The lines that still match say what each ID stands for, before any other line has its say. */
export function bindIds(
  matcher: Matcher,
  { events, lineOf }: Pairing<GoldenLine>,
  valueOf: (event: SeenEvent) => unknown,
): Matcher {
  for (const event of events) {
    const line = lineOf.get(event);
    if (line) matcher.attempt(() => matcher.match(line.event, valueOf(event)));
  }
  matcher.settleWhatMatches();
  return matcher;
}
