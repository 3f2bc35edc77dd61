import { expect } from 'vitest';
import { judgeFit, judgeReadability } from '../../assert/picture.js';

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

expect.extend({
  toFit: (received: unknown) => judgeFit('toFit', received),
  toBeReadable: (received: unknown) => judgeReadability('toBeReadable', received),
});
