import { expect, test } from 'vitest';
import { createProject, pluginConfig } from '../../project.js';

const imports = `import 'inkproof/vitest'; import { expect, test } from 'vitest';
  const match = (step, golden) => expect([{ step }]).toMatchNdjson(golden + '.ndjson');\n`;
const golden = (step) => `{"step":"${step}"}\n`;

test.for([
  ['with', pluginConfig()],
  ['without', 'export default {};'],
])('%s the plugin, -u writes nothing from a poll, test.fails or a failed attempt', async ([, config]) => {
  const project = createProject({
    'vitest.config.ts': config,
    'polled.ndjson': golden('done'),
    'known.ndjson': golden('right'),
    'kept.ndjson': golden('good'),
    'a.test.js': `${imports}
      const steps = ['started', 'done'];
      test('poll', () => expect.poll(() => [{ step: steps.shift() }], { interval: 1, timeout: 60000 }).toMatchNdjson('polled.ndjson'), 60000);
      test.fails('known bug', () => match('wrong', 'known'));
      test.fails('known bug with no golden', () => match('wrong', 'missing'));
      for (const name of ['kept', 'new']) {
        let tries = 0;
        test(name, { retry: 1 }, async () => { await match(++tries === 1 ? 'bad' : 'good', name); expect(tries).toBe(2); });
      }
      test('never passes', { retry: 1 }, async () => { await match('bad', 'never'); expect.fail('no'); });`,
  });
  const { failures, output } = await project.results(['-u']);
  expect(Object.keys(failures)).toEqual(['never passes']);
  expect(output).toMatch(/Snapshots +1 written\n/);
  expect(['polled', 'known', 'kept', 'new'].map((name) => project.read(`${name}.ndjson`))).toEqual(
    ['done', 'right', 'good', 'good'].map(golden),
  );
  expect([project.has('missing.ndjson'), project.has('never.ndjson')]).toEqual([false, false]);
});

test('an attempt that fails only when its mock server closes writes nothing', async () => {
  const project = createProject({
    'a.test.js': `${imports} import { startMockServer } from 'inkproof/scenario';
      test('unmocked', { retry: 1 }, async () => {
        await fetch((await startMockServer({ mocks: {} })).url);
        await match('bad', 'run');
      });`,
  });
  expect((await project.vitest(['-u'])).status).toBe(1);
  expect(project.has('run.ndjson')).toBe(false);
});

test('under -u, tests may share a golden only if their streams agree, in one file or in two', async () => {
  const project = createProject({
    'stored.ndjson': golden('old'),
    'a.test.js': `${imports}
      test('writes', () => match('x', 'one'));
      test('agrees', () => match('x', 'one'));
      test('disagrees', () => match('y', 'one'));
      test('matches', () => match('old', 'stored'));
      test('would rewrite', () => match('new', 'stored'));
      test('other file', () => match('a', 'two'));`,
    'b.test.js': `${imports} test('other file', () => match('b', 'two'));`,
  });
  const { failures, passed } = await project.results(['-u']);
  expect(failures).toEqual({
    disagrees: expect.stringContaining('one.ndjson cannot hold this stream: "writes" in a.test.js'),
    'would rewrite': expect.stringContaining('"matches" in a.test.js'),
    'other file': expect.stringContaining('Give each stream a golden of its own.'),
  });
  expect(passed).toBe(4);
  expect([project.read('one.ndjson'), project.read('stored.ndjson')]).toEqual([golden('x'), golden('old')]);

  expect(await project.results(['-u', '-t', 'disagrees'])).toMatchObject({ status: 0, passed: 1 });
  expect(project.read('one.ndjson')).toBe(golden('y'));
});

test('assertMatchesGolden follows -u and the guards', async () => {
  const project = createProject({
    'run.ndjson': golden('old'),
    'a.test.js': `import { assertMatchesGolden } from 'inkproof/assert'; import { test } from 'vitest';
      test('changed', () => assertMatchesGolden([{ step: 'new' }], 'run.ndjson'));
      test.fails('known bug', () => assertMatchesGolden([{ step: 'wrong' }], 'missing.ndjson'));`,
  });
  expect((await project.results()).failures).toEqual({ changed: expect.stringContaining('vitest -u') });
  expect(await project.results(['-u'])).toMatchObject({ status: 0, passed: 2 });
  expect([project.read('run.ndjson'), project.has('missing.ndjson')]).toEqual([golden('new'), false]);
});
