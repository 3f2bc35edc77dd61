import { spawn } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import stringWidth from 'string-width';
import { expect, onTestFinished, test } from 'vitest';
import { installPackages } from '../../bench/suite/installed.js';
import { takeShortcuts } from '../../src/vitest/bundle/shortcuts.js';
import { createProject, pluginConfig, vitestBin } from '../project.js';

function installed(files) {
  const project = createProject(files);
  installPackages(project.folder);
  return project;
}

const esm = (name, files) =>
  Object.fromEntries(
    Object.entries({
      'package.json': JSON.stringify({ name, type: 'module', main: 'index.js' }),
      ...files,
    }).map(([file, text]) => [`node_modules/${name}/${file}`, text]),
  );
const greeter = (word) => ({
  ...esm('greeter', {
    'index.js':
      "export { word } from 'words'; export const where = () => new Error().stack; export const state = { count: 0 };",
  }),
  ...esm('words', { 'index.js': `export const word = () => '${word}';` }),
});
const header = "import { expect, test, vi } from 'vitest';\n";
const expectWord = (word) =>
  `${header}import { word } from 'greeter'; test('word', () => expect(word()).toBe('${word}'));`;
const isBundled = "expect(where()).toContain('.cache')";

async function expectToPass(project, count, ...args) {
  const { status, output } = await project.vitest(args, { DEBUG: 'inkproof' });
  expect(status, output).toBe(0);
  expect(output).toContain(`Tests  ${count} passed`);
  return output;
}

test.for(['forks', 'threads'])(
  'isolation, every kind of mock, one Ink and one React survive bundling, in %s',
  async (pool) => {
    const isolated = `${header}import { state, where } from 'greeter'; test('fresh', () => { expect(++state.count).toBe(1); ${isBundled}; });`;
    const project = installed({
      ...greeter('hello'),
      ...esm('rooted', { 'index.js': 'export default 1;' }),
      'a.test.ts': isolated,
      'b.test.ts': isolated,
      '__mocks__/rooted.js': 'export default 2;',
      'mocks.test.tsx': `${header}
      import { word, where } from 'greeter'; import rooted from 'rooted'; import figures from 'figures'; import stripAnsi from 'strip-ansi';
      import { Text, useApp } from 'ink'; import { renderSnapshot } from 'inkproof';
      vi.mock('greeter'); vi.mock('rooted'); vi.mock('figures', () => ({ default: { tick: 'T' } })); vi.mock('strip-ansi', { spy: true });
      vi.mock('ink', async (original) => ({ ...(await original()), useApp: () => 'mocked' }));
      test('mocks', async () => {
        expect([word(), rooted, figures.tick, stripAnsi('x')]).toEqual([undefined, 2, 'T', 'x']);
        expect(stripAnsi).toHaveBeenCalledOnce();
        expect((await vi.importActual('greeter')).word()).toBe('hello');
        expect(renderSnapshot(<Text>{useApp()}</Text>).frame).toBe('mocked');
      });`,
      'late.tsx': "export { default } from 'ink-select-input';",
      'ink.test.tsx': `${header}import { Select } from '@inkjs/ui'; import { renderScreen } from 'inkproof';
      const options = ['a', 'b'].map((value) => ({ label: value, value }));
      const name = './late.tsx';
      test.each([async () => Select, async () => (await import(name)).default])('keys reach a package', async (load) => {
        const [Picker, picked] = [await load(), vi.fn()];
        await (await renderScreen(<Picker options={options} items={options} onChange={picked} onSelect={({ value }) => picked(value)} />)).press('down', 'enter');
        expect(picked).toHaveBeenCalledWith('b');
      });`,
    });
    await expectToPass(project, 5, `--pool=${pool}`);
  },
);

test('packages that depend on where they are, or on CommonJS, behave as they do unbundled', async () => {
  const project = installed({
    ...greeter('hello'),
    ...esm('placed', {
      'index.js':
        "import { readFileSync } from 'node:fs'; export const data = readFileSync(new URL('data.txt', import.meta.url), 'utf8'); export class Text {}",
      'data.txt': 'beside',
    }),
    ...esm('counter', { 'index.js': 'export const counter = {};' }),
    ...esm('loader', {
      'index.js':
        "export { counter } from 'counter'; export const load = (name) => import(name); export const optional = () => import('not-installed');",
      'plug.js': 'export default 7;',
    }),
    ...esm('starred', {
      'index.js': "export * from './old.cjs'; export { default as whole } from './old.cjs';",
      'old.cjs': 'exports.folder = __dirname;',
    }),
    ...esm('outer', { 'index.js': "export * from 'interop';" }),
    ...esm('interop', {
      'index.js': "import babel from './babel.cjs'; export const seen = [babel.default, typeof require];",
      'babel.cjs': "exports.__esModule = true; exports.default = 'inner';",
    }),
    'a.test.ts': `${header}import { seen } from 'outer'; import { data, Text } from 'placed'; import * as loader from 'loader'; import { counter } from 'counter';
      import { folder, whole } from 'starred'; import { where } from 'greeter'; import 'ink';
      test('places', async () => {
        ${isBundled};
        expect([data, Text.name, (await loader.load('./plug.js')).default]).toEqual(['beside', 'Text', 7]);
        expect(seen).toEqual(['inner', 'undefined']);
        expect(loader.counter).toBe(counter);
        expect([folder, whole.folder]).toEqual([expect.stringMatching(/starred$/), folder]);
        await expect(loader.optional()).rejects.toThrow('not-installed');
      });`,
  });
  await expectToPass(project, 1);
});

test('an unchanged run reuses the bundle, and a changed or newly nested dependency never does', async () => {
  const project = installed({ ...greeter('one'), 'a.test.ts': expectWord('one') });
  const builds = () =>
    readdirSync(join(project.folder, 'node_modules/.cache/inkproof/bundles')).filter(
      (name) => !name.endsWith('.json'),
    );
  await expectToPass(project, 1);
  await expectToPass(project, 1);
  expect(builds()).toHaveLength(1);

  project.write({
    'node_modules/words/index.js': "export const word = () => 'two';",
    'a.test.ts': expectWord('two'),
  });
  await expectToPass(project, 1);
  project.write({
    ...esm('greeter/node_modules/words', { 'index.js': "export const word = () => 'six';" }),
    'a.test.ts': expectWord('six'),
  });
  await expectToPass(project, 1);
});

test("coverage and stack traces point at the project's own lines", async () => {
  const project = installed({
    'App.tsx':
      "import { Text } from 'ink';\nexport function App({ isBroken }) {\n  if (isBroken)\n    throw new Error('broken');\n  return <Text>ok</Text>;\n}\n",
    'a.test.tsx': `${header}import { renderSnapshot } from 'inkproof'; import { App } from './App.js'; test('crash', () => renderSnapshot(<App isBroken />));`,
  });
  const { output } = await project.vitest([
    '--coverage',
    '--coverage.reportOnFailure',
    '--coverage.reporter=text',
  ]);
  expect(output).toContain('App.tsx:4:11');
  expect(output).toMatch(/App\.tsx +\|.*\| 5 *\n/);
  expect(output).not.toContain('chunk-');
});

test.for([
  ['the option', pluginConfig().replace('inkproof()', 'inkproof({ bundle: false })')],
  ["the project's own inline list", pluginConfig({ server: { deps: { inline: ['greeter'] } } })],
])('a package is left alone by %s', async ([, config]) => {
  const body = `${header}import { where } from 'greeter'; test('unbundled', () => expect(where()).not.toContain('.cache'));`;
  await expectToPass(installed({ ...greeter('x'), 'vitest.config.ts': config, 'a.test.ts': body }), 1);
});

test('watch mode picks up a new import and a changed dependency', async () => {
  const project = installed({
    ...greeter('one'),
    'a.test.ts': `${header}test('first', () => expect(1).toBe(1));`,
  });
  const child = spawn(process.execPath, [vitestBin, 'watch'], {
    cwd: project.folder,
    env: { PATH: process.env.PATH, NO_COLOR: '1' },
  });
  onTestFinished(() => void child.kill());
  const verdict = () =>
    new Promise((resolve) =>
      child.stdout.on(
        'data',
        (chunk) => /(PASS|FAIL).*(Waiting|Watching)/.test(chunk) && resolve(/PASS|FAIL/.exec(chunk)?.[0]),
      ),
    );
  expect(await verdict()).toBe('PASS');
  project.write({ 'a.test.ts': expectWord('one') });
  expect(await verdict()).toBe('PASS');
  project.write({
    'node_modules/words/index.js': "export const word = () => 'two';",
    'a.test.ts': expectWord('two'),
  });
  expect(await verdict()).toBe('PASS');
});

test('the shortcuts still apply, and the one for emoji loses none', () => {
  const require = createRequire(import.meta.url);
  const yoga = join(require.resolve('yoga-layout'), '../../binaries/yoga-wasm-base64-esm.js');
  expect(takeShortcuts(yoga, readFileSync(yoga, 'utf8'))).toContain('const fetch = undefined');

  const file = require.resolve('string-width');
  const [, gate] =
    /return \/(.*?)\/u\.test\(text\) && \(this\.full/.exec(takeShortcuts(file, readFileSync(file, 'utf8'))) ??
    [];
  const [passes, isEmoji] = [new RegExp(gate, 'u'), new RegExp('^\\p{RGI_Emoji}$', 'v')];
  const singles = Array.from({ length: 0x20000 }, (_, point) => String.fromCodePoint(point)).filter((text) =>
    /\p{Emoji}/u.test(text),
  );
  const emoji = singles
    .flatMap((text) => [
      text,
      `${text}\uFE0F`,
      `${text}\uFE0F\u20E3`,
      `${text}🏽`,
      `🇯${text}`,
      `👩\u200D${text}`,
    ])
    .filter((text) => isEmoji.test(text));
  expect(emoji.length).toBeGreaterThan(1500);
  expect(emoji.filter((text) => !passes.test(text))).toEqual([]);
  // This copy is the bundled one.
  expect(['⚠️', '👩‍💻', '1️⃣', '─', '✔'].map((text) => stringWidth(text))).toEqual([2, 2, 2, 1, 1]);
});
