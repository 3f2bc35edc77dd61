import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox, installPacked, runCli } from 'inkproof/process';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { root } from '../../project.js';

const manifest = (fields) =>
  JSON.stringify({ name: 'hello', version: '1.0.0', bin: { hello: 'dist/cli.js' }, ...fields });
const cli = (code) => `#!/usr/bin/env node\n${code}`;
const output = async (bin) => (await runCli(bin)).stdout;

describe('an npm package', () => {
  it('is built in a copy, from no old output, and installed with only its files', async () => {
    const project = createSandbox({
      files: {
        'package.json': manifest({ files: ['dist'], scripts: { build: 'mkdir -p dist && cp src/* dist' } }),
        '.gitignore': 'dist',
        'src/cli.js': cli('console.log("one")'),
        'dist/old.js': '',
      },
    });
    await runCli('git', ['init'], { sandbox: project });
    const { bin, directory } = await installPacked({ project: project.cwd });
    expect(await output(bin.hello)).toBe('one\n');
    expect(['dist/old.js', 'src'].map((path) => existsSync(join(directory, path)))).toEqual([false, false]);
    expect(existsSync(project.path('dist/cli.js'))).toBe(false);

    expect((await installPacked({ project: project.cwd })).bin).toEqual(bin);
    project.write({ 'src/cli.js': cli('console.log("two")') });
    expect(await output((await installPacked({ project: project.cwd })).bin.hello)).toBe('two\n');
  });

  it('gets the workspace sibling that it depends on, as it is now', async () => {
    const workspace = createSandbox({
      files: {
        'package.json': '{ "private": true }',
        'app/package.json': manifest({ dependencies: { '@local/core': 'workspace:*' } }),
        'app/dist/cli.js': cli('console.log(require("@local/core"))'),
        'core/package.json': '{ "name": "@local/core", "version": "1.0.0" }',
        'core/index.js': 'module.exports = "one"',
        '.npmrc': 'offline=true',
      },
    });
    mkdirSync(workspace.path('node_modules/@local'), { recursive: true });
    symlinkSync('../../core', workspace.path('node_modules/@local/core'));
    const run = async () => output((await installPacked({ project: workspace.path('app') })).bin.hello);
    expect(await run()).toBe('one\n');
    workspace.write({ 'core/index.js': 'module.exports = "two"' });
    expect(await run()).toBe('two\n');
  });

  const hello = cli('console.log("hello")');
  const stubVariable = (name, value) => {
    vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
  };

  it.for([
    ['a folder of commands', { bin: undefined, directories: { bin: 'dist' } }, { 'dist/hello': hello }],
    [
      'a build in prepack, though scripts are ignored',
      { scripts: { build: 'cp -r src dist', prepack: 'npm run build' } },
      { 'src/cli.js': hello, '.npmrc': 'ignore-scripts=true' },
    ],
    [
      'devEngines that shut npm out',
      { devEngines: { packageManager: { name: 'deno' } }, scripts: { build: 'cp -r src dist' } },
      { 'src/cli.js': hello },
    ],
  ] as const)('may have %s', async ([, fields, files]) => {
    const project = createSandbox({ files: { 'package.json': manifest(fields), ...files } }).cwd;
    expect(await output((await installPacked({ project })).bin.hello)).toBe('hello\n');
  });

  it('is installed though `npm publish --dry-run` started the tests', async () => {
    stubVariable('npm_config_dry_run', 'true');
    const project = createSandbox({ files: { 'package.json': manifest(), 'dist/cli.js': hello } }).cwd;
    expect(await output((await installPacked({ project })).bin.hello)).toBe('hello\n');
  });

  it("is by default the one that holds the root of the test's vitest project", async () => {
    const files = { 'package.json': manifest(), 'dist/cli.js': hello, 'e2e/a.test.js': '' };
    stubVariable('INKPROOF_PROJECT_ROOT', createSandbox({ files }).path('e2e'));
    expect(await output((await installPacked()).bin.hello)).toBe('hello\n');
  });

  it('is not left to npm if npm would pack something else than its own package manager', async () => {
    const fields = { packageManager: 'pnpm@10.0.0', publishConfig: { bin: 'other.js' } };
    const project = createSandbox({ files: { 'package.json': manifest(fields), 'dist/cli.js': hello } }).cwd;
    stubVariable('PATH', project);
    await expect(installPacked({ project })).rejects.toThrow('only pnpm can pack publishConfig.bin');
  });

  it('fails if its bin is not there', async () => {
    const project = createSandbox({ files: { 'package.json': manifest() } }).cwd;
    await expect(installPacked({ project })).rejects.toThrow(
      'the bin "hello" is dist/cli.js, which is not in the package',
    );
  });
});

describe('any other build', () => {
  const setUp = () => {
    const sandbox = createSandbox({ files: { 'main.sh': '#!/bin/sh\necho one' } });
    const build = ['sh', '-c', 'echo built >> builds.log; cp main.sh tool'];
    return { sandbox, options: { project: sandbox.cwd, build, bin: { tool: 'tool' } } };
  };

  it('runs once for all the workers of a run, and again for the next run', async () => {
    const { sandbox, options } = setUp();
    const script = `import { installPacked } from 'inkproof/process';
      console.log((await installPacked(${JSON.stringify(options)})).bin.tool)`;
    const worker = (INKPROOF_RUN_ID) =>
      runCli('node', ['--input-type=module', '-e', script], {
        cwd: root,
        sandbox,
        env: { INKPROOF_RUN_ID, VITEST: 'true' },
      });
    const paths = (await Promise.all(['a', 'a', 'a'].map(worker))).map(({ stdout }) => stdout.trim());
    expect(new Set(paths).size).toBe(1);
    expect(await output(paths[0])).toBe('one\n');
    expect(sandbox.read('builds.log')).toBe('built\n');
    await worker('b');
    expect(sandbox.read('builds.log')).toBe('built\nbuilt\n');
  });

  it('runs again when a source changes or the artifact is gone, but not for a snapshot', async () => {
    const { sandbox, options } = setUp();
    const first = await installPacked(options);
    writeFileSync(sandbox.path('cli.test.ts.snap'), '');
    expect(await installPacked(options)).toEqual(first);
    rmSync(first.bin.tool);
    expect(await output((await installPacked(options)).bin.tool)).toBe('one\n');
    sandbox.write({ 'main.sh': '#!/bin/sh\necho two' });
    expect(await output((await installPacked(options)).bin.tool)).toBe('two\n');
  });

  it('fails if it no longer makes the binary, and leaves the old one', async () => {
    const { sandbox, options } = setUp();
    await installPacked(options);
    await expect(installPacked({ ...options, build: ['true'] })).rejects.toThrow('the build did not make');
    expect(await output(sandbox.path('tool'))).toBe('one\n');
  });

  it('fails with its output, though an older binary is there', async () => {
    const { sandbox, options } = setUp();
    await installPacked(options);
    rmSync(sandbox.path('main.sh'));
    await expect(installPacked(options)).rejects.toThrow(/failed with exit code 1[^]*stderr:\n.*main\.sh/);
  });
});
