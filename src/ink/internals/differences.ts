import { inspect } from 'node:util';
import { isPromise } from 'node:util/types';
import * as inkExports from 'ink';
import { type InkInstance, requireInkMembers, someNode } from './instance.js';
import { inkLacks } from './versions.js';

/*
 * All that differs between Ink 4.4 to 8 and the fork `@jrichman/ink`. Each difference is told by a member, since a
 * fork's version number says nothing. Where a feature shows that a private member must exist, its absence is an error.
 */

/** Where the app has asked for the cursor, in cells from the top left corner of the live area. */
export interface CursorRequest {
  x: number;
  y: number;
  visible: boolean;
}

interface Extras {
  /** From Ink 6.2. */
  isScreenReaderEnabled?: boolean;
  /** From Ink 6.7. Ink flushes its throttle as it unmounts, suspends, or is asked to. */
  throttledOnRender?: { flush(): void; cancel(): void } | undefined;
  hasPendingThrottledRender?: boolean;
  /** From Ink 6.8. */
  exitResult?: unknown;
  /** From Ink 7, for `useAnimation`. */
  renderThrottleMs?: number;
  /** From Ink 7.1. */
  suspendTerminal?: unknown;
  isSuspended?: boolean;
  /** The fork paints again when its text selection changes. */
  selection?: { onChange(paint: () => void): () => void };
  unsubscribeSelection?: () => void;
  /** From its version 6.6, the fork paints in debug mode through this method. */
  renderDebug?: (paint: { cursorPosition?: { row: number; col: number } }) => void;
}

/** Ink's hook, where it has one. */
export const useCursor = Reflect.get(inkExports, 'useCursor') as
  | (() => { setCursorPosition(position: { x: number; y: number }): void })
  | undefined;

/** Makes one Ink instance of any version behave as the adapter expects. */
export class Differences {
  readonly #ink: InkInstance & Extras;
  #forksCursor: CursorRequest | undefined;

  /** `repaint` takes the place of Ink's own painting. */
  constructor(instance: InkInstance, screenReader: boolean, frameInterval: number, repaint: () => void) {
    const ink: InkInstance & Extras = (this.#ink = instance);
    if (screenReader && ink.isScreenReaderEnabled !== true)
      throw inkLacks('The screenReader option needs screen reader support, which came with Ink 6.2');
    if ('useAnimation' in inkExports) {
      requireInkMembers(ink, { number: ['renderThrottleMs'] });
      // Debug mode turns off the pace that `useAnimation` keeps in a real terminal.
      ink.renderThrottleMs = frameInterval;
    }
    if (ink.suspendTerminal) requireInkMembers(ink, { boolean: ['isSuspended'] });
    if ('Selection' in inkExports) {
      requireInkMembers(ink, { function: ['unsubscribeSelection', 'selection.onChange'] });
      ink.unsubscribeSelection!();
      ink.unsubscribeSelection = ink.selection!.onChange(repaint);
    }
    const { renderDebug } = ink;
    if (renderDebug) {
      ink.renderDebug = (paint): void => {
        const at = paint.cursorPosition;
        // The fork moves the cursor for an input method's pop-up, and keeps it hidden.
        this.#forksCursor = at && { x: at.col, y: at.row, visible: false };
        renderDebug.call(ink, paint);
      };
    }
  }

  /** Whether the app has handed the terminal to another program. */
  get isSuspended(): boolean {
    return this.#ink.isSuspended ?? false;
  }

  /** What the app passed to `exit()`. Older Inks hand it to `unmount`, whatever it is. */
  exitResult(given: unknown): unknown {
    return given === undefined ? this.#ink.exitResult : given;
  }

  /** Makes `flush` the end of Ink's throttle, whose place the caller has taken. */
  replaceThrottle(flush: () => void): void {
    if (this.#ink.throttledOnRender) this.#ink.throttledOnRender = { flush, cancel() {} };
  }

  /** Ink's next frame resets this. */
  noteThrottledCommit(): void {
    if (this.#ink.throttledOnRender) this.#ink.hasPendingThrottledRender = true;
  }

  /** Where the fork's last paint put the cursor, or the error to give whoever asks for it. */
  get forksCursor(): CursorRequest | Error | undefined {
    const ink = this.#ink;
    if (useCursor) return undefined;
    if (ink.renderDebug) return this.#forksCursor;
    return someNode(ink.rootNode, (node) => Boolean(Reflect.get(node, 'internal_terminalCursorFocus')))
      ? inkLacks(
          'To give the cursor of terminalCursorFocus in process, the fork has to be version 6.6 or later',
        )
      : undefined;
  }

  /** The fork paints in an async function, so its errors come as a promise that is already rejected. */
  throwIfPaintFailed(result: unknown): void {
    if (!isPromise(result)) return;
    result.catch(() => {});
    // Only `inspect` can read a promise without waiting, and it hands the error to this method.
    const errors: unknown[] = [];
    Reflect.set(Error.prototype, inspect.custom, function (this: Error) {
      return errors.push(this);
    });
    const text = inspect(result);
    Reflect.deleteProperty(Error.prototype, inspect.custom);
    if (text.includes('<rejected>')) throw errors[0] ?? new Error(`Ink could not paint: ${text}`);
  }
}
