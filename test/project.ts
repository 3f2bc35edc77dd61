import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const root = join(import.meta.dirname, '..');
export const vitestBin = join(root, 'node_modules/vitest/vitest.mjs');
const [major, minor] = JSON.parse(
  readFileSync(join(root, 'node_modules/vitest/package.json'), 'utf8'),
).version.split('.');
/** Whether the checkout's vitest is at least this version, for a case that needs one of its later features. */
export const hasVitest = (version: number) => Number(`${major}.${minor}`) >= version;
export const pluginConfig = (test = {}) =>
  `import { inkproof } from 'inkproof/plugin';\nexport default { plugins: [inkproof()], test: ${JSON.stringify(test)} };\n`;

/** Runs Node with none of this run's variables, so that the child is a user's own run. */
export async function runNode(args, { cwd = root, env = {} } = {}) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, NO_COLOR: '1', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { status, stdout, stderr, output: stdout + stderr };
}

/** A throwaway project with the plugin. It is inside this checkout, whose packages it resolves. */
export function createProject(files) {
  mkdirSync(join(root, '.scratch'), { recursive: true });
  const folder = mkdtempSync(join(root, '.scratch', 'project-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const write = (more) => {
    for (const [name, content] of Object.entries<string>(more)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
  };
  write({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': '{ "compilerOptions": { "jsx": "react-jsx" } }',
    'vitest.config.ts': pluginConfig(),
    ...files,
  });
  return {
    folder,
    write,
    read: (name) => readFileSync(join(folder, name), 'utf8'),
    has: (name) => existsSync(join(folder, name)),
    /** Runs vitest, and gives each test's failures by its title. A test that passes has none. */
    async results(args: string[] = [], env = {}) {
      const reporters = ['--reporter=default', '--reporter=json', '--outputFile.json=results.json'];
      const run = await this.vitest([...reporters, ...args], env);
      if (!this.has('results.json')) throw new Error(run.output);
      const tests = JSON.parse(this.read('results.json')).testResults.flatMap(
        (file) => file.assertionResults,
      );
      const failed = tests.filter(({ status }) => status === 'failed');
      const failures = Object.fromEntries(failed.map((one) => [one.title, one.failureMessages.join('\n')]));
      return { ...run, failures, passed: tests.filter(({ status }) => status === 'passed').length };
    },
    vitest: (args: string[] = [], env = {}) => runNode([vitestBin, 'run', ...args], { cwd: folder, env }),
  };
}
