import { symlinkSync } from 'node:fs';
import { createSandbox, installPacked, runCli, spawnScreen } from 'inkproof/process';
import { describePty } from 'inkproof/vitest';
import { beforeAll, expect, it } from 'vitest';

const cases = {
  async '--version succeeds'(wizard) {
    expect(await runCli(wizard, ['--version'])).toEqual({
      exitCode: 0,
      signal: null,
      stdout: '1.0.0\n',
      stderr: '',
    });
  },

  async '--help succeeds'(wizard) {
    const { exitCode, stdout } = await runCli(wizard, ['--help']);
    expect([exitCode, stdout.split('\n')[0]]).toEqual([0, 'Usage: wizard [options]']);
  },

  async 'an unknown flag fails'(wizard) {
    expect(await runCli(wizard, ['--zzz'])).toMatchObject({
      exitCode: 2,
      stderr: "error: unknown option '--zzz'\n",
    });
  },

  async 'piped output has no escapes'(wizard) {
    const { stdout, stderr } = await runCli(wizard);
    expect(stdout).toContain('Project created');
    expect(stdout + stderr).not.toContain('\x1b');
  },

  async 'terminal output has colour'(wizard) {
    const screen = await spawnScreen(wizard, [], { env: { FORCE_COLOR: undefined } });
    await screen.waitFor('Welcome');
    expect(screen.styled).toContain('cyan');
  },

  async 'typed answers reach the written files'(wizard) {
    const sandbox = createSandbox();
    const screen = await spawnScreen(wizard, [], { sandbox });
    await screen.press('enter', 'down', 'enter');
    await screen.type('demo');
    await screen.press('enter', 'enter');
    expect((await screen.waitForExit()).exitCode).toBe(0);
    const { name, dependencies } = JSON.parse(sandbox.read('package.json'));
    expect([name, Object.keys(dependencies)]).toEqual(['demo', ['vue']]);
  },

  async 'Ctrl+C in a prompt exits 130 with no stack trace, no files and the cursor restored'(wizard) {
    const screen = await spawnScreen(wizard);
    await screen.press('enter');
    expect(screen.cursor.visible).toBe(false);
    await screen.press('ctrl+c');
    expect((await screen.waitForExit()).exitCode).toBe(130);
    expect(screen.frame).not.toMatch(/Error|\.js:\d+/);
    expect(screen.sandbox.changes()).toEqual({ created: [], changed: [], deleted: [] });
    expect(screen.cursor.visible).toBe(true);
  },

  async 'a closed pipe ends quietly'(wizard) {
    const { exitCode, stderr, sandbox } = await runCli(wizard, ['--agent'], { steps: [{ close: 'stdout' }] });
    expect([exitCode, stderr]).toEqual([0, '']);
    expect(sandbox.changes().created).toContain('package.json');
  },

  async 'an environment variable overrides a default'(wizard) {
    const nameWith = async (env) =>
      JSON.parse((await runCli(wizard, [], { env })).sandbox.read('package.json')).name;
    expect([await nameWith({}), await nameWith({ WIZARD_NAME: 'from-env' })]).toEqual(['my-app', 'from-env']);
  },
};

describePty('the packed wizard', () => {
  let wizard;
  beforeAll(async () => {
    ({ wizard } = (
      await installPacked({ project: new URL('../../../examples/wizard', import.meta.url) })
    ).bin);
  });

  it.each(Object.keys(cases))('%s', (name) => cases[name](wizard));

  // Other tests share the install, so the binary is deleted from behind a link like npm's own.
  it.each(Object.keys(cases))('turns red without the binary: %s', async (name) => {
    const sandbox = createSandbox({ files: { 'cli.js': '#!/usr/bin/env node\n' } });
    symlinkSync('cli.js', sandbox.path('wizard'));
    await expect(cases[name](sandbox.path('wizard')), 'a binary that does nothing').rejects.toThrow();
    await runCli('rm', ['cli.js'], { sandbox });
    await expect(cases[name](sandbox.path('wizard'))).rejects.toThrow('Could not start');
  });
});
