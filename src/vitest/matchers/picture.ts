import { createRequire } from 'node:module';
import { expect } from 'vitest';
import type * as Checks from '../../assert/picture.js';

declare module 'vitest' {
  interface Matchers {
    /**
     * Checks that a screen or snapshot fits its terminal and loses no text. It fails on a row that runs past
     * the right edge, and on a live area that is too tall. In process, it also fails on text that is drawn
     * over, squeezed away or cut off.
     */
    toFit(): void;
    /**
     * Checks that no text on a screen or snapshot is too faint to read. Text needs a WCAG contrast ratio of
     * 2.5 on the screen's `theme`, or 2 if it is dim or has a named colour. Lines, bars and emoji are not
     * judged.
     */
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
