import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createInstalledProject, hasVitest } from '../../project.js';
import { changing, COMMANDS, golden, NAMES, NEW, onPage, PAGE } from './page.js';

const SNAP = '__snapshots__/a.test.js.snap';
const acceptAllIn = ({ stderr }) => /meant: npx (.*)/.exec(stderr)[1];
const valuesIn = (project, file = SNAP) => project.read(file).match(/(?<=")(old|new)\w*(?=")/g);

/** A project whose snapshots are stored, and the run in which they have then changed. */
async function failedProject(files, command = 'vitest run') {
  const project = createInstalledProject(files);
  expect((await project.run('vitest run')).status).toBe(0);
  return { project, run: await project.run(command, NEW) };
}

function storedFiles(project) {
  const names = readdirSync(project.folder, { withFileTypes: true })
    .filter(({ name }) => !/^(\.|node_modules)/.test(name))
    .flatMap((entry) =>
      entry.isFile()
        ? entry.name
        : readdirSync(project.path(entry.name)).map((name) => `${entry.name}/${name}`),
    );
  return Object.fromEntries(names.map((name) => [name, project.read(name)]));
}

const EVERY_KIND = {
  'a.test.js': `const word = NEW ? 'new \`a\` \${b} \\\\n $& 日本' : 'old';
const rows = ' ' + word + '\\n\\n  "x",';
test('entry 9', () => expect(word).toMatchSnapshot());
test('entry 10 \`q\` \\\\', () => expect(rows).toMatchSnapshot('a hint'));
test('object', () => expect({ rows, at: new Date(), n: 1 }).toMatchSnapshot({ at: expect.any(Date) }));
test('error', () => expect(() => { throw new Error(word); }).toThrowErrorMatchingSnapshot());
describe('inline', () => {
  test('first', () => {
    expect(rows).toMatchInlineSnapshot();
  });
  test('the same again', () => {
    expect(rows).toMatchInlineSnapshot();
  });
  test('resolved', () => expect(Promise.resolve(word)).resolves.toMatchInlineSnapshot());
  test('with properties', () => {
    expect({ word, at: new Date() }).toMatchInlineSnapshot({ at: expect.any(Date) });
  });
});
test('file', () => expect(rows + '\\n').toMatchFileSnapshot('frames/a.txt'));
${golden('golden', 'goldens/a.ndjson')}`,
};

test('accepting each kind of change, one by one and last first, writes the bytes that vitest -u writes', async () => {
  const [{ project }, { project: twin }] = await Promise.all([
    failedProject(EVERY_KIND),
    failedProject(EVERY_KIND),
  ]);
  const commands = onPage(project, COMMANDS);
  expect(commands).toHaveLength(10);
  const order = [5, 4, 7, 6, 9, 8, 0, 3, 2, 1];
  expect(await project.run(`set -e\n${order.map((at) => commands[at]).join('\n')}`)).toMatchObject({
    status: 0,
    stderr: '',
  });
  await twin.run('vitest run -u', NEW);
  expect(storedFiles(project)).toEqual(storedFiles(twin));
  expect(project.has(PAGE)).toBe(false);
});

test('what is missing in CI is shown, and accepting all of it writes the bytes that vitest would', async () => {
  const [project, twin] = [createInstalledProject(EVERY_KIND), createInstalledProject(EVERY_KIND)];
  const [run] = await Promise.all([project.run('vitest run', { CI: 'true' }), twin.run('vitest run')]);
  expect(project.read(PAGE).replaceAll(/<.*?>/g, '')).toContain('{&quot;n&quot;:1}');
  expect(await project.run(acceptAllIn(run))).toMatchObject({
    status: 0,
    stdout: 'Stored 10 changes in 4 files.\n',
  });
  expect(storedFiles(project)).toEqual(storedFiles(twin));
});

test('after --bail, accepting all stores only what the page showed', async () => {
  const { project, run } = await failedProject(
    { 'a.test.js': ['a', 'b', 'c', 'd'].map(changing).join('') },
    'vitest run --bail=1',
  );
  expect(onPage(project, NAMES)).toEqual(['a']);
  expect(run.stderr).toContain('The run stopped early, as bail is set.');
  await project.run(acceptAllIn(run), NEW);
  expect(valuesIn(project)).toEqual(['new', 'old', 'old', 'old']);
});

test("a test's later snapshots and goldens are not stored with its first, and come up one run after another", async () => {
  const { project } = await failedProject({
    'a.test.js': `test('a', async () => {
      expect(NEW ? 'new' : 'old').toMatchSnapshot();
      await expect(NEW ? '{"n":2}' : '{"n":1}').toMatchNdjson('a.ndjson');
      expect(NEW ? 'newer' : 'older').toMatchSnapshot();
    });`,
  });
  const states = [];
  for (let left = 3; left > 0; left--) {
    expect(project.read(PAGE)).toContain('The test stopped at this change.');
    await project.run(onPage(project, COMMANDS)[0], NEW);
    states.push([
      ...valuesIn(project),
      project.read('a.ndjson').trim(),
      (await project.run('vitest run', NEW)).status,
    ]);
  }
  expect(states).toEqual([
    ['new', 'older', '{"n":1}', 1],
    ['new', 'older', '{"n":2}', 1],
    ['new', 'newer', '{"n":2}', 0],
  ]);
});

// Earlier versions stop a test at its first snapshot that fails, even under `expect.soft`.
test.runIf(hasVitest(4.1))('a test whose checks are soft is not said to have stopped', async () => {
  const { run } = await failedProject({
    'a.test.js': (changing('a') + golden('b', 'b.ndjson')).replaceAll('expect(', 'expect.soft('),
  });
  expect(run.stderr).toContain('Review 1 frame and 1 golden');
  expect(run.stderr).not.toContain('stopped');
});

test('accepting one change leaves the others on the page, and their commands still work', async () => {
  const { project, run } = await failedProject({
    'a.test.js': changing('same') + changing('same') + changing('z'),
  });
  const commands = onPage(project, COMMANDS);
  expect((await project.run(commands[1])).stdout).toBe(`Stored 1 change in ${SNAP}.\n`);
  expect(valuesIn(project)).toEqual(['old', 'new', 'old']);
  expect(onPage(project, COMMANDS)).toEqual([commands[0], commands[2]]);
  expect((await project.run(acceptAllIn(run))).stdout).toBe(`Stored 2 changes in ${SNAP}.\n`);
  expect(valuesIn(project)).toEqual(['new', 'new', 'new']);
});

test('a snapshot that vitest may have numbered wrongly cannot be accepted', async () => {
  const { project } = await failedProject({
    'a.test.js': `test('same', () => { expect(NEW ? 'new' : 'old').toMatchSnapshot(); expect('old2').toMatchSnapshot(); });
      test('same', () => expect('old3').toMatchSnapshot());`,
  });
  expect(project.read(PAGE)).toContain('An earlier test with the same title has failed');
  expect(onPage(project, COMMANDS)).toHaveLength(1);
  await project.run(onPage(project, COMMANDS)[0]);
  expect((await project.run('vitest run', NEW)).status).toBe(0);
});

test('the value that was shown is stored, whatever the mode or the code gives now', async () => {
  const { project, run } = await failedProject(
    {
      'a.test.js': `test('a', () => expect((NEW ? 'new_' : 'old_') + import.meta.env.MODE).toMatchSnapshot());`,
    },
    'vitest run --mode staging',
  );
  project.write({ 'a.test.js': `test('a', () => expect('newest').toMatchSnapshot());` });
  await project.run(acceptAllIn(run));
  expect(valuesIn(project)).toEqual(['new_staging']);
});

test('a command from an earlier page works only if its change is still the same', async () => {
  const { project, run } = await failedProject({
    'a.test.js': `${changing('a')} test('b', () => expect(NEW ? 'new' + NEW : 'old').toMatchSnapshot());`,
  });
  const commands = onPage(project, COMMANDS);
  await project.run('vitest run', { NEW: '2' });
  for (const command of [commands[1], acceptAllIn(run)]) {
    expect(await project.run(command)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(
        /^inkproof: The last run here has no change [\w-]+, so nothing was stored\./,
      ),
    });
  }
  await project.run(commands[0]);
  expect(valuesIn(project)).toEqual(['new', 'old']);
});

test('a change is not stored over what has been edited since the run, and the others are', async () => {
  const { project, run } = await failedProject({
    'a.test.js': `${changing('a')} ${changing('b')} ${golden('c', 'c.ndjson')}
      test('d', () => expect(NEW ? 'new' : 'old').toMatchInlineSnapshot());
      test('e', () => expect(NEW ? 'new' : 'old').toMatchInlineSnapshot());`,
  });
  await project.run(
    `sed -i '0,/"old"/s//"oldest"/' ${SNAP} a.test.js; sed -i '1i // A line more.' a.test.js; echo '{"n":3}' > c.ndjson`,
  );
  const { status, stderr } = await project.run(acceptAllIn(run));
  expect([status, ...stderr.match(/^.* has changed/gm)]).toEqual([
    1,
    `"a" was not stored: ${SNAP} has changed`,
    '"c" was not stored: c.ndjson has changed',
    '"d" was not stored: a.test.js has changed',
  ]);
  expect([valuesIn(project), valuesIn(project, 'a.test.js'), project.read('c.ndjson')]).toEqual([
    ['oldest', 'new'],
    ['oldest', 'new'],
    '{"n":3}\n',
  ]);
});

test('an inline snapshot is accepted in a file where the same run wrote a new one above it', async () => {
  const { project, run } = await failedProject({
    'a.test.js': `test.runIf(NEW)('a', () => expect('two\\nrows').toMatchInlineSnapshot());
      test('b', () => expect(NEW ? 'new' : 'old').toMatchInlineSnapshot());`,
  });
  await project.run(acceptAllIn(run));
  expect((await project.run('vitest run', { ...NEW, CI: 'true' })).status).toBe(0);
});

test('of a job, the run that was shown is stored, and the page says how to have it measured', async () => {
  const { project, run } = await failedProject({
    'a.test.js': `let runs = 0;
      test('a', () => expect(() => JSON.stringify({ n: NEW ? 2 : 1, took: ++runs })).toMatchNdjson('a.ndjson'));`,
  });
  const measured = project.read('a.ndjson');
  expect(project.read(PAGE)).toContain(
    'To run the job several times and find what varies, use: npx vitest -u.',
  );
  await project.run(acceptAllIn(run));
  expect(measured).toMatch(/"took":"</);
  expect(project.read('a.ndjson')).toBe(measured.replace('"n":1', '"n":2'));
});

test('a mismatch that a test catches or expects is not pending', async () => {
  const { project } = await failedProject({
    'a.test.js': `${changing('a')}
      test('caught', () => { try { expect(NEW ?? 'old').toMatchSnapshot(); } catch { throw new Error('another failure'); } });
      test('golden', async () => {
        await expect(NEW ? '{"n":2}' : '{"n":1}').toMatchNdjson('a.ndjson').catch(() => { throw new Error('another failure'); });
      });
      (NEW ? test.fails : test)('expected', () => expect(NEW ?? 'old').toMatchSnapshot());`,
  });
  expect(onPage(project, NAMES)).toEqual(['a']);
});

test('a command works in the folder where vitest was started', async () => {
  const { project, run } = await failedProject(
    { 'a.test.js': changing('a'), 'docs/x': '' },
    'cd docs; vitest run --root ..',
  );
  expect((await project.run(`cd docs; ${acceptAllIn(run)}`)).stdout).toBe(`Stored 1 change in ../${SNAP}.\n`);
});

test('like changes in two projects are told apart', async () => {
  const project = createInstalledProject(
    { 'one/a.test.js': changing('a'), 'two/a.test.js': changing('a') },
    ['one', 'two'].map((name) => ({ test: { name, root: name } })),
  );
  await project.run('vitest run');
  await project.run('vitest run', NEW);
  await project.run(`cd one; ${onPage(project, COMMANDS)[1]}`);
  expect(['one', 'two'].flatMap((name) => valuesIn(project, `${name}/${SNAP}`))).toEqual(['old', 'new']);
});

test('pending changes that cannot be read are refused by name', async () => {
  const project = createInstalledProject({ '.inkproof/review.json': '{"version":1,"it' });
  expect(await project.run('inkproof accept 0')).toMatchObject({
    status: 2,
    stderr: 'inkproof: .inkproof/review.json: These pending changes cannot be read. Run the tests again.\n',
  });
});

test('what only an earlier attempt got wrong is not pending', async () => {
  const { project } = await failedProject({
    'a.test.js': `${changing('a')}
      let attempt = 0;
      test('flaky', { retry: 1 }, async () => {
        const isFlake = NEW && ++attempt === 1;
        await expect.soft(isFlake ? '{"n":2}' : '{"n":1}').toMatchNdjson('a.ndjson');
        expect(isFlake ? 'flake' : 'old').toMatchInlineSnapshot(\`"old"\`);
        expect(NEW).toBeUndefined();
      });`,
  });
  expect(onPage(project, NAMES)).toEqual(['a']);
});

test("a golden's card shows the placeholders that accepting writes", async () => {
  const { project, run } = await failedProject({
    'a.test.js': `test('a', () => expect([{ at: NEW ? new Date() : 'soon' }, { n: 1 }]).toMatchNdjson('a.ndjson'));`,
  });
  expect(onPage(project, /Accepting writes 1 line.*?<pre>(.*?)</g)).toEqual(['{"at":"<TS:iso>"}']);
  expect((await project.run('inkproof review')).stdout).toContain('Accepting writes:\n{"at":"<TS:iso>"}\n\n');
  await project.run(acceptAllIn(run));
  expect(project.read('a.ndjson')).toBe('{"at":"<TS:iso>"}\n{"n":1}\n');
});

test('a change that is too large to show cannot be accepted', async () => {
  const { project } = await failedProject(
    {
      'a.test.js': `test('a', () => expect(NEW ? 'x'.repeat(4_000_001) : 'old').toMatchFileSnapshot('a.txt'));`,
    },
    'vitest run --reporter=json --outputFile=out.json',
  );
  expect([onPage(project, NAMES), onPage(project, COMMANDS)]).toEqual([['a'], []]);
});

test('a gallery that was drawn in a subfolder does not hide the pending changes there', async () => {
  const { project } = await failedProject({ 'src/a.test.js': changing('a') });
  expect((await project.run('cd src; inkproof gallery; inkproof review')).stdout).toContain(
    '1 change pending',
  );
});

test('the gallery keeps a stored frame whose test now gives no string', async () => {
  const { project } = await failedProject({
    'a.test.js': `test('a', () => expect(NEW ? undefined : 'old').toMatchSnapshot());`,
  });
  expect((await project.run('inkproof gallery')).stdout).toContain('Drew 1 frame');
});
