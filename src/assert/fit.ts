import { describeMisfit } from '../screen/fit.js';
import type { Picture } from '../screen/screen.js';
import type { Verdict } from './verdict.js';

/** `caller` is the name that the user typed, for the errors of misuse. */
export function judgeFit(caller: string, received: unknown): Verdict {
  if (received instanceof Promise) throw new TypeError(`${caller} got a promise. Is an await missing?`);
  if (!('overflow' in Object(received)))
    throw new TypeError(`${caller} needs a screen or the result of renderSnapshot, not its frame.`);
  const picture = received as Picture;
  const misfit = describeMisfit(picture);
  return {
    pass: misfit === undefined,
    message: () => misfit ?? `The screen fits ${picture.columns}×${picture.rows}, and was expected not to.`,
  };
}
