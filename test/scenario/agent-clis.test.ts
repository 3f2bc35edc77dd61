import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox, runCli, type Sandbox } from 'inkproof/process';
import { fakeCommand, mk } from 'inkproof/scenario';
import { describe, expect, test } from 'vitest';
import { agentClis, promptThenResume } from './agent-clis.js';
import { root } from '../project.js';

function fake(command: string, sandbox: Sandbox) {
  const claude = [mk.systemInit(), mk.assistantText('ready'), mk.resultSuccess('ready')];
  const mocks = command === 'claude' ? { claude } : new URL('fixtures/agent-clis.yaml', import.meta.url);
  return fakeCommand(command, { sandbox, mocks });
}

test.each(agentClis)('the smoke test passes against a fake $command', async (cli) => {
  const sandbox = createSandbox();
  const { calls } = fake(cli.command, sandbox);
  await promptThenResume(cli, { sandbox });
  expect(
    calls.map(({ argv }) => /(resume|session) (5c819e7d-|7d1c0a52-|ses_4)/.test(argv.join(' '))),
  ).toEqual([false, true]);
  expect(calls.map(({ argv }) => argv.includes('--skip-trust'))).toEqual(
    Array(2).fill(cli.command === 'gemini'),
  );
});

test('the smoke test resumes in the folder where it began, though each command has its own sandbox', async () => {
  const sandbox = createSandbox();
  const { calls } = fake('claude', sandbox);
  await promptThenResume({ ...agentClis[0]!, command: join(sandbox.bin, 'claude') });
  expect(calls).toMatchObject([{}, { cwd: calls[0]!.cwd }]);
});

test('the smoke test fails on an empty answer', async () => {
  const sandbox = createSandbox();
  fakeCommand('claude', { sandbox, mocks: { claude: [mk.systemInit(), mk.resultSuccess('')] } });
  await expect(promptThenResume(agentClis[0]!, { sandbox })).rejects.toThrow("expected '' not to be ''");
});

describe('in a project of its own', () => {
  /** The PATH holds only node and the fakes, so that LIVE=1 can reach no real agent. */
  async function runVitest(files: Record<string, string>, env: Record<string, string>, fakes: string[] = []) {
    const config =
      "import { inkproof } from 'inkproof/plugin';\nexport default { plugins: [inkproof()], cacheDir: '.cache' };";
    const sandbox = createSandbox({ files: { 'vitest.config.mjs': config, ...files } });
    symlinkSync(join(root, 'node_modules'), sandbox.path('node_modules'));
    symlinkSync(process.execPath, join(sandbox.bin, 'node'));
    for (const command of fakes) fake(command, sandbox);
    const args = [
      join(root, 'node_modules/vitest/vitest.mjs'),
      'run',
      '--reporter=json',
      '--reporter=dot',
      '--outputFile=report.json',
    ];
    const run = await runCli('node', args, { sandbox, env: { ...env, PATH: sandbox.bin }, timeout: 110_000 });
    const results: { assertionResults: { status: string; failureMessages: string[] }[] }[] = JSON.parse(
      sandbox.read('report.json'),
    ).testResults;
    return { sandbox, run, tests: results.flatMap((file) => file.assertionResults) };
  }
  const smoke = Object.fromEntries(
    ['agent-clis.ts', 'agent-clis.live.test.ts'].map((name) => [
      name,
      readFileSync(join(import.meta.dirname, name), 'utf8'),
    ]),
  );

  test('the live suite is skipped unless LIVE is 1', async () => {
    const { run, tests } = await runVitest(smoke, { LIVE: '0' });
    expect([run.exitCode, ...tests.map(({ status }) => status)]).toEqual([
      0,
      'skipped',
      'skipped',
      'skipped',
      'skipped',
    ]);
  });

  test('with LIVE=1 it runs, and a missing CLI fails by name', async () => {
    const { run, tests } = await runVitest(smoke, { LIVE: '1' }, ['claude', 'codex', 'opencode']);
    expect([run.exitCode, ...tests.map(({ status }) => status)]).toEqual([
      1,
      'passed',
      'passed',
      'skipped',
      'passed',
    ]);
    expect(run.stderr).toContain('LIVE=1, but the PATH has no gemini.');
  });

  test("a live suite has a long timeout, the user's HOME and no CLAUDECODE, which comes back afterwards", async () => {
    const source = `
      import { createSandbox, runCli, spawnScreen } from 'inkproof/process';
      import { describeLive } from 'inkproof/vitest';
      import { beforeAll, describe, expect, test } from 'vitest';
      const show = ['-c', 'echo "$HOME $TOKEN $CLAUDECODE"'];
      const seen = async (options) => (await runCli('/bin/sh', show, options)).stdout.trim();
      const real = process.env.HOME + ' login';
      describe.concurrent('side by side', () => {
        describeLive('live', () => {
          beforeAll(async () => expect(await seen()).toBe(real));
          test('pipes', async ({ task }) => expect([await seen(), task.timeout]).toEqual([real, 300000]));
          test('terminal', async () => expect((await spawnScreen('/bin/sh', show, { columns: 300 })).frame).toBe(real));
          test('own folder', async () => expect((await runCli('/bin/sh', ['-c', ': > a'])).sandbox.changes().created).toEqual(['a']));
          test('given sandbox', async () => {
            const sandbox = createSandbox();
            expect(await seen({ sandbox })).toBe(sandbox.home);
          });
        });
        describe('not live', () => test.each([1, 2, 3, 4, 5, 6])('%i', async () => expect(await seen()).not.toContain(process.env.HOME + ' ')));
      });
      describeLive('hasty', { timeout: 20 }, () => {
        test('command', () => expect(runCli('/bin/sleep', ['600'])).rejects.toThrow('after 20 ms'), 60000);
      });
      test('after', () => expect(process.env.CLAUDECODE).toBe('1'));`;
    const { tests } = await runVitest(
      { 'a.test.ts': source },
      { LIVE: '1', CLAUDECODE: '1', TOKEN: 'login' },
    );
    expect(tests.map(({ status, failureMessages }) => failureMessages[0] ?? status)).toEqual(
      Array(12).fill('passed'),
    );
  });

  test('a swallowed miss fails its test, and a failed test keeps the old cassette', async () => {
    const source = `
      import { spawnSync } from 'node:child_process';
      import { createSandbox } from 'inkproof/process';
      import { createMocks, fakeCommand, startMockServer } from 'inkproof/scenario';
      import { test } from 'vitest';
      test('server', async () => void (await fetch((await startMockServer({ cassette: 'old.json' })).url)));
      test('function', () => createMocks({}).call('pay').catch(() => {}));
      test('command', () => void spawnSync(fakeCommand('tool', { sandbox: createSandbox(), mocks: {} }).path));
      test.each([['old.json', 'open'], ['old.json', 'closed'], ['new.json', 'passes']])('%s %s', async (cassette, how) => {
        const upstream = await startMockServer({ mocks: { 'GET /': 'new' } });
        const server = await startMockServer({ cassette, upstream: upstream.url, mode: 'record' });
        await fetch(server.url);
        if (how === 'closed') await server.close();
        if (how !== 'passes') throw new Error('assertion');
      });`;
    const old = '{ "cassette": 1, "entries": [] }';
    const { sandbox, tests } = await runVitest({ 'a.test.ts': source, 'old.json': old }, {});
    expect(tests.map(({ status, failureMessages }) => failureMessages[0]?.split('\n')[0] ?? status)).toEqual([
      'Error: No recording for GET / in old.json. It has no entries.',
      'Error: No mock for "pay". There are no steps.',
      'Error: No mock for "tool". There are no steps.',
      'Error: assertion',
      'Error: assertion',
      'passed',
    ]);
    expect(sandbox.read('old.json')).toBe(old);
    expect(sandbox.read('new.json')).toContain('"body": "new"');
  });
});
