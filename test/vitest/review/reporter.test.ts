import { once } from 'node:events';
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createInstalledProject, hasVitest } from '../../project.js';
import { changing, COMMANDS, golden, NAMES, NEW, onPage, PAGE } from './page.js';

test('each kind of snapshot is explained in the terminal and drawn on a page that a passing run removes', async () => {
  const project = createInstalledProject({
    'a.test.js': String.raw`
      test('spaces', () => expect(NEW ? 'a\n  b' : 'a\n b').toMatchSnapshot());
      test('styles', () => expect('┃ ok\n┆ ^^ ' + (NEW ? 'red' : 'green')).toMatchInlineSnapshot());
      test('file', () => expect(NEW ? 'x\u00a0y' : 'x y').toMatchFileSnapshot('frame.txt'));
      test('long', () => expect('row\n'.repeat(5000) + (NEW ? 'after' : 'before')).toMatchSnapshot());
      test('list', () => expect(['a\nb', NEW ? 'c\nd' : 'c\ne']).toMatchSnapshot());
      test('object', () => expect({ n: NEW }).toMatchSnapshot());
      test('equal', () => expect(NEW).toBe(undefined));
      test('broken', () => expect(NEW ? 'oops' : '{}').toMatchNdjson('broken.ndjson'));
      ${golden('stream', 'run.ndjson')}`,
  });
  expect(await project.run('vitest run')).toMatchObject({ status: 0, stderr: '' });
  expect(project.has(PAGE)).toBe(false);

  const { status, stderr } = await project.run('vitest run', { ...NEW, TOKEN: 'a-private-value' });
  expect(status).toBe(1);
  expect(stderr).toContain(
    'mismatched\n\nOnly spaces changed. Each · is a space.\n  row 2\n    - ·b\n    + ··b\n',
  );
  expect(stderr).toContain(
    'Only styles changed. The text is the same.\n  row 1, columns 1–2, "ok": green → red\n',
  );
  expect(stderr).toContain('    - x·y\n    + x<U+00A0>y\n');
  expect(stderr.split('\n').slice(-6)).toEqual([
    'Review 5 frames, 1 snapshot and 2 goldens: .inkproof/review.html',
    expect.stringMatching(/^If all the changes are meant: npx inkproof accept all-[\da-f]{12}$/),
    'To decide in the terminal: npx inkproof review',
    '7 tests stopped early, at a change. The next run shows any change after it.',
    '',
    '',
  ]);
  expect(onPage(project, NAMES)).toEqual([
    'spaces',
    'styles',
    'file',
    'long',
    'list',
    'object',
    'broken',
    'stream',
  ]);
  expect(onPage(project, COMMANDS)).toHaveLength(7);
  expect(onPage(project, /[>"](Show \S+ unchanged rows|before|after)(?:<|"><\/button)/g)).toEqual([
    'Show 4996 unchanged rows',
    'before',
    'Show 4996 unchanged rows',
    'after',
  ]);
  for (const file of readdirSync(project.path('.inkproof'))) {
    expect(project.read(`.inkproof/${file}`)).not.toContain('a-private-value');
    expect(project.read(`.inkproof/${file}`)).not.toContain(project.folder);
  }
  expect(project.read('.inkproof/.gitignore')).toBe('*\n');

  expect((await project.run('vitest run')).status).toBe(0);
  expect(readdirSync(project.path('.inkproof'))).toEqual(['.gitignore', 'stored.json']);
});

// Earlier versions stop a test at its first snapshot that fails, even under `expect.soft`.
test.runIf(hasVitest(4.1))('each soft snapshot of a retried test is on the page once', async () => {
  const project = createInstalledProject({
    'a.test.js': `test('soft', { retry: 1 }, () => { for (const n of [1, 2]) expect.soft((NEW ?? 0) + '/' + n).toMatchSnapshot(); });`,
  });
  await project.run('vitest run');
  await project.run('vitest run', NEW);
  expect(onPage(project, NAMES)).toEqual(['soft', 'soft (snapshot 2)']);
});

test('a snapshot that is missing in CI says so, and reports on standard output stay whole', async () => {
  const project = createInstalledProject({ 'a.test.js': changing('a') + golden('b', 'b.ndjson') });
  const { stdout, stderr } = await project.run(
    'vitest run --reporter=tap-flat --reporter=json --outputFile.json=out.json',
    { CI: 'true' },
  );
  expect(stdout).not.toContain('review.html');
  expect(stderr).toContain('Review 1 frame and 1 golden: .inkproof/review.html');
  expect(
    JSON.parse(project.read('out.json')).testResults[0].assertionResults[0].failureMessages[0],
  ).toContain('No snapshot is stored');
  expect(project.read(PAGE)).toContain('Nothing is stored yet.');
  expect(project.read(PAGE)).not.toContain(project.folder);
});

test("commands use the project's package manager", async () => {
  const project = createInstalledProject({
    'a.test.js': changing('a') + golden('b', 'b.ndjson'),
    'pnpm-lock.yaml': '',
  });
  const { stderr } = await project.run('vitest run', { CI: 'true' });
  expect(stderr).toMatch(/as in CI. Write it with: pnpm exec vitest -u\./);
  expect(stderr).toMatch(/^ *Write it with: pnpm exec vitest -u\./m);
  expect(stderr).toContain('If all the changes are meant: pnpm exec inkproof accept all-');
  expect(stderr + project.read(PAGE)).not.toContain('npx');
});

test('a merge of reports has a page when the plugin is at the root of projects', async () => {
  const project = createInstalledProject({ 'one/a.test.js': changing('a') }, [
    { test: { name: 'one', root: 'one' } },
  ]);
  await project.run('vitest run --reporter=blob --outputFile=blobs/1.json', { CI: 'true' });
  await project.run('rm -r .inkproof');
  expect((await project.run('vitest run --merge-reports=blobs')).stderr).toContain('Review 1 frame');
});

test('shards that are merged, here or in another folder, give the page of a single run', async () => {
  const files = {
    'a.test.js': `test('a', () => expect(NEW ? ' x' : 'x').toMatchSnapshot());`,
    'b.test.js': golden('b', 'goldens/b.ndjson'),
  };
  const [worker, merger] = [createInstalledProject(files), createInstalledProject(files)];
  await worker.run('vitest run');
  await worker.run('vitest run', NEW);
  const whole = worker.read(PAGE);
  for (const shard of [1, 2])
    await worker.run(`vitest run --shard=${shard}/2 --reporter=blob --outputFile=blobs/${shard}.json`, NEW);
  expect(readdirSync(join(worker.folder, '.inkproof'))).toEqual([
    '.gitignore',
    'review-1-of-2.html',
    'review-1-of-2.json',
    'review-2-of-2.html',
    'review-2-of-2.json',
    'stored.json',
  ]);

  for (const folder of ['blobs', '.inkproof'])
    cpSync(join(worker.folder, folder), join(merger.folder, folder), { recursive: true });
  await merger.run('vitest run --merge-reports=blobs');
  const { stderr } = await worker.run('vitest run --merge-reports=blobs');
  expect(stderr.match(/Only spaces changed/g), stderr).toHaveLength(1);
  expect(worker.read(PAGE)).toBe(whole);
  expect(merger.read(PAGE)).toBe(whole);
  expect(readdirSync(join(merger.folder, '.inkproof'))).toEqual([
    '.gitignore',
    'review.html',
    'review.json',
    'stored.json',
  ]);
});

test('in watch mode the page keeps the open changes of files that did not run again', async () => {
  const project = createInstalledProject({
    'a.test.js': changing('a'),
    'b.test.js': changing('b') + golden('c', 'c.ndjson'),
  });
  await project.run('vitest run');
  const { child, output } = project.start('exec vitest --watch', NEW);
  onTestFinished(async () => void (child.kill() && (await once(child, 'exit'))));
  const printed = async (text) => {
    while (!output.stderr.includes(text)) await once(child.stderr, 'data');
  };
  await printed('Review 2 frames and 1 golden');
  await project.run(onPage(project, COMMANDS)[2]);
  project.write({ 'a.test.js': `test('a', () => expect('old').toMatchSnapshot());` });
  await printed('Review 1 frame');
  expect(onPage(project, NAMES)).toEqual(['b']);
});

test('a page that cannot be written is reported, and the failure is still printed', async () => {
  const project = createInstalledProject({ 'a.test.js': changing('a'), '.inkproof': 'a file' });
  const { status, stderr } = await project.run('vitest run', { CI: 'true' });
  expect(status).toBe(1);
  expect(stderr).toMatch(/Snapshot `a 1` mismatched[^]*inkproof could not finish its report: ENOTDIR/);
});

test('goldens that no test owns are listed after a full run that passed, and never deleted', async () => {
  const project = createInstalledProject({
    'a.test.js': `${golden('a', 'goldens/a.ndjson')} test.skip('later', () => expect('').toMatchNdjson('goldens/later.ndjson'));`,
    'b.test.js': `${golden('b', 'data/b.golden.ndjson')} test('fails', () => expect(process.env.FAIL).toBe(undefined));`,
    'contracts/app.contract.yaml': 'golden: ../goldens/scenario.ndjson',
    'goldens/later.ndjson': '{}\n',
    'goldens/scenario.ndjson': '{}\n',
    'goldens/old/gone.ndjson': '{}\n',
    'data/gone.golden.ndjson': '{}\n',
    'data/b.input.ndjson': '{}\n',
  });
  expect(await project.run('vitest run -u')).toMatchObject({
    status: 0,
    stderr: `No test owns 2 goldens:
  data/gone.golden.ndjson
  goldens/old/gone.ndjson
Delete them if their tests are gone. inkproof never deletes a golden.

`,
  });
  for (const command of [
    'vitest run a.test',
    'vitest run -t a',
    'vitest run --exclude b.test.js',
    'vitest run --shard=1/2',
    'FAIL=1 vitest run',
  ])
    expect((await project.run(`${command} -u`)).stderr, command).not.toContain('No test owns');

  project.write({
    'c.test.js': "test.skip('c', () => expect('').toMatchNdjson(`data/${'gone'}.golden.ndjson`));",
  });
  expect(await project.run('vitest run')).toMatchObject({ status: 0, stderr: '' });
  expect([project.has('goldens/old/gone.ndjson'), project.has('data/gone.golden.ndjson')]).toEqual([
    true,
    true,
  ]);
});
