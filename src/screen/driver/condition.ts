import { textAbove } from '../formats/frame.js';
import type { Condition, Picture, Screen } from '../screen.js';
import { callAndJudge } from './callback.js';

export const DEFAULT_TIMEOUT = 4000;

export function checkTimeout(caller: string, timeout: number): number {
  if (timeout > 0) return timeout;
  throw new TypeError(`${caller}: timeout must be above 0 milliseconds, not ${timeout}.`);
}

/** `error` is what a callback threw, such as a failed assertion. `hint` explains a "no" that may surprise. */
export interface Outcome {
  holds: boolean;
  error?: unknown;
  hint?: string | undefined;
}

/** Whether the condition holds now. `stale` is what had scrolled away before the last input. */
export async function testCondition(condition: Condition, screen: Screen, stale: string): Promise<Outcome> {
  if (typeof condition !== 'function') {
    if (showsText(condition, screen, stale)) return { holds: true };
    return { holds: false, hint: stale && showsText(condition, screen, '') ? onlyStale : undefined };
  }
  try {
    const answer = await callAndJudge(condition, screen);
    return { holds: answer === true, hint: answer === undefined ? gaveNothing : undefined };
  } catch (error) {
    return { holds: false, error };
  }
}

const onlyStale =
  'It is only in rows that had scrolled away before the last input. To search those too, pass a callback that reads frame.';
const gaveNothing =
  'The callback returned undefined, which counts as no. If it is meant to assert, give it braces and no return.';

/** A match may begin in the stale rows, but has to reach past them. */
export function showsText(text: string | RegExp, picture: Picture, stale: string): boolean {
  const { frame } = picture;
  const start = stale === '' ? 0 : sharedLength(stale, textAbove(picture));
  if (typeof text === 'string') return frame.includes(text, start - text.length + 1);
  if (start === 0) return frame.search(text) !== -1;
  const pattern = new RegExp(text, `${text.flags.replace('g', '')}g`);
  if (pattern.test(frame) && pattern.lastIndex > start) return true;
  pattern.lastIndex = start;
  return pattern.test(frame);
}

/** How far two texts start with the same rows. An app may have cleared its scrollback, or repainted it. */
function sharedLength(before: string, now: string): number {
  if (now.startsWith(before)) return before.length;
  let index = 0;
  while (before[index] === now[index]) index++;
  return now.slice(0, index).lastIndexOf('\n') + 1;
}

/** The condition as the user wrote it. It throws for one that could only pass by accident. */
export function describeWait(condition: Condition): string {
  if (typeof condition === 'function') return 'callback';
  if (condition instanceof RegExp) return String(condition);
  if (typeof condition === 'string' && condition !== '') return JSON.stringify(condition);
  throw new TypeError(
    `waitFor needs text, a regular expression or a callback, not ${JSON.stringify(condition)}.`,
  );
}
