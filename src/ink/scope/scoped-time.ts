import { syncBuiltinESMExports } from 'node:module';
import { performance } from 'node:perf_hooks';
import type { Overrides } from '../../host/overrides.js';
import { isRealTimer } from '../internals/node-timers.js';
import { activityOf, noteTestTimer } from './activity.js';
import { fileThatCalled } from './caller.js';
import { type Clock, Timer } from './clock.js';
import {
  RealDate,
  realClearImmediate,
  realClearTimeout,
  realNextTick,
  realNow,
  realQueueMicrotask,
  realSetImmediate,
  realSetTimeout,
  timerPromises,
  timers,
} from './real-time.js';
import { currentScope, lasting, type Scope } from './scope.js';
import { overrideFormatters } from './scoped-formatters.js';

type Timers = Pick<typeof timers, 'setTimeout' | 'setInterval' | 'clearTimeout' | 'clearInterval'>;
type AnyFunction = (...args: never[]) => unknown;

const { setInterval: realSetInterval } = timers;
/** Ink waits 20 ms to see whether an Escape starts a sequence, and apps with their own parser wait up to 100. */
const LONGEST_ESCAPE_DELAY = 100;

/** Routes the global timers, `Date` and `performance.now` to the calling app's clock. Other callers see no change. */
export function overrideTime(overrides: Overrides): void {
  overrideTimers(overrides);
  overrideHrtime(overrides);
  // Fake timers would stall these, and nothing would ever run them.
  for (const owner of [timers, globalThis]) {
    overrides.wrap(owner, 'setImmediate', immediateHandler);
    overrides.wrap(owner, 'clearImmediate', inScope(realClearImmediate));
  }
  if (process.nextTick !== realNextTick) overrides.wrap(process, 'nextTick', inScope(realNextTick));
  if (queueMicrotask !== realQueueMicrotask)
    overrides.wrap(globalThis, 'queueMicrotask', inScope(realQueueMicrotask));
  overrides.wrap(globalThis, 'Date', dateHandler);
  // Libraries tell a date by `value.constructor === Date`.
  overrides.intercept(RealDate.prototype, 'constructor', () => globalThis.Date);
  overrideFormatters(overrides);
  overrides.wrap(performance, 'now', performanceHandler);
  overrides.wrap(globalThis.performance, 'now', performanceHandler);
  overrides.wrap(AbortSignal, 'timeout', abortHandler);
}

function overrideTimers(overrides: Overrides): void {
  for (const owner of [timers, globalThis] as Timers[]) {
    overrides.wrap(owner, 'setTimeout', timeoutHandler);
    overrides.wrap(owner, 'setInterval', intervalHandler);
    overrides.wrap(owner, 'clearTimeout', clearHandler);
    overrides.wrap(owner, 'clearInterval', clearHandler);
  }
  overrides.wrap(timerPromises, 'setTimeout', onVirtualClock(sleep));
  overrides.wrap(timerPromises, 'setInterval', onVirtualClock(ticks));
}

function overrideHrtime(overrides: Overrides): void {
  overrides.wrap(process.hrtime, 'bigint', bigintHandler);
  overrides.wrap(process, 'hrtime', hrtimeHandler);
}

function inScope(real: AnyFunction): ProxyHandler<AnyFunction> {
  return { apply: (outer, self, args) => Reflect.apply(currentScope() ? real : outer, self, args) };
}

const immediateHandler = inScope((...args: Parameters<typeof realSetImmediate>) => {
  const immediate = realSetImmediate(...args);
  activityOf(currentScope())?.noteImmediate(immediate);
  return immediate;
});

/** Calls `virtual` in place of the function, for an app that has the virtual clock. */
function onVirtualClock(virtual: (clock: Clock, ...args: never[]) => unknown): ProxyHandler<AnyFunction> {
  return {
    apply(outer, self, args: never[]) {
      const scope = currentScope();
      return scope && !scope.realTimers ? virtual(scope.clock, ...args) : Reflect.apply(outer, self, args);
    },
  };
}

function setHandler(real: AnyFunction, repeats: boolean): ProxyHandler<AnyFunction> {
  function apply(outer: AnyFunction, self: unknown, args: unknown[]): unknown {
    const scope = currentScope();
    const [callback, delay, ...rest] = args;
    if (!scope) {
      const handle: unknown = Reflect.apply(outer, self, args);
      if (!repeats) noteTestTimer(handle);
      return handle;
    }
    // Node's own fetch keeps one timer for all of the process's connections.
    if (typeof callback !== 'function' || fileThatCalled(apply).startsWith('node:'))
      return Reflect.apply(real, self, args);
    const escapeTimers =
      !repeats && Number(delay ?? 0) <= LONGEST_ESCAPE_DELAY ? scope.escapeTimers : undefined;
    if (scope.realTimers && !escapeTimers) {
      const handle = Reflect.apply(real, self, args) as NodeJS.Timeout;
      scope.realTimers.add(handle);
      return handle;
    }
    const timer: Timer = new Timer(
      escapeTimers ?? scope.clock,
      () => void callback.apply(timer, rest),
      delay,
      repeats,
    );
    return timer;
  }
  return { apply };
}

const timeoutHandler = setHandler(realSetTimeout, false);
const intervalHandler = setHandler(realSetInterval, true);

const clearHandler: ProxyHandler<AnyFunction> = {
  apply(outer, self, [handle]: unknown[]) {
    const scope = currentScope();
    const timer = typeof handle === 'number' ? scope?.clock.timers.find(({ id }) => id === handle) : handle;
    if (timer instanceof Timer) timer.close();
    else if (scope && isRealTimer(handle)) realClearTimeout(handle);
    else Reflect.apply(outer, self, [handle]);
  },
};

/** The clock, for an app that asks it the time. */
function read(scope: Scope): Clock {
  scope.spin.noteRead();
  return scope.clock;
}

function onRead(answer: (clock: Clock, ...args: never[]) => unknown): ProxyHandler<AnyFunction> {
  return onVirtualClock((_, ...args) => answer(read(currentScope() as Scope), ...args));
}

function appNow(scope: Scope): number {
  return scope.realTimers ? RealDate.now() : read(scope).now;
}

const dateHandler: ProxyHandler<DateConstructor> = {
  construct(outer, args, subclass) {
    const scope = args.length === 0 ? currentScope() : undefined;
    return Reflect.construct(outer, scope ? [appNow(scope)] : args, subclass) as Date;
  },
  apply: (outer) => (currentScope() ? new Date().toString() : outer()),
  get(outer, key) {
    const scope = key === 'now' ? currentScope() : undefined;
    return scope ? (): number => appNow(currentScope() ?? scope) : Reflect.get(outer, key);
  },
};

const performanceHandler: ProxyHandler<() => number> = {
  apply(outer, self) {
    const scope = currentScope();
    if (!scope) return outer.call(self);
    return scope.realTimers ? realNow() : read(scope).elapsed;
  },
};

const nowHandler = onRead(({ now }) => now);
const uptimeHandler = onRead(({ elapsed }) => elapsed / 1000);
const bigintHandler = onRead(({ elapsed }) => BigInt(Math.round(elapsed * 1e6)));

const hrtimeHandler = onRead(({ elapsed }, earlier?: [number, number]) => {
  const [seconds, nanoseconds] = earlier ?? [0, 0];
  const since = Math.round(elapsed * 1e6) - (seconds * 1e9 + nanoseconds);
  return [Math.floor(since / 1e9), since % 1e9];
});

const abortHandler = onVirtualClock((clock, delay: number) => {
  const controller = new AbortController();
  const abort = (): void =>
    controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
  new Timer(clock, abort, delay, false).unref();
  return controller.signal;
});

function sleep(
  clock: Clock,
  delay?: number,
  value?: unknown,
  { signal }: { signal?: AbortSignal } = {},
): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const wake = (): void => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    };
    const timer = new Timer(clock, wake, delay, false);
    const abort = (): void => {
      timer.close();
      reject(
        Object.assign(new Error('The operation was aborted', { cause: signal?.reason }), {
          name: 'AbortError',
          code: 'ABORT_ERR',
        }),
      );
    };
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort, { once: true });
  });
}

async function* ticks(...args: Parameters<typeof sleep>): AsyncGenerator {
  for (;;) yield await sleep(...args);
}

overrideTimers(lasting);
lasting.wrap(RealDate, 'now', nowHandler);
lasting.wrap(process, 'uptime', uptimeHandler);
overrideHrtime(lasting);
syncBuiltinESMExports();
