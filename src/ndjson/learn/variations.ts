import { canonicalJson } from '../../json/canonical.js';
import { append } from '../../json/lists.js';
import { formatPath, type Path, type Step, valueAt } from '../../json/selector.js';
import { isNumeric } from '../../json/value.js';
import { type EventChange, isChangeOfId } from '../diff/event-changes.js';
import type { FieldChange } from '../diff/field-changes.js';
import { USUAL_DISCRIMINATOR } from '../event-name.js';
import { isPlaceholder, withoutNumbers } from '../redact/numbering.js';
import type { Located } from '../redact/stream-rules.js';

/** A value that differs between two runs, or an array whose order does. */
export interface Variation extends FieldChange {
  /** The event in the first run. */
  source: Located;
  /** The same event in the other run. */
  partner: Located;
}

/** The changes that a rule for a value should explain. A rule for any of the others would hide real changes. */
export function findVariations(changes: EventChange[]): Variation[] {
  const byEvent = new Map<Located, FieldOfEvent[]>();
  for (const change of changes) if (change.kind === 'field') append(byEvent, change.expected, change);
  if (haveTradedPlaces([...byEvent.values()])) return [];

  const variations: Variation[] = [];
  const bySelector = new Map<string, FieldOfEvent[]>();
  for (const [source, own] of byEvent) {
    const reordered = findReorderedArray(own);
    if (reordered) variations.push({ source, partner: own[0]!.seen, ...reordered });
    else
      for (const change of own)
        if (!isChangeOfId(change)) append(bySelector, selectorOf(change.field.path), change);
  }

  // If paired events have different names, or have only swapped their texts, the pairing was wrong.
  const mispaired = new Set<Located>();
  for (const [selector, own] of bySelector) {
    const isName = USUAL_DISCRIMINATOR.includes(selector);
    const isSwapped = own.every(({ field }) => typeof field.expected === 'string') && isPermutation(own);
    for (const { expected, field } of own) {
      if (isSwapped || (isName && /^"[\w./:-]+"$/.test(canonicalJson(field.expected))))
        mispaired.add(expected);
    }
  }
  for (const { expected: source, seen: partner, field } of [...bySelector.values()].flat()) {
    if (!mispaired.has(source) && isNoise(field)) variations.push({ source, partner, ...field });
  }
  return variations;
}

/** The selector for a path, with a wildcard for each index and for each key that is an ID. */
export function selectorOf(path: Path): string {
  return formatPath(path.map(generalise));
}

export function generalise(step: string | number): Step {
  if (typeof step === 'number') return { wildcard: '[*]' };
  return /<[A-Z][A-Z\d_]*>/.test(step) ? { wildcard: '*' } : step;
}

/** Numbers and tokens are the likeliest noise, so events are paired without them. */
export function withoutNoise(text: string): string {
  return text.replace(/(?<![A-Za-z\d])[A-Za-z]*\d[A-Za-z\d]*(?:\.\d+)?/g, '0');
}

type FieldOfEvent = Extract<EventChange, { kind: 'field' }>;

function haveTradedPlaces(byEvent: FieldOfEvent[][]): boolean {
  if (!isPermutation(byEvent.flat())) return false;
  const sorted = (side: 'expected' | 'seen'): string[] =>
    byEvent.map((own) => canonicalJson(own[0]![side].event)).sort();
  const seen = sorted('seen');
  return sorted('expected').every((text, at) => text === seen[at]);
}

function isPermutation(changes: FieldOfEvent[]): boolean {
  const balance = new Map<unknown, number>();
  for (const { field } of changes) {
    balance.set(field.expected, (balance.get(field.expected) ?? 0) + 1);
    balance.set(field.seen, (balance.get(field.seen) ?? 0) - 1);
  }
  return [...balance.values()].every((count) => count === 0);
}

/** The outermost array on the way to a change that holds the same items in both runs, in another order. */
function findReorderedArray(changes: FieldOfEvent[]): FieldChange | undefined {
  const checked = new Set<unknown>();
  for (const change of changes) {
    for (const [depth, step] of change.field.path.entries()) {
      if (typeof step !== 'number') continue;
      const path = change.field.path.slice(0, depth);
      const [expected, seen] = [valueAt(change.expected.event, path), valueAt(change.seen.event, path)];
      if (depth === 0 || checked.has(expected) || !Array.isArray(expected) || !Array.isArray(seen)) continue;
      checked.add(expected);
      if (isReordered(expected, seen)) return { path, expected, seen };
    }
  }
  return undefined;
}

function isReordered(expected: unknown[], seen: unknown[]): boolean {
  return [withoutNumbers, withoutNoise].some((blur) => {
    const [a, b] = [expected, seen].map((items) => items.map((item) => blur(canonicalJson(item))));
    return a!.join() !== b!.join() && a!.sort().join() === b!.sort().join();
  });
}

/** A field that went missing, empty, null or to another type has changed. */
function isNoise({ path, expected, seen }: FieldChange): boolean {
  if (path.length === 0) return false;
  const [a, b] = [expected, seen].map((value) =>
    isNumeric(value) ? 'number' : value === '' ? 'empty' : typeof value,
  );
  if (a === b) return a !== 'object';
  // The defaults may know a value in one run only, such as a port below the usual range.
  return (a === 'number' && isPlaceholder(seen)) || (b === 'number' && isPlaceholder(expected));
}
