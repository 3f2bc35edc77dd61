import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { createInstalledProject, createProject, hasVitest } from '../project.js';

const plugin = "import { inkproof } from 'inkproof/plugin';";
const source = `
  import 'inkproof';
  import { startMockServer } from 'inkproof/scenario';
  import { expect, test } from 'vitest';
  test('is set up', async ({ task }) => {
    expect(process.env.FORCE_COLOR).toBe('3');
    expect(process.env.INKPROOF_PROJECT_ROOT + '/' + task.file.name).toBe(task.file.filepath);
    await expect('{"type":"a"}').toMatchNdjson('goldens/run.ndjson');
  });
  test('swallows an unmocked call', async () => {
    await fetch((await startMockServer({ mocks: {} })).url + '/unmocked');
  });`;

/** Each way to list projects that this vitest has. */
const forms = [
  ...(hasVitest(4) ? [] : ['a workspace file']),
  ...(hasVitest(3) && !hasVitest(4) ? ['workspace'] : []),
  ...(hasVitest(3.2) ? ['projects'] : []),
];
function configFiles(form: string, list: string, plugins = '[inkproof()]') {
  if (form !== 'a workspace file')
    return {
      'vitest.config.ts': `${plugin} export default { plugins: ${plugins}, test: { ${form}: ${list} } };`,
    };
  return {
    'vitest.config.ts': `${plugin} export default { plugins: ${plugins} };`,
    'vitest.workspace.ts': `${plugin} export default ${list.replaceAll('extends: true', "extends: './vitest.config.ts'")};`,
  };
}

test.for(forms)('the plugin at the root applies once to every kind of project in %s', async (form) => {
  const inline = (name, more = '') => `{ ${more} test: { name: '${name}', include: ['${name}/*.test.js'] } }`;
  const list = `['packages/*', ${inline('plain')}, ${inline('extended', 'extends: true,')}, ${inline('twice', 'extends: true, plugins: [inkproof()],')}]`;
  const folders = ['plain', 'extended', 'twice', 'packages/bare', 'packages/configured', 'packages/listed'];
  const project = createProject({
    ...configFiles(form, list),
    ...Object.fromEntries(folders.map((folder) => [`${folder}/a.test.js`, source])),
    'packages/configured/vitest.config.js': "export default { test: { pool: 'threads' } };",
    'packages/listed/vitest.config.js': `${plugin} export default { plugins: [inkproof()] };`,
  });
  const { output, failures } = await project.results();
  expect(output).toMatch(/Tests +6 failed \| 6 passed/);
  expect(output).toMatch(/Snapshots +6 written/);
  expect(failures).toEqual({ 'swallows an unmocked call': expect.stringContaining('/unmocked') });
  expect(folders.filter((folder) => !project.has(`${folder}/goldens/run.ndjson`))).toEqual([]);
});

test.for(forms)('the plugin in one project of %s leaves the others alone', async (form) => {
  const project = createProject({
    ...configFiles(form, "['packages/*']", '[]'),
    'packages/with/vitest.config.js': `${plugin} export default { plugins: [inkproof()] };`,
    'packages/with/a.test.js': source,
    'packages/without/a.test.js':
      "import 'inkproof'; import { expect, test } from 'vitest'; test('host', () => expect(process.env.FORCE_COLOR).toBeUndefined());",
  });
  const { failures, passed } = await project.results();
  expect([Object.keys(failures), passed]).toEqual([['swallows an unmocked call'], 2]);
});

test.for(['the root', 'a project'])('each file of %s is set up when they share a worker', async (owner) => {
  const config = { name: 'one', root: 'one', isolate: false, server: { deps: { external: ['/dist/'] } } };
  const body = source.replace(/import \{ expect.*/, '');
  const project = createInstalledProject(
    { 'one/a.test.js': body, 'one/b.test.js': body },
    owner === 'the root' ? undefined : [{ test: config }],
  );
  const { stdout } = await project.run('vitest run --no-isolate --no-file-parallelism');
  expect(stdout).toMatch(/Tests +2 failed \| 2 passed/);
});

test('projects are set up again when watch mode restarts for a changed config', async () => {
  const body = "import 'inkproof'; test('a', () => console.log('colour', process.env.FORCE_COLOR));";
  const project = createInstalledProject({ 'one/a.test.js': body }, [{ test: { name: 'one', root: 'one' } }]);
  const { child, output } = project.start('exec vitest --watch');
  onTestFinished(async () => void (child.kill() && (await once(child, 'exit'))));
  const ran = async (times) => {
    while (output.stdout.split(/W\w+ing for file changes/).length <= times) await once(child.stdout, 'data');
  };
  await ran(1);
  project.write({ 'vitest.config.js': `${project.read('vitest.config.js')}\n` });
  await ran(2);
  expect(output.stdout.match(/^colour .*/gm)).toEqual(['colour 3', 'colour 3']);
});
