import { setTimeout } from 'node:timers';
import { testCondition } from '../../screen/condition.js';
import type { Condition, Exit, Picture, Screen } from '../../screen/screen.js';
import { realNow } from './activity/activity.js';
import { Deadline, GaveUp } from './activity/deadline.js';
import type { Display } from './display.js';
import type { Pace } from './pace.js';
import { describeExit, type RunningApp } from './running-app.js';

interface Scene {
  app: RunningApp;
  pace: Pace;
  display: Display;
  screen: Screen;
}

/**
 * Waits until a whole frame meets the condition, and then until the app has settled.
 * If the app has moved on by then, it returns the frame that met it.
 */
export async function untilShown(
  scene: Scene,
  condition: Condition,
  timeout: number,
): Promise<Picture | undefined> {
  const { app, pace, display, screen } = scene;
  const deadline = new Deadline(timeout, app.look());
  let found: Picture | undefined;
  // Several frames can arrive in one read, and only the last would be seen from the loop.
  const watch = (): void => {
    if (found || typeof condition === 'function' || !display.isShort) return;
    if (showsText(condition, screen.frame)) found = display.photograph();
  };
  app.paintListeners.add(watch);
  try {
    for (let isOver = false; ;) {
      const [{ paints, exit }, start] = [app, realNow()];
      const { holds, error } = await testCondition(condition, screen);
      const cost = realNow() - start;
      if (holds || found) {
        if (holds && pace.isSettled) return undefined;
        // A callback may have been met by what an unfinished frame lacks.
        if (display.isShort && (typeof condition !== 'function' || app.isPaintMarked))
          found ??= display.photograph();
        const paintsAtMatch = app.paints;
        await pace.settle();
        if ((holds && app.paints === paintsAtMatch) || (await testCondition(condition, screen)).holds)
          return undefined;
        if (found) return found;
        if (!isOver) {
          isOver = deadline.hasPassed(() => app.look());
          continue;
        }
      }
      if (exit)
        throw new GaveUp(`the app has ${describeExit(exit)}, so the screen will not change`, {
          cause: error,
        });
      if (isOver) {
        const cause = app.isMidFrame ? ', and the app has not ended its synchronized update' : '';
        throw new GaveUp(`it did not hold within ${timeout} ms${cause}`, { cause: error });
      }
      // A long scrollback is slow to read, and reading it for each line of output would take quadratic time.
      if (!display.isShort) await new Promise((resolve) => setTimeout(resolve, 3 * cost));
      while (app.paints === paints && !app.exit && !deadline.hasPassed(() => app.look()))
        await app.sleep(deadline.remaining);
      isOver = deadline.hasPassed(() => app.look());
    }
  } finally {
    app.paintListeners.delete(watch);
  }
}

export async function untilExit(app: RunningApp, timeout: number): Promise<Exit> {
  const deadline = new Deadline(timeout, app.look());
  while (!app.exit) {
    if (deadline.hasPassed(() => app.look()))
      throw new GaveUp(`the app was still running after ${timeout} ms`);
    await app.sleep(deadline.remaining);
  }
  return app.exit;
}

function showsText(condition: string | RegExp, frame: string): boolean {
  return typeof condition === 'string' ? frame.includes(condition) : frame.search(condition) !== -1;
}
