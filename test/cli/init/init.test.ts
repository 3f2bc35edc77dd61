import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox, runCli } from 'inkproof/process';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { inkproofBin, root } from '../../project.js';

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
  runCli(process.execPath, [inkproofBin, 'init', ...args], { sandbox, ...options });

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

  test.for(['cli.py', 'cmd/main.go', 'src/cli.js'])(
    'a program in %s, without Ink, gets only a contract and a workflow',
    async (file) => {
      const sandbox = project({}, { [file]: '' }, { inkproof: '0.1.0' });
      const { stdout } = await init(sandbox);
      expect(stdout).toMatch(/Next, run:\n {2}npx inkproof check\n$/);
      expect(sandbox.changes().created.filter((path) => !path.startsWith('contracts/'))).toEqual([
        workflowFile,
      ]);
      expect(
        stepsOf(sandbox.read(workflowFile))
          .slice(2)
          .map(({ run }) => run),
      ).toEqual([
        'npm install',
        'npx inkproof check --format github',
        "npx inkproof compat --against 'HEAD^1' --format github",
      ]);
    },
  );

  test('it says so if git would commit node_modules', async () => {
    const sandbox = project(
      {},
      { 'main.py': '', '.git/HEAD': 'ref: refs/heads/main' },
      { inkproof: '0.1.0' },
    );
    await runCli('git', ['init'], { sandbox });
    expect((await init(sandbox)).stdout).toContain('Add node_modules to .gitignore.');
    sandbox.write({ '.gitignore': 'node_modules' });
    expect((await init(sandbox)).stdout).not.toContain('.gitignore');
  });

  test('a project with no code yet is set up for Ink, and a second run says the same', async () => {
    const sandbox = project({}, { 'README.md': '', 'package-lock.json': '' }, { inkproof: '0.1.0' });
    expect((await init(sandbox)).stdout).toContain("npm i 'ink@");
    expect((await init(sandbox)).stdout).toContain("npm i 'ink@");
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
  const nextSteps = async (sandbox) => (await init(sandbox)).stdout.split('Next, run:\n')[1];

  test.for([
    [
      { ink: '^4.1.0', react: '^18.2.0' },
      { ink: '4.4.1', react: '18.2.0', vitest: '2.1.0' },
    ],
    [{ ink: 'npm:@jrichman/ink@6.4.7' }, { ink: '6.4.7', vitest: '4.0.0' }],
    [{ ink: '^8.0.0' }, { ink: '8.0.0', vitest: '5.0.0' }],
  ] as const)('%j needs no upgrade', async ([dependencies, installed]) => {
    const { exitCode, stdout } = await init(project({ dependencies }, {}, { ...current, ...installed }));
    expect(exitCode).toBe(0);
    expect(stdout).toContain('Next, run:\n  npx vitest run\n');
  });

  test('old Ink and React get one sentence, whose command upgrades both', async () => {
    const dependencies = { ink: '^3.0.0', react: '^17.0.0' };
    const { exitCode, stdout } = await init(project({ dependencies }, { 'pnpm-lock.yaml': '' }, {}));
    expect(exitCode).toBe(1);
    expect(stdout.match(/.*too old.*/g)).toEqual([
      "Ink 3.0.0 is too old for inkproof, which needs 4.4 or later, so run: pnpm add 'ink@^4.4.1' 'react@^18.3.1'",
    ]);
  });

  test('an old vitest is no fault where another runner runs the tests', async () => {
    const sandbox = project({ scripts: { test: 'ava' } }, {}, { ...current, vitest: '1.6.0' });
    expect((await init(sandbox)).exitCode).toBe(0);
  });

  test('a missing Ink is chosen to suit the React that is there', async () => {
    expect(await nextSteps(project({}, {}, { react: '18.3.1' }))).toMatch(
      /^ {2}npm i 'ink@\^5\.2\.1'\n {2}npm i -D 'vitest@\^4\.1\.4' inkproof\n/,
    );
  });

  test('under Yarn, a vitest without its Vite gets one', async () => {
    const sandbox = project({}, { 'yarn.lock': '__metadata:\n' }, { ...current, vitest: '5.0.0' });
    expect(await nextSteps(sandbox)).toContain("  yarn add -D 'vite@^8.0.0'\n  yarn exec vitest run\n");
  });

  test('packages that are declared only need an install', async () => {
    const dependencies = { ink: '^4.1.0', react: 'catalog:', vitest: 'latest', inkproof: 'file:..' };
    expect(await nextSteps(project({ dependencies }, {}, {}))).toMatch(
      /^ {2}npm install\n {2}npx vitest run\n/,
    );
  });

  test('no command uses npm where devEngines names pnpm', async () => {
    const devEngines = { packageManager: { name: 'pnpm', version: '^12.0.0' } };
    const sandbox = project({ devEngines }, {}, {});
    const { stdout } = await init(sandbox);
    expect(stdout).toContain('  pnpm exec vitest run\n  pnpm exec inkproof check\n');
    expect(stdout + sandbox.read(workflowFile)).not.toMatch(/\b(npm|npx)\b/);
  });

  test("a formatter that is not installed yet is a step of the user's", async () => {
    const sandbox = project({ devDependencies: { prettier: '3' } });
    expect(await nextSteps(sandbox)).toContain('  npx prettier --write ./vitest.config.js ./test/kit.js ');
  });
});

describe('the runner', () => {
  const ava = "import test from 'ava';";
  test.for([
    {
      manifest: { scripts: { test: 'xo && ava' } },
      files: { 'test.js': `${ava} render(<App />);` },
      file: 'test/first.snap.test.js',
      holds: "renderSnapshot(<Counter />);\n  t.is(frame, 'Count: 0');",
      command: 'npx ava test/first.snap.test.js',
    },
    {
      manifest: { scripts: { test: 'tsc && ava' } },
      files: { 'source/deep/b.spec.ts': ava, 'source/a.spec.ts': ava },
      file: 'source/first.snap.spec.ts',
      holds: 'renderSnapshot(React.createElement(Counter))',
      command: 'npm run test',
    },
    {
      manifest: { scripts: { unit: 'tsx --test src/*.test.tsx' } },
      files: { 'src/a.test.tsx': "import { test } from 'node:test';" },
      file: 'src/first.snap.test.tsx',
      holds: "assert.equal(frame, 'Count: 0');",
      command: 'npm run unit',
    },
    {
      manifest: { devDependencies: { jest: '30' } },
      files: {},
      file: 'test/first.snap.test.js',
      holds: "import { expect, test } from '@jest/globals';",
      command: 'NODE_OPTIONS=--experimental-vm-modules npx jest test/first.snap.test.js',
    },
    {
      manifest: {},
      files: { 'a.test.ts': "import { test } from 'bun:test';" },
      file: 'first.snap.test.ts',
      holds: '{ waitForIo: false }',
      command: 'bun test ./first.snap.test.ts',
    },
  ])(
    '$command runs a first test at $file, with no vitest',
    async ({ manifest, files, file, holds, command }) => {
      const sandbox = project(manifest, files, { ink: '6.8.0', react: '19.2.0', inkproof: '0.1.0' });
      const { stdout } = await init(sandbox);
      expect(stdout).toContain(`Next, run:\n  ${command}\n`);
      expect(sandbox.read(file)).toContain(holds);
      expect(sandbox.read(file)).toMatch(/^(\/\/.*\n|\n)*import 'inkproof\/register';/);
      expect(stdout + sandbox.read(workflowFile)).not.toContain('vitest');
      expect((await init(sandbox)).stdout).not.toContain('created');
    },
  );

  test('where vitest takes in only some files, the first test goes beside one of them', async () => {
    const sandbox = project(
      {},
      {
        'vitest.config.js': "export default { test: { include: ['src/**/*.test.ts'] } };",
        'src/a.test.ts': "import { test } from 'vitest';",
      },
    );
    await init(sandbox);
    expect(sandbox.read('src/first.snap.test.ts')).toContain('React.createElement(Counter)');
  });

  test("Mocha's tests are left to it, unless the project runs vitest too", async () => {
    const devDependencies = { mocha: '11' };
    const [alone, both] = [
      project({ devDependencies }),
      project({ devDependencies, scripts: { a: 'vitest' } }),
    ];
    expect((await init(alone)).stdout).toContain('"ignore": ["**/*.snap.test.*", "test/kit.*"]');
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
      [{ run: 'corepack enable' }, { run: 'yarn install --immutable' }],
      'yarn exec',
    ],
    [
      '',
      { devEngines: { packageManager: { name: 'pnpm', version: '^12.1.0' } } },
      [{ uses: pnpm, with: { version: '^12.1.0' } }, { run: 'pnpm install' }],
      'pnpm exec',
    ],
    ['bun.lock', {}, [{ uses: 'oven-sh/setup-bun@v2' }, { run: 'bun install --frozen-lockfile' }], 'bun x'],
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
    expect(run).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('3 passed (3)') });
    expect(await runCli(process.execPath, [inkproofBin, 'check'], { sandbox })).toMatchObject({
      exitCode: 0,
      stdout:
        'contracts/app.contract.yaml › happy-path\n  The contract holds for 2 events. The golden matches.\n',
    });
  });

  test("the first test passes under node:test, in the layout of the project's formatter", async () => {
    const manifest = { scripts: { test: 'node --test' }, devDependencies: { oxfmt: '*' } };
    const sandbox = project(manifest, { '.oxfmtrc.json': '{ "useTabs": true }' }, {});
    symlinkSync(join(root, 'node_modules'), sandbox.path('node_modules'));
    await init(sandbox);
    expect(sandbox.read('test/first.snap.test.js')).toContain('\n\tassert.equal(frame, "Count: 0");');
    expect(await runCli(process.execPath, ['--test', '--test-reporter=tap'], { sandbox })).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('# pass 3'),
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
    expect(run).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('4 passed (4)') });
  });
});
