import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { createSandbox, runCli } from 'inkproof/process';
import { afterEach, describe, expect, it, vi } from 'vitest';

const sh = (script, options) => runCli('sh', ['-c', script], options);
afterEach(() => vi.unstubAllEnvs());

it('refuses files and a sandbox of the wrong shape', async () => {
  expect(() => createSandbox().write('a.txt', 'text')).toThrow("as in { 'a.txt': 'text' }");
  expect(() => createSandbox({ files: { 'a.json': {} } })).toThrow('"a.json" has to be text or bytes');
  await expect(sh('true', { sandbox: { files: {} } })).rejects.toThrow(
    'the result of createSandbox(), or false',
  );
});

describe('changes()', () => {
  it('lists what was created, changed and deleted, in the working folder and HOME', async () => {
    const sandbox = createSandbox({
      files: { 'a.txt': 'a', 'same.txt': 's', 'old/b.txt': 'b', 'run.sh': 'x' },
    });
    await sh(
      `echo 2 > a.txt; printf s > same.txt; rm -r old; chmod +x run.sh; mkdir -p empty src/deep; : > src/deep/c
       ln -s a.txt link; : > "$XDG_CONFIG_HOME/app.json"; : > "$TMPDIR/scratch"; : > "\${PATH%%:*}/log"`,
      { sandbox },
    );
    expect(sandbox.changes()).toEqual({
      created: ['empty/', 'link', 'src/deep/c', '~/.config/app.json'],
      changed: ['a.txt', 'run.sh'],
      deleted: ['old/b.txt'],
    });
  });

  it('is empty for any files that the test wrote itself', () => {
    const path = fc.tuple(
      fc.constantFrom('', '~/', './', 'd/', '~/.config/é/'),
      fc.stringMatching(/^f[\w .-]{1,8}$/),
    );
    const files = fc.dictionary(
      path.map((parts) => parts.join('')),
      fc.string(),
    );
    fc.assert(
      fc.property(files, files, (first, second) => {
        const sandbox = createSandbox({ files: first });
        sandbox.write(second);
        expect(sandbox.changes()).toEqual({ created: [], changed: [], deleted: [] });
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  it('refuses to answer for a closed sandbox', () => {
    const sandbox = createSandbox();
    sandbox.close();
    expect(() => sandbox.changes()).toThrow('The sandbox is closed');
  });
});

describe('seeding', () => {
  it('copies a fixture, and leaves the original alone even through a link', async () => {
    const original = createSandbox({ files: { '.hidden': 'h', 'src/a.txt': 'a' } });
    symlinkSync('src/a.txt', original.path('relative'));
    symlinkSync(original.path('src/a.txt'), original.path('absolute'));
    const sandbox = createSandbox({ fixture: original.cwd, files: { 'extra.txt': 'e' } });
    const { stdout } = await sh('cat .hidden extra.txt; echo 1 > relative; echo 2 > absolute', { sandbox });
    expect(stdout).toBe('he');
    expect(sandbox.changes().changed).toEqual(['src/a.txt']);
    expect(readFileSync(original.path('src/a.txt'), 'utf8')).toBe('a');
  });

  it('names what is wrong', () => {
    expect(() => createSandbox({ files: { '../x': '' } })).toThrow('"../x" is outside the sandbox');
    expect(() => createSandbox({ fixture: 'no-such-folder' })).toThrow('no-such-folder is not a folder');
    expect(() => createSandbox({ file: {} })).toThrow('Did you mean "files"?');
    expect(() => createSandbox({ files: { 'a.txt': '' } }).read('b.txt')).toThrow(
      'no file "b.txt". It has: a.txt',
    );
  });
});

describe('the environment', () => {
  it('is an allow-list plus what the test sets', async () => {
    for (const name of ['CI', 'CLAUDECODE', 'GITHUB_TOKEN', 'NODE_OPTIONS']) vi.stubEnv(name, '1');
    vi.stubEnv('LD_LIBRARY_PATH', undefined);
    const sandbox = createSandbox({ env: { A: '1', B: '1' } });
    const { stdout } = await runCli('env', [], { sandbox, env: { B: undefined, C: '1' } });
    expect(stdout.match(/^\w+/gm).sort().join(' ')).toBe(
      'A C HOME LANG LC_ALL PATH PWD TMPDIR TZ XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_RUNTIME_DIR XDG_STATE_HOME',
    );
  });

  it('keeps bin first when the test sets PATH', async () => {
    const sandbox = createSandbox();
    const { stdout } = await sh('printf %s "$PATH"', { sandbox, env: { PATH: '/usr/bin:/bin' } });
    expect(stdout).toBe(`${sandbox.bin}:/usr/bin:/bin`);
    expect(sandbox.env.PATH.split(':')[0]).toBe(sandbox.bin);
  });

  it('runs the same Node as the tests', async () => {
    expect((await runCli('node', ['-p', 'process.version'])).stdout).toBe(`${process.version}\n`);
  });

  it('is the real one with sandbox: false, without forced colour', async () => {
    vi.stubEnv('HOME', '/real/home');
    expect((await sh('echo "$HOME $FORCE_COLOR."', { sandbox: false })).stdout).toBe('/real/home .\n');
  });
});

describe('after its test', () => {
  let root;
  it('a sandbox may hold read-only folders', async () => {
    const { sandbox } = await sh('mkdir locked; : > locked/file; chmod 0 locked/file; chmod 500 locked');
    expect(sandbox.changes().created).toEqual(['locked/file']);
    root = sandbox.root;
    expect(existsSync(root)).toBe(true);
  });
  it('and is gone', () => expect(existsSync(root)).toBe(false));
});
