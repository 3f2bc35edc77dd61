import { append } from '../../json/lists.js';
import { formatPath } from '../../json/selector.js';
import { isObject } from '../../json/value.js';
import type { EventPattern } from '../pattern.js';
import { labelsOf } from './labels.js';
import type { Measured } from './order.js';

/** The narrowest patterns for the events of which the runs have different counts. `names` are the fields that name events. */
export function proposeIgnored(runs: Measured[][], names: readonly string[]): EventPattern[] {
  // With as many events, one became another, which is a change.
  if (runs.every(({ length }) => length === runs[0]!.length)) return [];
  const kinds = new Map<string, Sighting[]>();
  runs.forEach((events, run) => {
    for (const { source } of events) {
      const labels = labelsOf(source.event);
      const named = names.flatMap((field) =>
        isWords(labels.get(field)) ? [[field, labels.get(field)]] : [],
      );
      const keys = isObject(source.event) ? Object.keys(source.event).sort() : [];
      const tests = named.length > 0 ? named : keys.map((key) => [formatPath([key]), { exists: true }]);
      append(kinds, JSON.stringify(Object.fromEntries(tests)), { run, labels });
    }
  });

  const uneven = [...kinds]
    .map(([kind, sightings]) => ({ kind, sightings, counts: countByRun(sightings, runs.length) }))
    .filter(({ counts }) => new Set(counts).size > 1);
  // A run that has `fail` in place of `pass` has changed.
  const isReplaced = uneven.some(({ counts: gone }) =>
    gone.some(
      (count, a) =>
        count === 0 &&
        gone.some((some, b) => some > 0 && uneven.some(({ counts }) => counts[a]! > 0 && counts[b] === 0)),
    ),
  );
  if (isReplaced || uneven.some(({ kind }) => kind === '{}')) return [];
  return uneven.map(({ kind, sightings, counts }) => ({
    ...(JSON.parse(kind) as EventPattern),
    ...narrowest(sightings, counts),
  }));
}

interface Sighting {
  run: number;
  labels: ReturnType<typeof labelsOf>;
}

// Words with no digit and no capital inside them are unlikely to be generated.
const WORDS = /^\W{0,4}(?:(?:[A-Z]?[a-z]+|[A-Z]+)(?:[^A-Za-z\d]+|$))+/;

function isWords(label: unknown): boolean {
  return typeof label === 'string' && /^[A-Za-z_./:-]+$/.test(label);
}

function countByRun(sightings: Sighting[], runs: number): number[] {
  const counts = Array.from({ length: runs }, () => 0);
  for (const { run } of sightings) counts[run]!++;
  return counts;
}

/** One more test, such as `msg: "retry *"`, that spares the most events and still leaves each run with as many. */
function narrowest(sightings: Sighting[], counts: number[]): EventPattern {
  const tests = new Map<string, Sighting[]>();
  for (const sighting of sightings) {
    for (const [field, label] of sighting.labels) {
      const words = typeof label === 'string' ? WORDS.exec(label)?.[0] : undefined;
      if (words && (words === label || words.includes(' ')))
        append(tests, JSON.stringify({ [field]: words === label ? words : `${words}*` }), sighting);
    }
  }
  let [best, fewest] = ['{}', sightings.length];
  for (const [test, chosen] of tests) {
    const left = countByRun(chosen, counts.length).map((count, run) => counts[run]! - count);
    if (chosen.length < fewest && new Set(left).size === 1) [best, fewest] = [test, chosen.length];
  }
  return JSON.parse(best) as EventPattern;
}
