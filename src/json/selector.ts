import { InputError } from '../messages/input-error.js';

/** The keys and array indexes that lead to a value. */
export type Path = readonly (string | number)[];

/** A key, an index, `*` (any child), `[*]` (any item) or `**` (any number of levels). */
export type Step = string | number | { wildcard: '*' | '[*]' | '**' };

/** Parses `a.b`, `a[0]`, `a[*].b`, `*.b`, `**.b`, and `a["odd.key"]` for a key with punctuation. */
export function parseSelector(selector: string): Step[] {
  const steps: Step[] = [];
  const pattern = /(?:^|(?<!^)\.)([^.[\]]+)|\[(\*|\d+|"(?:[^"\\\0-\x1f]|\\["\\/bfnrt]|\\u[\da-f]{4})*")\]/iy;
  do {
    const at = pattern.lastIndex;
    const [, bare, bracketed] = pattern.exec(selector) ?? [];
    if (bare === '*' || bare === '**') steps.push({ wildcard: bare });
    else if (bare?.includes('*') === false) steps.push(bare);
    else if (bracketed === '*') steps.push({ wildcard: '[*]' });
    else if (bracketed) steps.push(bracketed[0] === '"' ? (JSON.parse(bracketed) as string) : +bracketed);
    else {
      throw new InputError(
        `"${selector}" is not a selector (at character ${at + 1}). Write a.b, a[*].b, *.b, **.b or a["odd.key"].`,
      );
    }
  } while (pattern.lastIndex < selector.length);
  return steps;
}

/** The inverse of `parseSelector`: `data.files[0].path`. */
export function formatPath(steps: readonly Step[]): string {
  let text = '';
  for (const step of steps) {
    const dot = text && '.';
    if (typeof step === 'number') text += `[${step}]`;
    else if (typeof step !== 'string') text += step.wildcard === '[*]' ? '[*]' : dot + step.wildcard;
    else text += /^[^.[\]*\s"\0-\x1f]+$/.test(step) ? dot + step : `[${JSON.stringify(step)}]`;
  }
  return text;
}

/** Parses a selector that names one field. */
export function fieldPath(selector: string): Path {
  const steps = parseSelector(selector);
  if (steps.every((step) => typeof step !== 'object')) return steps;
  throw new InputError(`"${selector}" has to name one field, so it cannot hold a wildcard.`);
}

/** A function that reads one dotted path, or gives `undefined`. A flat key such as `"log.level"` counts too. */
export function pathReader(path: string): (value: unknown) => unknown {
  const steps = fieldPath(path);
  if (steps.length === 1) return (value) => childOf(value, steps[0]!);
  return (value) => {
    const found = valueAt(value, steps);
    return found === undefined ? childOf(value, path) : found;
  };
}

/** The value at a path, or `undefined`. To read one dotted path many times, use `pathReader`. */
export function valueAt(value: unknown, path: string | Path): unknown {
  if (typeof path === 'string') return pathReader(path)(value);
  let node = value;
  for (const step of path) node = childOf(node, step);
  return node;
}

/**
 * Matches a selector one level at a time. `positions` are the steps that may come next (`[0]` at the root),
 * and the result holds `steps.length` when the selector ends at this child.
 */
export function advance(
  steps: readonly Step[],
  positions: readonly number[],
  key: string | number,
): number[] {
  const next = new Set<number>();
  for (let at of positions) {
    let step = steps[at];
    for (; typeof step === 'object' && step.wildcard === '**'; step = steps[++at]) {
      next.add(at);
      if (at === steps.length - 1) next.add(at + 1);
    }
    if (step === undefined) continue;
    const matches =
      typeof step === 'object' ? step.wildcard === '*' || typeof key === 'number' : `${step}` === `${key}`;
    if (matches) next.add(at + 1);
    else if (typeof key === 'string' && key.includes('.')) {
      const parts = key.split('.');
      if (parts.every((part, index) => steps[at + index] === part)) next.add(at + parts.length);
    }
  }
  return [...next];
}

function childOf(node: unknown, step: string | number): unknown {
  if (typeof node !== 'object' || node === null || !Object.hasOwn(node, step)) return undefined;
  return (node as Record<string | number, unknown>)[step];
}
