import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rmSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { findStoredFrames } from '../../src/report/stored/frames.js';
import { launchChromium } from './chromium.js';
import { wizardFrames, wizardStreams } from './frames.js';

const root = join(import.meta.dirname, '../..');

/** A screenshot of the page that a real vitest run writes. It depends on the host's fonts, so no test compares it. */
export async function photographReviewPage(): Promise<Buffer> {
  const [intro, picker] = await wizardFrames();
  const { before, after } = await wizardStreams();
  const tests = (welcome: string, choice: string, stream: string): Test[] => [
    ['Intro.snap.test.tsx', 'welcomes the user', welcome, 'toMatchSnapshot()'],
    ['Picker.snap.test.tsx', 'highlights the first framework', choice, 'toMatchSnapshot()'],
    ['agent.test.ts', 'reports each file', stream, "toMatchNdjson('goldens/run.ndjson')"],
  ];
  return photograph(
    tests(intro, picker, before),
    tests(intro.replace('Three answers', 'A few answers'), picker.replaceAll('blue', 'magenta'), after),
  );
}

/** The same for the example wizard's outline, as if the wizard had just got its check of the name. */
export function photographMap(): Promise<Buffer> {
  const { frame } = findStoredFrames([join(root, '__snapshots__/examples/wizard/test/explore.test.tsx.snap')])
    .frames[0]!;
  const earlier = frame
    .replace(/\n\n━━ Use lowercase[^]*/, '')
    .replace(/\n.*→ Use lowercase.*/, '')
    .replace('Vanilla', 'Svelte')
    .replace('enter → Pick', 'enter, space → Pick');
  const tests = (outline: string): Test[] => [
    ['explore.test.tsx', 'no key breaks the wizard', outline, 'toMatchSnapshot()'],
  ];
  return photograph(tests(earlier), tests(frame), 1240);
}

type Test = [file: string, name: string, value: string, matcher: string];

async function photograph(stored: Test[], changed: Test[], height = 1040): Promise<Buffer> {
  const project = join(root, '.scratch/pictures');
  const run = (tests: Test[]): void => {
    for (const [file, name, value, matcher] of tests)
      writeFileSync(
        join(project, 'src', file),
        `import { expect, test } from 'vitest';\ntest('${name}', () => expect(${JSON.stringify(value)}).${matcher});`,
      );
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
  run(stored);
  run(changed);

  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height }, colorScheme: 'dark' });
    await page.goto(pathToFileURL(join(project, '.inkproof/review.html')).href);
    return await page.screenshot();
  } finally {
    await browser.close();
    rmSync(project, { recursive: true });
  }
}
