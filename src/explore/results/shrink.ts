import type { Step } from '../app/steps.js';

/** How many steps may be replayed to remove steps, and as many again to shorten texts. */
const BUDGET = 5000;
const LONGEST_DETOUR = 6;

/** Removes steps, and shortens texts, for as long as `holds` stays true. */
export async function shrink(original: Step[], holds: (steps: Step[]) => Promise<boolean>): Promise<Step[]> {
  let steps = original;
  let left = BUDGET;
  const tried = new Set<string>();
  async function adopt(candidate: Step[]): Promise<boolean> {
    const key = JSON.stringify(candidate);
    if (left <= 0 || tried.has(key)) return false;
    tried.add(key);
    left -= candidate.length + 1;
    if (!(await holds(candidate))) return false;
    steps = candidate;
    return true;
  }

  for (let before = Infinity; steps.length < before;) {
    before = steps.length;
    for (let size = steps.length; size > 0; size = size > 4 ? Math.ceil(size / 2) : size - 1) {
      // Short runs are tried at each place, since a key and its undoing may start anywhere.
      for (let at = 0; at + size <= steps.length;)
        if (!(await adopt(steps.toSpliced(at, size)))) at += size > 4 ? size : 1;
    }
    // A detour may end where one of its own steps would have led, as when Escape cancels back to an earlier screen.
    for (let size = Math.min(steps.length, LONGEST_DETOUR); size > 2; size--) {
      for (let at = 0; at + size <= steps.length; at++) {
        const inner = new Map(steps.slice(at + 1, at + size - 1).map((step) => [step.join(), step]));
        for (const step of inner.values()) if (await adopt(steps.toSpliced(at, size, step))) break;
      }
    }
  }
  left = BUDGET;
  for (const [at, [name, argument]] of steps.entries()) {
    if (name === 'paste' && argument.length < 10) await adopt(steps.with(at, ['type', argument]));
    if (name !== 'paste' && name !== 'type') continue;
    // A word stays whole, since it reads better than its first letter. A run of one letter is cut to the length that matters.
    if (!/^(.)\1{9,}$/.test(argument)) continue;
    for (let [low, high] = [1, argument.length]; low < high;) {
      const middle = (low + high) >> 1;
      if (await adopt(steps.with(at, [name, argument.slice(0, middle)]))) high = middle;
      else low = middle + 1;
    }
  }
  return steps;
}
