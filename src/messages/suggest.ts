import { distance } from 'fastest-levenshtein';

/** The candidate that `word` most likely misspells, if any is near enough. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  // One number is never a misspelling of another.
  if (/^[-+]?[\d.]+$/.test(word)) return undefined;
  let best: string | undefined;
  let bestDistance = Math.min(4, Math.max(2, Math.floor(word.length / 3)), word.length - 1) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const apart = distance(word.toLowerCase(), candidate.toLowerCase());
    if (apart < bestDistance) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

/** A sentence to append to a message, with its leading space, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const match = nearest(word, candidates);
  return match === undefined ? '' : ` Did you mean "${match}"?`;
}

/** A misspelled option would otherwise be ignored, and the test would pass without it. */
export function rejectUnknownOptions(caller: string, options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown === undefined) return;
  throw new TypeError(
    `${caller}: unknown option "${unknown}".${didYouMean(unknown, known)} The options are ${known.join(', ')}.`,
  );
}

/** A sentence to append where a stream was wanted and a run's result, or a promise of one, was given. */
export function didYouMeanOutput(given: unknown): string {
  if (given instanceof Promise) return ' Is an await missing?';
  return 'stdout' in Object(given) ? ' Did you mean its stdout?' : '';
}
