import type { Condition, Screen } from '../screen.js';

export const DEFAULT_TIMEOUT = 4000;

export function checkTimeout(caller: string, timeout: number): number {
  if (timeout > 0) return timeout;
  throw new TypeError(`${caller}: timeout must be above 0 milliseconds, not ${timeout}.`);
}

/** Whether the condition holds now. `error` is what a callback threw, such as a failed assertion. */
export async function testCondition(
  condition: Condition,
  screen: Screen,
): Promise<{ holds: boolean; error?: unknown }> {
  if (typeof condition !== 'function') return { holds: showsText(condition, screen.frame) };
  try {
    const result = await condition(screen);
    return { holds: result === undefined || Boolean(result) };
  } catch (error) {
    return { holds: false, error };
  }
}

export function showsText(text: string | RegExp, frame: string): boolean {
  return typeof text === 'string' ? frame.includes(text) : frame.search(text) !== -1;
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
