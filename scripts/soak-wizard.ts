import { spawnScreen } from 'inkproof/process';
import { expect, test } from 'vitest';
import { flows } from '../examples/wizard/test/flows.js';

// The example wizard's flows on a PTY, against its built command.

test.each([
  ['defaults', 'Project created: my-app'],
  ['custom', 'Project created: shop'],
  ['invalidNameThenEscape', 'Cancelled. No files were kept.'],
] as const)('the flow %s', async (name, ending) => {
  const screen = await spawnScreen('node', ['examples/wizard/dist/cli.js']);
  await flows[name](screen);
  expect(screen.frame).toContain(ending);
});
