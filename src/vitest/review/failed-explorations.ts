import type { TestCase } from 'vitest/node';

export interface FailedExploration {
  /** The first line of each finding. The rest of the message has absolute paths, which the page must not hold. */
  headlines: string[];
  outline: string;
}

/** The calls of `explore` that rejected with findings in a test. A retry that found the same adds nothing. */
export function failedExplorationsOf(test: TestCase): FailedExploration[] {
  const found = (test.result().errors ?? []).flatMap(readError);
  return [...new Map(found.map((each) => [each.outline, each])).values()];
}

/** Such as `1. crash at 80×24: list is empty`. The outline lacks a finding that is on no screen, as at the start. */
const HEADLINE = /^\d+\. [a-z-]+ at \d+×\d+: .*/gm;

/** Reads what `ExplorerError.toJSON` wrote. Under `expect(…).resolves`, that is the cause of another error. */
function readError(error: unknown): FailedExploration[] {
  const seen = new Set<unknown>();
  for (let next = error; typeof next === 'object' && next !== null && !seen.has(next);) {
    seen.add(next);
    const { name, message, actual, cause } = next as Record<string, unknown>;
    // A reporter that has printed a cause leaves "Caused by: " before its name.
    if (String(name).endsWith('ExplorerError') && typeof message === 'string' && typeof actual === 'string')
      return [{ headlines: message.match(HEADLINE) ?? [], outline: actual }];
    next = cause;
  }
  return [];
}
