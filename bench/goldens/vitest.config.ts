import { inkproof } from 'inkproof/plugin';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [inkproof()],
  test: { include: ['serve.ts'], testTimeout: 0, server: { deps: { external: [/\/dist\//] } } },
});
