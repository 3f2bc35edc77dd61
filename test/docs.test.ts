import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, inkproofBin, root } from './project.js';

// Each page makes one project. Its `file=` blocks are written and its `sh run` blocks are run, in the page's order.
// A block that says `sh run fails` must exit 1, and an `output` block must be part of what the last one printed.
// Then the page's types and tests are checked.
const pages = ['README.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md'))
  .map((page) => {
    const fences = readFileSync(join(root, page), 'utf8').matchAll(/^(`{3,})(\w*)(.*)\n([^]*?)^\1$/gm);
    const blocks = Array.from(fences, ([, , language, info, text]) => ({
      language,
      text,
      file: /\bfile=(\S+)/.exec(info)?.[1],
      runs: /^ run\b/.test(info),
      fails: info === ' run fails',
      isOutput: info === ' output',
    }));
    return [page, blocks] as const;
  });

// A page's git commands must not reach this checkout, or depend on the user's settings.
const gitVariables = {
  GIT_CEILING_DIRECTORIES: join(root, '.scratch'),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'Docs',
  GIT_COMMITTER_NAME: 'Docs',
  EMAIL: 'docs@example.com',
};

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
    const run = (script, fails = false) => {
      const { status, stdout, stderr } = project.runSync(`set -e\n${script}`, {
        PATH,
        HOME: process.env.HOME,
        ...gitVariables,
      });
      expect(status, `${script}\n${stdout}${stderr}`).toBe(fails ? 1 : 0);
      return stdout + stderr;
    };

    let printed = '';
    for (const { file, runs, fails, isOutput, text } of blocks) {
      if (file) project.write({ [file]: text }, 0o755);
      if (runs) printed = run(text, fails);
      if (isOutput) expect(printed).toContain(text);
    }
    if (blocks.some(({ file }) => /\.tsx?$/.test(file ?? ''))) run('tsc');
    if (blocks.some(({ file }) => /\.test\.tsx?$/.test(file ?? ''))) run('vitest run');
  },
);
