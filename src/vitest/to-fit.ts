import { expect } from 'vitest';
import { describeMisfit } from '../screen/fit.js';
import type { Picture } from '../screen/screen.js';

declare module 'vitest' {
  interface Matchers {
    /** Fails on a screen or a `renderSnapshot` result whose content is wider or taller than its terminal. */
    toFit(): void;
  }
}

expect.extend({ toFit });

function toFit(received: unknown): { pass: boolean; message: () => string } {
  if (received instanceof Promise) throw new TypeError('toFit got a promise. Is an await missing?');
  if (!('overflow' in Object(received)))
    throw new TypeError('toFit needs a screen or the result of renderSnapshot, not its frame.');
  const picture = received as Picture;
  const misfit = describeMisfit(picture);
  return {
    pass: misfit === undefined,
    message: () => misfit ?? `The screen fits ${picture.columns}×${picture.rows}, and was expected not to.`,
  };
}
