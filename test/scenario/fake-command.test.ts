import { execFile, execSync } from 'node:child_process';
import { inspect, promisify } from 'node:util';
import { createSandbox, runCli } from 'inkproof/process';
import { createMocks, fakeCommand } from 'inkproof/scenario';
import { expect, test } from 'vitest';

test('plays a command result and logs argv and stdin', async () => {
  const sandbox = createSandbox();
  const { calls } = fakeCommand('deploy', {
    sandbox,
    mocks: { deploy: { stdout: 'out', stderr: 'err', exit_code: 3 } },
  });
  const stdin = 'é'.repeat(200_000);
  const result = await runCli('deploy', ['--help', "it's $HOME", ''], { sandbox, stdin });
  expect(result).toMatchObject({ stdout: 'out', stderr: 'err', exitCode: 3 });
  expect(calls).toEqual([{ step: 'deploy', argv: ['--help', "it's $HOME", ''], stdin, cwd: sandbox.cwd }]);
});

test('picks the longest step, and keeps the calls of several commands in order under execSync', () => {
  const sandbox = createSandbox();
  const mocks = createMocks({
    vcs: 'any\n',
    'vcs pr view': { number: 7 },
    'pkg[]': ['1\n', [{ a: 1 }, { a: 2 }]],
  });
  for (const name of ['vcs', 'pkg']) fakeCommand(name, { sandbox, mocks });
  const output = execSync('pkg; vcs pr view 7; pkg; vcs pr viewer', {
    env: sandbox.env,
    encoding: 'utf8',
  });
  expect(output).toBe('1\n{"number":7}\n{"a":1}\n{"a":2}\nany\n');
  expect(inspect(mocks.calls)).toContain('vcs pr view');
  expect(mocks.calls.map(({ step }) => step)).toEqual(['pkg', 'vcs pr view', 'pkg', 'vcs']);
});

test('gives each of several parallel calls its own turn', async () => {
  const sandbox = createSandbox();
  fakeCommand('next', { sandbox, mocks: { 'next[]': ['a', 'b', 'c', 'd'] } });
  const runs = await Promise.all([1, 2, 3, 4].map(() => runCli('next', [], { sandbox })));
  expect(runs.map(({ stdout }) => stdout).sort()).toEqual(['a', 'b', 'c', 'd']);
});

const onLinux = test.runIf(process.platform === 'linux');

onLinux.each([
  ['seq 2 | while read n; do gh close $n; done', ['', '']],
  ['while read n; do x=$(gh close $n | cat); done', ['', '']],
  ['while read n; do gh close $n >/dev/null; done < list', ['', '']],
  ['while read n; do gh close $n; done <<END\n1\n2\nEND', ['', '']],
  ['while read n; do echo $n | gh edit; gh view; done', ['1\n', '', '2\n', '']],
  ['gh view; gh edit < list', ['', 'a\nb\n']],
  ['true; gh edit "a;b" <<END\nbody\nEND', ['body\n']],
  ['gh view; gh edit --body-file -', ['', '1\n2\n']],
  ['gh edit 2>&1', ['1\n2\n']],
])('reads only the stdin that is meant for it: %j', async (script, inputs) => {
  for (const shell of ['sh', 'bash']) {
    const sandbox = createSandbox({ files: { list: 'a\nb\n' } });
    const { calls } = fakeCommand('gh', { sandbox, mocks: { gh: 'ok' } });
    await runCli(shell, ['-c', script], { sandbox, stdin: '1\n2\n' });
    expect(calls.map(({ stdin }) => stdin)).toEqual(inputs);
  }
});

onLinux('reads a shared stdin when it is told to, and a redirect in a script file', async () => {
  const sandbox = createSandbox({ files: { list: 'a', 'run.sh': 'gh view\ngh edit < list\nagent\nexit' } });
  const gh = fakeCommand('gh', { sandbox, mocks: { gh: 'ok' } });
  const agent = fakeCommand('agent', { sandbox, mocks: { agent: 'ok' }, readsStdin: true });
  await runCli('sh', ['run.sh'], { sandbox, stdin: 'prompt' });
  expect([...gh.calls, ...agent.calls].map(({ stdin }) => stdin)).toEqual(['', 'a', 'prompt']);
});

test('refuses Windows', () => {
  const options = { sandbox: createSandbox(), mocks: { gh: 'ok' } };
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  try {
    expect(() => fakeCommand('gh', options)).toThrow('on Windows, where the real gh could run instead');
  } finally {
    Object.defineProperty(process, 'platform', { value: platform });
  }
});

test('answers a caller that never closes stdin', async () => {
  const sandbox = createSandbox();
  const { path } = fakeCommand('tool', { sandbox, mocks: { tool: 'ok' }, stdinTimeout: 0 });
  expect((await promisify(execFile)(path)).stdout).toBe('ok');
});

test('plays a recording byte for byte, then a fault', async () => {
  const sandbox = createSandbox({ files: { 'run.ndjson': '{ "n": 12345678901234567890 }\n' } });
  fakeCommand('tool', {
    sandbox,
    mocks: { tool: [{ recording: sandbox.path('run.ndjson') }, { fault: 429 }] },
  });
  expect(await runCli('tool', [], { sandbox })).toMatchObject({
    stdout: '{ "n": 12345678901234567890 }\n',
    stderr: '429 Too Many Requests\n',
    exitCode: 1,
  });
});

test("a recording under stdout is found from the script's own folder", async () => {
  const sandbox = createSandbox({
    files: {
      'run.ndjson': '{}\n',
      'mocks.yaml': 'tool: { stdout: { recording: run.ndjson }, exit_code: 3 }',
    },
  });
  fakeCommand('tool', { sandbox, mocks: createMocks(sandbox.path('mocks.yaml')) });
  expect(await runCli('tool', [], { sandbox })).toMatchObject({ stdout: '{}\n', exitCode: 3 });
});

test('runs until it is killed on a timeout', async () => {
  const sandbox = createSandbox();
  fakeCommand('tool', { sandbox, mocks: { tool: [{ type: 'started' }, { fault: 'timeout' }] } });
  const { signal } = await runCli('tool', [], { sandbox, steps: [{ when: 'started', signal: 'SIGTERM' }] });
  expect(signal).toBe('SIGTERM');
});

test('reports unmocked arguments, even after the sandbox is gone', async () => {
  const sandbox = createSandbox();
  const mocks = createMocks({ 'vcs status': '' });
  fakeCommand('vcs', { sandbox, mocks });
  expect(execSync('vcs push 2>&1; echo $?', { env: sandbox.env, encoding: 'utf8' })).toBe(
    'inkproof: no mock for "vcs push".\n127\n',
  );
  sandbox.close();
  expect(mocks.verify).toThrow('No mock for "vcs push". The steps are "vcs status".');
});
