import { expect } from 'vitest';
import { judgeFit } from '../../assert/fit.js';

declare module 'vitest' {
  interface Matchers {
    /** Fails on a screen or a `renderSnapshot` result whose content is wider or taller than its terminal. */
    toFit(): void;
  }
}

expect.extend({ toFit: (received: unknown) => judgeFit('toFit', received) });
