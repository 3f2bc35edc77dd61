import { Console } from 'node:console';
import { syncBuiltinESMExports } from 'node:module';
import { Writable } from 'node:stream';
import type { Overrides } from '../../host/overrides.js';
import { failProcess } from '../../host/runners/exit.js';
import { hostProcess } from '../../host/runners/host.js';
import { fileThatCalled } from './caller.js';
import { lendExitCode } from './exit-code.js';
import { currentScope, lasting, outsideScope, promiseOwners, type ScopedApp, scopes } from './scope.js';

type AnyFunction = (...args: unknown[]) => unknown;

const consoleMethods = [
  'log',
  'info',
  'debug',
  'warn',
  'error',
  'dir',
  'dirxml',
  'table',
  'group',
  'groupCollapsed',
  'groupEnd',
  'count',
  'countReset',
  'assert',
] as const;

/** Routes the console, the standard streams, `process.exit` and `Math.random` to the calling app. */
export function overrideProcess(overrides: Overrides): void {
  for (const name of ['stdin', 'stdout', 'stderr'] as const)
    overrides.intercept(process, name, () => currentScope()?.app?.[name]);
  for (const [name, handler] of consoleHandlers) wrapUnlessMocked(overrides, console, name, handler);
  wrapUnlessMocked(overrides, console, 'clear', clearHandler);
  if ('mock' in console.error) overrides.wrap(console, 'error', spiedErrorHandler);
  wrapUnlessMocked(overrides, Math, 'random', randomHandler);
  wrapUnlessMocked(overrides, process, 'exit', exitHandler);
}

/** An app may hold the real stream, as after `import { stdout } from 'node:process'`. Its calls go to the screen too. */
export function overrideRealOutput(overrides: Overrides): void {
  for (const name of ['stdout', 'stderr'] as const) {
    const real = process[name];
    for (const key of ['columns', 'rows', 'isTTY'] as const)
      overrides.intercept(real, key, () => currentScope()?.app?.[name][key]);
    for (const key of ['write', 'on', 'off', 'addListener', 'removeListener'] as const) {
      wrapUnlessMocked(overrides, real, key, {
        apply(outer, self, args) {
          const own = currentScope()?.app?.[name];
          return Reflect.apply(own ? Reflect.get(own, key) : outer, own ?? self, args);
        },
      });
    }
  }
}

/** An app that took hold of `process.exit` before inkproof loaded ends the whole run, which must not pass. */
export function guardRealExit(): () => void {
  const listener = (): void => {
    if (!currentScope()?.app) return;
    lendExitCode();
    const reason =
      'The app ended the test run, through a reference to process.exit that is older than inkproof.';
    failProcess(new Error(`${reason} Load inkproof/register first.`));
  };
  hostProcess.on('exit', listener);
  return () => void hostProcess.off('exit', listener);
}

export function noteExitListeners(): () => void {
  const note = (event: string | symbol, listener: unknown): void => {
    if (event === 'exit') currentScope()?.app?.exitListeners.add(listener);
  };
  process.on('newListener', note);
  return () => void process.off('newListener', note);
}

/** Calls those of the app's exit listeners that it has not removed. They are removed, so that none runs twice. */
export function runExitListeners(app: ScopedApp, exitCode: number): void {
  for (const listener of process.listeners('exit').filter((each) => app.exitListeners.has(each))) {
    process.off('exit', listener);
    listener(exitCode);
  }
}

/**
 * Hands an uncaught error or rejection to the app that raised it, and any other to the listeners that were there.
 * They are taken off meanwhile, because vitest ignores every such error once it sees a second listener.
 */
export function claimUncaughtErrors(): () => void {
  const emitter: NodeJS.EventEmitter = hostProcess;
  const releases = ['uncaughtException', 'unhandledRejection'].map((event) => {
    const others = emitter.rawListeners(event) as AnyFunction[];
    const listener = (error: unknown, ...rest: unknown[]): void => {
      const owner = promiseOwners.get(rest[0] as object);
      const app = (owner ? scopes.run(owner, currentScope) : currentScope())?.app;
      if (app) return app.crash(error);
      if (others.length === 0 && emitter.listenerCount(event) === 1) throw error;
      for (const other of others) other.call(emitter, error, ...rest);
    };
    emitter.on(event, listener);
    for (const other of others) emitter.off(event, other);
    return (): void => {
      for (const other of others) emitter.on(event, other);
      emitter.off(event, listener);
    };
  });
  return () => releases.forEach((release) => release());
}

/** A function that the test spies on is left alone, so that the spy gets the app's calls. */
function wrapUnlessMocked(
  overrides: Overrides,
  owner: object,
  name: string,
  handler: ProxyHandler<AnyFunction>,
): void {
  const functions = owner as Record<string, AnyFunction>;
  if (!('mock' in (functions[name] as AnyFunction))) overrides.wrap(functions, name, handler);
}

const randomHandler: ProxyHandler<AnyFunction> = { apply: (outer) => (currentScope()?.random ?? outer)() };
wrapUnlessMocked(lasting, Math, 'random', randomHandler);

/** Ink does not patch `console.clear`, so the app's terminal is sent the bytes that Node's own would write. */
const clearHandler: ProxyHandler<AnyFunction> = {
  apply(outer, self) {
    const app = currentScope()?.app;
    return app ? void app.stdout.write('\x1b[1;1H\x1b[0J') : outer.call(self);
  },
};

const exitHandler: ProxyHandler<AnyFunction> = {
  apply(outer, self, args: unknown[]) {
    const app = currentScope()?.app;
    return app ? app.exitProcess(Number(args[0] ?? process.exitCode ?? 0)) : outer.apply(self, args);
  },
};

wrapUnlessMocked(lasting, process, 'exit', exitHandler);
syncBuiltinESMExports();

const consoleHandlers = consoleMethods.map((name): [string, ProxyHandler<AnyFunction>] => {
  function apply(outer: AnyFunction, self: unknown, args: unknown[]): unknown {
    const app = currentScope()?.app;
    if (app && !isFromReact(apply)) return (consoleOf(app)[name] as AnyFunction)(...args);
    // React's warnings are about the code, and no part of the screen.
    if (app && name === 'error' && !app.hearReact(args)) return undefined;
    return outsideScope(() => outer.apply(self, args));
  }
  return [name, { apply }];
});

/** Many suites silence `console.error` with a spy. It gets every call, and React's warnings still count. */
const spiedErrorHandler: ProxyHandler<AnyFunction> = { apply: callErrorSpy };

function callErrorSpy(spy: AnyFunction, self: unknown, args: unknown[]): unknown {
  const app = currentScope()?.app;
  if (!app || !isFromReact(callErrorSpy)) return spy.apply(self, args);
  return app.hearReact(args) ? outsideScope(() => spy.apply(self, args)) : undefined;
}

function isFromReact(callee: (...args: never[]) => unknown): boolean {
  return /[\\/](react|react-reconciler|react-jsx[\w-]*)\.development\.js/.test(fileThatCalled(callee));
}

const consoles = new WeakMap<ScopedApp, Console>();

function consoleOf(app: ScopedApp): Console {
  if (!consoles.has(app)) {
    const stdout = new Writable({
      decodeStrings: false,
      write(text: string, _, done): void {
        app.print(text);
        done();
      },
    });
    consoles.set(app, new Console({ stdout, ignoreErrors: false, colorMode: false }));
  }
  return consoles.get(app) as Console;
}
