import { createRequire } from 'node:module';
import { isAbsolute, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inject } from 'vitest';
import type { BundlePlan } from './bundle/plan.js';
import type { RunSettings } from './plugin.js';

// vitest has no hook for how it loads a package, so this reaches its evaluator. If that has moved, nothing is redirected.
interface Evaluator {
  runExternalModule?: ((id: string) => Promise<unknown>) | undefined;
}
const evaluator = Reflect.get(globalThis, '__vitest_mocker__')?.moduleRunner?.evaluator as
  | Evaluator
  | undefined;
const settings = inject('inkproof' as never) as RunSettings | undefined;
if (settings?.bundle && evaluator && !Object.hasOwn(evaluator, 'runExternalModule'))
  redirectToBundle(evaluator, settings.bundle);

// Only now, so that it comes from the bundle too.
const { prepareFile } = await import('./hooks.js');
prepareFile(settings);

/** It acts after vitest has resolved, mocked and externalized a module, so all of that works as it does without it. */
function redirectToBundle(owner: Evaluator, { redirects, conditions, cache }: BundlePlan): void {
  const load = owner.runExternalModule?.bind(owner);
  if (!load) return;
  const known = { ...redirects };
  let lastBuild = Promise.resolve();

  /** The target of a computed import was not seen in advance. Loaded as it is, it would load a second Ink. */
  async function bundleLate(file: string): Promise<void> {
    // Not through vitest, which would come back here.
    const { provideBundle } = createRequire(import.meta.url)(
      './bundle/cache.js',
    ) as typeof import('./bundle/cache.js');
    const shared = Object.fromEntries(Object.entries(known).filter(([from, to]) => from !== to));
    known[file] ??= (await provideBundle({ entries: [file], shared, conditions }, cache))[file] ?? file;
  }

  owner.runExternalModule = async (id): Promise<unknown> => {
    const file = id.startsWith('file:') ? fileURLToPath(id) : normalize(id);
    if (!(file in known) && isAbsolute(file) && /\.m?js$/.test(file)) {
      const build = lastBuild.then(() => bundleLate(file));
      lastBuild = build.catch(() => {});
      await build.catch((cause: unknown) => {
        throw new Error(
          `inkproof could not bundle ${file}. To load packages as they are, use inkproof({ bundle: false }).`,
          { cause },
        );
      });
    }
    return load(known[file] ?? id);
  };
}
