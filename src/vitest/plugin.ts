import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vitest/config';

/** The whole set-up for `vitest.config.ts`: `plugins: [inkproof()]`. */
export function inkproof(): Plugin {
  return {
    name: 'inkproof',
    config: () => ({ test: { setupFiles: [fileURLToPath(new URL('setup.js', import.meta.url))] } }),
  };
}
