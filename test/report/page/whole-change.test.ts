import { describe, expect, test } from 'vitest';
import { reviewPage, summarize } from '../../../src/report/page/review.js';
import { contrastOf } from '../../../src/screen/color/contrast.js';
import { colorNames } from '../../../src/screen/formats/styled.js';
import { outline, screen } from '../map/outlines.js';
import { change, log, part, storyboard } from './changes.js';
import { hasChromium, inSight, shown, useChromium } from './open-page.js';

const ofParts = (...parts) => ({ ...change('object'), parts });

test('a change with no frame is counted as a snapshot', () => {
  const values = part('', '1', '2', false);
  const map = part('app', outline(screen('A')), undefined);
  expect(summarize([ofParts(values), ofParts(part('a', 'x', 'y'), values), ofParts(map)])).toBe(
    '1 frame, 1 map and 1 snapshot',
  );
});

describe.runIf(hasChromium)('in Chromium', () => {
  const open = useChromium();
  const review = (one, options) => open(reviewPage([one], ''), options);
  const scrolls = (page) =>
    page.locator('.terminal:visible').evaluateAll((all) => all.map((one) => one.scrollLeft));

  test('every changed part is shown at once, and values are plain text', async () => {
    const page = await review({
      ...ofParts(
        part('wide', 'Hello', 'Hallo'),
        part('same', 'Still', 'Still'),
        part('old', 'Gone', undefined),
        part('', '━━ a ━━\n┃ 0', '━━ a ━━\n┃ 12', false),
      ),
      accept: undefined,
      note: 'This test stopped.',
    });
    expect(await shown(page, 'h3')).toEqual(['wide', 'old', 'Values']);
    expect(await shown(page, 'text')).toEqual(['Hello', 'Hallo', 'Gone']);
    expect(await shown(page, 'td')).toEqual(['━━ a ━━', '━━ a ━━', '┃ 0', '┃ 12']);
    expect(await shown(page, 'mark')).toEqual(['0', '12']);
    expect(await shown(page, ':is(.note, .absent, .command)')).toEqual([
      'This frame is gone.',
      'This test stopped.',
    ]);
    await page.getByText('1 part with the same content').click();
    expect(await shown(page, 'details text')).toEqual(['Still']);
  });

  test("a frame that is inserted in an array is the array's only change", async () => {
    const page = await review(
      ofParts(part('[0]', 'a', 'new'), part('[1]', 'b', 'a'), part('[2]', undefined, 'b')),
    );
    expect(await shown(page, ':is(h3, .tag, text)')).toEqual(['1 of 3 parts', '[0]', 'new', 'new']);
  });

  test('a storyboard opens at its inserted step, and calls nothing unchanged that differs', async () => {
    const before = storyboard(['start', 'a'], ['down', 'b'], ['down', 'c']);
    const after = storyboard(['open', 'a'], ['down', 'new'], ['down', 'b'], ['down', 'c']);
    const page = await open(
      reviewPage(
        [change('steps', before, after), change('endings', before.replaceAll('\n', '\r\n'), before)],
        '',
      ),
    );
    expect(await shown(page, '#entry-1 :is(.tag, .steps button, text)')).toEqual([
      '1 step added, 1 renamed',
      '1 start → open renamed',
      '2 down added',
      '3 down',
      '4 down',
      'new',
    ]);
    await page.keyboard.press('ArrowLeft');
    expect(await shown(page, 'figcaption')).toEqual([
      'The same frame under a new title',
      'The same cells, stored differently',
    ]);
  });

  test.for([
    [120, 1400],
    [200, 1400],
    [200, 600],
  ])('a tall frame of %i columns opens at its change in a window of %i pixels', async ([columns, width]) => {
    const page = await review(change('wide', log(columns, 55), log(columns, 55, { 52: 'failed' })), {
      viewport: { width, height: 800 },
    });
    expect(await inSight(page, '.marks')).toEqual([true, true]);
    await page.keyboard.press('o');
    expect(await inSight(page, '.marks')).toEqual([true, true]);
  });

  test('so does a later step, and a card that is far down the page', async () => {
    const steps = (word) => storyboard(['a', word], ['b', log(200, 20, { 3: word })]);
    const page = await open(
      reviewPage(
        Array.from({ length: 40 }, (_, at) =>
          change(`${at}`, log(200, 20), log(200, 20, { 3: 'failed' })),
        ).concat(change('steps', steps('old'), steps('newer'))),
        '',
      ),
    );
    await page.locator('#entry-30').evaluate((one) => one.scrollIntoView());
    await expect.poll(() => inSight(page, '#entry-30 .marks')).toEqual([true, true]);
    await page.getByRole('link', { name: 'steps' }).click();
    await page.keyboard.press('ArrowRight');
    expect(await inSight(page, '#entry-41 .marks')).toEqual([true, true]);
  });

  test('the panes scroll as one, overlaid too, and point to a change that is out of view', async () => {
    const page = await review(change('wide', `a\n${log(200, 3)}`, `b\n${log(200, 3, { 1: 'failed' })}`));
    expect([await scrolls(page), await shown(page, '.further button')]).toEqual([[0, 0], ['Change →']]);
    await page.getByRole('button', { name: 'Change →' }).click();
    expect(await shown(page, '.further button')).toEqual(['← Change']);
    await page.locator('.expected .terminal').evaluate((one) => (one.scrollLeft = 300));
    await expect.poll(() => scrolls(page)).toEqual([300, 300]);
    await page.keyboard.press('o');
    await page.locator('.actual .terminal').hover();
    await page.mouse.wheel(100, 0);
    await expect.poll(() => scrolls(page)).toEqual([100, 100]);
  });

  test('the overlay has each row on its counterpart and one side on top, which a key flips', async () => {
    const page = await review(change('rows', 'top\nend', 'top\nnew\nend'));
    await page.keyboard.press('o');
    const [below, above] = await Promise.all(
      ['.expected', '.actual'].map((side) => page.locator(`${side} text`, { hasText: 'end' }).boundingBox()),
    );
    expect(above).toEqual(below);
    const opacity = () => page.locator('.actual .terminal').evaluate((one) => getComputedStyle(one).opacity);
    expect(await opacity()).toBe('0.85');
    await page.keyboard.press('f');
    expect(await opacity()).toBe('0');
    await page.keyboard.press('f');
    expect(await opacity()).toBe('1');
  });

  test('the rows that a tall frame folds open in both panes', async () => {
    const page = await review(change('tall', log(40, 100), log(40, 100, { 50: 'failed' })));
    expect(await shown(page, 'text')).toHaveLength(2 * 9);
    await page.getByRole('button', { name: 'Show 46 unchanged rows' }).first().click();
    await page.getByRole('button', { name: 'Show 45 unchanged rows' }).last().click();
    expect(await shown(page, 'text')).toHaveLength(2 * 100);
  });

  test('every change of style is spelled out', async () => {
    const rows = (color) => Array(25).fill(`┃ a\n┆ ^ ${color}`).join('\n');
    const page = await review(change('styles', rows('red'), rows('blue')));
    expect((await shown(page, 'pre'))[0].split('\n').at(-1)).toBe('row 25, column 1, "a": red → blue');
  });

  test("all of a golden's differences, and all of a long value, can be reached", async () => {
    const long = (word) => JSON.stringify(`${'start '.repeat(500)}${word}${' middle'.repeat(500)} ${word}`);
    const findings = Array.from({ length: 250 }, (_, at) => ({
      rule: 'diff/field-changed',
      line: at + 1,
      path: `field${at}`,
      message: at === 1 ? 'field1 1 → 2 (another ID than the expected one)' : '',
      expected: at === 0 ? long('old') : '1',
      seen: at === 0 ? long('newer') : '2',
    }));
    const page = await review({
      file: 'a.test.ts',
      name: 'stream',
      accept: 'accept',
      golden: 'a.ndjson',
      findings,
    });
    const value = page.locator('td.actual').first();
    expect(await value.locator('mark:visible').allTextContents()).toEqual(['newer', 'newer']);
    expect((await value.innerText()).length).toBeLessThan(700);
    for (let count = 0; count < 2; count++) await value.getByRole('button').first().click();
    expect(await value.innerText()).toBe(long('newer'));
    expect(await shown(page, 'td i')).toEqual(['field1 1 → 2 (another ID than the expected one)']);

    await page.getByRole('button', { name: 'Show 150 more differences' }).click();
    expect(await shown(page, 'td.actual')).toHaveLength(250);
  });

  test.for(['light', 'dark'])(
    'text of any colour can be read on any other in the %s theme',
    async (colorScheme) => {
      const styles = ['', ...colorNames, '#ffffff', '#000000'].flatMap((color) =>
        ['', ...colorNames]
          .filter((paper) => paper !== color)
          .map((paper) => `${color} ${paper && `bg:${paper}`}`.trim()),
      );
      const page = await review(
        change('colours', undefined, styles.map((style) => `┃ a\n┆ ^ ${style}`).join('\n')),
        { colorScheme },
      );
      const pairs = await page.locator('.terminal').evaluate((pane) =>
        Array.from(pane.querySelectorAll('text'), (text) => {
          const point = new DOMPoint(4, Number(text.getAttribute('y')));
          const paper = [...pane.querySelectorAll('g path')].find((path) => path.isPointInFill(point));
          return [
            getComputedStyle(text).fill,
            paper ? getComputedStyle(paper).fill : getComputedStyle(pane).backgroundColor,
          ];
        }),
      );
      const contrast = (pair) => contrastOf(...pair.map((color) => color.match(/\d+/g).map(Number)));
      expect(pairs).toHaveLength(styles.length);
      expect(styles.filter((_, at) => contrast(pairs[at]) < 4.5)).toEqual([]);
      expect(pairs[styles.indexOf('whiteBright bg:red')]).toEqual(['rgb(238, 238, 236)', 'rgb(204, 0, 0)']);
    },
  );
});
