import { canonicalJson } from '../../json/canonical.js';
import { append } from '../../json/lists.js';
import type { CompiledRules } from '../redact/rules.js';
import type { Located } from '../redact/stream-rules.js';
import type { Outline } from './outlines.js';
import { pairOutlines, withCompany } from './pairing.js';

/** A raw event of one run, with its outline among the runs. */
export interface Measured {
  source: Located;
  outline: Outline;
}

/** Puts each run's unordered lanes in the order that the first run has. Lanes that have no partners stay as they are. */
export function arrange(runs: Measured[][], groups: CompiledRules['unordered']): Measured[][] {
  if (groups.length === 0) return runs;
  const [first, ...others] = runs.map((run) => stretchesOf(run, groups));
  const arranged = others.map((stretches) => {
    const sameIds = new Map<string, string>();
    return stretches.flatMap((lanes, at) => {
      if (first![at]?.length !== lanes.length) return lanes;
      const [ours, theirs] = [first![at], lanes].map((side) => side.map(({ outline }) => outline));
      return pairOutlines(ours!, theirs!, sameIds).map((partner) => lanes[partner]!);
    });
  });
  return [first!.flat(), ...arranged].map((lanes) => lanes.flatMap(({ events }) => events));
}

/**
 * Where each event of the first run stands in another, or `undefined` if the runs do not have the same events.
 * The finest keys that both runs have equally often decide, so values that merely vary look like no change of order.
 */
function findPlaces(first: Measured[], other: Measured[]): number[] | undefined {
  const [ours, theirs] = [first, other].map((run) => withCompany(run.map(({ outline }) => outline)));
  const level = (ours![0]?.keys ?? ['']).findIndex((_, at) => {
    const balance = new Map<string, number>();
    for (const { keys } of ours!) balance.set(keys[at]!, (balance.get(keys[at]!) ?? 0) + 1);
    for (const { keys } of theirs!) balance.set(keys[at]!, (balance.get(keys[at]!) ?? 0) - 1);
    return [...balance.values()].every((count) => count === 0);
  });
  if (level === -1) return undefined;
  const atLevel = ({ keys, ids }: Outline): Outline => ({
    keys: [keys[level]!],
    ids: level === 0 ? ids : [],
  });
  return pairOutlines(ours!.map(atLevel), theirs!.map(atLevel), new Map());
}

/** The events of the first run that changed places in another, with those that they passed. */
export function findRacing([first, ...others]: Measured[][]): Measured[] | undefined {
  const racing = new Set<number>();
  for (const other of others) {
    const places = findPlaces(first!, other);
    if (!places) return undefined;
    let furthest = -1;
    places.forEach((place, at) => {
      if (place !== at || furthest > at) racing.add(at);
      furthest = Math.max(furthest, place);
    });
  }
  return first!.filter((_, at) => racing.has(at));
}

interface Lane {
  events: Measured[];
  outline: Outline;
}

/** Neighbours in one group make a stretch of lanes. Any other event is a stretch of its own. */
function stretchesOf(run: Measured[], groups: CompiledRules['unordered']): Lane[][] {
  const stretches: Map<unknown, number[]>[] = [];
  let open: (typeof groups)[number] | undefined;
  const places = run.map(({ source: { event } }, at) => {
    const group = groups.find(({ applies }) => applies(event));
    if (!group || group !== open) stretches.push(new Map());
    open = group;
    append(stretches.at(-1)!, group?.by.length ? canonicalJson(group.by.map((read) => read(event))) : at, at);
    return stretches.length;
  });
  const outlines = withCompany(
    run.map(({ outline }) => outline),
    (at) => places[at]!,
  );
  return stretches.map((lanes) =>
    [...lanes.values()].map((indexes) => {
      const own = indexes.map((at) => outlines[at]!);
      const keys = own[0]!.keys.map((_, level) => own.map((outline) => outline.keys[level]).join('\0'));
      return { events: indexes.map((at) => run[at]!), outline: { keys, ids: own.flatMap(({ ids }) => ids) } };
    }),
  );
}
