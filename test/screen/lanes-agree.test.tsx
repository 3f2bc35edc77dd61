import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { renderScreen } from 'inkproof';
import { createSandbox, runCli, spawnScreen } from 'inkproof/process';
import { describePty } from 'inkproof/vitest';
import { createElement } from 'react';
import { beforeAll, expect, it } from 'vitest';
import { createWizardStore } from '../../examples/wizard/src/store.js';
import { Wizard } from '../../examples/wizard/src/Wizard.js';
import { flows } from '../../examples/wizard/test/flows.js';
import { inkIs, isFork } from '../ink/stack.js';
import { root } from '../project.js';

const fixtures = join(root, 'test/screen/fixtures/cases');

/** What a flow saw each time that it looked, and at its end. */
async function sightsOf(screen, flow) {
  const sights = [];
  const look = () =>
    void sights.push({ frame: screen.frame, viewport: screen.viewport, styled: screen.styled });
  await flow(screen, look);
  look();
  await screen.close();
  return sights;
}

const pressing =
  (...keys) =>
  async (screen, look) => {
    for (const key of keys) {
      look();
      await screen.press(key);
    }
  };

const cases = {
  'async-effect': { shows: 'disk: read' },
  escape: { shows: 'keys: escape,q', flow: pressing('escape', 'q') },
  'exit-frame': {
    shows: 'saved, bye',
    flow: (screen) => screen.press('enter').then(() => screen.waitForExit()),
  },
  'first-key': { shows: 'got: x', flow: pressing('x') },
  'force-color': { shows: 'status: ok' },
  hyperlink: { shows: 'see docs' },
  'leading-space': { shows: '    Title' },
  paste: { shows: 'one\\rtwo', flow: (screen) => screen.paste('one\ntwo') },
  resize: { shows: 'wide 100', size: { columns: 40 }, flow: (screen) => screen.resize(100) },
  size: { shows: '40x10', size: { columns: 40, rows: 10 } },
  static: { shows: 'step 1\nlive 1', flow: pressing('n', 'n', 'c', 'n') },
  suspense: { shows: 'hello Ada', flow: (screen) => screen.waitFor('hello') },
  symbols: { shows: '✔ ❯ ◉' },
  'temp-path': { shows: 'wrote /tmp/a1/app.json' },
  'timer-poison': { shows: 'effect ran', flow: pressing('escape') },
  // Some Inks put a newline after the first tall frame, which scrolls it by one more row.
  ...(inkIs('<6 || >=6.7') && { 'too-tall': { shows: 'TITLE' } }),
  'two-keys': { shows: 'picked: plum', flow: pressing('down', 'down', 'enter') },
};

describePty('the lanes agree', () => {
  let compiled;
  beforeAll(async () => {
    compiled = createSandbox({ files: { 'package.json': '{ "type": "module" }' } });
    symlinkSync(join(root, 'node_modules'), compiled.path('node_modules'));
    const sources = readdirSync(fixtures)
      .filter((name) => name.endsWith('.tsx'))
      .map((name) => join(fixtures, name));
    const flags = [
      '--noCheck',
      '--jsx',
      'react-jsx',
      '--module',
      'preserve',
      '--rootDir',
      fixtures,
      '--outDir',
      '.',
    ];
    expect(
      await runCli('node_modules/.bin/tsc', [...flags, ...sources], { sandbox: compiled }),
    ).toMatchObject({ exitCode: 0 });
  });

  async function inBothLanes(name, { flow = async () => {}, size = {}, props = {} } = {}) {
    const { default: Case } = await import(`./fixtures/cases/${name}.tsx`);
    const args = ['test/process/fixtures/show-case.mjs', compiled.path(`${name}.js`), JSON.stringify(props)];
    return {
      inProcess: await sightsOf(await renderScreen(createElement(Case, props), size), flow),
      spawned: await sightsOf(await spawnScreen('node', args, size), flow),
    };
  }

  it.each(Object.keys(cases))('on %s', async (name) => {
    const { inProcess, spawned } = await inBothLanes(name, cases[name]);
    expect(spawned).toEqual(inProcess);
    expect(spawned.at(-1).frame).toContain(cases[name].shows);
  });

  // These Inks print the last <Static> row twice when an effect ends the app.
  it.skipIf(isFork || inkIs('>=6 <6.8')).each(Object.keys(flows))("on the wizard's flow %s", async (name) => {
    const store = createWizardStore({ cwd: createSandbox().cwd });
    const inProcess = await sightsOf(await renderScreen(<Wizard store={store} />), flows[name]);
    const spawned = await sightsOf(await spawnScreen('node', ['examples/wizard/dist/cli.js']), flows[name]);
    expect(spawned).toEqual(inProcess);
    expect(spawned.length).toBeGreaterThan(2);
  });

  it('on wide characters, but for the width of a tab', async () => {
    const { inProcess, spawned } = await inBothLanes('wide-chars');
    const withoutTab = ([{ styled }]) => styled.split('\n').filter((row) => !/│a\s*b/.test(row));
    expect(withoutTab(spawned)).toEqual(withoutTab(inProcess));
    expect(withoutTab(spawned)).toHaveLength(11);
  });

  it('after the terminal narrows, but for the stale rows that Ink leaves on a real one', async () => {
    const { inProcess, spawned } = await inBothLanes('resize', {
      size: { columns: 100 },
      flow: (screen) => screen.resize(40),
    });
    expect(spawned[0].styled.split('\n').slice(-3)).toEqual(inProcess[0].styled.split('\n'));
  });

  it("on a component's error, which one lane throws and the other prints", async () => {
    const { default: Throws } = await import('./fixtures/cases/throws.js');
    await expect(renderScreen(<Throws />)).rejects.toThrow('profile is missing');
    const screen = await spawnScreen(
      'node',
      ['test/process/fixtures/show-case.mjs', compiled.path('throws.js'), '{}'],
      { allow: ['failed-exit'] },
    );
    await screen.waitFor('ERROR  profile is missing');
    // Before version 6.8, Ink never settles the promise of an app that failed in its first render.
    if (inkIs('>=6.8')) expect((await screen.waitForExit()).exitCode).toBe(1);
  });
});
