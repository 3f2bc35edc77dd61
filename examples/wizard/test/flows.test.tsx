import { createSandbox, type FileMap } from 'inkproof/process';
import { expect, test } from 'vitest';
import { Wizard } from '../src/Wizard.js';
import { flows } from './flows.js';
import { makeStoreForSnapshot, renderScreen } from './kit.js';

async function start(files: FileMap = {}, storyboard = false) {
  const sandbox = createSandbox({ files });
  const store = makeStoreForSnapshot({ cwd: sandbox.cwd });
  return { sandbox, store, screen: await renderScreen(<Wizard store={store} />, store, { storyboard }) };
}

test('Enter at every question creates the default project', async () => {
  const { screen, sandbox } = await start();
  await flows.defaults(screen);
  expect(screen.frame).toMatchSnapshot();
  expect(sandbox.changes().created).toEqual([
    'README.md',
    'index.html',
    'package.json',
    'src/greeting.js',
    'src/greeting.test.js',
    'src/main.js',
  ]);
});

test('the answers reach the files', async () => {
  const { screen, sandbox } = await start({}, true);
  await flows.custom(screen);
  expect(screen.storyboard).toMatchSnapshot();
  expect(JSON.parse(sandbox.read('package.json'))).toMatchObject({
    name: 'shop',
    dependencies: { vue: '^3.5.0' },
  });
  expect(sandbox.read('.github/workflows/ci.yml')).not.toContain('npm test');
});

test('Escape cancels and writes nothing', async () => {
  const { screen, sandbox } = await start();
  await flows.invalidNameThenEscape(screen);
  expect(screen.frame).toContain('Cancelled. No files were kept.');
  expect(sandbox.changes().created).toEqual([]);
});

test('a file in the way stops it before the first write', async () => {
  const { screen, sandbox } = await start({ 'index.html': 'mine' });
  await flows.defaults(screen);
  expect(screen.frame).toContain('The folder already has index.html.');
  expect(sandbox.changes()).toEqual({ created: [], changed: [], deleted: [] });
});

test('a write that fails takes the earlier ones back', async () => {
  const { screen, sandbox, store } = await start({ src: 'a file, where a folder should go' });
  await flows.defaults(screen);
  expect(store.getState().outcome).toMatchObject({ code: 'write_failed' });
  expect(sandbox.changes()).toEqual({ created: [], changed: [], deleted: [] });
});
