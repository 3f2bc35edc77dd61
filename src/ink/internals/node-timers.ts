import { hostProcess } from '../../host/runners/host.js';
import { filesThatCalled } from '../scope/caller.js';
import { type Clock, Timer } from '../scope/clock.js';
import { realClearTimeout } from '../scope/real-time.js';

/* Real timers that an app starts past every override. `async_hooks` reports each as it is created. */

interface Timeout extends NodeJS.Timeout {
  _onTimeout: (...args: unknown[]) => void;
  _idleTimeout: number;
  _repeat: number | null;
  _timerArgs: unknown[] | undefined;
}

/** Whether it is one of Node's timers, and not a fake timer's. */
export function isRealTimer(handle: unknown): handle is NodeJS.Timeout {
  return '_onTimeout' in Object(handle);
}

/** Whether it is a real timer that has yet to fire, and keeps the process alive until then. */
export function isWaitingTimer(handle: unknown): boolean {
  return isRealTimer(handle) && Reflect.get(handle, '_destroyed') === false && handle.hasRef();
}

/** Stops a real timer. If it had yet to fire, it waits on the virtual clock instead. */
export function takeWaitingTimer(handle: NodeJS.Timeout, clock: Clock): void {
  const { _onTimeout: callback, _idleTimeout: delay, _repeat: repeat, _timerArgs: args } = handle as Timeout;
  if (Reflect.get(handle, '_destroyed') === false)
    new Timer(clock, () => callback.apply(handle, args ?? []), delay, repeat !== null);
  realClearTimeout(handle);
}

/**
 * Lets the virtual clock, too, fire the `timeout` option of `spawn` or `exec`. The result is to be called now and
 * then, and says `done` once the real timer has fired or been cleared.
 */
export function twinChildTimer(handle: NodeJS.Timeout, clock: Clock): (() => 'done' | undefined) | undefined {
  if (!filesThatCalled(twinChildTimer, 8).includes('node:child_process')) return undefined;
  const { _onTimeout: callback, _idleTimeout: delay } = handle as Timeout;
  const fire = (): void => {
    if (!isWaitingTimer(handle)) return;
    realClearTimeout(handle);
    callback();
  };
  const twin = new Timer(clock, fire, delay, false);
  twin.hasRealTwin = true;
  return () => (isWaitingTimer(handle) ? undefined : (twin.close(), 'done'));
}

/** Node's readline holds an Escape back on an internal timer, which no override sees. */
export function takeReadlineTimer(timer: { _onTimeout?: () => void }, escapeTimers: Clock): void {
  const callback = timer._onTimeout;
  if (callback?.name !== 'triggerEscape') return;
  const fire = (): void => {
    realClearTimeout(timer as NodeJS.Timeout);
    callback();
  };
  new Timer(escapeTimers, fire, 0, false).unref();
}

/**
 * Moves a timer to the virtual clock if the app started it through a function that it got before inkproof
 * loaded. Under Jest that is every named import from `node:timers` and `node:timers/promises`.
 */
export function takeEarlyTimer(handle: NodeJS.Timeout, clock: Clock): void {
  const real = handle as Timeout;
  const { _onTimeout: callback, _idleTimeout: delay, _repeat: repeat } = real;
  // Jest's and Node's own callbacks are functions of another context.
  const isFromJestFile = process !== hostProcess && callback instanceof Function;
  if (!isFromJestFile && !filesThatCalled(takeEarlyTimer, 6).includes('node:timers/promises')) return;

  // Node stores a delay of 0 as 1, so the two cannot be told apart here. Apps pass 0 far more often, so 1 is read as
  // 0.
  const fire = (): void => callback.apply(real, real._timerArgs ?? []);
  const timer = new Timer(clock, fire, delay === 1 ? 0 : delay, repeat !== null);
  real.refresh = (): Timeout => (timer.refresh(), real);
  // Node schedules the real one after this hook. `clearTimeout` then shows itself by setting `_onTimeout`.
  void Promise.resolve().then(() => {
    if (!real._onTimeout) return void timer.close();
    realClearTimeout(real);
    Object.defineProperty(real, '_onTimeout', {
      get: () => callback,
      set() {
        timer.close();
      },
    });
  });
}
