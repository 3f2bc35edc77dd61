import { Text, useStdin, useStdout } from 'ink';
import { createSnapshotKit, renderScreen, renderSnapshot } from 'inkproof';
import { assertReadable } from 'inkproof/assert';
import { spawnScreen } from 'inkproof/process';
import { describePty } from 'inkproof/vitest';
import { useEffect, useState } from 'react';
import { describe, expect, test } from 'vitest';

const shot = (theme, props, text = 'text') => renderSnapshot(<Text {...props}>{text}</Text>, { theme });
const hues = ['red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'gray'];

describe.each(['dark', 'light'] as const)('on a %s terminal', (theme) => {
  test.each([
    { dimColor: true },
    { inverse: true },
    ...hues.flatMap((color) => [{ color }, { color, dimColor: true }, { color, inverse: true }]),
    ...['red', 'green', 'blue', 'magenta'].map((backgroundColor) => ({ color: 'white', backgroundColor })),
    ...['green', 'yellow', 'cyan', 'white'].map((backgroundColor) => ({ color: 'black', backgroundColor })),
    { color: '#808080' },
    { color: 'ansi256(244)' },
  ])('%j is readable', (props) => {
    expect(shot(theme, props)).toBeReadable();
  });

  test.each([
    { color: 'blue', backgroundColor: 'blue' },
    { color: 'white', backgroundColor: 'yellowBright' },
    { color: '#777777', backgroundColor: '#888888' },
    { color: '#777777', backgroundColor: '#888888', inverse: true },
  ])('%j is not', (props) => {
    expect(shot(theme, props)).not.toBeReadable();
  });

  test('spaces, lines, bars, emoji and hidden text are not there to be read', () => {
    const faint = { color: '#808080', backgroundColor: '#808080' };
    expect(shot(theme, faint, ' ─╮█▀░ 🎉 \x1b[8msecret\x1b[28m')).toBeReadable();
  });
});

test.each([
  ['light', { color: 'white' }],
  ['light', { color: 'whiteBright' }],
  ['light', { color: 'yellowBright' }],
  ['light', { color: '#f9e2af' }],
  ['light', { color: 'ansi256(252)' }],
  ['light', { backgroundColor: '#1e1e2e' }],
  ['dark', { color: 'black' }],
  ['dark', { color: '#333333' }],
  ['dark', { color: '#555555', dimColor: true }],
  ['dark', { backgroundColor: '#eeeeee' }],
])('only a %s terminal makes %j unreadable', (theme, props) => {
  expect(shot(theme, props)).not.toBeReadable();
  expect(shot(theme === 'dark' ? 'light' : 'dark', props)).toBeReadable();
});

test('the message marks the cells, and gives the colours and the contrast', () => {
  const result = renderSnapshot(
    <Text>
      日本{' '}
      <Text bold color="#eeeeee">
        pale hint
      </Text>
    </Text>,
    { theme: 'light', columns: 16 },
  );
  const message = [
    'The screen has text that is too faint to read on a light terminal.',
    '',
    '  ┌─ 16×24 ──────────',
    '  │ 日本 pale hint',
    '  ┆      ^^^^ ^^^^',
    '  └──────────────────',
    '',
    'Row 1: "pale hint" is #eeeeee, which has a contrast of 1.1 and needs 2.5.',
  ].join('\n');
  expect(() => expect(result).toBeReadable()).toThrow(message);
  expect(() => assertReadable(result)).toThrow(message);
  expect(() => expect(result.frame).not.toBeReadable()).toThrow('toBeReadable needs a screen');
});

test('the theme is dark unless a call or its kit says otherwise, and no other word is taken', async () => {
  const white = <Text color="white">text</Text>;
  expect(await renderScreen(white)).toBeReadable();
  expect(await createSnapshotKit({ theme: 'light' }).renderScreen(white)).not.toBeReadable();
  const refusal = 'theme must be "dark" or "light", not "white".';
  expect(() => shot('white', {})).toThrow(refusal);
  await expect(spawnScreen('node', [], { theme: 'white' as never })).rejects.toThrow(refusal);
});

const queries = '\x1b]10;?;?\x07\x1b]11;?\x1b\\\x1b]4;1;?\x07\x1b[?996n';
const answers = [
  [
    'dark',
    ']10;rgb:ffff/ffff/ffff ]11;rgb:0000/0000/0000 ]11;rgb:0000/0000/0000 ]4;1;rgb:cdcd/0000/0000 [?997;1n',
  ],
  [
    'light',
    ']10;rgb:0000/0000/0000 ]11;rgb:ffff/ffff/ffff ]11;rgb:ffff/ffff/ffff ]4;1;rgb:cdcd/0000/0000 [?997;2n',
  ],
] as const;
const spell = (bytes: string) => bytes.replaceAll('\x1b\\', ' ').replaceAll('\x1b', '');

test.each(answers)('in process, a %s terminal answers queries about its colours', async (theme, expected) => {
  function Asking() {
    const [{ stdin }, { stdout }] = [useStdin(), useStdout()];
    const [heard, setHeard] = useState('');
    useEffect(() => {
      stdin.on('data', (bytes) => setHeard((all) => all + String(bytes)));
      stdout.write(queries);
    }, [stdin, stdout]);
    return <Text>{spell(heard)}</Text>;
  }
  expect((await renderScreen(<Asking />, { theme, columns: 120 })).frame).toBe(expected);
});

describePty('on a terminal', () => {
  test.each(answers)('a %s one answers queries about its colours', async (theme, expected) => {
    const code = `
      let heard = '';
      process.stdin.setRawMode(true).on('data', (bytes) => {
        if ((heard += bytes).endsWith('n')) console.log((${String(spell)})(heard)), process.exit();
      });
      process.stdout.write(${JSON.stringify(queries)});`;
    const screen = await spawnScreen('node', ['-e', code], { theme, columns: 120 });
    await screen.waitForExit();
    expect(screen.frame).toBe(expected);
  });

  test.each(['dark', 'light'] as const)('white text is judged by the %s theme', async (theme) => {
    const screen = await spawnScreen('node', ['-p', '"\\x1b[97mwhite\\x1b[0m"'], { theme });
    await screen.waitForExit();
    if (theme === 'dark') expect(screen).toBeReadable();
    else expect(() => expect(screen).toBeReadable()).toThrow('"white" is whiteBright');
  });
});
