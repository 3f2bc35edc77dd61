import { existsSync } from 'node:fs';
import { join, normalize } from 'node:path';
import type { TestProject } from 'vitest/node';
import { provideBundle, type Redirects } from './cache.js';

/** What a worker needs to import from the bundle. */
export interface BundlePlan {
  redirects: Redirects;
  conditions: string[];
  cache: string;
}

/** Bundles the packages that these test files import. `undefined` leaves all loading to vitest. */
export async function planBundle(project: TestProject, testFiles: string[]): Promise<BundlePlan | undefined> {
  const { config, vite } = project;
  const ownsLoading =
    Object.values(config.deps.optimizer ?? {}).some((optimizer) => optimizer?.enabled) ||
    config.execArgv?.length > 0;
  if (ownsLoading || !['forks', 'threads'].includes(config.pool)) return undefined;

  const mode = vite.config.isProduction ? 'production' : 'development';
  const conditions = (vite.config.ssr.resolve?.conditions ?? []).map((name) =>
    name === 'development|production' ? mode : name,
  );
  const cache = join(cacheFolder(config.root), 'bundles');
  try {
    const entries = await findEntries(project, [...config.setupFiles, ...testFiles]);
    return { redirects: await provideBundle({ entries, shared: {}, conditions }, cache), conditions, cache };
  } catch (error) {
    // The bundle is only for speed: without one, the same tests run on the same code.
    if (process.env['DEBUG']?.includes('inkproof'))
      console.error('inkproof: dependencies are not bundled.', error);
    return undefined;
  }
}

export function cacheFolder(root: string): string {
  return join(root, 'node_modules', '.cache', 'inkproof');
}

/** Follows imports with Vite itself, aliases and all. It keeps what it transforms, so the run doesn't do that again. */
async function findEntries(project: TestProject, roots: string[]): Promise<string[]> {
  const environment = project.vite.environments.ssr;
  const seen = new Set(roots);
  const entries: string[] = [];
  async function follow(file: string): Promise<void> {
    // A file that doesn't compile is reported when its test loads it.
    const transformed = await environment.transformRequest(file).catch(() => undefined);
    const imported = [...(transformed?.deps ?? []), ...(transformed?.dynamicDeps ?? [])]
      .map((url) =>
        normalize(
          url.startsWith('/@fs/')
            ? url.slice(process.platform === 'win32' ? 5 : 4)
            : join(project.config.root, url),
        ),
      )
      .filter((path) => !seen.has(path) && seen.add(path) && existsSync(path));
    entries.push(...imported.filter(isPackaged));
    await Promise.all(imported.filter((path) => !isPackaged(path)).map(follow));
  }
  await Promise.all(roots.map(follow));
  return entries;
}

function isPackaged(file: string): boolean {
  return /[\\/]node_modules[\\/]/.test(file);
}
