import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { frameToSvg } from 'inkproof/report';
import { launchChromium } from '../../scripts/pictures/chromium.js';
import { reviewPage } from '../../src/report/page/review.js';
import type { Row } from '../row.js';

const dist = join(import.meta.dirname, '../../dist');

export const rows: Row[] = [
  ...[50, 500].map((count): Row => ({
    name: `review: write the page for ${count} failures`,
    prepare(scratch) {
      const write = pageWriter(count);
      return { ours: () => writeFileSync(join(scratch, 'review.html'), write()) };
    },
  })),
  {
    name: 'review: open 500 failures in Chromium and filter them',
    async prepare(scratch) {
      const file = join(scratch, 'review.html');
      writeFileSync(file, pageWriter(500)());
      const browser = await launchChromium();
      const page = await browser.newPage();
      return {
        async ours() {
          await page.goto(pathToFileURL(file).href);
          await page.keyboard.type('/499');
        },
        close: () => browser.close(),
      };
    },
  },
  ...[100, 1000].map((count): Row => ({
    name: `gallery: ${count.toLocaleString('en')} frames`,
    floor: 'inkproof --version',
    prepare(scratch) {
      for (let at = 0; at < count; at++) {
        const entry = `exports[\`screen ${at} 1\`] = \`\n"${styledFrame(at, 24)}"\n\`;\n\n`;
        writeFileSync(join(scratch, `${Math.floor(at / 5)}.test.tsx.snap`), entry, { flag: 'a' });
      }
      const command = [process.execPath, join(dist, 'cli/main.js')];
      return {
        ours: { argv: [...command, 'gallery'], cwd: scratch },
        floor: { argv: [...command, '--version'] },
      };
    },
  })),
  ...[24, 1000].map((height): Row => ({
    name: `pictures: a styled frame of ${height.toLocaleString('en')} rows to SVG`,
    prepare() {
      const frame = styledFrame(1, height);
      return { ours: () => frameToSvg(frame) };
    },
  })),
];

function pageWriter(count: number): () => string {
  const changes = Array.from({ length: count }, (_, at) => ({
    file: `src/Screen${Math.floor(at / 5)}.snap.test.tsx`,
    name: `screen ${at}`,
    accept: `npx inkproof accept ${at}`,
    parts: [
      {
        title: '',
        expected: styledFrame(at, 24),
        actual: styledFrame(at, 24).replace('Created', 'Updated'),
        isFrame: true,
      },
    ],
  }));
  return () => reviewPage(changes, 'npx inkproof accept all');
}

/** A bordered log of 80 columns, with three styles in each row. */
function styledFrame(seed: number, height: number): string {
  const edge = (left: string, right: string): string =>
    `┃ ${left}${'─'.repeat(78)}${right}\n┆ ${'^'.repeat(80)} cyan`;
  const rows = Array.from({ length: height - 2 }, (_, row) => {
    const text = `✔ Created src/module-${seed}/part-${row}.ts in ${(seed * 31 + row * 7) % 900} ms`;
    return `┃ │ ${text.padEnd(77)}│\n┆ ^${' '.repeat(78)}^ cyan\n┆   ^ green\n┆     ^^^^^^^ bold`;
  });
  return [edge('╭', '╮'), ...rows, edge('╰', '╯')].join('\n');
}
