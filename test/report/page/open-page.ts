import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, beforeEach, onTestFinished, expect } from 'vitest';
import { findChromium, launchChromium } from '../../../scripts/pictures/chromium.js';
import { isCi } from '../../../src/host/environment.js';
import { createFolder } from '../../project.js';

/** CI must have it, so that these tests are never skipped there. */
export const hasChromium = Boolean(findChromium()) || isCi();

/** The texts of the elements that are not hidden. */
export const shown = (page, selector) => page.locator(`${selector}:visible`).allTextContents();

/** For each element that is not hidden, whether it is whole within the window, and within its pane if it has one. */
export const inSight = (page, selector) =>
  page.locator(`${selector}:visible`).evaluateAll((elements) =>
    elements.map((one) => {
      const box = one.getBoundingClientRect();
      const pane = (one.closest('.terminal') ?? document.body).getBoundingClientRect();
      return box.left >= pane.left && box.right <= pane.right && box.top >= 0 && box.bottom <= innerHeight;
    }),
  );

/** Keeps Chromium running for the calling suite, and gives a function that opens a page in it. */
export function useChromium() {
  let browser;
  let project;
  beforeEach(() => void (project = createFolder()));
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(async () => {
    await browser?.close();
  });

  /** The test fails if the page logs anything, throws, opens a dialog or asks for another file. */
  return async function open(text, { name = 'page.html', ...options } = {}) {
    project.write({ [name]: text });
    const url = pathToFileURL(project.path(name)).href;
    const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
    const surprises = [];
    for (const event of ['console', 'pageerror', 'dialog'])
      page.on(event, (one) => surprises.push(one.text?.() ?? one));
    page.on('request', (request) => request.url() !== url && surprises.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(surprises).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}
