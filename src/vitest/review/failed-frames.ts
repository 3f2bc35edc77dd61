import type { TestCase } from 'vitest/node';
import { framesWithin, isPrintedValue, unquote } from '../../report/snapshot-text.js';
import { formatStoryboard } from '../../screen/formats/storyboard.js';

export interface FailedFrame {
  /** vitest's own error, which its reporters will print. */
  error: { message: string; stack?: string | undefined };
  /** The test's full name, any hint, and the snapshot's number in the test. */
  key: string;
  /** The stored frame. It is `undefined` if none is stored and the run may not write one. */
  expected: string | undefined;
  actual: string;
}

/** The frames that failed in a test, in every attempt at it. */
export function failedFramesOf(test: TestCase): FailedFrame[] {
  return (test.result().errors ?? []).flatMap((error) => {
    const key = /Snapshot `([^]*?)` mismatched/.exec(error.message)?.[1];
    const { expected, actual } = error as { expected?: unknown; actual?: unknown };
    if (key === undefined || typeof actual !== 'string') return [];
    // Before vitest 4, the error says "undefined" where nothing is stored.
    const isStored = typeof expected === 'string' && expected !== 'undefined';
    const frames = readFrames(isStored ? expected : undefined, actual);
    return frames ? [{ error, key, ...frames }] : [];
  });
}

/**
 * Finds the frames in either form, since the error does not say which matcher failed. A file snapshot holds
 * the raw text, and other snapshots hold it serialized.
 */
function readFrames(
  expected: string | undefined,
  actual: string,
): Pick<FailedFrame, 'expected' | 'actual'> | undefined {
  const sides = expected === undefined ? [actual] : [expected, actual];
  if (!sides.every(isPrinted)) return { expected, actual };
  const [before, after] = [expected === undefined ? undefined : frameIn(expected), frameIn(actual)];
  // No frame is in it, or what changed is a value beside the frames.
  if (before === after) return undefined;
  return { expected: before ?? expected, actual: after ?? actual };
}

function isPrinted(snapshot: string): boolean {
  return unquote(snapshot) !== undefined || isPrintedValue(snapshot);
}

function frameIn(snapshot: string): string | undefined {
  return unquote(snapshot) ?? (formatStoryboard(framesWithin(snapshot)) || undefined);
}
