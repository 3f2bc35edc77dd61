// This import has to come before the prompts, which it replaces.
import { screen } from '@inquirer/testing/vitest';
import { input } from '@inquirer/prompts';
import { createSandbox } from 'inkproof/process';
import { createScriptedDriver, mk, startMockServer } from 'inkproof/scenario';
import { http, HttpResponse } from 'msw';
import { setupServer } from 'msw/node';
import { expect, test } from 'vitest';
import type { Agent } from '../src/agent-step.js';
import { runWizard } from './command.js';

/** A team's own command around the wizard: it asks for a name, fetches the team's preset and reports back. */
async function createFromPreset(api: string, cwd: string, agent: Agent) {
  const name = await input({ message: 'Project name?' });
  const preset = (await (await fetch(`${api}/preset`)).json()) as { framework: string };
  const run = await runWizard(
    ['--agent', '--name', name, '--framework', preset.framework, '--describe', name],
    { cwd, agent },
  );
  await fetch(`${api}/projects`, { method: 'POST', body: JSON.stringify({ name }) });
  return run;
}

test('a command runs in process with msw and @inquirer/testing beside inkproof', async ({
  onTestFinished,
}) => {
  const sandbox = createSandbox();
  const { driver } = createScriptedDriver({ messages: [mk.systemInit(), mk.resultSuccess('# Shop')] });
  const api = await startMockServer({ mocks: { 'POST /projects': { status: 201 } } });
  const msw = setupServer(http.get(`${api.url}/preset`, () => HttpResponse.json({ framework: 'vue' })));
  msw.listen({ onUnhandledRequest: 'bypass' });
  onTestFinished(() => msw.close());

  const running = createFromPreset(api.url, sandbox.cwd, driver);
  await expect.poll(() => screen.getScreen(), { timeout: 60_000 }).toContain('Project name?');
  screen.type('shop');
  screen.keypress('enter');
  const { exitCode, stdout } = await running;

  expect(exitCode).toBe(0);
  await expect(stdout).toSatisfyContract(new URL('../../../contracts/wizard.contract.yaml', import.meta.url));
  expect(JSON.parse(sandbox.read('package.json'))).toMatchObject({
    name: 'shop',
    dependencies: { vue: '^3.5.0' },
  });
  expect(sandbox.read('README.md')).toBe('# Shop\n');
  expect(api.calls.map(({ step, body }) => [step, body])).toEqual([['POST /projects', { name: 'shop' }]]);
});
