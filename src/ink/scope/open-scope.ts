import { Overrides } from '../../host/overrides.js';
import { pinRegion } from '../../host/region.js';
import { holdReactWork } from '../internals/react-work.js';
import { activityOf } from './activity.js';
import type { Clock } from './clock.js';
import { realClearTimeout } from './real-time.js';
import { lasting, type Scope, scopes, seededRandom } from './scope.js';
import { claimUncaughtErrors, guardRealExit, overrideProcess, overrideRealOutput } from './scoped-process.js';
import { overrideTime } from './scoped-time.js';

const overrides = new Overrides(lasting);
let openScopes = 0;
let releases: (() => void)[] = [];

/** The process's globals are replaced while any scope is open, and are as they were once the last one closes. */
export function openScope(clock: Clock, kind: 'virtual' | 'real', seed: number): Scope {
  if (openScopes === 0) {
    releases = [
      holdReactWork(),
      pinRegion(),
      claimUncaughtErrors(),
      guardRealExit(),
      () => overrides.restore(),
    ];
    overrideRealOutput(overrides);
  }
  openScopes++;
  return {
    isOpen: true,
    clock,
    realTimers: kind === 'real' ? new Set() : undefined,
    random: seededRandom(seed),
  };
}

export function runInScope<T>(scope: Scope, work: () => T): T {
  // The globals are replaced again on each entry, since the test may have turned fake timers on or off.
  if (scope.isOpen) {
    overrideTime(overrides);
    overrideProcess(overrides);
  }
  return scopes.run(scope, work);
}

export function closeScope(scope: Scope): void {
  if (!scope.isOpen) return;
  scope.isOpen = false;
  scope.realTimers?.forEach((timer) => realClearTimeout(timer));
  activityOf(scope)?.stop();
  if (--openScopes === 0) releases.toReversed().forEach((release) => release());
}
