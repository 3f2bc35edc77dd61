import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { hasVitest } from '../project.js';

const checkout = join(import.meta.dirname, '../..');

/** A throwaway project with the plugin, which lasts until the test ends. Each test file gets vitest's names, and `NEW`. */
export function createProject(files, projects?: unknown[]) {
  const own = hasVitest(3.2) ? { projects } : {};
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'review-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const write = (file, text) => {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    const head = "import { describe, expect, test } from 'vitest'; const { NEW } = process.env;\n";
    writeFileSync(join(root, file), (file.endsWith('.test.js') ? head : '') + text);
  };
  write('package.json', '{ "type": "module" }');
  write(
    'vitest.config.js',
    `import { inkproof } from 'inkproof/plugin';
    export default { plugins: [inkproof()], test: { ...${JSON.stringify(own)}, server: { deps: { external: [/dist/] } } } };`,
  );
  if (projects && !own.projects) write('vitest.workspace.js', `export default ${JSON.stringify(projects)};`);
  for (const [file, text] of Object.entries(files)) write(file, text);
  mkdirSync(join(root, 'node_modules/.bin'), { recursive: true });
  symlinkSync(checkout, join(root, 'node_modules/inkproof'));
  symlinkSync(join(checkout, 'node_modules/vitest'), join(root, 'node_modules/vitest'));
  symlinkSync('../vitest/vitest.mjs', join(root, 'node_modules/.bin/vitest'));

  const PATH = [join(root, 'node_modules/.bin'), dirname(process.execPath), process.env.PATH].join(delimiter);
  const start = (command, env = {}) => {
    const inkproof = `inkproof() { node node_modules/inkproof/dist/cli/main.js "$@"; }`;
    const child = spawn('sh', ['-c', `${inkproof}; ${command}`], {
      cwd: root,
      env: { PATH, HOME: root, NO_COLOR: '1', ...env },
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    return { child, output };
  };
  const read = (file) => readFileSync(join(root, file), 'utf8');
  return {
    root,
    write,
    read,
    start,
    has: (file) => existsSync(join(root, file)),
    async run(command, env = {}) {
      const { child, output } = start(command, env);
      const [status] = await once(child, 'close');
      return { status, ...output };
    },
    /** The text of each match's first group in the review page. */
    onPage(pattern) {
      const entities = { amp: '&', lt: '<', gt: '>', quot: '"' };
      return Array.from(read('.inkproof/review.html').matchAll(pattern), ([, text]) =>
        text.replaceAll(/&(\w+);/g, (_, name) => entities[name]),
      );
    },
  };
}
