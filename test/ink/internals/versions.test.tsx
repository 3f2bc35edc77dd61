import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as ink from 'ink';
import { makeStoreForSnapshot, renderScreen, renderSnapshot } from 'inkproof';
import { useEffect, useLayoutEffect, useSyncExternalStore } from 'react';
import { describe, expect, test } from 'vitest';
import { createProject, root, runNode } from '../../project.js';
import { inkIs, isFork } from '../stack.js';

const { Box, Text, useApp, useInput } = ink;

describe('an error from clean-up', () => {
  const error = new Error('from clean-up');
  function Leaky({ effect }) {
    const { exit } = useApp();
    useInput(() => exit());
    effect(
      () => () => {
        throw error;
      },
      [],
    );
    return <Text>up</Text>;
  }

  describe.each([
    ['an effect', useEffect],
    ['a layout effect', useLayoutEffect],
  ])('of %s', (_, effect) => {
    test('fails close', async () => {
      const screen = await renderScreen(<Leaky effect={effect} />);
      await expect(screen.close()).rejects.toBe(error);
    });

    test('fails the step that ends the app, and no other screen', async () => {
      const [bystander, screen] = [
        await renderScreen(<Text>ok</Text>),
        await renderScreen(<Leaky effect={effect} />),
      ];
      await expect(screen.press('q')).rejects.toBe(error);
      await bystander.close();
    });
  });
});

test("a store update from the test renders on the app's clock, and leaves the test on its own", async () => {
  const store = makeStoreForSnapshot(0);
  const App = () => (
    <Text>{`${useSyncExternalStore(store.subscribe, store.getState)} ${new Date().getFullYear()}`}</Text>
  );
  const screen = await renderScreen(<App />);
  store.setState(1);
  expect(new Date().getFullYear()).toBeGreaterThan(2024);
  expect(screen.frame).toBe('1 2024');
});

test('a border that does not exist throws from its paint', () => {
  expect(() => renderSnapshot(<Box borderStyle={'wavy' as never} />)).toThrow(TypeError);
});

test.runIf(inkIs('<6.2'))('the screen reader is refused by name where Ink has none', () => {
  expect(() => renderSnapshot(<Text>x</Text>, { screenReader: true })).toThrow(
    /^The screenReader option needs screen reader support, which came with Ink 6\.2, and this is Ink [\d.]+\.$/,
  );
});

describe.runIf(isFork)('the fork', () => {
  test('places a hidden cursor in the focused text', () => {
    const focus = { terminalCursorFocus: true, terminalCursorPosition: 2 };
    const { cursor } = renderSnapshot(
      <Box flexDirection="column">
        <Text>Name</Text>
        <Text {...focus}>demo</Text>
        <Text>Enter saves</Text>
      </Box>,
    );
    expect(cursor).toEqual({ x: 2, y: 1, visible: false });
  });

  test('paints a selection once, in place', async () => {
    let app, text;
    const App = () => (
      (app = useApp()),
      (
        <Box ref={(node) => void (text ??= node)}>
          <Text>pick me</Text>
        </Box>
      )
    );
    const screen = await renderScreen(<App />);
    const range = new (Reflect.get(ink, 'Range'))();
    range.selectNodeContents(text.childNodes[0].childNodes[0]);
    await screen.run(() => app.selection.addRange(range));
    expect(screen.styled).toBe('┃ pick me\n┆ ^^^^^^^ inverse');
  });
});

/** What the first screen throws where `change` has been made to every file of a copy of one package. */
async function firstErrorWith(name: string, change: (text: string, file: string) => string) {
  const { folder } = createProject({
    'package.json': '{ "type": "module", "dependencies": { "ink": "*" } }',
    'package-lock.json': '{}',
    'main.js': `import { Text } from 'ink'; import { renderSnapshot } from 'inkproof'; import React from 'react';
      try { renderSnapshot(React.createElement(Text, null, 'x')).styled; console.log('no error'); }
      catch (error) { console.log(error.message); }`,
  });
  const modules = join(folder, 'node_modules');
  const copy = (from: string, to: string) => {
    const files: string[] = [];
    cpSync(from, to, {
      recursive: true,
      filter: (source, target) => {
        if (source.slice(from.length).includes('node_modules')) return false;
        if (/\.js(on)?$/.test(source)) files.push(target);
        return !/\.(map|ts)$/.test(source);
      },
    });
    return files;
  };
  copy(join(root, 'dist'), join(modules, 'inkproof/dist'));
  cpSync(join(root, 'package.json'), join(modules, 'inkproof/package.json'));
  for (const file of copy(join(root, 'node_modules', name), join(modules, name)))
    writeFileSync(file, change(readFileSync(file, 'utf8'), file));
  symlinkSync(join(root, 'node_modules', name, 'node_modules'), join(modules, name, 'node_modules'));
  return (await runNode(['main.js'], { cwd: folder, env: { FORCE_COLOR: '3' } })).stdout.trim();
}

describe('a renamed private member fails by name', () => {
  const members = [
    'staticNode',
    'fullStaticOutput',
    'internal_transform',
    'nodeValue',
    'onComputeLayout',
    'writeToStdout',
  ];
  if (inkIs('>=6.7')) members.push('cursorPosition');
  if (inkIs('>=7')) members.push('renderThrottleMs');
  if (inkIs('>=7.1')) members.push('isSuspended');

  test.each(members)("Ink's %s", async (member) => {
    expect(await firstErrorWith('ink', (text) => text.replaceAll(member, 'renamed'))).toMatch(
      new RegExp(`^inkproof cannot work with .*"[\\w.]*${member}"`),
    );
  });

  test.each(['isCursorHidden', 'hasExtendedAttrs'])("xterm's %s", async (member) => {
    expect(await firstErrorWith('@xterm/headless', (text) => text.replaceAll(member, 'renamed'))).toMatch(
      new RegExp(`^inkproof cannot work with .*xterm.*"[\\w.]*${member}"`),
    );
  });
});

describe.skipIf(isFork)('an Ink outside the supported versions', () => {
  const numbered = (version: string) => (text: string, file: string) =>
    file.endsWith('package.json') ? JSON.stringify({ ...JSON.parse(text), version }) : text;

  test('is refused with the upgrade command if it is older', async () => {
    expect(await firstErrorWith('ink', numbered('4.3.1'))).toMatch(
      /^Ink 4\.3\.1 is too old[^\n]*: npm i[^\n]* '?ink@/,
    );
  });

  test('runs if it is newer and its members are the same', async () => {
    expect(await firstErrorWith('ink', numbered('99.0.0'))).toBe('no error');
  });

  test('asks for a newer inkproof if it is newer and they are not', async () => {
    const change = (text, file) => numbered('99.0.0')(text, file).replaceAll('staticNode', 'renamed');
    expect(await firstErrorWith('ink', change)).toMatch(/"rootNode.staticNode"[^]*inkproof@latest/);
  });
});
