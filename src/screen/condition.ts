import type { Condition, Screen } from './screen.js';

export const DEFAULT_TIMEOUT = 4000;

/** Whether the condition holds now. `error` is what a callback threw, such as a failed assertion. */
export async function testCondition(
  condition: Condition,
  screen: Screen,
): Promise<{ holds: boolean; error?: unknown }> {
  if (typeof condition === 'string') return { holds: screen.frame.includes(condition) };
  if (condition instanceof RegExp) return { holds: screen.frame.search(condition) !== -1 };
  try {
    const result = await condition(screen);
    return { holds: result === undefined || Boolean(result) };
  } catch (error) {
    return { holds: false, error };
  }
}

/** The call as the user wrote it. It throws for a condition that could only pass by accident. */
export function describeWait(condition: Condition): string {
  if (typeof condition === 'function') return 'waitFor(callback)';
  if (condition instanceof RegExp) return `waitFor(${condition})`;
  if (typeof condition === 'string' && condition !== '') return `waitFor(${JSON.stringify(condition)})`;
  throw new TypeError(
    `waitFor needs text, a regular expression or a callback, not ${JSON.stringify(condition)}.`,
  );
}
