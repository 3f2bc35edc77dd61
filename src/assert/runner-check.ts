import type { DiffOptions } from '../ndjson/diff/diff.js';
import type { Verdict } from './verdict.js';

/** Compares a stream with the golden at an absolute path, and writes it by the runner's own rules. */
type GoldenCheck = (stream: unknown, path: string, options: DiffOptions) => Promise<Verdict>;

// Held on globalThis because a bundler or a linked install can load this module twice.
const shared = globalThis as { [key: symbol]: GoldenCheck | undefined };
const KEY = Symbol.for('inkproof.goldenCheck');

export function setRunnerGoldenCheck(check: GoldenCheck): void {
  shared[KEY] = check;
}

export function runnerGoldenCheck(): GoldenCheck | undefined {
  return shared[KEY];
}
