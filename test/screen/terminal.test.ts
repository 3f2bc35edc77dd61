import { useApp } from 'ink';
import { renderScreen, renderSnapshot } from 'inkproof';
import { spawnScreen } from 'inkproof/process';
import { describePty } from 'inkproof/vitest';
import { createElement, useEffect } from 'react';
import { expect, test } from 'vitest';
import Wire from './fixtures/wire.mjs';
import { describeBothLanes } from './lanes.js';

const wide = { columns: 300 };
const allOn = '\x1b[?1049h\x1b[?1002;1006h\x1b[?2004h\x1b[?1004h\x1b[>1u';
const allOff = '\x1b[<u\x1b[?1004l\x1b[?2004l\x1b[?1002;1006l\x1b[?1049l';
const plain = {
  rawMode: true,
  alternateScreen: false,
  mouse: false,
  bracketedPaste: false,
  kittyKeyboard: false,
  focusEvents: false,
  clears: 0,
};

const readsOf = (screen) => JSON.parse(screen.frame.split('\n').at(-1));

describeBothLanes('wire.mjs', (open) => {
  test('terminal follows the modes, and an app that restores them passes', async () => {
    const screen = await open({}, { on: allOn, off: allOff });
    expect(screen.terminal).toEqual({
      rawMode: true,
      alternateScreen: true,
      mouse: true,
      bracketedPaste: true,
      kittyKeyboard: true,
      focusEvents: true,
      clears: 0,
    });
    await screen.press('o');
    expect(screen.terminal).toEqual(plain);
    await screen.press('q');
    await screen.waitForExit();
    expect(screen.terminal).toEqual({ ...plain, rawMode: false });
    await screen.close();
  });

  test.each(['q', 'x'])('the modes that are left on by the exit after %s fail the test', async (key) => {
    const screen = await open({}, { on: allOn });
    await screen.press(key);
    await screen.waitForExit();
    await expect(screen.close()).rejects.toThrow(
      'close() failed: the app has exited and left the mouse on, the alternate screen on, bracketed paste on, focus events on, the kitty keyboard protocol on.',
    );
  });

  test('Ctrl+C is no excuse for a mode left on, but allow is, and a running app is not judged', async () => {
    const props = { on: '\x1b[?1000h' };
    const [dirty, waived, running] = [
      await open({}, props),
      await open({ allow: ['dirty-terminal'] }, props),
      await open({}, props),
    ];
    for (const screen of [dirty, waived]) await screen.press('ctrl+c').then(() => screen.waitForExit());
    await expect(dirty.close()).rejects.toThrow(/left the mouse on[^]*allow: \['dirty-terminal'\]/);
    await waived.close();
    await running.close();
  });

  test.each(['q', 'x'])(
    "a listener for the process's exit may restore the terminal after %s",
    async (key) => {
      const screen = await open({}, { on: allOn, offAtExit: allOff });
      await screen.press(key);
      await screen.waitForExit();
      expect(screen.terminal).toEqual({ ...plain, rawMode: false });
      await screen.close();
    },
  );

  test('write is one read, and a paste has CR for each line break', async () => {
    const screen = await open(wide, { on: '\x1b[?2004h' });
    for (const bytes of ['hi\r', '\x7fé', '\x1b[O', Uint8Array.of(0xff, 0x41)]) await screen.write(bytes);
    await screen.paste('a\nb\r\nc');
    expect(readsOf(screen)).toEqual(['hi\r', '\x7f\xc3\xa9', '\x1b[O', '\xffA', '\x1b[200~a\rb\rc\x1b[201~']);
    await expect(screen.write('')).rejects.toThrow('write() needs a string or a Uint8Array');
  });

  test('the mouse points at text or a cell, and failures list its steps', async () => {
    const screen = await open(wide, { on: '\x1b[?1000;1006h', label: '日本 Save No No' });
    await screen.click('Save');
    await screen.wheel('down');
    await screen.wheel('up', { x: 2, y: 3 });
    expect(readsOf(screen)).toEqual(['\x1b[<0;6;1M', '\x1b[<0;6;1m', '\x1b[<65;6;1M', '\x1b[<64;3;4M']);
    await expect(screen.click('No')).rejects.toThrow(
      /2 times. Pass more of it, or a cell: { x: 10, y: 0 }, { x: 13, y: 0 }[^]*Keys sent: click "Save", wheel down, wheel up at { x: 2, y: 3 }/,
    );
    await expect(screen.click('Open')).rejects.toThrow('no row of the viewport has that text');
    await expect(screen.click({ x: 0, y: 24 })).rejects.toThrow('outside the terminal');
    await expect(screen.click({ x: 0 })).rejects.toThrow('click() needs text or a cell');
    await expect(screen.wheel('left')).rejects.toThrow('wheel() needs "up" or "down"');
  });

  test('the oldest mouse encoding sends single bytes, and only while the mouse is on', async () => {
    const screen = await open(wide, { on: '\x1b[?1000h', off: '\x1b[?1000l' });
    await screen.click({ x: 200, y: 0 });
    expect(readsOf(screen)).toEqual(['\x1b[M \xe9!', '\x1b[M#\xe9!']);
    await expect(screen.click({ x: 223, y: 0 })).rejects.toThrow('reaches only the first 223 columns');
    await screen.press('o');
    await expect(screen.wheel('up')).rejects.toThrow('the app has not turned the mouse on');
  });

  test('keys follow the kitty protocol for as long as it is on', async () => {
    const screen = await open(wide, { on: '\x1b[>3u\x1b[?u', off: '\x1b[<u' });
    await screen.press('shift+enter');
    await screen.type('a\n');
    await screen.press('o', 'escape');
    await expect(screen.press('shift+enter')).rejects.toThrow(
      /^press\("shift\+enter"\) failed: a terminal has no code for "shift\+enter", and would lose the shift[^]*o, escape($|\n)/,
    );
    expect(readsOf(screen)).toEqual([
      '\x1b[?3u',
      '\x1b[13;2u',
      '\x1b[13;2:3u',
      'a',
      '\x1b[97;1:3u',
      '\r',
      '\x1b',
    ]);
  });
});

test.each([
  ['\x1b[2J\x1b[3J\x1b[H', 1],
  ['\x1b[H\x1b[2J\x1b[H\x1b[2J', 2],
  ['\x1b[1;1H\x1b[0J', 1],
  ['\x1bc', 1],
  ['\x1b[2;1H\x1b[J\x1b[3J', 0],
  ['\x1b[H\x1b[9A\x1b[1G\x1b[J', 0],
  ['\x1b[?1049h', 0],
])('%j counts as %i clears', async (on, clears) => {
  expect((await renderScreen(createElement(Wire, { on }))).terminal.clears).toBe(clears);
});

test.each([
  ['\x1b[?9h', ['\x1b[M "#']],
  ['\x1b[?1003;1015h', ['\x1b[32;2;3M', '\x1b[35;2;3M']],
  ['\x1b[?1000;1016h', ['\x1b[<0;15;50M', '\x1b[<0;15;50m']],
  ['\x1b[?1000;1006h\x1b[?1006l', ['\x1b[M "#', '\x1b[M#"#']],
])('a click after %j', async (on, reads) => {
  const screen = await renderScreen(createElement(Wire, { on }));
  await screen.click({ x: 1, y: 2 });
  expect(readsOf(screen)).toEqual(reads);
});

test('a storyboard has a panel for each write, click and turn of the wheel', async () => {
  const screen = await renderScreen(createElement(Wire, { on: '\x1b[?1000h', label: 'Save' }), {
    storyboard: true,
  });
  await screen.write('\x7fé');
  await screen.write(Uint8Array.of(0xc3, 0xa9));
  await screen.click('Save');
  await screen.wheel('up');
  expect(screen.storyboard.match(/(?<=━━ ).*(?= ━━)/g)).toEqual([
    'start',
    'write "\\u007fé"',
    'write <c3 a9>',
    'click "Save"',
    'wheel up',
  ]);
});

test('a snapshot fails if its app exits as it mounts, and leaves a mode on', () => {
  function Brief() {
    const { exit } = useApp();
    useEffect(() => exit(), [exit]);
    return createElement(Wire, { on: '\x1b[?1004h', label: 'bye' });
  }
  expect(() => renderSnapshot(createElement(Brief))).toThrow('left focus events on.');
  expect(renderSnapshot(createElement(Brief), { allow: ['dirty-terminal'] }).frame).toContain('bye');
});

describePty('a program that is not Node', () => {
  test.each([
    ['stty -icanon', 'left raw mode on.'],
    ['stty -echo', 'left echo off.'],
    [String.raw`printf '\033[?25l'`, 'left the cursor hidden.'],
  ])('fails the test if it ends after %s', async (command, message) => {
    const screen = await spawnScreen('sh', ['-c', `${command}; echo bye`]);
    await screen.waitForExit();
    await expect(screen.close()).rejects.toThrow(message);
  });

  test('has to restore the echo when Ctrl+C ends it, but cannot after SIGKILL', async () => {
    const start = () => spawnScreen('sh', ['-c', 'stty -echo; echo Password:; read secret; stty echo']);
    const [interrupted, killed, answered] = [await start(), await start(), await start()];
    await interrupted.press('ctrl+c');
    await killed.kill('SIGKILL');
    await answered.press('enter');
    await expect(interrupted.close()).rejects.toThrow('left echo off.');
    await killed.close();
    await answered.close();
  });
});
