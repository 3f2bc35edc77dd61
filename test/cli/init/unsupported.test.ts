import { createSandbox, runCli } from 'inkproof/process';
import { expect, test } from 'vitest';
import { describeUnsupported } from '../../../src/host/packages/supported.js';
import { inkproofBin } from '../../project.js';

function project(manifest, files = {}) {
  return createSandbox({ files: { 'package.json': JSON.stringify(manifest), '.git/HEAD': '', ...files } });
}

/** The command in the sentence, without the `cd` that leads to the project. */
async function commandFor(name, version, manifest, files = {}) {
  const { cwd } = project(manifest, files);
  return (await describeUnsupported(name, version, cwd))?.split(`so run: cd ${cwd} && `)[1];
}

test.for([
  ['node', '20.19.0'],
  ['ink', '4.4.0'],
  ['react', '19.3.0-canary-1'],
  ['vitest', '2.1.0'],
] as const)('%s %s is supported', async ([name, version]) => {
  expect(await describeUnsupported(name, version, '.')).toBeUndefined();
});

test('vitest is upgraded with the packages that are released with it', async () => {
  const devDependencies = { vitest: '1', '@vitest/coverage-v8': '1', '@vitest/eslint-plugin': '1' };
  expect(await commandFor('vitest', '1.6.0', { devDependencies })).toBe(
    "npm i -D 'vitest@^3.2.4' '@vitest/coverage-v8@^3.2.4'",
  );
});

test.for([
  ['ink', '4.2.0', { ink: '4.2.0', react: '18.2.0' }, "npm i 'ink@^4.4.1'"],
  [
    'react',
    '17.0.2',
    { ink: '3.2.0', react: '17.0.2', 'ink-spinner': '4.0.3' },
    "npm i --force 'ink@^4.4.1' 'react@^18.3.1' 'ink-spinner@^5.0.0'",
  ],
  ['react', '17.0.2', { ink: '6.0.0', react: '17.0.2' }, "npm i 'react@^19.3.0'"],
  ['ink', '99.0.0', { ink: '99.0.0' }, 'npm i -D inkproof@latest'],
] as const)('%s %s beside %j needs: %s', async ([name, version, dependencies, command]) => {
  expect(await commandFor(name, version, { dependencies })).toBe(command);
});

test('a fork is not judged by its version', async () => {
  const { cwd } = project({ dependencies: { ink: 'npm:@example/ink@1.0.0' } });
  expect(await describeUnsupported('ink', '1.0.0', cwd)).toBeUndefined();
});

test('in a workspace, the upgrade runs where the package is declared', async () => {
  const workspace = project(
    { devDependencies: { vitest: '1' } },
    { 'pnpm-workspace.yaml': 'packages: [app]', 'app/package.json': '{}' },
  );
  expect(await describeUnsupported('vitest', '1.6.0', workspace.path('app'))).toContain(
    `so run: cd ${workspace.cwd} && pnpm add --ignore-workspace-root-check -D 'vitest@^3.2.4'`,
  );
});

test('the command refuses an old Node, with the upgrade for the tool that installed it', async () => {
  const sandbox = createSandbox({
    files: {
      'old.cjs': `Object.defineProperty(process.versions, 'node', { value: '18.20.5' });
        process.execPath = '/home/me/.volta/tools/image/node/18.20.5/bin/node';`,
    },
  });
  expect(
    await runCli(process.execPath, ['--require', './old.cjs', inkproofBin, 'check'], { sandbox }),
  ).toMatchObject({
    exitCode: 2,
    stderr:
      'inkproof: Node 18.20.5 is too old for inkproof, which needs 20.19 or later, so run: volta install node@24\n',
  });
});
