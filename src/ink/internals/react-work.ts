import { requireMembers } from '../../host/members.js';
import { lendExitCode, withExitCodeOf } from '../scope/exit-code.js';
import { realSetImmediate } from '../scope/real-time.js';
import { currentScope, outsideScope, type Scope, scopes } from '../scope/scope.js';
import { findReactInternals, type ReactInternals, type Task } from './react-queue.js';

/*
 * While a screen is open, React queues its work here, as it does inside `act`. That takes its scheduler's
 * time slices and its 300 ms Suspense throttle out of the test, and tells us when React has nothing left to do.
 * `act` itself won't do: it can't stay open for two screens, and it leaves out updates made between steps.
 */

/** React's record of one mounted tree. */
export interface Root {
  current: unknown;
  /** One bit for each priority at which an update is waiting. */
  pendingLanes: number;
}

let internals: ReactInternals | undefined;
const roots = new Map<Root, Scope>();
const environment = globalThis as { IS_REACT_ACT_ENVIRONMENT?: boolean | undefined };
/** This is not `undefined`, because `AsyncLocalStorage.run` restores the store afterwards only if it had to change it. */
const noScope = { isOpen: false } as Scope;

const queue: Task[] = [];
let isScheduled = false;
let isFlushing = false;
let turn = 0;

Object.defineProperty(queue, 'push', {
  value(task: Task): number {
    if (!isScheduled) outsideScope(() => realSetImmediate(flushLater));
    isScheduled = true;
    return Array.prototype.push.call(queue, () =>
      withExitCodeOf(undefined, () => scopes.run(noScope, finish, task)),
    );
  },
});

/** Takes React's work over. The returned function hands it back. */
export function holdReactWork(): () => void {
  const restores = (internals ??= findReactInternals()).redirect(queue, isUpdateFromOutside);
  const wasActEnvironment = environment.IS_REACT_ACT_ENVIRONMENT;
  environment.IS_REACT_ACT_ENVIRONMENT = true;
  return () => {
    flushReactWork();
    roots.clear();
    for (const restore of restores) restore();
    if (wasActEnvironment === undefined) delete environment.IS_REACT_ACT_ENVIRONMENT;
    else environment.IS_REACT_ACT_ENVIRONMENT = wasActEnvironment;
  };
}

/**
 * Makes React render this root, and run its effects, in the app's scope, even for an update made by the test
 * or by another screen. React reads `current` at the start of each such piece of work. The returned function
 * reads it without entering the scope.
 */
export function bindRoot(root: Root, scope: Scope): () => unknown {
  requireMembers("React's root", root, { object: ['current'], number: ['pendingLanes'] });
  for (const [other, { isOpen }] of roots) if (!isOpen) roots.delete(other);
  roots.set(root, scope);
  let { current } = root;
  Object.defineProperty(root, 'current', {
    get() {
      if (scope.isOpen && scopes.getStore() !== scope) {
        scopes.enterWith(scope);
        lendExitCode(scope.app);
      }
      return current;
    },
    set(fiber: unknown) {
      current = fiber;
    },
  });
  return () => current;
}

/** Renders and runs effects until React has nothing left. */
export function flushReactWork(): void {
  if (isFlushing) return;
  isFlushing = true;
  turn++;
  try {
    while (queue.length > 0) queue.shift()?.(false);
  } finally {
    isFlushing = false;
  }
}

export function hasReactWork(): boolean {
  return queue.length > 0;
}

/** `turn` stays the same while React renders without a pause, so a count of commits in one turn shows an endless loop. */
export function currentStretch(): { turn: number; isFlushing: boolean } {
  return { turn, isFlushing };
}

/** Errors from effects' clean-up as an app unmounts, when its error boundary has gone. */
export function takeUncaughtErrors(): unknown[] {
  return internals?.takeUncaughtErrors() ?? [];
}

function flushLater(): void {
  isScheduled = false;
  flushReactWork();
}

function finish(task: Task | null): null {
  try {
    while (task) task = task(false);
  } catch (error) {
    // React has entered the scope of the root that it was working on.
    const app = currentScope()?.app;
    if (!app) throw error;
    app.crash(error);
  }
  return null;
}

/** Whether the caller has updated an app that is not its own. Rendering at once would leave the caller in that app's scope. */
function isUpdateFromOutside(): boolean {
  const caller = currentScope();
  for (const [root, scope] of roots)
    if (scope.isOpen && scope !== caller && root.pendingLanes !== 0) return true;
  return false;
}
