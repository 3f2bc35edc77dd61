import type { ReactNode } from 'react';
import { formatStoryboard } from '../screen/formats/storyboard.js';
import type { Cursor, Exit, Picture } from '../screen/screen.js';
import { App } from './app.js';
import {
  readSettings,
  type RenderArguments,
  type RenderOptions,
  type Settings,
  splitArguments,
} from './options.js';

export interface Snapshot<Captured = undefined> extends Picture {
  /** What the kit's `capture` returned, just before unmounting. */
  readonly captured: Captured;
  /** Set if the app called `exit()` as it mounted. */
  readonly exit: Exit | undefined;
}

export interface WidthsOptions<Store = unknown> extends Omit<RenderOptions<Store>, 'columns'> {
  /** Default: 40, 80 and 120. */
  widths?: readonly number[];
}

/** Mounts the element, runs its effects, reads the screen and unmounts it. A component's error is thrown from here. */
export function renderSnapshot<Store extends object>(
  element: ReactNode,
  ...args: RenderArguments<Store>
): Snapshot {
  return takeSnapshot(element, readSettings('renderSnapshot', args), () => undefined);
}

/** The element's frame at each of several widths, as one string for one snapshot. */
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
  return {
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
    exit,
  };
}

export function takeAtWidths(element: ReactNode, args: readonly unknown[], base: object): string {
  const { store, options } = splitArguments(args);
  const { widths = [40, 80, 120], ...rest } = options as WidthsOptions;
  if (widths.length === 0) throw new TypeError('renderAtWidths: widths is empty.');
  const panels = widths.map((columns) => {
    const settings = readSettings('renderAtWidths', [store, { ...rest, columns }], base);
    const snapshot = takeSnapshot(element, settings, () => undefined);
    return {
      title: `${columns} columns`,
      frame: settings.storyboard === 'styled' ? snapshot.styled : snapshot.frame,
    };
  });
  return formatStoryboard(panels);
}
