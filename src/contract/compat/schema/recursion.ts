import { TooComplex } from '../../model/variant.js';
import { type Difference, isBreaking } from '../change.js';

type Recur = (pair: string, compare: () => Difference[]) => Difference[];

/**
 * Compares each pair of schemas once. A pair met again inside itself is assumed unchanged there,
 * since any change in it is found at the outer level. A result that rests on such an assumption is kept
 * only while the assumption stands.
 */
export function createRecursion(): Recur {
  const results = new Map<string, Result>();
  const provisional: string[] = [];
  let depth = 0;
  let shallowest = Infinity;

  return (pair, compare) => {
    const known = results.get(pair);
    if (known) {
      shallowest = Math.min(shallowest, known.restsOn);
      return known.changes;
    }
    if (depth === maxDepth) throw new TooComplex(`it nests over ${maxDepth} levels deep`);
    const [outer, mark, level] = [shallowest, provisional.length, depth++];
    results.set(pair, { changes: [], restsOn: level });
    shallowest = Infinity;
    const changes = thin(compare());
    depth--;

    const isFinal = shallowest >= level;
    const restsOn = isFinal ? Infinity : shallowest;
    const isBroken = changes.some(isBreaking);
    for (const inner of provisional.splice(mark)) {
      const result = results.get(inner)!;
      const isOutdated = isFinal ? changes.length > 0 : isBroken && !result.changes.some(isBreaking);
      if (isOutdated) results.delete(inner);
      else {
        result.restsOn = restsOn;
        if (!isFinal) provisional.push(inner);
      }
    }
    results.set(pair, { changes, restsOn });
    if (!isFinal) provisional.push(pair);
    shallowest = Math.min(outer, restsOn);
    return changes;
  };
}

interface Result {
  changes: Difference[];
  /** The depth of the outermost unfinished pair that this result assumes unchanged. */
  restsOn: number;
}

const maxDepth = 200;
const pathsPerChange = 3;

/** Definitions that share definitions reach one change by exponentially many paths. The shortest few will do. */
function thin(changes: Difference[]): Difference[] {
  if (changes.length < 2) return changes;
  const paths = new Map<string, Difference[]>();
  for (const change of changes) {
    const key = JSON.stringify([change.rule, change.at, change.says, change.field?.at(-1)]);
    const same = paths.get(key) ?? [];
    const isRepeat = same.some(
      ({ field = [] }) =>
        field.length === change.field?.length && field.every((step, at) => step === change.field![at]),
    );
    if (!isRepeat) paths.set(key, [...same, change]);
  }
  return [...paths.values()].flatMap((same) =>
    same.sort((a, b) => a.field!.length - b.field!.length).slice(0, pathsPerChange),
  );
}
