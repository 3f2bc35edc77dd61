import { createRequire } from 'node:module';
import { expect } from 'vitest';
import type * as Checks from '../../assert/picture.js';

declare module 'vitest' {
  interface Matchers {
    /**
     * Fails on a screen or a `renderSnapshot` result that is too wide or too tall for its terminal,
     * or whose text is drawn over, squeezed away or cut off.
     */
    toFit(): void;
    /** Fails on a screen or a `renderSnapshot` result with text that is too faint to read on its `theme`. */
    toBeReadable(): void;
  }
}

/** Every test file loads this one, and most of them check no screen. */
const checks = (): typeof Checks =>
  createRequire(import.meta.url)('../../assert/picture.js') as typeof Checks;

expect.extend({
  toFit: (received: unknown) => checks().judgeFit('toFit', received),
  toBeReadable: (received: unknown) => checks().judgeReadability('toBeReadable', received),
});
