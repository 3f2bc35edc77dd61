import type { Finding } from '../../../messages/finding.js';
import { Secrets } from '../../../secrets/secrets.js';
import { maskSecrets } from '../../../secrets/shapes.js';
import { alignRuns } from '../../runs/align-runs.js';
import { parseGolden } from '../file.js';
import { Kinds } from '../match/kinds.js';
import { blocksOf, eventsOf, matchesRun, rulesOf, type Run, type SeenEvent } from '../match/run.js';
import { findDifferences } from '../revise/differences.js';
import { reviseGolden } from '../revise/revise.js';
import { type Draft, holesOf } from './draft.js';
import { byContent, Drafter, type ReadRun } from './drafter.js';
import { Facts } from './facts.js';

/** A malformed stream throws. */
export function readRun(run: Run): ReadRun {
  return { ...run, events: eventsOf(run), kinds: new Kinds(run.options) };
}

/** The text of a golden that every run matches, with what still holds of `stored`, or else why there is none. */
export function acceptRuns(runs: ReadRun[], facts: Facts, stored: string, path: string): string | Finding[] {
  const [first] = runs as [ReadRun];
  const aligned =
    runs.length === 1
      ? { rows: first.events.map((event) => [event]) }
      : alignRuns(
          runs.map(({ events }) => events),
          first.options,
        );
  if (!('rows' in aligned))
    return unstable(
      path,
      'The runs differ in which events they print, or in their order.',
      aligned.proposal,
      aligned.findings,
    );

  const rows = aligned.rows as SeenEvent[][];
  const drafter = new Drafter(runs, facts);
  const drafts = drafter.draftAll(rows);
  if (drafter.needs.size > 0) {
    const rules = Array.from(
      drafter.needs,
      ([selector, rule]) => `${JSON.stringify(maskSecrets(selector))}: ${rule}`,
    );
    return unstable(
      path,
      'The runs differ in which fields they print, or in the order of a list.',
      rules.join('\n'),
      [],
    );
  }
  const inOrder = inStableOrder(
    rows.map(([event], at) => ({ event: event!.event, source: event!, draft: drafts[at]! })),
    first,
  );
  let text = '';
  // Should what was kept of the old golden contradict itself, a new one may still do.
  for (const earlier of new Set([stored, ''])) {
    text = reviseGolden(earlier, runs, inOrder);
    if (runs.every((run) => matchesRun(text, run))) return text;
  }
  const failing = runs.find((run) => !matchesRun(text, run))!;
  return unstable(
    path,
    'No golden was found that every run matches.',
    '',
    findDifferences(text, failing, path),
  );
}

/** Whether the golden spells out a secret of this run, as one from an earlier release may. */
export function showsSecret(stored: string, run: ReadRun): boolean {
  const secrets = new Secrets({ numbersUuids: true });
  for (const { event } of run.events) secrets.event(event);
  if (parseGolden(stored).every(({ event }) => secrets.event(event) === event)) return false;
  // One of the user's rules may keep that value on purpose.
  const drafter = new Drafter([run], new Facts());
  const holes = run.events.flatMap((event) => holesOf(drafter.draft([event])));
  return holes.some(
    ({ kind, texts }) => kind === 'SECRET' && stored.includes(JSON.stringify(texts[0]).slice(1, -1)),
  );
}

/** In an unordered block, each lane's events stand together, and the lanes are sorted. */
function inStableOrder(
  lines: { event: unknown; source: SeenEvent; draft: Draft }[],
  { options }: Run,
): Map<SeenEvent, Draft> {
  const sorted = blocksOf(lines, rulesOf(options).unordered).flatMap(({ lanes }) =>
    lanes.length === 1
      ? lanes
      : byContent(lanes, (lane) => ({
          values: [],
          items: lane.map(({ draft }) => draft),
          isUnordered: false,
        })),
  );
  return new Map(sorted.flat().map(({ source, draft }) => [source, draft]));
}

function unstable(path: string, problem: string, proposal: string, differences: Finding[]): Finding[] {
  const rules = proposal.trimEnd().replace(/^/gm, '  ');
  const advice = proposal
    ? `If that is harmless, add this to the rules, or to the contract's volatile:\n${rules}`
    : 'Make the job repeat itself, or add a rule for what varies.';
  return [
    { severity: 'error', rule: 'golden/unstable', file: path, message: `${problem} ${advice}` },
    ...differences,
  ];
}
