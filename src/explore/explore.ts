import type { ReactNode } from 'react';
import { rememberCaller } from '../messages/caller.js';
import type { ExplorerMap } from './exploration.js';
import type { ExploreOptions } from './options.js';
import type { Source, Surroundings } from './source.js';

/**
 * Walks through an app to find crashes, overflows and dead ends. It presses keys, types into fields and lets
 * time pass, and resolves to a map of the app's screens. If it finds a fault, it rejects with an
 * `ExplorerError`. `create` is called for each of many mounts, so it must give a fresh app each time.
 */
export function explore(
  create: (surroundings: Surroundings) => ReactNode,
  options: ExploreOptions = {},
): Promise<ExplorerMap> {
  return startExploring(explore, create, options, {
    base: {},
    create: (_, surroundings) => create(surroundings),
    capture: () => undefined,
  });
}

export async function startExploring(
  caller: (...args: never[]) => unknown,
  create: unknown,
  options: ExploreOptions,
  source: Source,
): Promise<ExplorerMap> {
  const locate = rememberCaller(caller);
  if (typeof create !== 'function')
    throw new TypeError(
      'explore() mounts the app many times, so pass a function, as in explore(() => <App />).',
    );
  // Every test file loads this module, and few of them explore.
  const { runExploration } = await import('./exploration.js');
  return runExploration(source, options, locate);
}
