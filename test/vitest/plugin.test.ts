import { existsSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { inkproof } from 'inkproof/plugin';
import { expect, test } from 'vitest';
import { createProject, pluginConfig, root, runNode } from '../project.js';

const imports = `import { Text, useInput } from 'ink'; import { useEffect } from 'react'; import { expect, test, beforeAll } from 'vitest';
import { renderScreen, renderSnapshot } from 'inkproof';\n`;
const snapshotOf = (jsx) => ({
  'intro.snap.test.tsx': `${imports}test('intro', () => expect(renderSnapshot(${jsx}).frame).toMatchSnapshot());`,
});

test('changed copy fails with a diff, vitest -u accepts it, and the next run passes', async () => {
  const project = createProject(snapshotOf(`<Text>{'Welcome\\nPress Enter'}</Text>`));
  expect((await project.vitest()).output).toContain('1 written');
  project.write(snapshotOf(`<Text>{'Welcome\\nPress any key'}</Text>`));
  expect(await project.vitest()).toMatchObject({
    status: 1,
    output: expect.stringContaining('- Press Enter"\n+ Press any key"'),
  });
  expect((await project.vitest(['-u'])).output).toContain('1 updated');
  expect(await project.vitest([], { CI: 'true' })).toMatchObject({ status: 0 });
});

test('in CI a missing snapshot fails and is not written', async () => {
  const project = createProject(snapshotOf('<Text>Welcome</Text>'));
  expect((await project.vitest([], { CI: 'true' })).status).toBe(1);
  expect(existsSync(join(project.folder, '__snapshots__'))).toBe(false);
});

test('a change only in the indent fails', async () => {
  const project = createProject(snapshotOf('<Text>Title</Text>'));
  await project.vitest();
  project.write(snapshotOf(`<Text>{'    Title'}</Text>`));
  expect((await project.vitest()).status).toBe(1);
});

test('screens close after their test or file, and what went wrong unseen fails it', async () => {
  const project = createProject({
    'life.test.tsx': `${imports}
      const mounted = new Set();
      const App = ({ name }) => (useEffect(() => (mounted.add(name), () => mounted.delete(name)), []), <Text>{name}</Text>);
      beforeAll(async () => void (await renderScreen(<App name="file" />)));
      test('opens', async () => void (await renderScreen(<App name="test" />)));
      test('closed', () => expect([...mounted]).toEqual(['file']));
      test('lost key', async () => (await renderScreen(<App name="deaf" />)).press('x'));
      test('late crash', async () => {
        let fail;
        const Late = () => (useEffect(() => void new Promise((_, reject) => (fail = reject)), []), <Text>x</Text>);
        await renderScreen(<Late />);
        fail(new Error('after the last step'));
      });
      test("the test's own rejection", async () => {
        const screen = await renderScreen(<App name="bystander" />);
        Promise.reject(new Error('not the app'));
        await screen.advance(1);
      });`,
  });
  const { status, output, failures, passed } = await project.results();
  expect([status, passed, Object.keys(failures)]).toEqual([1, 3, ['lost key', 'late crash']]);
  expect(output).toContain('never read these keys: x');
  expect(output).toMatch(/Unhandled Rejection[^]*not the app/);
});

test("the project's set-up file sees the pinned environment, and its own variables win", async () => {
  const project = createProject({
    'vitest.config.ts': pluginConfig({ setupFiles: './setup.ts', env: { TERM: 'linux' } }),
    'setup.ts': "import 'ink'; import 'figures';",
    'own.test.tsx': `${imports}import figures from 'figures';
      test('own', () => expect(renderSnapshot(<Text color="#ff8800">{figures.tick} {process.env.CI ?? 'no CI'}</Text>).styled).toBe('┃ √ no CI\\n┆ ^^^^^^^ #ff8800'));`,
  });
  expect(await project.vitest([], { CI: 'true' })).toMatchObject({ status: 0 });
});

test.runIf(availableParallelism() === 2).for([
  [[], 2],
  [['--maxWorkers=1'], 1],
  [['--no-file-parallelism'], 1],
] as const)('on two cores, %j runs %i workers', async ([args, workers]) => {
  const body =
    "import { test } from 'vitest'; test('slot', () => console.log('slot', process.env.VITEST_POOL_ID));";
  const { stdout } = await createProject({ 'a.test.js': body, 'b.test.js': body }).vitest([...args]);
  expect(new Set(stdout.match(/^slot \d+/gm)).size).toBe(workers);
});

test.for([
  [{}, [], { screen: 60_000, plain: 5000 }],
  [{ testTimeout: 5000 }, [], { screen: 5000, plain: 5000 }],
  [{}, ['--testTimeout=700'], { screen: 700, plain: 700 }],
] as const)('with %j and %j, the time limits of tests are %j', async ([config, args, limits]) => {
  const body = (name) =>
    `import { test } from 'vitest'; test('limit', () => console.log('${name}', globalThis.__vitest_worker__.config.testTimeout));`;
  const { stdout } = await createProject({
    'vitest.config.ts': pluginConfig(config),
    'screen.test.js': `import 'inkproof'; ${body('screen')}`,
    'plain.test.js': body('plain'),
  }).vitest([...args]);
  for (const [name, limit] of Object.entries(limits)) expect(stdout).toContain(`${name} ${limit}\n`);
});

test('the option that is gone says what to do', () => {
  expect(() => inkproof({ bundle: false })).toThrow('inkproof() does not bundle packages. Remove "bundle".');
});

test("coverage and stack traces point at the project's own lines", async () => {
  const project = createProject({
    'App.tsx':
      "import { Text } from 'ink';\nexport function App({ isBroken }) {\n  if (isBroken)\n    throw new Error('broken');\n  return <Text>ok</Text>;\n}\n",
    'a.test.tsx': `${imports}import { App } from './App.js'; test('crash', () => renderSnapshot(<App isBroken />));`,
  });
  const { output } = await project.vitest([
    '--coverage',
    '--coverage.reportOnFailure',
    '--coverage.reporter=text',
  ]);
  expect(output).toContain('App.tsx:4:11');
  expect(output).toMatch(/App\.tsx +\|.*\| 5(-6)? *\n/);
});

test("the matchers' types come with the plugin's", async () => {
  const project = createProject({
    'tsconfig.json':
      '{ "compilerOptions": { "strict": true, "module": "nodenext", "skipLibCheck": true, "noEmit": true } }',
    'vitest.config.ts': `import { inkproof } from 'inkproof/plugin'; import { defineConfig } from 'vitest/config';
      export default defineConfig({ plugins: [inkproof()] });`,
    'a.test.ts': `import { expect } from 'vitest';
      expect({}).not.toFit();
      expect('').toSatisfyContract('builtin:x');
      await expect(Promise.resolve('')).resolves.toMatchNdjson('a.ndjson');
      await expect('').toMatchNdjson(1);`,
  });
  // A package of its own would not find this checkout by its name.
  rmSync(join(project.folder, 'package.json'));
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  const { output } = await runNode([tsc, '--pretty', 'false'], { cwd: project.folder });
  expect(output).toMatch(/^a\.test\.ts\(5,\d+\): error TS2345: .*\n$/);
});
