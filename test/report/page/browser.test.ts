import { frameToSvg } from 'inkproof/report';
import { describe, expect, test } from 'vitest';
import { galleryPage } from '../../../src/report/page/gallery.js';
import { reviewPage } from '../../../src/report/page/review.js';
import { change } from './changes.js';
import { hasChromium, shown, useChromium } from './open-page.js';

const board = (last) => `━━ start ━━\nsame\n\n━━ press up ━━\n${last}\n\n━━ press enter ━━\ndone`;
const finding = {
  severity: 'error',
  rule: 'diff/field-changed',
  line: 2,
  event: 'result',
  path: 'data.note',
  message: 'data.note "old file" → "new file"',
  expected: '"old file"',
  seen: '"new file"',
};
const changes = [
  change('greeting', 'Hello there', 'Hallo there'),
  change('flow', board('React'), board(' React')),
  { file: 'b.test.ts', name: 'stream', accept: 'accept stream', golden: 'run.ndjson', findings: [finding] },
];

describe.runIf(hasChromium)('in Chromium', () => {
  const open = useChromium();
  const current = (page) => page.locator('article[aria-current] h2').textContent();

  test('pictures stand side by side with the changed cell marked, until they are overlaid', async () => {
    const page = await open(reviewPage(changes, 'accept all'));
    const lefts = async () =>
      Promise.all(
        ['.expected', '.actual'].map(
          async (side) => (await page.locator(`#entry-1 ${side} svg`).boundingBox()).x,
        ),
      );
    expect(await page.locator('#entry-1 .actual .marks').getAttribute('d')).toBe('M23 14h9v19h-9z');
    expect(new Set(await lefts()).size).toBe(2);
    await page.keyboard.press('o');
    expect(new Set(await lefts()).size).toBe(1);
    await page.getByRole('slider').fill('20');
    expect(
      await page.locator('#entry-1 .actual .terminal').evaluate((one) => getComputedStyle(one).opacity),
    ).toBe('0.2');
    await page.keyboard.press('m');
    expect(await page.locator('.marks:visible').count()).toBe(0);
    expect(await page.locator('#entry-3 mark').allTextContents()).toEqual(['old', 'new']);
  });

  test('keys move through entries and steps, filter, and copy the command', async () => {
    const page = await open(reviewPage(changes, 'accept all'), {
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await page.keyboard.press('j');
    expect(await current(page)).toBe('flow');
    expect(await shown(page, '#entry-2 text')).toEqual(['React', 'React']);
    await page.keyboard.press('ArrowRight');
    expect(await shown(page, '#entry-2 text')).toEqual(['done']);
    await page.keyboard.press('k');
    expect(await current(page)).toBe('greeting');

    await page.keyboard.type('/Note stream');
    expect(await shown(page, 'h2')).toEqual(['stream']);
    expect(await page.getByRole('status').textContent()).toBe('1 of 3 shown');
    await page.keyboard.press('Enter');
    await page.keyboard.press('c');
    await page.getByText('Copied').waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('accept stream');
    await page.keyboard.type('/nowhere');
    expect(await shown(page, '#nothing')).toEqual(['Nothing matches the filter.']);
    await page.keyboard.press('Escape');
    expect(await shown(page, 'h2')).toEqual(['greeting', 'flow', 'stream']);
    await page.getByRole('link', { name: 'flow' }).click();
    await page.locator('#entry-2[aria-current]').waitFor();
  });

  test.for([
    ['light', 'rgb(255, 255, 255)', 'rgb(0, 0, 0)'],
    ['dark', 'rgb(0, 0, 0)', 'rgb(255, 255, 255)'],
  ])(
    'the %s theme follows the system, has a contrast of 4.5, and gives way to the key',
    async ([colorScheme, own, other]) => {
      const page = await open(reviewPage(changes, 'accept all'), { colorScheme });
      const background = () =>
        page
          .locator('.terminal')
          .first()
          .evaluate((one) => getComputedStyle(one).backgroundColor);
      expect(await background()).toBe(own);
      const faint = await page.locator('body :not(script, svg, svg *)').evaluateAll((elements) => {
        const luminance = (color) =>
          color
            .match(/[\d.]+/g)
            .slice(0, 3)
            .reduce(
              (sum, value, at) => sum + [0.2126, 0.7152, 0.0722][at] * ((value / 255 + 0.055) / 1.055) ** 2.4,
              0.05,
            );
        const behind = (one) =>
          getComputedStyle(one).backgroundColor.startsWith('rgb(')
            ? getComputedStyle(one).backgroundColor
            : behind(one.parentElement);
        return elements
          .filter(
            (one) =>
              one.textContent &&
              Math.abs(Math.log(luminance(getComputedStyle(one).color) / luminance(behind(one)))) <
                Math.log(4.5),
          )
          .map((one) => one.outerHTML);
      });
      expect(faint).toEqual([]);
      await page.keyboard.press('t');
      expect(await background()).toBe(other);
    },
  );

  test("the app's text stays text wherever it stands, and no link is live", async () => {
    const text = '</title></svg></script><img src=x onerror=alert(1)>"\'';
    const frame = `━━ ${text} ━━\n┃ ${text}\n┆ ^^^ link=javascript:alert(1)\n┆    ^ link=${JSON.stringify(text)}`;
    const findings = [{ ...finding, event: text, path: text, expected: text, seen: `${text}!` }];
    const named = { file: text, name: text, accept: text };
    for (const html of [
      reviewPage(
        [
          { ...change(text, `━━ ${text} ━━\n${text}`, frame), ...named },
          {
            ...named,
            note: text,
            parts: [text, ''].map((title) => ({ title, expected: text, actual: `${text}!`, isFrame: false })),
          },
          { ...named, golden: text, findings },
        ],
        text,
      ),
      galleryPage([{ ...named, frame }]),
    ]) {
      const page = await open(html);
      expect(await page.locator('img, main [href], body script + *, [onerror]').count()).toBe(0);
      expect(await page.locator('h2').first().textContent()).toBe(text);
      expect(await page.locator('svg title').allTextContents()).toEqual(['javascript:alert(1)', text]);
    }
  });

  test('the last of 500 failures can be found and reached', async () => {
    const frame = (word) =>
      Array.from({ length: 20 }, (_, row) => `│ Row ${row} ${row === 9 ? word : ''}`).join('\n');
    const page = await open(
      reviewPage(
        Array.from({ length: 500 }, (_, at) => change(`screen ${at}`, frame('old'), frame(`new${at}`))),
        'all',
      ),
    );
    await page.locator('[href="#entry-499"]').click();
    await page.keyboard.press('j');
    expect(await current(page)).toBe('screen 499');
    await page.waitForFunction(
      () => document.querySelector('#entry-500').getBoundingClientRect().top < innerHeight,
    );
    await page.keyboard.type('/new321');
    expect(await page.locator('article:not([hidden]) h2').allTextContents()).toEqual(['screen 321']);
  });

  test('an SVG opens as a document, and what follows wide characters is aligned', async () => {
    const page = await open(frameToSvg('日本語  X\nabcdef  X\n👩‍💻⚠️é\x07  X', { title: '<&\0' }), {
      name: 'frame.svg',
    });
    const lefts = await page.evaluate(() =>
      [...document.querySelectorAll('text')]
        .filter((one) => one.textContent === 'X')
        .map((one) => one.getStartPositionOfChar(0).x),
    );
    expect(lefts).toEqual([72, 72, 72]);
  });
});
