import { didYouMean } from '../../messages/suggest.js';
import type { Exit } from '../screen.js';

/** Every word that `allow` takes, with the start of the sentence that offers it in a failure. */
const checks = {
  'failed-exit': 'To let the app fail unseen',
  'unread-key': 'If the app should ignore input here',
  'caught-error': 'If this test is about the error boundary',
  'react-warning': 'To accept the warning',
  clipping: 'If the box cuts it off on purpose, as a scrolling list does',
  'dirty-terminal': 'If something else restores the terminal',
} as const;

/** A check that fails a test unless `allow` names it. */
export type Check = keyof typeof checks;

/** Something that went wrong in an app which goes on running. */
export interface Fault {
  check: Check;
  headline: string;
  cause?: unknown;
}

export const checkNames: readonly string[] = Object.keys(checks);

export function readAllow(caller: string, allow: unknown = [], words = checkNames): readonly Check[] {
  if (!Array.isArray(allow))
    throw new TypeError(
      `${caller}: allow must be a list, such as ['${words[0]}'], not ${JSON.stringify(allow)}.`,
    );
  for (const word of allow as unknown[]) {
    if (words.includes(word as string)) continue;
    throw new TypeError(
      `${caller}: allow has the unknown word ${JSON.stringify(word)}.${didYouMean(String(word), words)} The words are ${words.join(', ')}.`,
    );
  }
  return allow as Check[];
}

/** The sentence with which a check's failure ends. */
export function howToAllow(check: Check): string {
  return `${checks[check]}, pass { allow: ['${check}'] }.`;
}

export function describeFault({ check, headline }: Fault): string {
  return `${headline}\n\n${howToAllow(check)}`;
}

/** An app says with 130 that its user cancelled. */
export function isFailure({ exitCode, error }: Exit): boolean {
  return error !== undefined || (exitCode !== 0 && exitCode !== 130);
}
