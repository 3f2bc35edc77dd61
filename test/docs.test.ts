import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from './project.js';

// Each page's `file=` blocks make one project. Its `sh run` blocks run there, then its types and tests are checked.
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
  ([page, blocks]) => {
    const project = join(root, '.scratch', 'docs', basename(page, '.md'));
    rmSync(project, { recursive: true, force: true });
    const write = (file, text) => {
      mkdirSync(dirname(join(project, file)), { recursive: true });
      writeFileSync(join(project, file), text, { mode: 0o755 });
    };
    const run = (script) => {
      const PATH = [
        join(project, 'node_modules/.bin'),
        join(root, 'node_modules/.bin'),
        process.env.PATH,
      ].join(delimiter);
      const env = { PATH, HOME: process.env.HOME, NO_COLOR: '1' };
      const { status, stdout, stderr } = spawnSync('bash', ['-e', '-c', script], {
        cwd: project,
        env,
        encoding: 'utf8',
      });
      expect(status, `${script}\n${stdout}${stderr}`).toBe(0);
    };

    write('package.json', '{ "type": "module" }');
    write(
      'node_modules/.bin/inkproof',
      `#!/bin/sh\nexec node ${JSON.stringify(join(root, 'dist/cli/main.js'))} "$@"\n`,
    );
    write(
      'vitest.config.ts',
      "import { inkproof } from 'inkproof/plugin';\nexport default { plugins: [inkproof()] };\n",
    );
    write(
      'tsconfig.json',
      JSON.stringify({ extends: join(root, 'tsconfig.json'), include: ['.'], exclude: [] }),
    );
    for (const { file, text } of blocks) if (file) write(file, text);

    for (const { runs, text } of blocks) if (runs) run(text);
    if (blocks.some(({ file }) => /\.tsx?$/.test(file ?? ''))) run('tsc');
    if (blocks.some(({ file }) => /\.test\.tsx?$/.test(file ?? ''))) run('vitest run');
    rmSync(project, { recursive: true });
  },
);
