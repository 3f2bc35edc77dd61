import { describe, expect, test } from 'vitest';
import { galleryPage } from '../../../src/report/page/gallery.js';
import { reviewPage } from '../../../src/report/page/review.js';
import { change, log, storyboard } from './changes.js';
import { hasChromium, inSight, shown, useChromium } from './open-page.js';

const upload = (count) => `Uploaded ${count} files\nin 10 seconds\n${log(40, 8)}`;
const uploads = Array.from({ length: 200 }, (_, at) =>
  change(`upload #${at}`, 'Uploaded no files', upload(at)),
);

const pages = {
  review: (frames) =>
    reviewPage(
      frames.map((frame, at) => change(`card ${at}`, frame.replace('!', '?'), frame)),
      '',
    ),
  gallery: (frames) =>
    galleryPage(frames.map((frame, at) => ({ file: 'a.snap', name: `card ${at}`, frame }))),
};

describe.runIf(hasChromium)('in Chromium', () => {
  const open = useChromium();
  const names = (page) => page.locator('article:not([hidden]) h2').allTextContents();
  const filter = (page, text) => page.locator('#filter').fill(text);

  test('a phrase keeps only the cards that hold it, and words of the name may stand around it', async () => {
    const page = await open(reviewPage(uploads, ''));
    await page.keyboard.type('/Uploaded 10 files');
    expect(await names(page)).toEqual(['upload #10']);
    await filter(page, 'Uploaded seconds');
    expect(await names(page)).toEqual([]);
    await filter(page, '#199 in 10 seconds');
    expect(await names(page)).toEqual(['upload #199']);
    await filter(page, '"#199 in 10 seconds"');
    expect(await names(page)).toEqual([]);
  });

  describe.each(['review', 'gallery'])('on the %s page', (kind) => {
    test('a phrase is found across styles, borders and rows, and is marked on its cells', async () => {
      const page = await open(
        pages[kind](['┃ ✔ 完了 (a+b)  now !\n┆         ^ red', '│ one two │\n│ three ! │', 'onetwo !']),
      );
      await filter(page, '✔ 完了 (A+b) now');
      expect(await names(page)).toEqual(['card 0']);
      const cells = await page
        .locator('#entry-1 .terminal')
        .last()
        .locator('.found')
        .evaluateAll((all) => all.map((one) => [one.getAttribute('x') / 9, one.getAttribute('width') / 9]));
      expect(cells).toEqual([
        [0, 1],
        [2, 2],
        [4, 2],
        [7, 1],
        [8, 1],
        [9, 3],
        [14, 3],
      ]);
      await filter(page, 'one two three');
      expect(await names(page)).toEqual(['card 1']);
      await filter(page, 'card 2');
      expect([await shown(page, '.found'), await page.locator('rect.found').count()]).toEqual([
        ['card 2'],
        0,
      ]);
    });

    test('the step, the fold and the columns that hold the text are brought into view, until Escape', async () => {
      const steps = storyboard(
        ['start', 'first !'],
        ['go', 'second'],
        ['end', `!\n${log(200, 90, { 70: 'needle' })}`],
      );
      const page = await open(pages[kind](['other !', steps, `!\n${log(200, 90, { 70: 'thimble' })}`]));
      await page.keyboard.type('/needle\n');
      expect(await shown(page, '.steps :is(.match, [aria-pressed=true])')).toEqual(['3 end']);
      expect(await inSight(page, '.found')).toEqual([true]);
      await page.keyboard.type('/thimble\n');
      expect(new Set(await inSight(page, '.found'))).toEqual(new Set([true]));

      await page.keyboard.press('Escape');
      expect(await page.locator('#filter').inputValue()).toBe('');
      expect(await names(page)).toHaveLength(3);
      expect(await page.locator('.found, .match, .folded:not([hidden])').count()).toBe(0);
      expect(await inSight(page, '#entry-3 h2')).toEqual([true]);
    });

    test('in a narrow window, the key brings the filter into view', async () => {
      const page = await open(pages[kind](Array(30).fill(upload('!'))), {
        viewport: { width: 600, height: 700 },
      });
      await page.evaluate(() => scrollTo(0, 3000));
      await page.keyboard.press('/');
      expect(await inSight(page, '#filter:focus')).toEqual([true]);
    });
  });

  test('a match in a folded difference, or in the middle of a long value, is opened', async () => {
    const findings = Array.from({ length: 120 }, (_, line) => ({
      rule: 'diff/event-added',
      line,
      seen: line === 110 ? `${'a '.repeat(900)}the needle${' b'.repeat(900)}` : '1',
    }));
    const page = await open(reviewPage([{ ...change('stream'), golden: 'a.ndjson', findings }], ''));
    await page.keyboard.type('/the needle\n');
    expect([await shown(page, '.found'), await inSight(page, '.found')]).toEqual([['the needle'], [true]]);
  });

  test.for([1400, 600])(
    'after a long scroll in a window of %i pixels, keys act on the card in view',
    async (width) => {
      const page = await open(reviewPage(uploads, ''), {
        viewport: { width, height: 800 },
        permissions: ['clipboard-read', 'clipboard-write'],
      });
      // The key comes before any scroll event, and only the edge of the card above is left in view.
      await page.evaluate(() => {
        document.querySelector('#entry-151').scrollIntoView();
        scrollBy(0, -60);
        document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'c', bubbles: true }));
      });
      await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe('accept upload #150');

      await page.mouse.move(width / 2, 400);
      await page.mouse.wheel(0, -20_000);
      await page.locator('#entry-151:not([aria-current])').waitFor({ state: 'attached' });
      const offCentre = (card) => Math.abs(card.getBoundingClientRect().top + card.offsetHeight / 2 - 400);
      await expect.poll(() => page.locator('article[aria-current]').evaluate(offCentre)).toBeLessThan(400);
    },
  );
});
