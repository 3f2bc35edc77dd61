import { setTimeout } from 'node:timers';
import type { Wait } from '../../screen/driver/lane.js';
import type { Picture } from '../../screen/screen.js';
import { realNow } from '../../host/activity/activity.js';
import { Deadline } from '../../host/activity/deadline.js';
import type { Display } from './display.js';
import type { Pace } from './pace.js';
import type { RunningApp } from './running-app.js';

/**
 * Waits until a whole frame meets the condition, and then until the app has settled. The result is whether one did.
 * If the app has moved on by then, it is the frame that met the condition.
 */
export async function untilShown(
  { app, pace, display }: { app: RunningApp; pace: Pace; display: Display },
  { condition, holds, isShownIn, timeout }: Wait,
): Promise<Picture | boolean> {
  const deadline = new Deadline(timeout, app.look());
  const isLate = (): boolean => deadline.hasPassed(() => app.look());
  const text = typeof condition === 'function' ? undefined : condition;
  let found: Picture | undefined;
  // Several frames can arrive in one read, and only the last would be seen from the loop.
  const watch = (): void => {
    if (!found && text && display.isShort && isShownIn(display.emulator)) found = display.photograph();
  };
  app.paintListeners.add(watch);
  try {
    for (let isOver = false; ; isOver = isLate()) {
      const [{ paints, exit }, start] = [app, realNow()];
      const isMet = await holds();
      const cost = realNow() - start;
      if (isMet || found) {
        if (isMet && pace.isSettled) return true;
        // A callback may have been met by what an unfinished frame lacks.
        if (display.isShort && (text || app.isPaintMarked)) found ??= display.photograph();
        const paintsAtMatch = app.paints;
        await pace.settle();
        if ((isMet && app.paints === paintsAtMatch) || (await holds())) return true;
        if (found) return found;
        if (!isOver) continue;
      }
      if (exit || isOver) return false;
      // A long scrollback is slow to read, and reading it for each line of output would take quadratic time.
      if (!display.isShort) await new Promise((resolve) => setTimeout(resolve, 3 * cost));
      while (app.paints === paints && !app.exit && !isLate()) await app.sleep(deadline.remaining);
    }
  } finally {
    app.paintListeners.delete(watch);
  }
}

/** Resolves to whether the app has ended in time. */
export async function untilExit(app: RunningApp, { timeout }: Wait): Promise<boolean> {
  const deadline = new Deadline(timeout, app.look());
  while (!app.exit && !deadline.hasPassed(() => app.look())) await app.sleep(deadline.remaining);
  return app.exit !== undefined;
}
