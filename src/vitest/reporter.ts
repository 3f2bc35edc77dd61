import type { Vitest } from 'vitest/node';

/** Called once for each project of a run. */
export function addReviewReporter(_vitest: Vitest): void {}
