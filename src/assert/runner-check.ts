import { shared } from '../host/shared.js';
import type { MatchOptions } from '../ndjson/golden/golden.js';
import type { Verdict } from './verdict.js';

/** Compares a stream with the golden at an absolute path, and writes it by the runner's own rules. */
type GoldenCheck = (stream: unknown, path: string, options: MatchOptions) => Promise<Verdict>;

const registered = shared<{ check?: GoldenCheck }>('golden-check', () => ({}));

export function setRunnerGoldenCheck(check: GoldenCheck): void {
  registered.check = check;
}

export function runnerGoldenCheck(): GoldenCheck | undefined {
  return registered.check;
}
