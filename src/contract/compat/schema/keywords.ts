import type { Path } from '../../../json/selector.js';
import {
  isInteger,
  itemSchemas,
  type Range,
  rangeOf,
  statedRange,
  tupleLength,
  valuesOf,
} from '../../model/limits.js';
import type { SchemaNode } from '../../model/node.js';
import { isMultiple } from '../../schema/multiple.js';
import type { Variant } from '../../model/variant.js';
import { anyItem, spellBound, spellValues } from '../../model/wording.js';
import type { Difference } from '../change.js';
import { compareLogic } from './logic.js';
import { compareObjects } from './objects.js';
import { accepts, type Differ, note, type Pair, undecided, under } from './pair.js';

/** Two variants of one type, neither with listed values. */
export function compareVariant(differ: Differ, old: Variant, next: Variant, at: Path): Difference[] {
  const pair = { differ, old, next, at };
  const found = compareLogic(pair);
  if (old.parts.length + next.parts.length === 0) return found;
  if (old.type === 'object') return [...compareObjects(pair), ...compareRanges(pair), ...found];
  if (old.type === 'array') return [...compareArrays(pair), ...compareRanges(pair), ...found];
  const own = old.type === 'number' ? compareSteps(pair) : compareNamed(pair, 'pattern');
  return [...own, ...compareRanges(pair), ...compareNamed(pair, 'format'), ...found];
}

function compareRanges({ old, next, at }: Pair): Difference[] {
  return (['min', 'max'] as const).flatMap((end) => {
    const [before, after] = [old, next].map((one) => spellBound(one.type, statedRange(one), end));
    if (before === after) return [];
    const says = `had ${before ?? `no ${end === 'min' ? 'lower' : 'upper'} bound`}, and now has ${after ?? 'none'}`;
    if (exceeds(rangeOf(next), statedRange(old), end)) return note(at, 'bound/loosened', says, before, after);
    return exceeds(rangeOf(old), statedRange(next), end)
      ? note(at, 'bound/tightened', says, before, after)
      : [];
  });
}

function exceeds(range: Range, limit: Range, end: 'min' | 'max'): boolean {
  if (range[end] === limit[end]) return limit[`${end}Exclusive`] && !range[`${end}Exclusive`];
  return end === 'min' ? range.min < limit.min : range.max > limit.max;
}

function compareSteps({ old, next, at }: Pair): Difference[] {
  const unmet = (wanted: Variant, given: Variant): number[] =>
    valuesOf<number>(wanted, 'multipleOf').filter(
      (step) =>
        !valuesOf<number>(given, 'multipleOf').some((other) => other >= step && isMultiple(other, step)),
    );
  const [lost, gained] = [unmet(old, next), unmet(next, old)];
  if (isInteger(old) && !isInteger(next)) {
    return [note(at, 'type/widened', 'was integer, and may now be any number', 'integer', 'number')];
  }
  if (lost.length > 0)
    return [note(at, 'constraint/removed', `is no longer a multiple of ${spellValues(lost)}`)];
  if (!isInteger(old) && isInteger(next)) {
    return [note(at, 'type/narrowed', 'was number, and is now only integer', 'number', 'integer')];
  }
  return gained.length > 0
    ? [note(at, 'constraint/added', `is now a multiple of ${spellValues(gained)}`)]
    : [];
}

function compareNamed({ old: was, next: is, at }: Pair, keyword: 'pattern' | 'format'): Difference[] {
  const [old, next] = [valuesOf<string>(was, keyword), valuesOf<string>(is, keyword)];
  const lost = old.filter((one) => !next.includes(one));
  const gained = next.filter((one) => !old.includes(one));
  const [before, after] = [spellValues(lost), spellValues(gained)];
  if (lost.length > 0 && gained.length > 0) {
    return [undecided(at, `has the ${keyword} ${after} in place of ${before}, which may allow more`)];
  }
  if (lost.length > 0)
    return [note(at, 'constraint/removed', `no longer has the ${keyword} ${before}`, before)];
  return gained.length > 0
    ? [note(at, 'constraint/added', `now has the ${keyword} ${after}`, undefined, after)]
    : [];
}

function compareArrays({ differ, old, next, at }: Pair): Difference[] {
  const found: Difference[] = [];
  const tuple = Math.max(tupleLength(old), tupleLength(next));
  // Only positions that both arrays allow are compared. A different length is reported as a changed bound.
  const longest = Math.min(rangeOf(next).max, statedRange(old).max);
  for (let index = 0; index <= tuple && index < longest; index++) {
    const changes = differ.schemas(itemSchemas(old, index), itemSchemas(next, index));
    found.push(...under(index < tuple ? index : anyItem, changes));
  }
  if (rangeOf(next).max < rangeOf(old).max && statedRange(next).max === statedRange(old).max) {
    found.push(note(at, 'bound/tightened', `now has at most ${rangeOf(next).max} items`));
  }
  const isUnique = (one: Variant): boolean => valuesOf(one, 'uniqueItems').includes(true);
  const mayRepeat = (one: Variant): boolean => !isUnique(one) && rangeOf(one).max >= 2;
  if (isUnique(old) && mayRepeat(next)) found.push(note(at, 'constraint/removed', 'may now repeat an item'));
  if (mayRepeat(old) && isUnique(next)) found.push(note(at, 'constraint/added', 'no longer repeats an item'));
  if (!keepsContains(differ, old, next))
    found.push(undecided(at, 'may no longer hold what "contains" promised'));
  else if (!keepsContains(differ, next, old))
    found.push(note(at, 'constraint/added', 'has a stricter "contains"'));
  return found;
}

function keepsContains(differ: Differ, old: Variant, next: Variant): boolean {
  const read = ({ parts }: Variant): { item: SchemaNode; min: number; max: number }[] =>
    parts.flatMap((part) => {
      const item = part.child('contains');
      const { minContains: min = 1, maxContains: max = Infinity } = part.keywords as Record<string, number>;
      return item ? [{ item, min, max }] : [];
    });
  return read(old).every((wanted) =>
    read(next).some(
      ({ item, min, max }) =>
        min >= wanted.min &&
        max <= wanted.max &&
        accepts(differ, wanted.item, item) &&
        (wanted.max === Infinity || accepts(differ, item, wanted.item)),
    ),
  );
}
