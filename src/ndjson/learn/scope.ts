import { append } from '../../json/lists.js';
import { formatPath, parseSelector, type Path, type Step, valueAt } from '../../json/selector.js';
import { isObject } from '../../json/value.js';
import { USUAL_DISCRIMINATOR } from '../event-name.js';
import type { EventPattern } from '../pattern.js';
import { isPlaceholder } from '../redact/numbering.js';
import type { Located } from '../redact/stream-rules.js';
import { labelsOf } from '../runs/labels.js';
import { generalise, type Variation } from './variations.js';

/** A value in the first run. */
export interface Occurrence {
  source: Located;
  path: Path;
  value: unknown;
}

export interface Scope {
  selector: string;
  where?: EventPattern | EventPattern[] | undefined;
}

/** Where the field of these variations had the same value in every run. A long run is sampled. */
export function findStable(variations: Variation[], first: Located[]): Occurrence[] {
  const steps = variations[0]!.path.map(generalise);
  const varying = new Map<Located, Path[]>();
  for (const { source, path } of variations) append(varying, source, path);
  const stable: Occurrence[] = [];
  for (let at = 0; at < first.length; at += 1 + Math.floor(at / 2000)) {
    const source = first[at]!;
    const varied = new Set(varying.get(source)?.map(formatPath));
    for (const [path, value] of select(source.event, steps, [])) {
      if (value !== null && !isPlaceholder(value) && !varied.has(formatPath(path)))
        stable.push({ source, path, value });
    }
  }
  return stable;
}

/**
 * Limits a rule to the events or array items that varied, so that it spares the `stable` values. It gives
 * `undefined` if nothing tells the two apart, and too few values varied for the rest to be equal by chance.
 */
export function narrowScope(
  selector: string,
  variations: Variation[],
  stable: Occurrence[],
): Scope[] | undefined {
  if (stable.length === 0) return [{ selector }];
  const where = chooseEvents(variations, stable);
  const left = stable.filter(({ source }) =>
    Object.entries(where ?? {}).every(([field, values]) =>
      [values].flat().includes(valueAt(source.event, field) as string),
    ),
  );
  // Items of a list of records are alike, but each place in a list of plain values may have its own meaning.
  const exact = (path: Path): string => formatPath([...path.slice(0, -1).map(generalise), path.at(-1)!]);
  const isItem = typeof variations[0]!.path.at(-1) === 'number';
  const places = new Set(isItem ? variations.map(({ path }) => exact(path)) : []);
  const isSpared = left.length > 0 && left.every(({ path }) => !places.has(exact(path)));
  if (isItem && isSpared && places.size <= MAX_CHOICES)
    return [...places].map((place) => ({ selector: place, where }));

  const distinct = [
    ...new Map(variations.map((one) => [`${one.source.line} ${formatPath(one.path)}`, one])).values(),
  ];
  if (left.length === 0 || (distinct.length > 1 && distinct.length > left.length))
    return [{ selector, where }];
  const pinned = distinct.length <= MAX_CHOICES ? pinEach(selector, distinct, stable) : undefined;
  if (pinned) return pinned;
  if (distinct.length > 2 && left.length <= 10 * distinct.length) return [{ selector, where }];
  // As a last resort, a number is chosen by the very values that were seen.
  const values = [...new Set(variations.flatMap(({ expected, seen }) => [expected, seen]))];
  const isApart =
    values.every((value) => typeof value === 'number') &&
    !left.some(({ value }) => values.includes(value as number));
  if (!isApart || values.length > MAX_CHOICES || selector.includes('*')) return undefined;
  return [{ selector, where: { ...where, [selector]: values } }];
}

/** Chooses each varying value by labels of its event, such as the `id` of a reply, and if need be by its index. */
function pinEach(selector: string, variations: Variation[], stable: Occurrence[]): Scope[] | undefined {
  const patterns = new Map<string, Map<string, EventPattern>>();
  for (const { source, partner, path } of variations) {
    const place = formatPath(path);
    const isAmongStable = stable.some((one) => one.source === source);
    if (isAmongStable && place.includes('<')) return undefined;
    let rivals = stable
      .filter((one) => !isAmongStable || formatPath(one.path) === place)
      .map((one) => labelsOf(one.source.event));
    const theirs = labelsOf(partner.event);
    const labels = [...labelsOf(source.event)].filter(
      ([field, label]) => theirs.get(field) === label && !String(label).includes('<'),
    );
    const pattern: EventPattern = {};
    while (rivals.length > 0) {
      const choices = labels.map(([field, label]) => ({
        field,
        label,
        left: rivals.filter((rival) => rival.get(field) === label),
      }));
      const best = choices.sort((a, b) => a.left.length - b.left.length)[0];
      if (!best || best.left.length === rivals.length) return undefined;
      pattern[best.field] = best.label;
      rivals = best.left;
    }
    const own = isAmongStable ? place : selector;
    patterns.set(
      own,
      (patterns.get(own) ?? new Map<string, EventPattern>()).set(JSON.stringify(pattern), pattern),
    );
  }
  return [...patterns].map(([own, choices]) => {
    const where = [...choices.values()];
    return { selector: own, where: choices.has('{}') ? undefined : where.length === 1 ? where[0] : where };
  });
}

const MAX_CHOICES = 8;

function chooseEvents(variations: Variation[], stable: Occurrence[]): EventPattern | undefined {
  const { source, path } = variations[0]!;
  const where: EventPattern = {};
  let left = stable;
  for (const field of new Set([...USUAL_DISCRIMINATOR, ...labelsNear(source.event, path)])) {
    const values = valuesOf(variations, field);
    if (!values || left.length === 0) continue;
    const kept = left.filter((one) => values.includes(valueAt(one.source.event, field) as string));
    // A value can be equal in two runs by chance, so a field that does not name events has to explain most.
    const isConvincing = USUAL_DISCRIMINATOR.includes(field) || kept.length <= variations.length / 4;
    if (kept.length === left.length || !isConvincing) continue;
    where[field] = values.length === 1 ? values[0]! : values;
    left = kept;
  }
  return left === stable ? undefined : where;
}

/** The few values that `field` has in the varying events, if it can choose them in raw streams too. */
function valuesOf(variations: Variation[], field: string): string[] | undefined {
  const steps = parseSelector(field) as Path;
  const values = new Set<string>();
  for (const { source, partner } of variations) {
    const value = valueAt(source.event, steps);
    if (typeof value !== 'string' || value.length > 80 || /[<*\n]/.test(value)) return undefined;
    if (value !== valueAt(partner.event, steps) || values.add(value).size > MAX_CHOICES) return undefined;
  }
  return [...values];
}

/** The string fields of each object on the way to a path, nearest first. */
function labelsNear(event: unknown, path: Path): string[] {
  const labels: string[] = [];
  for (const [depth, step] of path.entries()) {
    const node = valueAt(event, path.slice(0, depth));
    const keys = isObject(node) ? Object.keys(node).filter((key) => typeof node[key] === 'string') : [];
    labels.unshift(...keys.slice(0, 50).map((key) => formatPath([...path.slice(0, depth), key])));
    if (generalise(step) !== step) break;
  }
  return labels;
}

function* select(value: unknown, steps: Step[], path: Path): Generator<[Path, unknown]> {
  const step = steps[path.length];
  if (step === undefined) return yield [path, value];
  if (!isObject(value) && !Array.isArray(value)) return;
  const keys = typeof step !== 'object' ? [step] : Array.isArray(value) ? value.keys() : Object.keys(value);
  for (const key of keys) {
    const child = valueAt(value, [key]);
    if (child !== undefined) yield* select(child, steps, [...path, key]);
  }
}
