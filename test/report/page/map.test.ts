import { describe, expect, test } from 'vitest';
import { galleryPage } from '../../../src/report/page/gallery.js';
import { reviewPage } from '../../../src/report/page/review.js';
import { root, runNode } from '../../project.js';
import { menus, outline, screen } from '../map/outlines.js';
import { change } from './changes.js';
import { hasChromium, useChromium } from './open-page.js';

const gallery = (...frames) =>
  galleryPage(frames.map((frame, at) => ({ file: 'a.snap', name: `app ${at}`, frame })));
const review = (expected, actual) => reviewPage([change('app', expected, actual)], '');
const changed = review(
  outline(
    screen('Menu', { Help: '?', Old: 'o' }),
    screen('Help', {}, { frame: 'Hello' }),
    screen('Old'),
    screen('Same'),
  ),
  outline(
    screen('Menu', { About: 'a', Help: '?, h' }),
    screen('About', { '(crash)': 'x' }, { findings: ['crash: no list'] }),
    screen('Help', {}, { frame: 'Hallo' }),
    screen('Same'),
  ),
);

test('the layout library is loaded only for a map', async () => {
  const code = `import { createRequire } from 'node:module';
    import { galleryPage } from './src/report/page/gallery.js';
    for (const frame of ${JSON.stringify(['a frame', outline(screen('A'))])}) {
      galleryPage([{ file: 'a', name: 'a', frame }]);
      console.log(Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes('dagre')));
    }`;
  expect((await runNode(['--import=tsx', '--input-type=module', '-e', code], { cwd: root })).output).toBe(
    'false\ntrue\n',
  );
});

test('the gallery counts maps apart from frames', () => {
  expect(gallery('a', 'b', outline(screen('A')))).toContain('<title>Gallery: 2 frames and 1 map</title>');
});

describe.runIf(hasChromium)('in Chromium', () => {
  const open = useChromium();
  const texts = (page, selector) => page.locator(selector).allTextContents();
  const isInView = (page, selector) =>
    page.locator(selector).evaluate((one) => {
      const [inner, outer] = [one, one.closest('.view')].map((each) => each.getBoundingClientRect());
      return (
        inner.top >= outer.top &&
        inner.bottom <= outer.bottom &&
        inner.left >= outer.left &&
        inner.right <= outer.right
      );
    });

  test('a changed map marks its screens and routes, and shows the difference in a frame', async () => {
    const page = await open(changed);
    expect(await texts(page, '.tag')).toEqual(['1 screen added, 1 screen removed, 2 screens changed']);
    const marked = (status) => texts(page, `.screen.${status} .name, .label.${status} text`);
    expect(await marked('added')).toEqual(['+ a', 'About']);
    expect(await marked('removed')).toEqual(['− o', 'Old']);
    expect(await marked('changed')).toEqual(['− ?', '+ ?, h', 'Menu', 'Help']);
    expect(await texts(page, '.faulty .fault')).toEqual(['+ x → (crash)', '+ ! crash: no list']);
    expect(await texts(page, '.listed b:visible')).toEqual(['Menu', 'About', 'Help', 'Old']);
    expect(await texts(page, '.pair text:visible')).toEqual(['Hello', 'Hallo']);
    expect(await page.locator('.actual .marks').getAttribute('d')).toBe('M23 14h9v19h-9z');

    await page.locator('.screen', { hasText: 'Same' }).click();
    expect(await texts(page, '.others text:visible')).toEqual(['Same text']);
  });

  test.for(['light', 'dark'])('its text has a contrast of 4.5 in the %s theme', async (colorScheme) => {
    const page = await open(changed, { colorScheme });
    const ratios = await page.locator('.screen > text, .label text').evaluateAll((elements) => {
      const luminance = (element) => {
        const { fill } = getComputedStyle(element);
        const channels = fill
          .match(/[\d.]+/g)
          .map((value) => (fill.startsWith('rgb') ? value / 255 : +value));
        return [0.2126, 0.7152, 0.0722].reduce(
          (sum, share, at) => sum + share * ((channels[at] + 0.055) / 1.055) ** 2.4,
          0.05,
        );
      };
      return elements.map((one) => luminance(one) / luminance(one.parentElement.querySelector('rect')));
    });
    expect(ratios).toHaveLength(15);
    expect(ratios.filter((ratio) => !(Math.max(ratio, 1 / ratio) >= 4.5))).toEqual([]);
  });

  test.for([2, 20, 60])('with %i screens, all text can be read and none collides', async (count) => {
    const page = await open(gallery(outline(...menus(count, 3))));
    const boxes = await page
      .locator('.view text')
      .evaluateAll((all) =>
        all
          .filter((one) => one.matches('.screen > text, .label text'))
          .map((one) => one.getBoundingClientRect().toJSON()),
      );
    const collides = (a, b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    expect(await page.locator('.screen').count()).toBe(count);
    expect(boxes.filter((a) => a.height < 9 || boxes.some((b) => collides(a, b)))).toEqual([]);
    expect(await isInView(page, '.screen[data-screen="0"]')).toBe(true);
  });

  test('the filter goes to the screen with its text, and so does a click on the whole map', async () => {
    const page = await open(gallery(outline(...menus(60, 3)), outline(...menus(2, 1))));
    const [sought, other] = [57, 20].map((at) => `#entry-1 .screen[data-screen="${at}"]`);
    expect(await isInView(page, sought)).toBe(false);
    await page.keyboard.type('/Word57x');
    expect(await texts(page, 'h2:visible, .match .name')).toEqual(['app 0', 'Menu 57']);
    expect(await isInView(page, sought)).toBe(true);
    await page.keyboard.press('Escape');
    expect(await page.locator('.match').count()).toBe(0);

    await page.getByRole('button', { name: 'Whole map' }).first().click();
    expect([await isInView(page, sought), await isInView(page, other)]).toEqual([true, true]);
    await page.locator(other).click();
    expect([await isInView(page, sought), await isInView(page, other)]).toEqual([false, true]);
  });

  test('what the graph cuts off is in the list, and a map past the limit is only a list', async () => {
    const log = screen('Log', {}, { frame: `${'row\n'.repeat(99)}needle` });
    const page = await open(gallery(outline(log), outline(...menus(151, 3))));
    expect(await page.locator('#entry-1 .screen').textContent()).toContain('… 77 more rows');
    expect(await texts(page, '#entry-2 .map > p, #entry-2 .view')).toEqual([
      'This map is shown as a list, since it has over 150 screens or 400 arrows.',
    ]);
    expect(await page.locator('#entry-2 .listed').count()).toBe(151);
    await page.keyboard.type('/needle');
    expect(await texts(page, '.match .name')).toEqual(['Log']);
  });

  test("the app's text stays text", async () => {
    const text = '</title></svg><img src=x onerror=alert(1)>"\'';
    const page = await open(
      review(
        undefined,
        outline(
          screen(text, { ['__proto__']: text, [`(${text})`]: text }, { findings: [text] }),
          screen('__proto__', { [text]: 'x' }),
        ),
      ),
    );
    expect(await page.locator('img, main [href], [onerror]').count()).toBe(0);
    expect(await texts(page, '.tag, .name')).toEqual(['new', text, '__proto__']);
  });
});
