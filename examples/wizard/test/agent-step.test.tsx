import { join } from 'node:path';
import { redactNdjsonStream } from 'inkproof';
import { createSandbox, runCli } from 'inkproof/process';
import { createScriptedDriver, fakeCommand, mk } from 'inkproof/scenario';
import { describe, expect, test } from 'vitest';
import type { WizardAgentEvent } from '../src/events.generated.js';
import { exitCodeOf } from '../src/outcome.js';
import { Wizard } from '../src/Wizard.js';
import { runWizard } from './command.js';
import { makeStoreForSnapshot, renderScreen } from './kit.js';

const contract = join(import.meta.dirname, '../../../contracts/wizard.contract.yaml');
const files = ['README.md', 'index.html', 'package.json', 'src/greeting.js', 'src/main.js'];
const read = mk.toolUse('Read', { file_path: 'package.json' });
const success = [mk.systemInit(), read, mk.toolResult(read, '{}'), mk.resultSuccess('# Tea')];

const scenarios = [
  {
    name: 'success',
    scripts: [success],
    shows: 'Updated README.md',
    events: 'agent_started tool_call tool_result file_change_planned file_change_applied setup_complete',
    readme: '# Tea',
    exitCode: 0,
  },
  {
    name: 'a tool error',
    scripts: [[mk.systemInit(), read, mk.toolError(read, 'Permission denied'), mk.resultError('No access.')]],
    shows: 'Read: Permission denied',
    events: 'agent_started tool_call tool_result setup_failed',
    readme: '# shop',
    exitCode: 4,
  },
  {
    name: 'a retry after 429',
    scripts: [[mk.systemInit(), { fault: 429 }], success],
    shows: 'Rate limited. Trying again in 1 s',
    events:
      'agent_started agent_retry agent_started tool_call tool_result file_change_planned file_change_applied setup_complete',
    readme: '# Tea',
    exitCode: 0,
  },
  {
    name: 'an abort',
    scripts: [[mk.systemInit(), mk.assistantText('Thinking it over'), { fault: 'timeout' }]],
    abortAt: 'Thinking it over',
    shows: 'Cancelled. No files were kept.',
    events: 'agent_started log setup_failed',
    exitCode: 130,
  },
];

// vitest 4 would put quotes round a `$name` and vitest 5 would not, and the title names the snapshot.
describe.each(scenarios.map((each) => [each.name, each] as const))('%s', (_, scenario) => {
  const { scripts, abortAt, shows, events, readme, exitCode } = scenario;

  function prepare() {
    const sandbox = createSandbox();
    const { driver, calls } = createScriptedDriver({ 'messages[]': scripts });
    function expectEffects() {
      expect(sandbox.changes().created).toEqual(readme ? files : []);
      if (readme) expect(sandbox.read('README.md').split('\n')[0]).toBe(readme);
      expect(calls.map(({ prompt }) => prompt)).toEqual(
        scripts.map(() => expect.stringContaining('A tea shop')),
      );
    }
    return { cwd: sandbox.cwd, agent: driver, expectEffects };
  }

  test('on screen', async () => {
    const { cwd, agent, expectEffects } = prepare();
    const answers = { framework: 'vanilla' as const, name: 'shop', features: [], description: 'A tea shop' };
    const store = makeStoreForSnapshot({ cwd, agent, ...answers });
    const screen = await renderScreen(<Wizard store={store} />, store);
    await screen.press('enter');
    if (abortAt) {
      await screen.waitFor(abortAt);
      await screen.press('escape');
    }
    await screen.waitForExit();

    expect(screen.frame).toContain(shows);
    expect(screen.frame).toMatchSnapshot();
    expect(exitCodeOf(store.getState().outcome!)).toBe(exitCode);
    expectEffects();
  });

  test('as events', async () => {
    const { cwd, agent, expectEffects } = prepare();
    const interrupt = new AbortController();
    const argv = [
      '--agent',
      '--name',
      'shop',
      '--features',
      'none',
      '--describe',
      'A tea shop',
      '--retry-delay',
      '0',
    ];
    const run = await runWizard(argv, { cwd, agent, signal: interrupt.signal }, (text) => {
      if (abortAt && text.includes(abortAt)) interrupt.abort();
    });

    await expect(run.stdout).toSatisfyContract(contract);
    const names = (redactNdjsonStream(run.stdout) as WizardAgentEvent[]).map((event) =>
      event.type === 'log' ? 'log' : event.data.event,
    );
    expect(names.slice(names.indexOf('agent_started'), -1).join(' ')).toBe(events);
    expect(run.exitCode).toBe(exitCode);
    expectEffects();
  });
});

test('the built wizard runs the claude command, and resumes its session after a 429', async () => {
  const sandbox = createSandbox();
  const limited = [mk.systemInit(), mk.resultSuccess('API Error', { is_error: true, api_error_status: 429 })];
  const { path, calls } = fakeCommand('claude', { sandbox, mocks: { 'claude[]': [limited, success] } });
  const argv = ['--describe', 'A tea shop', '--retry-delay', '0', '--claude', path];
  const { exitCode } = await runCli('node', [join(import.meta.dirname, '../dist/cli.js'), ...argv], {
    sandbox,
  });

  expect(exitCode).toBe(0);
  expect(sandbox.read('README.md')).toBe('# Tea\n');
  expect(calls[0]!.stdin).toContain('A tea shop');
  expect(calls[1]!.argv.slice(-2)).toEqual(['--resume', '5c819e7d-0000-4000-8000-000000000001']);
});

test('an agent that is not installed is named, and the project stays', async () => {
  const sandbox = createSandbox();
  const run = await runWizard(['--describe', 'A tea shop', '--claude', './absent'], { cwd: sandbox.cwd });
  expect(run).toMatchObject({ exitCode: 4, stderr: expect.stringMatching(/Could not run .*absent/) });
  expect(sandbox.read('README.md')).toContain('# my-app');
});
