import React from 'react';
import { requireMembers } from '../../host/members.js';

/** One piece of React's work. It returns its own continuation if it has more to do. */
export type Task = (didTimeout: boolean) => Task | null;

/** The private part of React that `act` uses. React 18 and 19 lay it out differently. */
export interface ReactInternals {
  /** Makes React put its work in `queue`, until the returned functions are called. */
  redirect(queue: Task[], mustWait: () => boolean): (() => void)[];
  /** Errors that no error boundary could take. React 18 keeps none: it throws them from its work. */
  takeUncaughtErrors(): unknown[];
}

export function findReactInternals(): ReactInternals {
  const modern: unknown = Reflect.get(
    React,
    '__CLIENT_INTERNALS_DO_NOT_USE_OR_WARN_USERS_THEY_CANNOT_UPGRADE',
  );
  const legacy = Reflect.get(React, '__SECRET_INTERNALS_DO_NOT_USE_OR_YOU_WILL_BE_FIRED') as
    | { ReactCurrentActQueue?: object }
    | undefined;
  if ('actQueue' in Object(modern)) return ofReact19(modern as { thrownErrors: unknown[] });
  if (legacy?.ReactCurrentActQueue) return ofReact18(legacy.ReactCurrentActQueue);
  throw new Error(
    `inkproof needs a development build of React, and React ${React.version} has no "actQueue" or "ReactCurrentActQueue". ` +
      'Is NODE_ENV set to "production"?',
  );
}

function ofReact19(internals: { thrownErrors: unknown[] }): ReactInternals {
  requireMembers(`React ${React.version}`, internals, { object: ['thrownErrors'] });
  return {
    redirect: (queue) => [
      pinQueue(internals, 'actQueue', queue),
      // React takes a stack trace for each element, up to a quota, that only its browser tools show.
      // Calling the quota spent saves that time.
      pin(internals, 'recentlyCreatedOwnerStacks', () => Infinity, 0),
    ],
    takeUncaughtErrors: () => internals.thrownErrors.splice(0),
  };
}

function ofReact18(actQueue: object): ReactInternals {
  requireMembers(`React ${React.version}`, actQueue, { object: ['current'], boolean: ['isBatchingLegacy'] });
  return {
    redirect: (queue, mustWait) => [
      pinQueue(actQueue, 'current', queue),
      // React 18 renders within the call that sets state, unless this says that the update has to wait.
      pin(actQueue, 'isBatchingLegacy', mustWait, false),
    ],
    takeUncaughtErrors: () => [],
  };
}

/** Makes a member read as `read()`, whatever is assigned to it, until the returned function sets it to `after`. */
function pin(owner: object, key: string, read: () => unknown, after: unknown): () => void {
  Object.defineProperty(owner, key, { configurable: true, get: read, set() {} });
  return () => void Object.defineProperty(owner, key, { value: after, writable: true });
}

/** A test's own `act` assigns a queue as it starts and `null` as it ends. That is only kept for afterwards. */
function pinQueue(owner: object, key: string, queue: Task[]): () => void {
  let value: unknown = Reflect.get(owner, key);
  Object.defineProperty(owner, key, {
    get: () => queue,
    set(assigned: unknown) {
      if (assigned !== queue) value = assigned;
    },
  });
  return () => void Object.defineProperty(owner, key, { value, writable: true });
}
