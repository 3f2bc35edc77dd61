import { looksGenerated } from '../../secrets/randomness.js';
import { createRedactor } from '../../ndjson/redact/redactor.js';

/** Whether text may be written into a contract: it holds no secret, and nothing that varies between runs. */
export type StabilityTest = (text: string) => boolean;

export function createStabilityTest(): StabilityTest {
  const redactor = createRedactor();
  return (text) => redactor.text(text) === text && !text.split(/[^A-Za-z\d]+/).some(isRandom);
}

/** Whether text reads as a label that a program chose, and not as a sentence, a path or a number. */
export function isLabel(text: string): boolean {
  return /^\p{L}[\p{L}\p{M}\p{N}_.:/-]{0,63}$/u.test(text);
}

// Short names such as `sha256` or `utf8Text` alternate as a token does, but a token is longer.
function isRandom(piece: string): boolean {
  return (
    /\d{6}/.test(piece) ||
    (/\d/.test(piece) && (piece.length >= 12 || /\d.*[a-z].*\d/i.test(piece)) && looksGenerated(piece))
  );
}
