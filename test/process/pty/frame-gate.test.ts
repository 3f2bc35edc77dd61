import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FrameGate } from '../../../src/process/pty/frame-gate.js';

it('lets each marked frame through whole, however the output is cut', () => {
  const frames = ['intro\x1b[?2026hone\x1b[?2026l', '\x1b[?2026htwo\x1b[?2026l'];
  const output = `${frames.join('')}\x1b[?2026hthr`;
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(output.length), { size: 'medium' }), (cuts) => {
      const painted = [];
      const gate = new FrameGate((text) => painted.push(text));
      const ends = [...cuts.sort((a, b) => a - b), output.length];
      ends.forEach((end, index) => gate.push(output.slice(ends[index - 1] ?? 0, end)));
      expect([painted, gate.isMidFrame]).toEqual([frames, true]);
    }),
    { seed: 1 },
  );
});
