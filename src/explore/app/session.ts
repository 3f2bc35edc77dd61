import { cloneElement, isValidElement, type ReactNode } from 'react';
import { readTree, requireTree, type Tree } from '../../ink/internals/react-tree.js';
import { InProcessLane } from '../../ink/lane.js';
import type { Settings } from '../../ink/options.js';
import { type InkScreen, MountedScreen } from '../../ink/render-screen.js';
import { activityOf } from '../../ink/scope/activity.js';
import type { Clock } from '../../ink/scope/clock.js';
import { finishLeftovers } from '../../ink/scope/leftovers.js';
import type { Fault } from '../../screen/driver/checks.js';
import { inspect } from '../../screen/inspection.js';
import { describeDirt } from '../../screen/driver/dirty-terminal.js';
import { readKey } from '../../screen/keys.js';
import { type Guard, quotesRefusal } from './guard.js';
import { type Problem, problemOf } from './problems.js';
import { readState, type State } from './state.js';
import { extend, type Move, type Path, type Step, stepsOf, writeSteps } from './steps.js';

export type Size = readonly [columns: number, rows: number];

/** What every run of the app shares. */
export interface Subject {
  prepare(size: Size): { element: ReactNode; settings: Settings };
  capture(): unknown;
  readonly guard: Guard;
  /** The slots of a state that differ between two runs of the same steps, such as random IDs. */
  readonly unstable: Set<string>;
  spend(steps: number): void;
}

/** The explorer reports a fault once and goes on, where a test's step would fail. */
class ForgivingLane extends InProcessLane {
  override get faults(): readonly Fault[] {
    return [];
  }
}

/** One run of the app, from its mount. */
export class Session {
  readonly size: Size;
  readonly screen: InkScreen;
  /** Every step so far. */
  trail: Path | undefined;
  /** `crash`, or `lost` where the app cannot go on for a reason that is not its fault. */
  failure: 'crash' | 'lost' | undefined;
  /** Whether the guard has refused the app something since it started. What follows may be the refusal's doing. */
  wasRefused = false;
  /** The name of each callback among the app's props that it has called, once for each call. */
  readonly calls: string[] = [];
  readonly #subject: Subject;
  readonly #lane: InProcessLane;
  readonly #problems: Problem[] = [];
  readonly #attempts: string[] = [];
  readonly #store: unknown;
  #state: State | undefined;
  #lastTree: Tree | undefined;

  private constructor(subject: Subject, size: Size, settings: Settings) {
    [this.#subject, this.size, this.#lane] = [subject, size, new ForgivingLane(settings)];
    this.#store = settings.store;
    this.screen = new MountedScreen(this.#lane, settings, () => subject.capture() as undefined);
    this.#lane.app.beforeExit = (): void => void (this.#lastTree ??= this.#readTree());
  }

  static async open(subject: Subject, size: Size): Promise<Session> {
    await finishLeftovers();
    subject.guard.reset();
    const { element, settings } = subject.prepare(size);
    const session = new Session(subject, size, settings);
    subject.spend(1);
    await session.#run(() => (session.screen as MountedScreen<undefined>).start(session.#watch(element)));
    session.wasRefused = false;
    if (!session.failure && !session.#lastTree) requireTree(session.#lane.app.readFiber());
    return session;
  }

  get state(): State {
    return (this.#state ??= readState(
      this.#lastTree ?? this.#readTree(),
      this.clock,
      this.#store,
      this.#subject.unstable,
    ));
  }

  get clock(): Clock {
    return this.#lane.app.scope.clock;
  }

  get readsKeys(): boolean {
    return this.#lane.app.input.hasReader;
  }

  /** Whether real work is under way that no step waits for, such as an open stream. */
  get isBusy(): boolean {
    return activityOf(this.#lane.app.scope)!.pending().length > 0;
  }

  /** How the app has ended, if it has. A process also ends when it has nothing left to wait for. */
  get exit(): string | undefined {
    const isIdle = !this.readsKeys && !this.clock.timers.some((timer) => timer.hasRef()) && !this.isBusy;
    const { exit } = this.#lane;
    if (!exit) return isIdle ? 'exit' : undefined;
    return exit.signal ? `exit by ${exit.signal}` : exit.exitCode ? `exit ${exit.exitCode}` : 'exit';
  }

  /** The rows that the app repaints, without what it has printed above them. */
  get liveArea(): string {
    const { frame } = this.#lane.app.canvas;
    return this.#lane.app.writes > 0 && !this.#lastTree
      ? lastRows(frame, inspect(this.screen).readArea().height)
      : frame;
  }

  /** How often the app has written to the terminal, other than by painting. */
  get writes(): number {
    return this.#lane.app.writes;
  }

  /** Counts that grow when the app does something, even if it ends up as it was. */
  get work(): { commits: number; others: number } {
    const { app } = this.#lane;
    return { commits: app.commits, others: app.writes + activityOf(app.scope)!.started };
  }

  /** Whether a terminal could send this key now. */
  canPress(key: string): boolean {
    try {
      return readKey(key).press(this.#lane.modes) !== '';
    } catch {
      return false;
    }
  }

  takeProblems(): Problem[] {
    return this.#problems.splice(0);
  }

  takeAttempts(): string[] {
    return [...new Set(this.#attempts.splice(0))];
  }

  async perform(...moves: Move[]): Promise<void> {
    for (const [step, cost] of moves) {
      if (this.failure || this.#lane.exit) return void (this.failure ??= 'lost');
      this.trail = extend(this.trail, [[step, cost]]);
      this.#subject.spend(cost);
      await this.#run(() => this.#call(step));
    }
  }

  /** What the app does as it is torn down here is no finding: a user never ends it that way. */
  async close(): Promise<void> {
    this.#lane.app.canvas.abandon();
    await this.screen.close().catch(() => {});
  }

  /** An app that calls a prop such as `onDone` has handed over to code that is not being explored. */
  #watch(element: ReactNode): ReactNode {
    if (!isValidElement<object>(element)) return element;
    const callbacks = Object.entries(element.props).flatMap(([name, value]: [string, unknown]) => {
      if (typeof value !== 'function' || !/^on[A-Z]/.test(name)) return [];
      const apply = (callback: Function, self: unknown, args: unknown[]): unknown => {
        this.calls.push(name);
        return Reflect.apply(callback, self, args);
      };
      return [[name, new Proxy(value, { apply })] as const];
    });
    return callbacks.length > 0 ? cloneElement(element, Object.fromEntries(callbacks)) : element;
  }

  /** Its lines are as the screen shows them, after `paths` and `redact`. */
  #readTree(): Tree {
    const { readFiber, canvas } = this.#lane.app;
    const tree = readTree(readFiber());
    if (canvas.redaction) for (const line of tree.lines) line.text = canvas.redaction.text(line.text);
    return tree;
  }

  #checkTerminal(): void {
    this.#lane.app.restoreTerminal();
    const dirt = describeDirt(this.#lane.aftermath);
    if (dirt) this.#problems.push({ kind: 'dirty-terminal', cause: dirt, describe: () => dirt });
  }

  /** A screen notes the stack of each call, for a failure's message. Here that would be the explorer's, and it is slow. */
  #call(step: Step): Promise<void> {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    try {
      return step[0] === 'advance' ? this.screen.advance(step[1]) : this.screen[step[0]](step[1]);
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
    }
  }

  async #run(step: () => Promise<void>): Promise<void> {
    const lane = this.#lane;
    this.#state = undefined;
    const thrown = await step().then(
      () => undefined,
      (error: unknown) => ({ error }),
    );
    const { attempts, hasRefused } = this.#subject.guard.takeAttempts();
    this.#attempts.push(...attempts);
    this.wasRefused ||= hasRefused;
    const isOurs = (error: unknown): boolean =>
      hasRefused || [error, Object(error).cause].some((each) => quotesRefusal(String(Object(each).message)));

    for (const { check, headline, cause } of lane.app.faults.splice(0)) {
      if (check === 'caught-error' && !lane.crash && !isOurs(cause))
        this.#problems.push({ ...problemOf('crash', cause), describe: () => headline });
      else if (check === 'react-warning')
        this.#problems.push({
          kind: check,
          cause: headline.replaceAll(/`.*?`/g, ''),
          describe: () => headline,
        });
    }
    if (lane.crash) {
      this.failure = isOurs(lane.crash.error) ? 'lost' : 'crash';
      if (this.failure === 'crash') this.#problems.push(problemOf('crash', lane.crash.error));
    } else if (lane.unread.length > 0 || (thrown && lane.exit)) this.failure = 'lost';
    else if (lane.exit) this.#checkTerminal();
    else if (thrown) {
      await this.close();
      const steps = writeSteps(stepsOf(this.trail)).map((line) => `\n  ${line}`);
      const message = `explore() could not go on. ${(thrown.error as Error).message}`;
      throw new Error(steps.length > 0 ? `${message}\n\nThe steps were:${steps.join('')}` : message);
    }
  }
}

function lastRows(frame: string, count: number): string {
  return count === 0 ? '' : frame.split('\n').slice(-count).join('\n');
}
