import * as ink from 'ink';
import { renderScreen, renderSnapshot } from 'inkproof';
import stringWidth from 'string-width';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { inkIs } from './stack.js';
import AsyncEffect from '../screen/fixtures/cases/async-effect.js';
import Escape from '../screen/fixtures/cases/escape.js';
import ExitFrame from '../screen/fixtures/cases/exit-frame.js';
import FirstKey from '../screen/fixtures/cases/first-key.js';
import ForceColor from '../screen/fixtures/cases/force-color.js';
import Hyperlink from '../screen/fixtures/cases/hyperlink.js';
import LeadingSpace from '../screen/fixtures/cases/leading-space.js';
import Paste from '../screen/fixtures/cases/paste.js';
import Resize from '../screen/fixtures/cases/resize.js';
import Size from '../screen/fixtures/cases/size.js';
import SpinnerClock from '../screen/fixtures/cases/spinner-clock.js';
import StaticLog from '../screen/fixtures/cases/static.js';
import Suspending from '../screen/fixtures/cases/suspense.js';
import Symbols from '../screen/fixtures/cases/symbols.js';
import TempPath from '../screen/fixtures/cases/temp-path.js';
import Throws from '../screen/fixtures/cases/throws.js';
import TimerPoison from '../screen/fixtures/cases/timer-poison.js';
import TooTall from '../screen/fixtures/cases/too-tall.js';
import TwoKeys from '../screen/fixtures/cases/two-keys.js';
import WideChars from '../screen/fixtures/cases/wide-chars.js';

afterEach(() => vi.useRealTimers());

describe.each(['real', 'fake'])('with %s timers in the test', (timers) => {
  const open = (element, options?) => {
    if (timers === 'fake') vi.useFakeTimers();
    return renderScreen(element, options);
  };

  test('an effect and a file-system call finish', async () => {
    expect((await open(<AsyncEffect />)).frame).toBe('mounted: yes, disk: read');
  });

  test('Escape arrives alone, and does not merge with the next key', async () => {
    const screen = await open(<Escape />);
    await screen.press('escape');
    expect(screen.frame).toBe('keys: escape');
    await screen.press('escape', 'q', 'alt+q');
    expect(screen.frame).toBe('keys: escape,escape,q,meta+q');
  });

  test('the first key lands', async () => {
    const screen = await open(<FirstKey />);
    await screen.press('x');
    expect(screen.frame).toBe('got: x');
  });

  test('Down, Down, Enter picks the third item', async () => {
    const screen = await open(<TwoKeys />);
    await screen.press('down', 'down', 'enter');
    expect(screen.frame).toBe('cursor: plum, picked: plum');
  });

  test('Suspense resolves', async () => {
    const screen = await open(<Suspending />);
    expect(screen.frame).toBe('loading');
    await screen.waitFor('hello');
    expect(screen.frame).toBe('hello Ada');
  });

  test('a spinner shows its first glyph at the fixed time', async () => {
    expect((await open(<SpinnerClock />)).frame).toBe('⠋ working since 00:00:00');
    expect(renderSnapshot(<SpinnerClock />).frame).toBe('⠋ working since 00:00:00');
  });

  test('the last frame survives a clean exit', async () => {
    const screen = await open(<ExitFrame />);
    await screen.press('enter');
    expect(await screen.waitForExit()).toEqual({ exitCode: 0, signal: null, error: undefined });
    expect(screen.frame).toBe('saved, bye');
  });
});

test('exit(error) is told from a clean exit', async () => {
  const screen = await renderScreen(<ExitFrame fail />);
  await screen.press('enter');
  expect(await screen.waitForExit()).toEqual({ exitCode: 1, signal: null, error: new Error('disk full') });
  expect(screen.frame).toBe('saved, bye');
});

test('an Escape under fake timers does not poison the next screen', async () => {
  vi.useFakeTimers();
  const first = await renderScreen(<TimerPoison />);
  await first.press('escape');
  vi.useRealTimers();
  await first.close();
  expect((await renderScreen(<TimerPoison />)).frame).toBe('effect ran');
});

test('colour is kept in full', () => {
  expect(renderSnapshot(<ForceColor />)).toMatchObject({
    frame: 'status: ok',
    styled: '┃ status: ok\n┆         ^^ bold #ff8800',
  });
});

// Before version 6.2, Ink itself drops a link that ends in ST, and mismeasures emoji sequences.
test.skipIf(inkIs('<6.2'))('links show their text, and their targets in styled', () => {
  const { frame, styled } = renderSnapshot(<Hyperlink />);
  expect(frame).toBe('see docs\nsee guide now');
  expect(styled.split('\n')).toEqual([
    '┃ see docs',
    '┆     ^^^^ link=https://example.com/docs',
    '┃ see guide now',
    '┆     ^^^^^ link=https://example.com/guide',
  ]);
});

test('leading spaces are kept', () => {
  expect(renderSnapshot(<LeadingSpace />).frame).toBe('    Title');
});

test('a paste is bracketed only if the app asked', async () => {
  const screen = await renderScreen(<Paste />);
  await screen.paste('one\ntwo');
  expect(screen.frame).toBe(
    'usePaste' in ink ? 'events: ["paste:one\\rtwo"]' : 'events: ["input:one\\rtwo"]',
  );
});

test('a resize leaves one box', async () => {
  const screen = await renderScreen(<Resize />, { columns: 100 });
  expect(screen.frame).toContain('wide 100');
  await screen.resize(40);
  expect(screen.frame).toBe(`┌${'─'.repeat(38)}┐\n│narrow 40${' '.repeat(29)}│\n└${'─'.repeat(38)}┘`);
});

test('stdout has the real size', () => {
  expect(renderSnapshot(<Size />, { columns: 40, rows: 10 }).frame).toBe(
    `┌${'─'.repeat(38)}┐\n│40x10${' '.repeat(33)}│\n└${'─'.repeat(38)}┘`,
  );
});

test('<Static> rows stay above the live area until a clear', async () => {
  const screen = await renderScreen(<StaticLog />);
  await screen.press('n', 'n');
  expect(screen.frame).toBe('step 1\nstep 2\nlive 2');
  await screen.press('c');
  expect(screen.frame).toBe('live 0');
  await screen.press('n');
  expect(screen.frame).toBe('step 1\nlive 1');
});

test('symbols are the Unicode ones', () => {
  expect(renderSnapshot(<Symbols />).frame).toBe('✔ ❯ ◉');
});

test.each(['/tmp/a1', '/var/folders/zz/q8r7s6t5u4v3w2x1/T/a1'])('%s is redacted before layout', (dir) => {
  expect(renderSnapshot(<TempPath dir={dir} />, { paths: { DIR: dir } }).frame.split('\n')).toEqual([
    '┌──────────────────────────────────┐',
    '│wrote <DIR>/app.json              │',
    '└──────────────────────────────────┘',
  ]);
});

test.each(['render', 'effect'] as const)('an error in %s is thrown', async (when) => {
  expect(() => renderSnapshot(<Throws when={when} />)).toThrow(new Error('profile is missing'));
  await expect(renderScreen(<Throws when={when} />)).rejects.toThrow(new Error('profile is missing'));
});

test('a screen that is too tall loses its title and does not fit', () => {
  const result = renderSnapshot(<TooTall />);
  expect(result.frame.split('\n')).toHaveLength(31);
  expect(result.viewport.split('\n')[0]).toBe('row 7');
  expect(() => expect(result).toFit()).toThrow(
    /\^ │ TITLE[^]*\^ │ row 6\n {2}│ row 7[^]*7 rows have scrolled off the top/,
  );
  expect(renderSnapshot(<TooTall />, { rows: 32 })).toFit();
});

test.runIf(inkIs('>=6.2'))('wide characters keep the border in column 14', () => {
  const { frame, styled } = renderSnapshot(<WideChars />);
  expect(frame.split('\n').map((row) => stringWidth(row))).toEqual(Array(12).fill(14));
  for (const text of ['日本語', '⚠️ warn', '👩‍💻 dev', '🇯🇵 flag', '1️⃣ key', 'e\u0301 acute', 'กำลัง', 'नमस्ते'])
    expect(frame).toContain(text);
  expect(styled).toBe(frame.replace(/^/gm, '┃ '));
  expect(renderSnapshot(<WideChars />, { columns: 14 })).toFit();
});
