import { join, relative } from 'node:path';
import { inkproof } from 'inkproof/plugin';
import { defineConfig } from 'vitest/config';

const root = import.meta.dirname;

export default defineConfig({
  plugins: [inkproof()],
  test: {
    include: ['{test,examples}/**/*.test.{ts,tsx}'],
    exclude: ['**/node_modules/**', '**/dist/**', '**/fixtures/**'],
    // Many tests start real processes, and a loaded machine must not fail them.
    testTimeout: 120_000,
    hookTimeout: 240_000,
    expect: { poll: { timeout: 30_000 } },
    resolveSnapshotPath: (file, extension) => join(root, '__snapshots__', relative(root, file) + extension),
  },
});
