import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox, runCli } from 'inkproof/process';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';

const root = join(import.meta.dirname, '../..');
const main = join(root, 'dist/cli/main.js');
const workflowFile = '.github/workflows/inkproof.yml';
const current = { ink: '6.8.0', react: '19.2.0', vitest: '4.1.4', inkproof: '0.1.0' };

function project(manifest = {}, files = {}, installed: Record<string, string> = current) {
  const packages = Object.entries(installed).map(([name, version]) => [
    `node_modules/${name}/package.json`,
    JSON.stringify({ version }),
  ]);
  const own = { 'package.json': JSON.stringify({ type: 'module', ...manifest }), '.git/HEAD': '', ...files };
  return createSandbox({ files: { ...Object.fromEntries(packages), ...own } });
}

const init = (sandbox, args: string[] = [], options = {}) =>
  runCli(process.execPath, [main, 'init', ...args], { sandbox, ...options });

const stepsOf = (text) => parse(text).jobs.inkproof.steps;

describe('files', () => {
  test('a TypeScript project gets a config, a kit, a test, a contract and a workflow', async () => {
    const sandbox = project({}, { 'tsconfig.json': '{}' });
    expect((await init(sandbox)).exitCode).toBe(0);
    expect(sandbox.changes().created).toEqual([
      '.github/workflows/inkproof.yml',
      'contracts/app.contract.yaml',
      'contracts/app/happy-path.ndjson',
      'contracts/app/stand-in.mjs',
      'test/first.snap.test.tsx',
      'test/kit.ts',
      'vitest.config.ts',
    ]);
  });

  test('a CommonJS JavaScript project gets a config that is an ES module', async () => {
    const { stdout } = await init(project({ type: 'commonjs' }));
    expect(stdout).toContain('vitest.config.mjs\ncreated  test/kit.js\ncreated  test/first.snap.test.jsx\n');
  });

  test('a second run changes nothing, even after the project moves to TypeScript', async () => {
    const sandbox = project();
    await init(sandbox);
    writeFileSync(sandbox.path('tsconfig.json'), '{}');
    writeFileSync(sandbox.path('test/first.snap.test.jsx'), 'mine');
    expect((await init(sandbox)).stdout).not.toContain('created');
    expect(sandbox.changes().created).toHaveLength(8);
    expect(sandbox.read('test/first.snap.test.jsx')).toBe('mine');
  });

  test("the project's own config, kit, contract and workflow are kept, and get no rival", async () => {
    const sandbox = project(
      {},
      {
        'vite.config.mts': "export default { test: { include: ['src/**'] } };",
        'test/kit.tsx': 'export const tools = [];',
        'contracts/cli.contract.json': '{}',
        '.github/workflows/ci.yaml': 'run: npx inkproof check',
      },
    );
    const { stdout } = await init(sandbox);
    expect(sandbox.changes()).toEqual({ created: ['test/first.snap.test.jsx'], changed: [], deleted: [] });
    expect(sandbox.read('test/first.snap.test.jsx')).toContain("renderSnapshot } from 'inkproof';");
    expect(stdout).toContain(
      "Add the plugin to vite.config.mts:\n  import { inkproof } from 'inkproof/plugin';\n  plugins: [inkproof()],",
    );
    expect(stdout).toContain('See that test.include in vite.config.mts matches test/first.snap.test.jsx');
  });

  test.for([
    ['{ "compilerOptions": { "outDir": "dist" } }', true],
    ['{ "compilerOptions": { "outDir": "dist" }, "exclude": ["**/*.test.tsx"] }', false],
    ['{ "compilerOptions": { "noEmit": true } }', false],
  ] as const)('with %s, the advice to keep tests out of the build is %s', async ([tsconfig, isGiven]) => {
    const { stdout } = await init(project({ scripts: { build: 'tsc' } }, { 'tsconfig.json': tsconfig }));
    expect(stdout.includes('"dist", "**/*.snap.test.*", "test/kit.*", "vitest.config.*"]')).toBe(isGiven);
  });

  test('nothing is written through a dangling link', async () => {
    const sandbox = project();
    symlinkSync('elsewhere.js', sandbox.path('vitest.config.js'));
    expect((await init(sandbox)).stdout).toContain('kept     vitest.config.js');
    expect(() => sandbox.read('elsewhere.js')).toThrow('elsewhere.js');
  });

  test('--dry-run writes nothing', async () => {
    const sandbox = project();
    expect((await init(sandbox, ['--dry-run'])).stdout).toContain('would create  test/kit.js');
    expect(sandbox.changes().created).toEqual([]);
  });

  test('a package.json with a BOM is read', async () => {
    const { stdout } = await init(project({}, { 'package.json': '\uFEFF{ "type": "module" }\r\n' }));
    expect(stdout).toContain('created  vitest.config.js');
  });

  test.for([
    [{}, 'there is no package.json here'],
    [{ 'package.json': '{ "name": ' }, 'package.json: Unexpected end of JSON input'],
    [{ 'package.json': 'null' }, 'package.json: it must hold an object'],
    [{ 'package.json': '{}', contracts: '' }, 'not a directory'],
    [{ 'package.json': '{}', '.github': '' }, '.github: it is a file'],
  ] as const)('%j is refused, with nothing written', async ([files, message]) => {
    const sandbox = createSandbox({ files });
    expect(await init(sandbox)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
    expect(sandbox.changes().created).toEqual([]);
  });
});

describe('packages', () => {
  const old = { dependencies: { ink: '^4.1.0', react: '^18.2.0', '@types/react': '^18.0.32' } };

  test('old Ink and React are named, with one command that upgrades them', async () => {
    const { exitCode, stdout } = await init(project(old, {}, { ink: '4.4.1', react: '18.3.1' }));
    expect(exitCode).toBe(1);
    expect(stdout).toContain('Ink 4.4.1 is too old');
    expect(stdout).toContain('React 18.3.1 is too old');
    expect(stdout).toContain(
      'Next, run:\n  npm install --force ink@6 react@19 @types/react@19\n  npm install -D vitest@4 inkproof\n',
    );
  });

  test('before an install, the declared ranges are judged', async () => {
    const { stdout } = await init(project(old, { 'pnpm-lock.yaml': '' }, {}));
    expect(stdout).toContain('Ink 4.1.0 is too old');
    expect(stdout).toContain('  pnpm add ink@6 react@19 @types/react@19\n  pnpm add -D vitest@4 inkproof\n');
  });

  test('packages that are declared only need an install', async () => {
    const dependencies = { ink: '^6.0.0', react: 'catalog:', vitest: 'latest', inkproof: 'file:..' };
    const { exitCode, stdout } = await init(project({ dependencies }, {}, {}));
    expect(exitCode).toBe(0);
    expect(stdout).toContain('Next, run:\n  npm install\n  npx vitest run\n');
  });

  test('an Ink past the supported ones is too new', async () => {
    expect((await init(project({}, {}, { ...current, ink: '99.0.0' }))).stdout).toContain(
      '99.0.0 is too new',
    );
  });

  test("another runner's tests are left to it, unless the project runs vitest too", async () => {
    const devDependencies = { ava: '5' };
    const [alone, both] = [
      project({ devDependencies }),
      project({ devDependencies, scripts: { a: 'vitest' } }),
    ];
    expect((await init(alone)).stdout).toContain('"files": ["!**/*.snap.test.*", "!test/kit.*"]');
    expect(alone.read('vitest.config.js')).toContain("include: ['**/*.snap.test.{js,jsx,ts,tsx}']");
    await init(both);
    expect(both.read('vitest.config.js')).not.toContain('include:');
  });
});

describe('the workflow', () => {
  const pnpm = 'pnpm/action-setup@v4';
  test.for([
    ['', {}, [{ run: 'npm install' }], 'npx'],
    [
      'package-lock.json',
      { scripts: { build: 'tsc' } },
      [{ run: 'npm ci' }, { run: 'npm run build' }],
      'npx',
    ],
    [
      'pnpm-lock.yaml',
      {},
      [{ uses: pnpm, with: { version: 10 } }, { run: 'pnpm install --frozen-lockfile' }],
      'pnpm exec',
    ],
    ['', { packageManager: 'pnpm@9.1.0' }, [{ uses: pnpm }, { run: 'pnpm install' }], 'pnpm exec'],
    [
      'yarn.lock',
      { packageManager: 'yarn@4.0.0' },
      [{ run: 'corepack enable' }, { run: 'yarn install --frozen-lockfile' }],
      'yarn',
    ],
    ['bun.lock', {}, [{ uses: 'oven-sh/setup-bun@v2' }, { run: 'bun install --frozen-lockfile' }], 'bunx'],
  ] as const)('suits %j with %j', async ([lock, manifest, install, exec]) => {
    const sandbox = project(manifest, lock ? { [lock]: '' } : {});
    await init(sandbox);
    const steps = stepsOf(sandbox.read(workflowFile));
    expect(steps.slice(2, -4)).toEqual(install);
    expect(steps.at(-4).run).toBe(`${exec} vitest run`);
  });

  test('with no lock file, follows the package manager that started the command', async () => {
    const sandbox = project();
    await init(sandbox, [], { env: { npm_config_user_agent: 'pnpm/9.15.0 npm/? node/v20.19.0' } });
    expect(stepsOf(sandbox.read(workflowFile))[2]).toEqual({ uses: pnpm, with: { version: 9 } });
  });

  test("in a workspace's member, installs at the top, runs in the member and writes only there", async () => {
    const member = "apps/it's: $& #1";
    const sandbox = project({}, { 'package-lock.json': '', [`${member}/package.json`]: '{}' });
    const { stdout } = await init(sandbox, [], { cwd: sandbox.path(member) });
    const file = '.github/workflows/inkproof-apps-it-s-1.yml';
    const text = sandbox.read(`${member}/${file}`);
    expect(parse(text).jobs.inkproof.defaults).toEqual({ run: { 'working-directory': member } });
    expect(stepsOf(text)[2]).toEqual({ run: 'npm ci', 'working-directory': '.' });
    expect(stdout).toContain(`Move ${file} to ../../${file}.`);
    expect(sandbox.changes().created.filter((path) => !path.startsWith(member))).toEqual([]);
  });
});

describe('with the real packages', () => {
  async function setUp(manifest, files) {
    const sandbox = project(manifest, files, {});
    symlinkSync(join(root, 'node_modules'), sandbox.path('node_modules'));
    await init(sandbox);
    const vitest = [
      join(root, 'node_modules/vitest/vitest.mjs'),
      'run',
      '--no-cache',
      '--test-timeout=60000',
    ];
    const env = { CI: 'true', NO_COLOR: '1' };
    return { sandbox, run: await runCli(process.execPath, vitest, { sandbox, env, timeout: 100_000 }) };
  }

  test('the first test and the contract pass in CI, even before the plugin is added', async () => {
    const { sandbox, run } = await setUp(
      {},
      { 'tsconfig.json': '{}', 'vitest.config.ts': 'export default {};' },
    );
    expect(run).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('2 passed (2)') });
    expect(await runCli(process.execPath, [main, 'check'], { sandbox })).toMatchObject({
      exitCode: 0,
      stdout:
        'contracts/app.contract.yaml › happy-path\n  The contract holds for 2 events. The golden matches.\n',
    });
  });

  test("a Babel project's components load from .js files, and its built tests do not run", async () => {
    const { run } = await setUp(
      { devDependencies: { '@babel/preset-react': '7' } },
      {
        'source/app.js':
          "import React from 'react';\nimport { Text } from 'ink';\nexport default <Text>Hi</Text>;",
        'source/app.snap.test.js': `import { expect, test } from 'vitest';
          import { renderSnapshot } from '../test/kit.js';
          import app from './app.js';
          test('greets', () => expect(renderSnapshot(app).frame).toBe('Hi'));`,
        'dist/app.snap.test.js': 'throw new Error();',
      },
    );
    expect(run).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('3 passed (3)') });
  });
});
