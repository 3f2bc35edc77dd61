import { canonicalJson } from '../../json/canonical.js';
import { isReordered } from '../../json/lists.js';
import { formatPath, type Path, type Step, valueAt } from '../../json/selector.js';
import { isNumeric } from '../../json/value.js';
import { type FieldChange, FieldComparer } from '../diff/field-changes.js';
import { isPlaceholder, withoutNumbers } from '../redact/numbering.js';
import type { Located } from '../redact/stream-rules.js';

/** A value that differs between two runs, or an array whose order does. */
export interface Variation extends FieldChange {
  /** The event in the first run. */
  source: Located;
  /** The same event in the other run. */
  partner: Located;
}

/** What varied between two runs whose events are paired one to one, and that a rule for a value should explain. */
export function findVariations(pairs: [source: Located, partner: Located][]): Variation[] {
  const comparer = new FieldComparer();
  return pairs.flatMap(([source, partner]) => {
    const changes = comparer.compare(source.event, partner.event);
    const reordered = findReorderedArray(changes, source, partner);
    return (reordered ? [reordered] : changes.filter(isNoise)).map((field) => ({
      source,
      partner,
      ...field,
    }));
  });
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

/** The outermost array on the way to a change that holds the same items in both runs, in another order. */
function findReorderedArray(
  changes: FieldChange[],
  source: Located,
  partner: Located,
): FieldChange | undefined {
  const checked = new Set<unknown>();
  for (const change of changes) {
    for (const [depth, step] of change.path.entries()) {
      if (typeof step !== 'number') continue;
      const path = change.path.slice(0, depth);
      const [expected, seen] = [valueAt(source.event, path), valueAt(partner.event, path)];
      if (depth === 0 || checked.has(expected) || !Array.isArray(expected) || !Array.isArray(seen)) continue;
      checked.add(expected);
      if (variesInOrder(expected, seen)) return { path, expected, seen };
    }
  }
  return undefined;
}

function variesInOrder(expected: unknown[], seen: unknown[]): boolean {
  return [withoutNumbers, withoutNoise].some((blur) =>
    isReordered([expected, seen].map((items) => items.map((item) => blur(canonicalJson(item))))),
  );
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
