import { createElement, isValidElement, type ReactNode } from 'react';
import { isError } from '../messages/is-error.js';
import { type Fault, isFailure } from '../screen/driver/checks.js';
import { describeDirt } from '../screen/driver/dirty-terminal.js';
import type { Aftermath } from '../screen/driver/lane.js';
import type { Exit, TerminalState } from '../screen/screen.js';
import { terminalState } from '../screen/terminal/modes.js';
import { Boundary } from './boundary.js';
import { frameIntervalOf } from './ink-options.js';
import { InkAdapter, type InkHost } from './internals/adapter.js';
import { forgetWarnings, ReactFaults } from './internals/react-faults.js';
import { bindRoot, currentStretch, flushReactWork, takeUncaughtErrors } from './internals/react-work.js';
import { refuseOldVersions } from './internals/versions.js';
import type { Settings } from './options.js';
import { Canvas } from './paint/canvas.js';
import { needsRealRenderer } from './paint/real-painter.js';
import { createOutput, Input } from './paint/streams.js';
import { Activity } from './scope/activity.js';
import { Clock } from './scope/clock.js';
import { exitCodeOf, followCallbacks, withExitCodeOf } from './scope/exit-code.js';
import { keepLeftovers } from './scope/leftovers.js';
import { closeScope, openScope, runInScope } from './scope/open-scope.js';
import type { Scope, ScopedApp } from './scope/scope.js';
import { runExitListeners } from './scope/scoped-process.js';
import { WorkLimit } from './scope/work-limit.js';
import { takeOriginOf } from './store.js';

export const MOST_COMMITS_IN_A_ROW = 1000;
const APP_SEED = 1;

/** One mounted Ink app, in its own scope. */
export class App implements ScopedApp {
  readonly scope: Scope;
  readonly canvas: Canvas;
  readonly input = new Input();
  readonly stdin = this.input as unknown as NodeJS.ReadStream;
  readonly stdout: NodeJS.WriteStream;
  readonly stderr: NodeJS.WriteStream;
  readonly exitListeners: Set<unknown> = new Set();
  commits = 0;
  /** How often the app has put something on the terminal that is not in its live area. */
  writes = 0;
  /** Called as the app exits, while its components are still mounted. */
  beforeExit: (() => void) | undefined;
  /** Gives the top of React's tree. */
  readFiber!: () => unknown;
  exitCode: typeof process.exitCode;
  /** The app's first error. It is wrapped, since even `undefined` can be thrown. */
  failure: { error: unknown } | undefined;
  /** What has gone wrong without ending the app, apart from what the test allows. */
  readonly faults: Fault[] = [];
  readonly #settings: Settings;
  readonly #ink: InkAdapter;
  readonly #reactFaults = new ReactFaults((fault) => this.#noteFault(fault));
  readonly #callbacks: ReturnType<typeof followCallbacks> | undefined;
  #exit: Exit | undefined;
  /** Closing unmounts the app, and the test goes on seeing the terminal as it was before. */
  #wasRawAtClose: boolean | undefined;
  /** A real process runs no code after its end. Here a `catch` around `process.exit` does, and nothing that it does counts. */
  #process: 'running' | 'ending' | 'ended' = 'running';
  #stretch: { turn: number; commits: number; limit?: WorkLimit } = { turn: -1, commits: 0 };

  constructor(settings: Settings, { watchesIo }: { watchesIo: boolean }) {
    refuseOldVersions();
    this.#settings = settings;
    // The explorer creates an app that has no store under the clock too.
    const origin = takeOriginOf(settings.store ?? settings);
    const clock = origin?.clock ?? new Clock(0);
    clock.epoch = settings.now;
    const scope = (this.scope = openScope(clock, settings.clock, APP_SEED, settings.timeout));
    [scope.app, scope.guard] = [this, settings.guard];
    if (origin) origin.heir = scope;
    if (watchesIo) new Activity(scope, origin);
    try {
      const isReal = needsRealRenderer(settings.ink);
      const canvas = (this.canvas = new Canvas(
        settings,
        isReal,
        (work) => this.#guarded(work),
        (answer) => this.input.answer(answer),
      ));
      const write = (text: string): void => {
        if (!canvas.isInkWriting) this.writes++;
        canvas.write(text);
      };
      [this.stdout, this.stderr] = [createOutput(canvas, write), createOutput(canvas, write)];
      const host: InkHost = {
        stdin: this.stdin,
        stdout: this.stdout,
        stderr: this.stderr,
        options: {
          ...settings.ink,
          isScreenReaderEnabled: settings.screenReader,
          exitOnCtrlC: settings.exitOnCtrlC,
        },
        isReal,
        frameInterval: frameIntervalOf({ ink: settings.ink, screenReader: isReal && settings.screenReader }),
        onRoot: (root) => {
          this.readFiber = bindRoot(root, scope);
          this.#reactFaults.watch(root);
        },
        beforeLayout: canvas.redaction && ((): void => canvas.redaction?.apply(this.#ink.textBlocks())),
        onCommit: (isUrgent) => this.#committed(isUrgent),
        flush: () => canvas.pacer.flush(),
        onExit: (result) => this.#exiting(result),
        print: (text) => this.print(text, false),
        erase: () => canvas.erase(),
      };
      // Ink may set a timer as it starts, to wait for the terminal's answer about the kitty protocol.
      const start = (): InkAdapter => new InkAdapter(host);
      this.#ink = canvas.ink = settings.ink?.kittyKeyboard ? runInScope(scope, start) : start();
    } catch (error) {
      closeScope(scope);
      throw error;
    }
    this.#callbacks = watchesIo ? followCallbacks(this) : undefined;
  }

  get exit(): Exit | undefined {
    this.#adoptExitCode();
    return this.#exit;
  }

  get terminal(): TerminalState {
    return terminalState(this.canvas.modes, this.#wasRawAtClose ?? this.#isRaw(), this.canvas.clears);
  }

  get aftermath(): Aftermath {
    const { terminal } = this;
    return { terminal, isEchoOff: terminal.rawMode, isCursorHidden: this.canvas.isCursorHidden };
  }

  /** Runs code as the app's, then renders until React is idle. An error is kept in `failure`. */
  act(work: () => void): void {
    forgetWarnings();
    this.#guarded(work);
    this.#guarded(flushReactWork);
  }

  findCrash(): App['failure'] {
    if (this.exit || this.failure) for (const error of takeUncaughtErrors()) this.crash(error);
    return this.failure;
  }

  throwIfCrashed(): void {
    const crash = this.findCrash();
    if (crash) throw crash.error;
  }

  render(element: ReactNode): void {
    const { wrapper, store } = this.#settings;
    this.act(() => {
      if (!isValidElement(element) && typeof element === 'function')
        throw new TypeError('Pass an element, such as <App />, and not the component itself.');
      const tree = wrapper ? createElement(wrapper, { store, children: element }) : element;
      this.#ink.render(createElement(Boundary, { onError: (error) => this.crash(error) }, tree));
    });
  }

  resize(columns: number, rows: number): void {
    this.act(() => {
      this.canvas.resize(columns, rows);
      for (const stream of [this.stdout, this.stderr]) stream.emit('resize');
    });
  }

  print(text: string, isFromConsole = true): void {
    this.writes++;
    this.canvas.print(text, isFromConsole);
  }

  hearReact(args: unknown[]): boolean {
    // The explorer mounts the app thousands of times, and reports each warning once.
    return this.#process === 'running' && this.#reactFaults.hear(args) && !this.scope.guard;
  }

  crash(error: unknown): void {
    if (error === processExited || this.#process === 'ended') return;
    this.failure ??= { error };
    this.canvas.abandon();
    this.#guarded(() => this.#ink.unmount());
  }

  /** Ends the app as the operating system would. */
  terminate(exit: Omit<Exit, 'error'>): void {
    if (this.#process !== 'running') return;
    this.#process = 'ending';
    this.beforeExit?.();
    this.canvas.release();
    this.#exit = { error: undefined, ...this.#exit, ...exit };
    this.scope.clock.dropTimers();
    this.#guarded(() => this.#ink.unmount());
    for (const error of takeUncaughtErrors()) this.crash(error);
    this.restoreTerminal();
    this.canvas.freeze();
    this.#process = 'ended';
  }

  /** A process ends when it has nothing to wait for. If the app has set a failing code by then, that is its exit. */
  endIfIdle(): void {
    this.#callbacks?.collect();
    const exit = { exitCode: exitCodeOf(this) ?? 0, signal: null, error: undefined };
    const isIdle = !this.input.hasReader && !this.scope.clock.next;
    if (isIdle && !this.#exit && isFailure(exit)) this.act(() => this.terminate(exit));
  }

  /**
   * Many apps restore the terminal as their process exits. Their listeners run only where that is still to do,
   * since a library that the tests share may have added one too. A process that a signal ends runs none.
   */
  restoreTerminal(): void {
    const exitCode = this.exitListeners.size > 0 ? this.exit?.exitCode : undefined;
    if (typeof exitCode === 'number' && describeDirt(this.aftermath))
      this.#guarded(() => runExitListeners(this, exitCode));
  }

  exitProcess(exitCode: number): never {
    this.terminate({ exitCode, signal: null });
    throw processExited;
  }

  /** Unmounts the app, keeps its last frame, and gives the process's globals back. */
  close(): void {
    if (!this.scope.isOpen) return;
    this.endIfIdle();
    this.restoreTerminal();
    this.#wasRawAtClose = this.#isRaw();
    this.#guarded(() => this.canvas.freeze());
    this.act(() => this.#ink.unmount());
    for (const error of takeUncaughtErrors()) this.crash(error);
    this.#ink.free();
    this.#adoptExitCode();
    this.#callbacks?.stop();
    this.#reactFaults.close();
    closeScope(this.scope);
    keepLeftovers(this.scope);
  }

  /** Node takes the terminal out of raw mode as its process ends, which it does once nothing reads stdin. */
  #isRaw(): boolean {
    return this.input.isRaw && this.#process === 'running' && (!this.#exit || this.input.hasReader);
  }

  /** An app may set `process.exitCode` before or after it calls Ink's `exit()`. */
  #adoptExitCode(): void {
    if (!this.scope.isOpen) return;
    this.#callbacks?.collect();
    if (this.#exit && this.#process === 'running')
      this.#exit.exitCode = exitCodeOf(this) ?? this.#exit.exitCode;
  }

  #noteFault(fault: Fault): void {
    // What React says as a failed or ended app is torn down is about that, and not about the app.
    if (this.failure || this.#process !== 'running' || this.#settings.allow.includes(fault.check)) return;
    this.faults.push(fault);
  }

  #guarded(work: () => void): void {
    try {
      withExitCodeOf(this, () => runInScope(this.scope, work));
    } catch (error) {
      this.crash(error);
    }
  }

  #exiting(result: unknown): void {
    this.beforeExit?.();
    this.#guarded(() => this.canvas.release());
    const error = isError(result) ? result : undefined;
    const value = error || result === undefined ? {} : { value: result };
    this.#exit ??= { exitCode: error ? 1 : 0, signal: null, error, ...value };
  }

  #committed(isUrgent: boolean): void {
    this.commits++;
    if (this.scope.guard && this.#ink.hasStaticRows) this.writes++;
    const { turn, isFlushing } = currentStretch();
    if (this.#stretch.turn !== turn) this.#stretch = { turn, commits: 0 };
    // Renders that promises cause can be many and still end, so those count as a loop only after the timeout.
    const isLong = ++this.#stretch.commits > MOST_COMMITS_IN_A_ROW;
    if (isLong && (isFlushing || (this.#stretch.limit ??= new WorkLimit(this.#settings.timeout)).hasPassed()))
      return this.crash(endlessLoop());
    try {
      this.canvas.committed(this.scope.clock.elapsed, isUrgent);
    } catch (error) {
      this.crash(error);
    }
  }
}

/** Thrown by the app's `process.exit`, to stop the code that called it. */
const processExited = new Error('process.exit() ended the app.');

export function endlessLoop(): Error {
  return new Error(
    'The app is in an endless render loop: it rendered over 1,000 times with no key, timer or I/O between.\n\n' +
      'Look for an effect that sets state on every render, with no dependency array or with one that is new each time.',
  );
}
