import { type Path, valueAt } from '../../json/selector.js';
import { type Condition, isAboutOneField, passes, testsIn } from '../../ndjson/pattern.js';

/** True only where it is certain that every event which meets `narrow` meets `wide` too. */
export function isWithin(narrow: Condition, wide: Condition): boolean {
  if (wide.kind === 'all') return wide.parts.every((part) => isWithin(narrow, part));
  if (narrow.kind === 'any') return narrow.parts.every((part) => isWithin(part, wide));
  // Each case of the narrow condition may fall under a different choice of the wide one.
  if (wide.kind === 'any')
    return casesOf(narrow).every((one) => wide.parts.some((part) => isWithin(one, part)));
  if ('parts' in narrow) return narrow.parts.some((part) => isWithin(part, wide));
  if ('parts' in wide) return false;

  if (!startsWith(wide.path, narrow.path)) {
    // A field that is there has a parent. Like patterns, this takes a flat key "a.b" to be a nested field.
    return startsWith(narrow.path, wide.path) && narrow.kind !== 'absent' && wide.kind === 'present';
  }
  const below = wide.path.slice(narrow.path.length);
  if (narrow.kind === 'equals') return passes(wide, valueAt(narrow.value, below));
  if (narrow.kind === 'absent') return wide.kind === 'absent';
  if (below.length > 0) return false;
  // Only a `*` of the wide glob can match a `*` of the narrow one, and it would match any other text as well.
  if (narrow.kind === 'glob' && wide.kind === 'glob') return passes(wide, narrow.glob);
  return wide.kind === 'present' || wide.kind === narrow.kind;
}

/**
 * Whether a "no" from `isWithin` is certain too. It looks at one test at a time, so it can miss what follows
 * from a choice that spans fields, or from two terms about the same field.
 */
export function isDecidable(a: Condition, b: Condition): boolean {
  return [a, b].every((condition) => {
    const terms = condition.kind === 'all' ? condition.parts : [condition];
    if (!terms.every(isAboutOneField)) return false;
    const paths = terms.map((term) => testsIn(term)[0]!.path);
    return paths.every((path) => paths.every((other) => other === path || !startsWith(path, other)));
  });
}

/** Conditions without choices that together match the same events. Past 256 of them, choices are left whole. */
export function casesOf(condition: Condition): Condition[] {
  if (!('parts' in condition)) return [condition];
  if (condition.kind === 'any') return condition.parts.flatMap(casesOf);
  let cases: Condition[][] = [[]];
  for (const part of condition.parts) {
    const choices = casesOf(part);
    const taken = cases.length * choices.length > 256 ? [part] : choices;
    cases = cases.flatMap((parts) => taken.map((choice) => [...parts, choice]));
  }
  return cases.map((parts) => ({ kind: 'all', parts }));
}

function startsWith(path: Path, start: Path): boolean {
  return start.length <= path.length && start.every((step, index) => String(step) === String(path[index]));
}
