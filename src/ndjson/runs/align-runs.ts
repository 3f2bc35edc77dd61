// Aligns several runs of one job without guessing at any ID, for goldens and for `learn`:
// 1. An event's outline is its name and the words that every run has equally often in that field. A token that only
//    one run has is an ID.
// 2. Events, and the lanes of an `$unordered` group, pair by their outlines, and among equals by where else their IDs
//    appear.
// 3. If the pairs cross or the counts differ, `$ignore` and `$unordered` rules are tried, narrowest first. The first
//    under which the runs align is proposed.
import { listOf } from '../../json/lists.js';
import { pathReader } from '../../json/selector.js';
import type { Finding } from '../../messages/finding.js';
import { diffEvents, type DiffOptions } from '../diff/diff.js';
import { USUAL_DISCRIMINATOR } from '../event-name.js';
import { Redactor } from '../redact/redactor.js';
import { compileRules, type Rules, type StreamRules } from '../redact/rules.js';
import type { Located } from '../redact/stream-rules.js';
import { arrange, findRacing, type Measured } from './order.js';
import { outlineRuns } from './outlines.js';
import { proposeIgnored } from './propose-ignore.js';
import { candidateGroups } from './propose-unordered.js';

/** `rows[i][run]` is one event as each run printed it, in the first run's order, with each unordered lane in one piece. */
export type Alignment = { rows: Located[][] } | Misalignment;

/** The runs differ in the order of their events, or in which they have. */
export interface Misalignment {
  /** `$ignore` and `$unordered` with which the runs align, in place of the given ones. Empty if none helps. */
  rules: Pick<StreamRules, '$ignore' | '$unordered'>;
  /** Those rules, a line each, valid as YAML and in JavaScript. */
  proposal: string;
  /** How the first run that does not align differs from the first of all. */
  findings: Finding[];
}

/** Pairs the events of several runs of one job, as `readEvents` gives them. It guesses at no value's meaning. */
export function alignRuns(runs: readonly (readonly Located[])[], options: DiffOptions = {}): Alignment {
  const names = options.discriminator?.length ? options.discriminator : [...USUAL_DISCRIMINATOR, '[0]'];
  const measured = measure(runs, options, names);
  const arranged = arrange(measured, compileRules(options.rules ?? {}).unordered);
  const [first] = arranged as [Measured[]];
  const odd = arranged.slice(1).find((other) => findRacing([first, other])?.length !== 0);
  if (!odd) return { rows: first.map((_, at) => arranged.map((run) => run[at]!.source)) };

  const rules = propose(measured, options, names);
  const proposal = Object.entries(rules)
    .map(([key, rule]) => `${key}: ${inline(rule)}`)
    .join('\n');
  const [expected, seen] = [first, odd].map((run) => {
    const redactor = new Redactor(options);
    return run.map(({ source: { event, line } }) => ({ event: redactor.event(event), line }));
  });
  const findings = diffEvents(expected!, seen!, options);
  const ofEvents = findings.filter(({ rule }) => rule.startsWith('diff/event'));
  return { rules, proposal, findings: ofEvents.length > 0 ? ofEvents : findings };
}

function measure(
  runs: readonly (readonly Located[])[],
  options: DiffOptions,
  names: readonly string[],
): Measured[][] {
  const readers = names.map(pathReader);
  // A name is a word. Anything else in such a field may vary.
  const nameOf = (event: unknown): string =>
    readers
      .map((read) => read(event))
      .filter((part) => typeof part === 'string' && /^[A-Za-z_./:-]+$/.test(part))
      .join('/');
  const events = runs.map((run) => {
    const redactor = new Redactor({ ...options, defaults: false });
    return run.map(({ event }) => redactor.event(event));
  });
  return outlineRuns(events, nameOf).map((outlines, run) =>
    outlines.map((outline, at) => ({ source: runs[run]![at]!, outline })),
  );
}

function propose(all: Measured[][], options: DiffOptions, names: readonly string[]): Misalignment['rules'] {
  const given: Rules = options.rules ?? {};
  const ignored = proposeIgnored(all, names);
  const { ignore } = compileRules({ $ignore: ignored });
  const kept = all.map((run) => run.map(({ source }) => source).filter(({ event }) => !ignore?.(event)));
  if (kept.some(({ length }) => length === 0)) return {};
  const runs = ignore ? measure(kept, options, names) : all;
  const patterns = [...listOf(given.$ignore), ...ignored] as typeof ignored;
  const rules = ignore ? { $ignore: patterns.length === 1 ? patterns[0]! : patterns } : {};

  const racingUnder = ($unordered: StreamRules['$unordered']): Measured[] | undefined =>
    findRacing(arrange(runs, compileRules({ $unordered }).unordered));
  // A group that exists may be too narrow, and then a wider one has to take its place.
  for (const groups of given.$unordered ? [given.$unordered, {}] : [{}]) {
    const racing = racingUnder(groups);
    if (!racing) return {};
    if (racing.length === 0) return rules;
    let name = 'racing';
    for (let count = 2; name in groups; count++) name = `racing${count}`;
    for (const group of candidateGroups(runs, racing, names)) {
      const $unordered = { ...groups, [name]: group };
      if (racingUnder($unordered)?.length === 0) return { ...rules, $unordered };
    }
  }
  return {};
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const members = Object.entries(value).map(
    ([key, member]) => `${/^[a-z]\w*$/i.test(key) ? key : JSON.stringify(key)}: ${inline(member)}`,
  );
  return `{ ${members.join(', ')} }`;
}
