import { describeFaintText, findFaintText } from '../screen/color/contrast.js';
import { findLayoutFaults } from '../screen/fit/faults.js';
import { describeLayoutFaults } from '../screen/fit/message.js';
import type { Picture } from '../screen/screen.js';
import type { Verdict } from './verdict.js';

/** `caller` is the name that the user typed, for the errors of misuse. */
export function judgeFit(caller: string, received: unknown): Verdict {
  const picture = requirePicture(caller, received);
  const faults = findLayoutFaults(picture);
  return {
    pass: faults.length === 0,
    message: () =>
      faults.length > 0
        ? describeLayoutFaults(picture, faults)
        : `The screen fits ${picture.columns}×${picture.rows}, and was expected not to.`,
  };
}

export function judgeReadability(caller: string, received: unknown): Verdict {
  const picture = requirePicture(caller, received);
  const found = findFaintText(picture);
  return {
    pass: found.length === 0,
    message: () =>
      found.length > 0
        ? describeFaintText(picture, found)
        : 'The screen is readable, and was expected not to be.',
  };
}

function requirePicture(caller: string, received: unknown): Picture {
  if (received instanceof Promise) throw new TypeError(`${caller} got a promise. Is an await missing?`);
  if (!('overflow' in Object(received)))
    throw new TypeError(`${caller} needs a screen or the result of renderSnapshot, not its frame.`);
  return received as Picture;
}
