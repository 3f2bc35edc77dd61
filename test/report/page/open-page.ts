import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, beforeEach, onTestFinished, expect } from 'vitest';
import { launchChromium } from '../../../scripts/pictures/chromium.js';
import { createFolder } from '../../project.js';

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
