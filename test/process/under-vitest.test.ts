import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox, runCli } from 'inkproof/process';
import { describePty } from 'inkproof/vitest';
import { describe, expect, it } from 'vitest';
import { root } from '../project.js';

/** A project with a copy of inkproof, which sees every package of this repo but those named. */
function project(test, without = []) {
  const sandbox = createSandbox({
    files: {
      'package.json': '{ "type": "module" }',
      'vitest.config.js': `import { inkproof } from 'inkproof/plugin'; export default { plugins: [inkproof()] };`,
      'a.test.js': `import { runCli, spawnScreen } from 'inkproof/process';
        import { describePty } from 'inkproof/vitest';
        import { expect, it } from 'vitest';
        ${test}`,
    },
  });
  mkdirSync(sandbox.path('node_modules'));
  for (const name of readdirSync(join(root, 'node_modules'))) {
    if (name.startsWith('.') || ['inkproof', ...without].includes(name)) continue;
    symlinkSync(join(root, 'node_modules', name), sandbox.path(`node_modules/${name}`));
  }
  for (const name of ['dist', 'package.json']) {
    cpSync(join(root, name), sandbox.path(`node_modules/inkproof/${name}`), { recursive: true });
  }
  const vitest = (args, env) =>
    runCli('node', ['node_modules/vitest/vitest.mjs', 'run', ...args], {
      sandbox,
      env: { NO_COLOR: '1', ...env },
      timeout: 100_000,
    });
  return { sandbox, vitest };
}

describePty('a failed test', () => {
  it('leaves an asciicast, and a passed one leaves none', async () => {
    const { vitest } = project(`
      const greet = async () => {
        const screen = await spawnScreen('sh', ['-c', 'read name; printf "hi $name"']);
        await screen.type('a\\n');
        return screen;
      };
      it('passes', async () => expect((await greet()).frame).toBe('a\\nhi a'));
      it('greets Bo', async () => {
        const screen = await greet();
        await screen.close();
        expect(screen.frame).toBe('hi Bo');
      });`);
    const { stdout, stderr, sandbox } = await vitest(['--pool=threads']);
    expect(stdout).toContain('1 failed | 1 passed');
    const casts = sandbox.changes().created.filter((path) => path.endsWith('.cast'));
    expect(casts).toEqual([expect.stringMatching(/^\.inkproof\/casts\/.*greets-bo-\w+\.cast$/)]);
    expect(stderr).toContain(`asciinema play ${sandbox.path(casts[0])}`);
    const [header, ...events] = sandbox
      .read(casts[0])
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const dataOf = (kind) => events.flatMap((event) => (event[1] === kind ? [event[2]] : [])).join('');
    expect(header).toMatchObject({ version: 2, width: 80, height: 24 });
    expect([dataOf('i'), dataOf('o')]).toEqual(['a\r', 'a\r\nhi a']);
  });

  it('that ran out of time says what it was waiting for', async () => {
    const { vitest } = project(`
      it('screen', async () => (await spawnScreen('cat')).waitFor('never', { timeout: 1e6 }), 1500);
      it('pipes', () => runCli('sleep', ['600']), 1);`);
    const { stderr } = await vitest([]);
    expect(stderr).toContain('waitFor("never") was still waiting when the test ended.');
    expect(stderr).toContain('sleep 600 was still running when the test ended.');
  });
});

describe('without the PTY package', () => {
  it('describePty skips with the reason, and fails in CI', async () => {
    const { vitest } = project(
      `it('pipes', () => runCli('true')); describePty('screens', () => it('shows', () => spawnScreen('true')));`,
      ['@lydell'],
    );
    const [local, ci] = await Promise.all([vitest([]), vitest([], { CI: 'true' })]);
    expect([local.exitCode, ci.exitCode]).toEqual([0, 1]);
    expect(local.stdout).toContain('1 passed | 1 skipped');
    expect(local.stderr).toContain('Skipped "screens". The optional package @lydell/node-pty did not load');
    expect(ci.stderr).toContain('The optional package @lydell/node-pty did not load');
  });
});

it('inkproof/process loads no Ink, React, xterm or PTY to run a command', async () => {
  const { sandbox } = project('', ['ink', 'react', '@xterm', '@lydell']);
  const script = `import { runCli } from 'inkproof/process'; console.log((await runCli('echo', ['ok'])).stdout.trim())`;
  expect((await runCli('node', ['--input-type=module', '-e', script], { sandbox })).stdout).toBe('ok\n');
});
