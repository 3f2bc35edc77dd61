import fc from 'fast-check';
import { Box, Static, Text, useApp, useCursor, useInput, useStderr, useStdout } from 'ink';
import { renderScreen } from 'inkproof';
import { useState } from 'react';
import { expect, test } from 'vitest';
import { Display } from '../../../src/ink/paint/display.js';
import { inkIs } from '../stack.js';

function Counter({ onKey }) {
  const [count, setCount] = useState(0);
  const hooks = { ...useStdout(), writeError: useStderr().write, ...useApp() };
  useInput((input) => (onKey(hooks, input), setCount(count + 1)));
  return <Text>count {count}</Text>;
}

const after = async (onKey, options?) => {
  const screen = await renderScreen(<Counter onKey={onKey} />, options);
  await screen.press('a', 'b');
  return screen;
};

test.each([
  ['console.log', (_, key) => console.log(key, { n: 1 }), 'a { n: 1 }\nb { n: 1 }\ncount 2'],
  ['console.error', (_, key) => console.error(key), 'a\nb\ncount 2'],
  [
    "the hooks' write",
    ({ write, writeError }, key) => (key === 'a' ? write : writeError)(`${key}\n`),
    'a\nb\ncount 2',
  ],
  ['a tab', (_, key) => console.log(`${key}\t|`), 'a       |\nb       |\ncount 2'],
  ['a bell and a title', ({ stdout }) => stdout.write('\x07\x1b]0;title\x07'), 'count 2'],
  [
    'a clear through process.stdout',
    (_, key) => (key === 'a' ? console.log('old') : process.stdout.write('\x1bc')),
    'count 2',
  ],
  [
    'a raw line, which Ink then erases in place of its own row',
    ({ stdout }, key) => key === 'a' && stdout.write('raw\n'),
    'count 0\ncount 2',
  ],
])('the frame after %s', async (_, onKey, frame) => {
  expect((await after(onKey)).frame).toBe(frame);
});

test('the viewport and cursor follow the scroll, and a long log still fits', async () => {
  const screen = await after((_, key) => console.log(`${key}1\n${key}2`), { rows: 4 });
  expect(screen).toMatchObject({
    frame: 'a1\na2\nb1\nb2\ncount 2',
    viewport: 'b1\nb2\ncount 2',
    cursor: { x: 0, y: 3, visible: false },
  });
  expect(screen).toFit();
});

test.runIf(useCursor)('useCursor places the cursor', async () => {
  function Field() {
    useCursor().setCursorPosition({ x: 4, y: 1 });
    return (
      <>
        <Static items={['log']}>{(row) => <Text key={row}>{row}</Text>}</Static>
        <Text>{'Name\n日本'}</Text>
      </>
    );
  }
  expect((await renderScreen(<Field />)).cursor).toEqual({ x: 4, y: 2, visible: true });
});

test('after exit the cursor is back, and later output follows the last frame', async () => {
  const screen = await renderScreen(<Counter onKey={({ exit }) => (exit(), console.log('bye'))} />);
  await screen.press('q');
  expect(screen).toMatchObject({ frame: 'count 0\nbye', cursor: { x: 0, y: 2, visible: true } });
});

test('a resize rewraps what has scrolled', async () => {
  const screen = await after((_, key) => key === 'a' && console.log('0123456789abc'));
  await screen.resize(10, 5);
  expect(screen).toMatchObject({ frame: '0123456789\nabc\ncount 2', columns: 10, rows: 5 });
});

test.skipIf(inkIs('<6.2'))("the screen reader gets Ink's roles and states", async () => {
  const element = (
    <Box aria-role="checkbox" aria-state={{ checked: true }} borderStyle="round">
      <Text>Accept the terms</Text>
    </Box>
  );
  expect((await renderScreen(element, { screenReader: true, columns: 30 })).frame).toBe(
    'checkbox: (checked) Accept the\n terms',
  );
});

test('a selection shown only by colour changes styled and not the frame', async () => {
  function Menu() {
    const [at, setAt] = useState(0);
    useInput(() => setAt(1));
    return ['日本', 'two'].map((label, index) => (
      <Text key={label} inverse={index === at} color={index === at ? 'cyan' : 'gray'}>
        {label}
      </Text>
    ));
  }
  const screen = await renderScreen(<Menu />, { storyboard: 'styled' });
  await screen.press('down');
  expect(screen.frame).toBe('日本\ntwo');
  expect(screen.storyboard.split('\n')).toEqual([
    '━━ start ━━',
    '┃ 日本',
    '┆ ^^^^ inverse cyan',
    '┃ two',
    '┆ ^^^ blackBright',
    '',
    '━━ press down ━━',
    '┃ 日本',
    '┆ ^^^^ blackBright',
    '┃ two',
    '┆ ^^^ inverse cyan',
  ]);
});

test('joining rows gives what xterm gives', () => {
  const row = fc.constantFrom('', 'a', '\x1b[31mred\x1b[39m', '日本語 ', '0123456789', '👩‍💻 x');
  const rows = (most) => fc.array(row, { minLength: 1, maxLength: most }).map((all) => all.join('\n'));
  const step = fc.oneof(
    fc.record({ print: rows(3) }),
    fc.record({
      live: rows(4),
      cursor: fc.option(fc.record({ x: fc.nat(5), y: fc.constant(0), visible: fc.boolean() }), {
        nil: undefined,
      }),
    }),
  );
  fc.assert(
    fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
      const [joined, emulated] = [new Display(10, 5, () => {}), new Display(10, 5, () => {})];
      emulated.write('\x1b[H', () => {});
      for (const display of [joined, emulated]) {
        display.paint({ live: 'a', cursor: undefined });
        for (const each of steps) {
          if ('print' in each) display.print(`${each.print}\n`, () => {});
          else display.paint(each);
        }
      }
      expect([joined.isEmulated, emulated.isEmulated]).toEqual([false, true]);
      expect({ ...joined.picture, styled: joined.styled }).toEqual({
        ...emulated.picture,
        styled: emulated.styled,
      });
    }),
    { seed: 3, numRuns: 150 },
  );
});
