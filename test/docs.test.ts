import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, inkproofBin, root } from './project.js';

// Each page makes one project. Its `file=` blocks are written and its `sh run` blocks are run, in the page's order.
// Then its types and tests are checked.
const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md'))
  .map((page) => {
    const fences = readFileSync(join(root, page), 'utf8').matchAll(/^(`{3,})(\w*)(.*)\n([^]*?)^\1$/gm);
    const blocks = Array.from(fences, ([, , language, info, text]) => ({
      language,
      text,
      file: /\bfile=(\S+)/.exec(info)?.[1],
      runs: /^ run\b/.test(info),
    }));
    return [page, blocks] as const;
  });

test('every TypeScript block names its file, so that it is checked', () => {
  const unchecked = pages.flatMap(([page, blocks]) =>
    blocks
      .filter(({ language, file }) => /^tsx?$/.test(language) && !file)
      .map(({ text }) => `${page}: ${text}`),
  );
  expect(unchecked).toEqual([]);
});

test.for(pages.filter(([, blocks]) => blocks.some(({ file, runs }) => file || runs)))(
  'the examples in %s work',
  ([, blocks]) => {
    const project = createProject({
      'tsconfig.json': JSON.stringify({ extends: join(root, 'tsconfig.json'), include: ['.'], exclude: [] }),
    });
    // The examples call `npx inkproof`, which needs a file to run.
    const command = `#!/bin/sh\nexec node ${JSON.stringify(inkproofBin)} "$@"\n`;
    project.write({ 'node_modules/.bin/inkproof': command }, 0o755);
    const PATH = [project.path('node_modules/.bin'), join(root, 'node_modules/.bin'), process.env.PATH].join(
      delimiter,
    );
    const run = (script) => {
      const { status, stdout, stderr } = project.runSync(`set -e\n${script}`, {
        PATH,
        HOME: process.env.HOME,
      });
      expect(status, `${script}\n${stdout}${stderr}`).toBe(0);
    };

    for (const { file, runs, text } of blocks) {
      if (file) project.write({ [file]: text }, 0o755);
      if (runs) run(text);
    }
    if (blocks.some(({ file }) => /\.tsx?$/.test(file ?? ''))) run('tsc');
    if (blocks.some(({ file }) => /\.test\.tsx?$/.test(file ?? ''))) run('vitest run');
  },
);
