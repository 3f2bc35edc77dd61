import { describe, expect, test } from 'vitest';
import { createProject } from '../../project.js';
import { hasChromium, inSight, shown, useChromium } from '../../report/page/open-page.js';
import { NEW, PAGE } from './page.js';

const SCREENS = `import { join } from 'node:path';
import { Box, Text, useInput } from 'ink';
import { renderScreen, renderSnapshot } from 'inkproof';
import { useState } from 'react';
import { describe, expect, test } from 'vitest';

const { NEW } = process.env;
const word = NEW ? 'failed' : 'done';
const frameOf = (text) => renderSnapshot(<Text>{text}</Text>).frame;

function Counter() {
  const [count, setCount] = useState(0);
  useInput((input) => input === '+' && setCount(count + 1));
  return <Text>Count {count}</Text>;
}

describe('upload', () => {
  test('object', () => {
    expect({ files: NEW ? 3 : 2, log: frameOf('"a",\\n' + word), title: frameOf('Upload') }).toMatchSnapshot();
  });
  test('steps', async () => {
    const screen = await renderScreen(<Counter />, { storyboard: true });
    for (const key of NEW ? ['+', 'x', '+', '+'] : ['+', '+', '+']) await screen.press(key);
    expect(screen.storyboard).toMatchSnapshot();
  });
  test('wide', async () => {
    const row = <Box justifyContent="space-between"><Text>deploy</Text><Text>{word}</Text></Box>;
    await expect(renderSnapshot(row, { columns: 200 }).frame).toMatchFileSnapshot(join('frames', 'wide.txt'));
  });
});`;

describe.runIf(hasChromium)('in Chromium, after a real run', () => {
  const open = useChromium();

  test('the page shows each change, and the command that it copies stores just that one', async () => {
    const project = createProject({ 'a.test.tsx': SCREENS });
    expect((await project.vitest()).status).toBe(0);
    await project.vitest([], NEW);
    const page = await open(project.read(PAGE), { permissions: ['clipboard-read', 'clipboard-write'] });

    expect(await shown(page, 'h2')).toEqual(['upload > object', 'upload > steps', 'upload > wide']);
    expect(await shown(page, '#entry-1 :is(text, mark)')).toEqual([
      '"a",',
      'done',
      '"a",',
      'failed',
      '2',
      '3',
    ]);
    expect(await shown(page, '#entry-2 .steps button:has(em)')).toEqual(['3 press x added']);
    await page.keyboard.type('jj');
    await expect.poll(() => inSight(page, '#entry-3 .marks')).toEqual([true, true]);

    await page.keyboard.press('c');
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    const command = await page.evaluate(() => navigator.clipboard.readText());
    expect((await project.run(command.replace('npx ', ''))).stdout).toBe(
      'Stored 1 change in frames/wide.txt.\n',
    );
    expect(await shown(await open(project.read(PAGE)), 'h2')).toEqual(['upload > object', 'upload > steps']);
  });

  test('the gallery shows each stored frame under its whole name', async () => {
    const project = createProject({ 'a.test.tsx': SCREENS });
    await project.vitest();
    await project.run('inkproof gallery');
    const page = await open(project.read('.inkproof/gallery.html'));

    expect(await shown(page, 'h2')).toEqual([
      'upload > object › log',
      'upload > object › title',
      'upload > steps',
      'upload > wide › wide.txt',
    ]);
    await page.keyboard.type('/Count 2\n');
    expect(await shown(page, 'text')).toEqual(['Count 2']);
  });
});
