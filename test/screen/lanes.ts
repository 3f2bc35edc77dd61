import { join } from 'node:path';
import { renderScreen } from 'inkproof';
import { spawnScreen } from 'inkproof/process';
import { describePty } from 'inkproof/vitest';
import { createElement } from 'react';
import { describe } from 'vitest';

/** For each lane, a function that opens a fixture's default export. `ink` is what the app passes to Ink's `render`. */
export function openers(fixture: string) {
  const file = join(import.meta.dirname, 'fixtures', fixture);
  return {
    inProcess: async (options?, props = {}, ink?) => {
      const { default: App } = await import(file);
      return renderScreen(createElement(App, props), { ink, ...options });
    },
    onTerminal: (options?, props = {}, ink = {}) => {
      const args = ['test/process/fixtures/show-case.mjs', file, JSON.stringify(props), JSON.stringify(ink)];
      return spawnScreen('node', args, { timeout: 60_000, ...options });
    },
  };
}

export function describeBothLanes(fixture: string, behave: (open) => void) {
  const { inProcess, onTerminal } = openers(fixture);
  describe('in process', () => behave(inProcess));
  describePty('on a terminal', () => behave(onTerminal));
}
