import type { TestProject, Vitest } from 'vitest/node';
import { sharesWorkers } from '../../host/runners/vitest.js';
import type { WorkerClass } from './warm-worker.js';

/** vitest's class for this project's workers, or `undefined` if a file in a warm one could get another result. */
export async function findWorkerClass(
  vitest: Vitest,
  project: TestProject,
): Promise<WorkerClass | undefined> {
  const { config } = project;
  const { coverage, inspector, experimental } = vitest.config;
  const flags = [...(config.execArgv ?? []), process.env['NODE_OPTIONS'], config.env?.['NODE_OPTIONS']].join(
    ' ',
  );
  const reasons = [
    // Files share their modules already, as the user has asked.
    sharesWorkers(project),
    // These watch one process from its start to its end.
    coverage.enabled || inspector.enabled || experimental?.openTelemetry?.enabled,
    /--(cpu|heap)-prof/.test(process.execArgv.join(' ') + flags),
    // What is preloaded would be loaded once, and not once for each file.
    /(^|\s)(-r|--require|--import|--(experimental-)?loader)\b/.test(flags),
    config.experimental?.viteModuleRunner === false,
    'bun' in process.versions || 'deno' in process.versions,
  ];
  if (reasons.some(Boolean)) return undefined;
  // vitest has these classes, and lets a project add a pool, from version 4.
  const { ForksPoolWorker, ThreadsPoolWorker } = await import('vitest/node');
  return config.pool === 'forks'
    ? ForksPoolWorker
    : config.pool === 'threads'
      ? ThreadsPoolWorker
      : undefined;
}
