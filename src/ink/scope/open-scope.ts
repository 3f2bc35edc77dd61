import { Overrides } from '../../host/overrides.js';
import { pinRegion } from '../../host/region.js';
import { holdReactWork } from '../internals/react-work.js';
import { interceptFileTimes } from '../internals/node-stats.js';
import { takeWaitingTimer } from '../internals/node-timers.js';
import { activityOf } from './activity.js';
import type { Clock } from './clock.js';
import { FileTimes } from './file-times.js';
import { RealDate } from './real-time.js';
import { currentScope, lasting, outsideScope, type Scope, scopes, seededRandom } from './scope.js';
import { overrideChildren } from './scoped-children.js';
import {
  claimUncaughtErrors,
  guardRealExit,
  noteExitListeners,
  overrideProcess,
  overrideRealOutput,
} from './scoped-process.js';
import { overrideTime } from './scoped-time.js';
import { SpinWatch } from './spin.js';

const overrides = new Overrides(lasting);
let openScopes = 0;
let releases: (() => void)[] = [];

/** The process's globals are replaced while any scope is open, and are as they were once the last one closes. */
export function openScope(clock: Clock, kind: 'virtual' | 'real', seed: number, timeout: number): Scope {
  if (openScopes === 0) {
    releases = [
      holdReactWork(),
      pinRegion(),
      claimUncaughtErrors(),
      guardRealExit(),
      noteExitListeners(),
      interceptFileTimes(),
      () => overrides.restore(),
    ];
    overrideRealOutput(overrides);
    overrideChildren(overrides);
  }
  openScopes++;
  const fileTimes = new FileTimes(clock);
  clock.beforeMove = (): void => fileTimes.beforeMove();
  clock.ofCaller = clockOfCaller;
  return {
    isOpen: true,
    clock,
    realTimers: kind === 'real' ? new Set() : undefined,
    random: seededRandom(seed),
    spin: new SpinWatch(clock, timeout),
    fileTimes,
    releases: [],
  };
}

function clockOfCaller(): Clock | undefined {
  const scope = currentScope();
  return scope?.realTimers ? undefined : scope?.clock;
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
  scope.clock.beforeMove = undefined;
  if (scope.realTimers?.size) scope.clock.epoch = outsideScope(RealDate.now);
  scope.realTimers?.forEach((timer) => takeWaitingTimer(timer, scope.clock));
  for (const release of scope.releases) release();
  activityOf(scope)?.stop();
  if (--openScopes === 0) releases.toReversed().forEach((release) => release());
}
