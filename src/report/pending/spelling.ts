import { isTooLarge } from '../picture/cells.js';
import { compareFrames } from '../picture/comparison.js';
import type { Part } from '../picture/parts.js';
import { spellOut } from '../picture/spell-out.js';

/** For a terminal: what a diff shows badly of a changed frame, such as its spaces or styles. */
export function spellOutPart({ title, expected, actual, isFrame }: Part): string | undefined {
  if (!isFrame || expected === undefined || actual === undefined || expected === actual) return undefined;
  const spelling =
    isTooLarge(expected) || isTooLarge(actual) ? undefined : spellOut(compareFrames(expected, actual));
  return (
    spelling &&
    [`${title && `${title}: `}${spelling.headline}`, ...spelling.lines].join('\n').replaceAll('\n', '\n  ')
  );
}
