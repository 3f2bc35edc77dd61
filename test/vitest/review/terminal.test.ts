import { spawnScreen } from 'inkproof/process';
import { expect, test } from 'vitest';
import { createInstalledProject, inkproofBin } from '../../project.js';
import { changing, golden, NAMES, NEW, onPage } from './page.js';

async function failedProject(source) {
  const project = createInstalledProject({ 'a.test.js': source });
  await project.run('vitest run');
  await project.run('vitest run', NEW);
  const review = () => spawnScreen(process.execPath, [inkproofBin, 'review'], { cwd: project.folder });
  return { ...project, review, stored: () => project.read('__snapshots__/a.test.js.snap').match(/old|new/g) };
}

test('it shows each change, and stores those that are accepted', async () => {
  const project = await failedProject(String.raw`
    describe('menu', () => test('a', () => expect('Pick one\n❯ ' + (NEW ? 'new' : 'old') + ' app').toMatchSnapshot()));
    ${changing('n')} ${changing('o')} ${golden('p', 'p.ndjson')}`);
  const screen = await project.review();
  expect(screen.frame).toBe(`menu > a
a.test.js

  Pick one
- ❯ old app
+ ❯ new app

The test stopped at this change. If it has another, the next run will show it.

Change 1 of 4:  a accept  r reject  s skip  q quit`);
  expect(screen.styled).toContain('┃ + ❯ new app\n┆ ^^^^   ^^^^ green\n┆     ^^^ inverse green\n');

  await screen.press('x', 'ctrl+a', 'a');
  expect(project.stored()).toEqual(['new', 'old', 'old']);
  await screen.press('r', 's');
  expect(screen.frame).toMatch(/^p\na\.test\.js\n\nGolden p\.ndjson\n\nline 1 .*n\n- 1\n\+ 2\n/);
  await screen.press('a');
  expect(await screen.waitForExit()).toMatchObject({ exitCode: 0 });
  expect(screen.frame).toBe('2 accepted, 1 rejected, 1 still pending.');
  expect([project.stored(), project.read('p.ndjson')]).toEqual([['new', 'old', 'old'], '{"n":2}\n']);
  expect(onPage(project, NAMES)).toEqual(['o']);
});

test.for(['q', 'ctrl+c'])('%s keeps what was decided, and leaves the rest pending', async (key) => {
  const project = await failedProject(changing('a') + changing('b'));
  const screen = await project.review();
  await screen.press('a', key);
  expect(await screen.waitForExit()).toMatchObject({ exitCode: 0 });
  expect(project.stored()).toEqual(['new', 'old']);
  expect(onPage(project, NAMES)).toEqual(['b']);
});

test('without a terminal it prints each change whole, as text, and stores nothing', async () => {
  const project = await failedProject(String.raw`
    const rows = Array.from({ length: 100 }, (_, n) => 'row ' + n + (NEW && n % 50 === 0 ? '\x1b[2J' : '')).join('\n');
    test('a', () => expect({ rows, same: 'x\ny', state: NEW ? 'new' : 'old' }).toMatchSnapshot());`);
  const { status, stdout } = await project.run('inkproof review');
  expect(status).toBe(1);
  expect(stdout.match(/^[-+] .*/gm)).toEqual([
    '- row 0',
    '+ row 0\\u001b[2J',
    '- row 50',
    '+ row 50\\u001b[2J',
    '-   "state": "old",',
    '+   "state": "new",',
  ]);
  expect(stdout).toMatch(/To accept it: npx inkproof accept \w{12}\n\n1 change pending\. Nothing was stored/);
  expect(project.stored()).toEqual(['old']);
});

test('with nothing pending it says so', async () => {
  expect(await createInstalledProject({}).run('inkproof review')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^No change is pending\./),
  });
});
