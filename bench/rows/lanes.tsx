import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { renderScreen, renderSnapshot, type Screen } from 'inkproof';
import { createSandbox, installPacked, runCli, type Sandbox, spawnScreen } from 'inkproof/process';
import { createWizardStore } from '../../examples/wizard/src/store.js';
import { Wizard } from '../../examples/wizard/src/Wizard.js';
import { flows } from '../../examples/wizard/test/flows.js';
import type { Row } from '../row.js';

const root = join(import.meta.dirname, '../..');
const project = join(root, 'examples/wizard');
const cli = join(project, 'dist/cli.js');

/** What one test of the example wizard costs in each lane. */
export const rows: Row[] = [
  lane('its first frame (`renderSnapshot`)', () => {
    assert.match(renderSnapshot(<Wizard store={createWizardStore()} />).frame, /Welcome/);
  }),
  lane('a whole run in process (`renderScreen`)', () =>
    inSandbox(async ({ cwd }) => walk(await renderScreen(<Wizard store={createWizardStore({ cwd })} />))),
  ),
  lane('a whole run through pipes (`runCli`)', () =>
    inSandbox(async (sandbox) => {
      assert.match((await runCli('node', [cli, '--yes'], { sandbox })).stdout, /Project created/);
    }),
  ),
  lane('a whole run on a terminal (`spawnScreen`)', () =>
    inSandbox(async (sandbox) => walk(await spawnScreen('node', [cli], { sandbox }))),
  ),
  lane('build, pack and install (`installPacked`)', () => {
    // A test run installs once, so each sample has to be a new run.
    process.env['INKPROOF_RUN_ID'] = randomUUID();
    return installPacked({ project });
  }),
  {
    name: 'Example wizard: its four contract scenarios (`inkproof check`)',
    prepare: () => ({ ours: { argv: [process.execPath, 'dist/cli/main.js', 'check'], cwd: root } }),
  },
];

function lane(name: string, ours: () => unknown): Row {
  return {
    name: `Example wizard: ${name}`,
    prepare(scratch) {
      // Installs stay until a later test run clears them, so they go where the harness does that.
      process.env['TMPDIR'] = scratch;
      return { ours };
    },
  };
}

async function inSandbox(work: (sandbox: Sandbox) => Promise<void>): Promise<void> {
  const sandbox = createSandbox();
  await work(sandbox);
  sandbox.close();
}

async function walk(screen: Screen): Promise<void> {
  await flows.defaults(screen);
  assert.match(screen.frame, /Project created/);
  await screen.close();
}
