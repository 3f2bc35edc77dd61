import React from 'react';
import { realSetImmediate } from './real-time.js';
import { outsideScope, type Scope, scopes } from './scope.js';

/*
 * While a screen is open, React queues its work here, as it does inside `act`. That takes its scheduler's
 * time slices and its 300 ms Suspense throttle out of the test, and tells us when React has nothing left to do.
 * `act` itself won't do: it can't stay open for two screens, and it leaves out updates made between steps.
 */

type Task = (didTimeout: boolean) => Task | null;

interface Internals {
  actQueue: Task[] | null;
  /** What React could give to no error boundary. */
  thrownErrors: unknown[];
}

const internals = Reflect.get(React, '__CLIENT_INTERNALS_DO_NOT_USE_OR_WARN_USERS_THEY_CANNOT_UPGRADE') as
  | Internals
  | undefined;
const environment = globalThis as { IS_REACT_ACT_ENVIRONMENT?: boolean | undefined };
/** Unique, because `AsyncLocalStorage.run` only restores the store afterwards if it had to change it. */
const noScope = { isOpen: false } as Scope;

const queue: Task[] = [];
let isScheduled = false;
let isFlushing = false;
let turn = 0;

Object.defineProperty(queue, 'push', {
  value(task: Task): number {
    if (!isScheduled) outsideScope(() => realSetImmediate(flushLater));
    isScheduled = true;
    return Array.prototype.push.call(queue, () => scopes.run(noScope, finish, task));
  },
});

/** Takes React's work over. The returned function hands it back. */
export function holdReactWork(): () => void {
  if (!internals || !('actQueue' in internals) || !Array.isArray(internals.thrownErrors)) {
    throw new Error(
      `inkproof needs a development build of React 19, and found ${React.version}. Is NODE_ENV set to "production"?`,
    );
  }
  const wasActEnvironment = environment.IS_REACT_ACT_ENVIRONMENT;
  // A test's own `act` sets the queue to null when it ends, which must not end ours.
  let actsQueue = internals.actQueue;
  Object.defineProperty(internals, 'actQueue', {
    get: () => queue,
    set(value: Task[] | null) {
      if (value !== queue) actsQueue = value;
    },
  });
  environment.IS_REACT_ACT_ENVIRONMENT = true;
  // React takes a stack trace for each element, up to a quota, that only its browser tools show. Say that it is spent.
  Object.defineProperty(internals, 'recentlyCreatedOwnerStacks', {
    get: () => Infinity,
    set() {},
    configurable: true,
  });
  return () => {
    flushReactWork();
    Object.defineProperty(internals, 'actQueue', { value: actsQueue, writable: true });
    Object.defineProperty(internals, 'recentlyCreatedOwnerStacks', { value: 0, writable: true });
    if (wasActEnvironment === undefined) delete environment.IS_REACT_ACT_ENVIRONMENT;
    else environment.IS_REACT_ACT_ENVIRONMENT = wasActEnvironment;
  };
}

/**
 * Makes React render this root, and run its effects, in the app's scope, even for an update made by the test
 * or by another screen. React reads `current` at the start of each such piece of work.
 */
export function bindRoot(root: { current: unknown }, scope: Scope): void {
  let { current } = root;
  Object.defineProperty(root, 'current', {
    get() {
      if (scope.isOpen && scopes.getStore() !== scope) scopes.enterWith(scope);
      return current;
    },
    set(fiber: unknown) {
      current = fiber;
    },
  });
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

/** Names the unbroken stretch of rendering that is under way, so that an endless one can be told. */
export function currentStretch(): { turn: number; isFlushing: boolean } {
  return { turn, isFlushing };
}

/** Errors from effects' clean-up as an app unmounts, when its error boundary has gone. */
export function takeUncaughtErrors(): unknown[] {
  return internals?.thrownErrors.splice(0) ?? [];
}

function flushLater(): void {
  isScheduled = false;
  flushReactWork();
}

function finish(task: Task | null): null {
  while (task) task = task(false);
  return null;
}
