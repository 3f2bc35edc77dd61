import type { ReactNode } from 'react';
import { checkAfterTest } from '../host/lifetime.js';
import { drawFrame } from '../screen/draw-frame.js';
import { describeFault, howToAllow, isFailure } from '../screen/driver/checks.js';
import { describeDirt } from '../screen/driver/dirty-terminal.js';
import { describeExit } from '../screen/driver/lane.js';
import { formatStoryboard } from '../screen/formats/storyboard.js';
import { inspection } from '../screen/inspection.js';
import type { Cursor, Exit, Picture } from '../screen/screen.js';
import { App } from './app.js';
import {
  readSettings,
  type RenderArguments,
  type RenderOptions,
  type Settings,
  splitArguments,
} from './options.js';

/** Holds what `renderSnapshot` saw. */
export interface Snapshot<Captured = undefined> extends Picture {
  /** Holds what the kit's `capture` returned just before unmounting. */
  readonly captured: Captured;
  /**
   * Tells how the app ended, if it did so as it mounted. A failing exit fails the test, unless the test reads
   * this.
   */
  readonly exit: Exit | undefined;
}

/** Configures `renderAtWidths`. */
export interface WidthsOptions<Store = unknown> extends Omit<RenderOptions<Store>, 'columns'> {
  /**
   * Lists the terminal widths to render at.
   * @default [40, 80, 120]
   */
  widths?: readonly number[] | undefined;
  /** Renders each width at each of these heights, in place of `rows`. */
  heights?: readonly number[] | undefined;
}

/**
 * Renders an element, runs its effects and returns its picture, synchronously. Call it as
 * `renderSnapshot(element, store?, options?)`. It throws a component's error, and throws if the frame is
 * empty. It waits for no promise, so a suspended component shows its fallback.
 */
export function renderSnapshot<Store extends object>(
  element: ReactNode,
  ...args: RenderArguments<Store>
): Snapshot {
  return takeSnapshot(element, readSettings('renderSnapshot', args), () => undefined);
}

/**
 * Returns an element's frames at several sizes, as one string for one snapshot. Call it as
 * `renderAtWidths(element, store?, options?)`. It throws if the app exits with a failure.
 */
export function renderAtWidths<Store extends object>(
  element: ReactNode,
  ...args: RenderArguments<Store, WidthsOptions<Store>>
): string {
  return takeAtWidths(element, args, {});
}

export function takeSnapshot<Captured>(
  element: ReactNode,
  settings: Settings,
  capture: () => Captured,
): Snapshot<Captured> {
  const app = new App(settings, { watchesIo: false });
  let captured: Captured | undefined;
  app.render(element);
  if (!app.failure) app.act(() => void (captured = capture()));
  app.close();
  if (app.failure) throw app.failure.error;

  const { canvas, exit } = app;
  const { frame, viewport, overflow, columns, rows } = canvas;
  const [fault] = app.faults;
  if (fault) throw failure(describeFault(fault), canvas, fault.cause);
  const dirt = exit && !settings.allow.includes('dirty-terminal') && describeDirt(app.aftermath);
  if (dirt) throw failure(dirt, canvas, undefined);
  if (frame === '' && !settings.allowEmpty) {
    throw (
      exit?.error ??
      new Error(
        'renderSnapshot: the screen is empty, and an empty snapshot would pass whatever broke.\n\n' +
          'If the component waits for a promise, a timer or I/O, use renderScreen. ' +
          'If it should show nothing, pass { allowEmpty: true }.',
      )
    );
  }
  let hasLooked = false;
  if (exit && isUnwaivedFailure(exit, settings)) {
    // Made now, so that its stack has the test's line.
    const error = failedExit(exit, canvas, "If that is meant, read the result's exit. ");
    checkAfterTest(() => {
      if (!hasLooked) throw error;
    });
  }
  const snapshot: Snapshot<Captured> = {
    frame,
    get styled(): string {
      return canvas.styled;
    },
    viewport,
    get cursor(): Cursor {
      return canvas.cursor;
    },
    overflow,
    columns,
    rows,
    captured: captured as Captured,
    get exit(): Exit | undefined {
      hasLooked = true;
      return exit;
    },
  };
  // It is not enumerable, so that two snapshots can be equal.
  return Object.defineProperty(snapshot, inspection, { value: canvas.inspection });
}

export function takeAtWidths(element: ReactNode, args: readonly unknown[], base: object): string {
  const { store, options } = splitArguments(args);
  const { widths = [40, 80, 120], heights, ...rest } = options as WidthsOptions;
  checkSizes('widths', widths);
  if (heights !== undefined) checkSizes('heights', heights);
  const sizes = widths.flatMap((columns) => heights?.map((rows) => ({ columns, rows })) ?? { columns });
  const panels = sizes.map((size) => {
    const settings = readSettings('renderAtWidths', [store, { ...rest, ...size }], base);
    const snapshot = takeSnapshot(element, settings, () => undefined);
    // The caller gets only text, and so has no exit to read.
    const { exit } = snapshot;
    if (exit && isUnwaivedFailure(exit, settings)) throw failedExit(exit, snapshot, '');
    return {
      title: heights ? `${settings.columns}×${settings.rows}` : `${settings.columns} columns`,
      frame: settings.storyboard === 'styled' ? snapshot.styled : snapshot.frame,
    };
  });
  return formatStoryboard(panels);
}

function checkSizes(name: string, sizes: unknown): void {
  if (!Array.isArray(sizes))
    throw new TypeError(`renderAtWidths: ${name} must be a list of numbers, not ${JSON.stringify(sizes)}.`);
  if (sizes.length === 0) throw new TypeError(`renderAtWidths: ${name} is empty.`);
}

function isUnwaivedFailure(exit: Exit, { allow }: Settings): boolean {
  return isFailure(exit) && !allow.includes('failed-exit');
}

function failedExit(exit: Exit, picture: Picture, advice: string): Error {
  return failure(
    `the app has ${describeExit(exit)}. ${advice}${howToAllow('failed-exit')}`,
    picture,
    exit.error,
  );
}

function failure(reason: string, picture: Picture, cause: unknown): Error {
  return new Error(
    `The snapshot failed: ${reason}\n\n${drawFrame(picture)}`,
    cause === undefined ? {} : { cause },
  );
}
