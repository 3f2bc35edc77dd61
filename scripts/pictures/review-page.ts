import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rmSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { launchChromium } from './chromium.js';
import { wizardFrames, wizardStreams } from './frames.js';

const root = join(import.meta.dirname, '../..');

/** A screenshot of the page that a real vitest run writes. It depends on the host's fonts, so no test compares it. */
export async function photographReviewPage(): Promise<Buffer> {
  const [intro, picker] = await wizardFrames();
  const { before, after } = await wizardStreams();
  const project = join(root, '.scratch/pictures');
  const run = (welcome: string, choice: string, stream: string): void => {
    const test = (file: string, name: string, value: string, matcher: string): void =>
      writeFileSync(
        join(project, 'src', file),
        `import { expect, test } from 'vitest';\ntest('${name}', () => expect(${JSON.stringify(value)}).${matcher});`,
      );
    test('Intro.snap.test.tsx', 'welcomes the user', welcome, 'toMatchSnapshot()');
    test('Picker.snap.test.tsx', 'highlights the first framework', choice, 'toMatchSnapshot()');
    test('agent.test.ts', 'reports each file', stream, "toMatchNdjson('goldens/run.ndjson')");
    spawnSync(process.execPath, [join(root, 'node_modules/vitest/vitest.mjs'), 'run'], {
      cwd: project,
      env: {},
    });
  };
  rmSync(project, { recursive: true, force: true });
  writeFileSync(
    join(project, 'vitest.config.mjs'),
    "import { inkproof } from 'inkproof/plugin';\nexport default { plugins: [inkproof()] };",
  );
  run(intro, picker, before);
  run(intro.replace('Three answers', 'A few answers'), picker.replaceAll('blue', 'magenta'), after);

  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 1040 }, colorScheme: 'dark' });
    await page.goto(pathToFileURL(join(project, '.inkproof/review.html')).href);
    return await page.screenshot();
  } finally {
    await browser.close();
    rmSync(project, { recursive: true });
  }
}
