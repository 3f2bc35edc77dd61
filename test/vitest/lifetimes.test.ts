import { describe, expect, test } from 'vitest';
import { createProject, hasVitest, pluginConfig } from '../project.js';

/** `open(name)` mounts an app that reads no keys, and `mounted()` lists those that are not closed yet. */
const imports = `
  import { appendFileSync } from 'node:fs';
  import { Text } from 'ink';
  import { renderScreen } from 'inkproof';
  import { useEffect } from 'react';
  import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
  const names = new Set();
  const log = (line) => appendFileSync('log.txt', line + '\\n');
  const App = ({ name }) => (useEffect(() => (names.add(name), () => (names.delete(name), log('closed ' + name))), []), <Text>{name}</Text>);
  const open = (name) => renderScreen(<App name={name} />);
  const mounted = () => [...names].sort().join();
`;
const logOf = (project) => project.read('log.txt').trim().split('\n');

describe.each([
  ['forks', { pool: 'forks' }],
  ['threads without isolation', { pool: 'threads', isolate: false, fileParallelism: false }],
  ['hooks in a list', { sequence: { hooks: 'list' } }],
  ['hooks in parallel', { sequence: { hooks: 'parallel' } }],
] as const)('with %s', (_, config) => {
  test('what a hook opens outlives the hooks that clean up after it, in each file', async () => {
    const source = `${imports}
      beforeAll(async () => { await open('file'); return async () => { await new Promise(setImmediate); log('clean-up sees ' + mounted()); }; });
      afterAll(() => log('afterAll sees ' + mounted()));
      describe('suite', () => {
        beforeAll(async () => void (await open('suite')));
        beforeEach(async () => void (await open('before')));
        afterEach(async () => { await open('after'); log('afterEach sees ' + mounted()); });
        test('first', async () => {
          await open('test');
          onTestFinished(() => log('onTestFinished sees ' + mounted()));
        });
      });
      test('second', () => expect(mounted()).toBe('file,suite'));`;
    const project = createProject({
      'vitest.config.ts': pluginConfig({ ...config, fileParallelism: false }),
      'a.test.tsx': source,
      'b.test.tsx': source,
    });
    expect(await project.results()).toMatchObject({ status: 0, passed: 4 });
    const each = [
      'afterEach sees after,before,file,suite,test',
      'onTestFinished sees after,before,file,suite,test',
      'closed after',
      'closed test',
      'closed before',
      'afterAll sees file,suite',
      'clean-up sees file,suite',
      'closed suite',
      'closed file',
    ];
    expect(logOf(project)).toEqual([...each, ...each]);
  });
});

test('concurrent tests, retries and repeats each close their own, and get their own failures', async () => {
  const project = createProject({
    'a.test.tsx': `${imports}
      describe.concurrent('together', () => {
        let opened, ended;
        const [slowHasOpened, quickHasEnded] = [new Promise((resolve) => (opened = resolve)), new Promise((resolve) => (ended = resolve))];
        const Quick = () => (useEffect(() => ended, []), null);
        test('quick', async () => { await slowHasOpened; await renderScreen(<Quick />); await (await open('quick')).press('q'); });
        test('slow', async () => { await open('slow'); opened(); await quickHasEnded; expect(mounted()).toBe('slow'); });
      });
      let tries = 0;
      test('retried', { retry: 2 }, async () => {
        log('try with ' + (mounted() || 'none'));
        await open('try');
        expect(++tries).toBe(2);
      });
      test('repeated', { repeats: 1 }, async () => { expect(mounted()).toBe(''); await open('repeat'); });
      test('skips itself', async ({ skip }) => { await open('skipped'); skip(); });`,
  });
  const { failures, passed } = await project.results();
  expect(failures).toEqual({ quick: expect.stringContaining('never read these keys: q') });
  expect(passed).toBe(3);
  expect(logOf(project).slice(2)).toEqual([
    'try with none',
    'closed try',
    'try with none',
    'closed try',
    'closed repeat',
    'closed repeat',
    'closed skipped',
  ]);
});

test('a key that is lost in beforeAll fails the file, and a hook that throws leaves nothing open', async () => {
  const project = createProject({
    'lost.test.tsx': `${imports} beforeAll(async () => void (await (await open('lost')).press('x'))); test('a', () => {});`,
    'before.test.tsx': `${imports} beforeAll(() => () => {}); beforeAll(async () => { await open('before'); throw new Error('early'); }); test('b', () => {});`,
    'after.test.tsx': `${imports} afterAll(() => {}); afterAll(async () => { await open('after'); throw new Error('late'); }); test('c', () => {});`,
  });
  const { output } = await project.vitest();
  expect(output).toMatch(/Test Files +3 failed/);
  for (const text of ['never read these keys: x', 'early', 'late']) expect(output).toContain(text);
  expect(logOf(project).sort()).toEqual(['closed after', 'closed before', 'closed lost']);
});

test("a test's fixture is open through its own teardown, even an automatic one", async () => {
  const project = createProject({
    'a.test.tsx': `${imports}
      const fixture = (name) => async ({}, use) => { await use(await open(name)); log(name + ' is ' + (names.has(name) ? 'open' : 'closed')); };
      const own = test.extend({ auto: [fixture('auto'), { auto: true }], plain: fixture('plain'), list: [() => 1, 2] })
        .extend({ frame: ({ plain }, use) => use(plain.frame) });
      own('uses them', ({ frame, list }) => expect([frame, list[0](), mounted()]).toEqual(['plain', 1, 'auto,plain']));
      own('loses a key', async ({ auto }) => void (await auto.press('x')));
      test('afterwards', () => expect(mounted()).toBe(''));`,
  });
  const { failures, passed } = await project.results();
  expect([failures, passed]).toEqual([
    { 'loses a key': expect.stringContaining('never read these keys: x') },
    2,
  ]);
  expect(logOf(project).filter((line) => line.includes(' is '))).toEqual([
    'plain is open',
    'auto is open',
    'auto is open',
  ]);
});

describe.runIf(hasVitest(3.2))('a fixture with a wider scope', () => {
  const fixtures = `${imports}
    export const fixture = (name, scope) => [async ({}, use) => { await use(await open(name)); log('teardown of ' + name + ' sees ' + mounted()); }, { scope }];
    export const own = test.extend({ worker: fixture('worker', 'worker') }).extend({ file: fixture('file', 'file') });
    export { mounted, open, log };`;

  test.for(['forks', 'threads'])('lives as long as its file or its worker, in %s', async (pool) => {
    const source = `import { expect } from 'vitest'; import { own, mounted, open } from './fixtures.js';
      own.for([1, 2])('test %i', async (_, { worker, file }) => { expect(mounted()).toBe('file,worker'); await open('test'); });`;
    const project = createProject({
      'vitest.config.ts': pluginConfig({ pool, isolate: false, fileParallelism: false }),
      'fixtures.tsx': fixtures,
      'a.test.ts': source,
      'b.test.ts': source,
    });
    expect(await project.results()).toMatchObject({ status: 0, passed: 4 });
    const each = ['closed test', 'closed test', 'teardown of file sees file,worker', 'closed file'];
    expect(logOf(project)).toEqual([...each, ...each, 'teardown of worker sees worker', 'closed worker']);
  });

  test.for(['file', 'worker'])("fails the run for a key that the %s's screen lost", async (name) => {
    const project = createProject({
      'fixtures.tsx': fixtures,
      'a.test.ts': `import { own } from './fixtures.js'; own('a', async ({ ${name} }) => void (await ${name}.press('x')));`,
    });
    expect(await project.vitest()).toMatchObject({
      status: 1,
      output: expect.stringContaining('never read these keys: x'),
    });
  });

  test.runIf(hasVitest(4.1))('may be built by name, or overridden', async () => {
    const project = createProject({
      'a.test.tsx': `${imports}
        const own = test
          .extend('built', { scope: 'file' }, async ({}, { onCleanup }) => { onCleanup(() => log('clean-up sees ' + mounted())); return open('built'); })
          .extend('other', { scope: 'file' }, () => null);
        own.override('other', ({ built }) => open('over ' + built.frame));
        own.for([1, 2])('test %i', (_, { other }) => expect(mounted()).toBe('built,over built'));`,
    });
    expect(await project.results()).toMatchObject({ status: 0, passed: 2 });
    expect(logOf(project)).toEqual(['closed over built', 'clean-up sees built', 'closed built']);
  });
});

test.for([
  ['with', pluginConfig()],
  ['without', 'export default {};'],
])('%s the plugin, only a live suite and its hooks get the real HOME', async ([, config]) => {
  const project = createProject({
    'vitest.config.ts': config,
    'a.test.js': `
      import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
      import { runCli } from 'inkproof/process';
      import { describeLive } from 'inkproof/vitest';
      const sees = (isReal) => async () => {
        const { stdout } = await runCli(process.execPath, ['-p', 'process.env.HOME']);
        expect(stdout.trim() === process.env.HOME).toBe(isReal);
      };
      afterAll(sees(false));
      describeLive('live', () => {
        for (const hook of [beforeAll, beforeEach, afterAll]) hook(sees(true));
        describe('nested', () => test('inside', async () => { onTestFinished(sees(true)); await sees(true)(); expect(process.env.CLAUDECODE).toBeUndefined(); }));
      });
      test('outside', async () => { await sees(false)(); expect(process.env.CLAUDECODE).toBe('1'); });`,
  });
  expect(await project.results([], { LIVE: '1', CLAUDECODE: '1' })).toMatchObject({ status: 0, passed: 2 });
});
