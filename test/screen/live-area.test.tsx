import { renderScreen, renderSnapshot } from 'inkproof';
import { spawnScreen } from 'inkproof/process';
import { describePty } from 'inkproof/vitest';
import { useState } from 'react';
import { describe, expect, test } from 'vitest';
import { misfitOf } from '../ink/layout/messages.js';
import { inkIs } from '../ink/stack.js';
import { root } from '../project.js';
import Tall from './fixtures/tall.mjs';

const wipesWhenFull = !inkIs('>=7');
const WIPE = 'repaints it by wiping the screen and the scrollback';

function AfterOutput({ output, start }) {
  useState(() => process.stdout.write(output));
  return <Tall start={start} />;
}

const inProcess = (start: number, output = 'earlier\n', options = {}) =>
  renderScreen(<AfterOutput output={output} start={start} />, options);

async function onPty(start: number, output = 'earlier\n') {
  const code = `
    import { render } from 'ink';
    import { createElement } from 'react';
    import Tall from './test/screen/fixtures/tall.mjs';
    process.stdout.write(${JSON.stringify(output)});
    render(createElement(Tall, { start: ${start} }));`;
  const screen = await spawnScreen('node', ['--input-type=module', '-e', code], { cwd: root });
  await screen.waitFor('0 keys');
  return screen;
}

function holdsIn(open: typeof onPty | typeof inProcess) {
  test('an area one row short of the terminal fits, whatever has scrolled above it', async () => {
    const screen = await open(23);
    expect(screen).toFit();
    await screen.press('a', '4');
    await screen.waitFor('2 keys');
    // Ink 6.0 to 6.6 leave no sign on a terminal of where <Static> rows end, until they paint again.
    if (open !== onPty || inkIs('<6 || >=6.7')) expect(screen).toFit();
    await screen.press('a');
    await screen.waitFor('3 keys');
    expect(screen.overflow.above).toBe(0);
    await screen.press('q');
    await screen.waitForExit();
    expect(screen).toFit();
  });

  test('an area as tall as the terminal fails if this Ink wipes the scrollback for it', async () => {
    const screen = await open(24);
    expect(misfitOf(screen).includes(WIPE)).toBe(wipesWhenFull);
    await screen.press('a', 'b');
    await screen.waitFor('2 keys');
    expect(misfitOf(screen).includes(WIPE)).toBe(wipesWhenFull);
    if (!wipesWhenFull) expect(screen).toFit();
    if (open === onPty) expect(screen.frame.includes('earlier')).toBe(!wipesWhenFull);
    await screen.press('q');
    await screen.waitForExit();
    expect(misfitOf(screen).includes(WIPE)).toBe(!inkIs('>=8'));
  });

  test('an area that grows past the terminal fails on every Ink, and fits again when it has shrunk', async () => {
    const screen = await open(22);
    await screen.press('+');
    await screen.waitFor('1 keys');
    expect(misfitOf(screen)).toMatch(/[34] rows have scrolled off the top/);
    expect(misfitOf(screen).includes(WIPE)).toBe(!inkIs('>=8'));
    await screen.press('-', 'a');
    await screen.waitFor('3 keys');
    expect(screen).toFit();
  });

  // These Inks end a full frame with a line break, which really scrolls its top row away.
  test.skipIf(inkIs('>=6 <6.7'))('the alternate screen has no scrollback to wipe', async () => {
    const screen = await open(24, '\x1b[?1049h');
    await screen.press('a', 'b');
    await screen.waitFor('2 keys');
    expect(screen).toFit();
  });

  test('an area that is too tall for the alternate screen fails', async () => {
    const screen = await open(22, '\x1b[?1049h');
    await screen.press('+');
    await screen.waitFor(({ frame }) => !frame.includes('0 keys'));
    expect(misfitOf(screen)).toMatch(/[34] rows have scrolled off the top/);
  });

  test('an app that clears the terminal as it starts fits', async () => {
    expect(await open(23, '\x1b[2J\x1b[3J\x1b[H')).toFit();
  });
}

describe('in process', () => holdsIn(inProcess));

describe("in process, with Ink's real renderer", () =>
  holdsIn((start, output) => inProcess(start, output, { ink: {} })));

describePty('on a terminal', () => {
  holdsIn(onPty);

  test('a program that never repaints has no history, so all that has scrolled counts', async () => {
    const screen = await spawnScreen('node', ['-e', 'console.log("row\\n".repeat(29) + "end")'], {
      cwd: root,
    });
    await screen.waitForExit();
    expect(misfitOf(screen)).toMatch(/7 rows have scrolled off the top\.\n\nAs it is, it would fit 80×31\.$/);
  });
});

test.runIf(wipesWhenFull)('a snapshot as tall as the terminal says what to do', () => {
  expect(misfitOf(renderSnapshot(<Tall start={24} />))).toContain(
    'The live area fills the terminal, so this version of Ink repaints it by wiping the screen and the scrollback. ' +
      'Keep it under 24 rows, or use the alternate screen.\n\nAs it is, it would fit 80×25.',
  );
});

test('in debug mode Ink only appends, and so wipes nothing', () => {
  expect(misfitOf(renderSnapshot(<Tall start={24} />, { ink: { debug: true } }))).not.toContain(WIPE);
});
