import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { frameToSvg } from 'inkproof/report';
import { expect, test } from 'vitest';
import { drawPictures } from '../../../scripts/pictures/frames.js';
import { root } from '../../project.js';

const texts = (svg) =>
  Array.from(svg.matchAll(/<text x="([\d.]+)".*?>(.*?)<\/text>/g), ([, x, text]) => [Number(x), text]);

test('each piece of text is pinned to its column, and a wide character is centred on two', () => {
  expect(texts(frameToSvg('│ 日👩‍💻 a b  c'))).toEqual([
    [27, '日'],
    [45, '👩‍💻'],
    [63, 'a b'],
    [108, 'c'],
  ]);
});

test('box drawing and blocks are shapes that meet at the edges of their cells', () => {
  expect(frameToSvg('│──▚\n│')).toContain(
    'd="M4 0h1v19h-1zM9 9h18v1h-18zM27 0h4.5v9.5h-4.5zM31.5 9.5h4.5v9.5h-4.5zM4 19h1v19h-1z"',
  );
});

test('styles become paint, and a link is only a tooltip', () => {
  const svg = frameToSvg({
    styled: '┃ a b c d\n┆ ^ bold ansi256(208)\n┆   ^ inverse\n┆     ^ hidden\n┆       ^ link=javascript:x',
  });
  expect(svg).toContain('fill="#ff8700" font-weight="bold">a<');
  expect(svg).toContain('fill="#12151b">b<');
  expect(svg).not.toContain('>c<');
  expect(svg).toContain('<title>javascript:x</title>');
  expect(svg).not.toContain('href');
});

test('only a colour that can hardly be read gives way to another', () => {
  const fills = (style, theme) =>
    /<text[^>]* fill="(.*?)"/.exec(frameToSvg(`┃ a\n┆ ^ ${style}`, { theme }))[1];
  expect([fills('red', 'dark'), fills('white', 'dark'), fills('red', 'light')]).toEqual([
    '#f87a76',
    '#c3c9d3',
    '#c4262e',
  ]);
  expect([fills('whiteBright', 'light'), fills('white bg:red', 'dark')]).toEqual(['#737373', '#313235']);
  expect(fills('red bg:red', 'dark')).toBe('#f87a76');
});

test('a frame that only looks like a storyboard is drawn whole', () => {
  expect(frameToSvg('━━ A ━━\nabc\n━━ B ━━\ndef')).toContain('>abc<');
});

test('markup and control characters stay text', () => {
  expect(texts(frameToSvg('<a&"\x1b'))).toEqual([
    [0, '&lt;a&amp;&quot;'],
    [40.5, '␛'],
  ]);
});

test('a storyboard is drawn step under step, and a saved file as the frame itself', () => {
  expect(texts(frameToSvg('━━ up ━━\n┃ a\n┆ ^ red')).map(([, text]) => text)).toEqual(['up', 'a']);
  expect(frameToSvg('\ufeff┃ a\r\n┆ ^ red\r\n')).toBe(frameToSvg('┃ a\n┆ ^ red'));
});

test('options set the width and theme, and a wrong one is named', () => {
  expect(frameToSvg('a', { columns: 10, theme: 'light' })).toContain(
    '<rect width="118" height="47" rx="8" fill="#fcfcfd"/>',
  );
  expect(() => frameToSvg('a', { colums: 1 })).toThrow('unknown option "colums". Did you mean "columns"?');
  expect(() => frameToSvg('a', { theme: 'blue' })).toThrow('theme is "dark" or "light", not "blue".');
  expect(() => frameToSvg('a', { columns: 0 })).toThrow('columns is a whole number from 1, not 0.');
  expect(() => frameToSvg('a'.repeat(4_000_001))).toThrow('draws at most 4 million characters');
  expect(() => frameToSvg(undefined)).toThrow('frameToSvg needs a frame');
});

test("the README's picture shows today's output", () => {
  const pictures = drawPictures();
  expect(Object.keys(pictures)).toEqual(['finding.svg']);
  for (const [name, svg] of Object.entries(pictures)) {
    const stored = readFileSync(join(root, 'docs/images', name), 'utf8');
    expect(svg, 'Draw them again with: npx tsx scripts/pictures.ts').toBe(stored);
  }
});
