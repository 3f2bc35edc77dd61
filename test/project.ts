import { spawn, spawnSync } from 'node:child_process';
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
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const root = join(import.meta.dirname, '..');
export const vitestBin = join(root, 'node_modules/vitest/vitest.mjs');
export const inkproofBin = join(root, 'dist/cli/main.js');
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

/** Runs the built command with these arguments. */
export function runInkproof(args: string[], options: { cwd?: string; input?: string } = {}) {
  const env = { PATH: process.env.PATH, NO_COLOR: '1' };
  return spawnSync(process.execPath, [inkproofBin, ...args], { ...options, env, encoding: 'utf8' });
}

/**
 * A folder with these files, which is removed when the test ends. Its scripts run in Bash with none of
 * this run's variables, and with the folder as their HOME. There, `inkproof` is the built command.
 */
export function createFolder(files = {}, parent = tmpdir()) {
  mkdirSync(parent, { recursive: true });
  const folder = realpathSync(mkdtempSync(join(parent, 'project-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name: string) => join(folder, name);
  const place = (name: string) => (mkdirSync(dirname(path(name)), { recursive: true }), path(name));
  const write = (more, mode?: number) => {
    for (const [name, content] of Object.entries<string>(more)) writeFileSync(place(name), content, { mode });
  };
  write(files);

  const bash = (script) => ['--norc', '-c', `inkproof() { node "$BUILT_COMMAND" "$@"; }\n${script}`];
  const PATH = [path('node_modules/.bin'), dirname(process.execPath), process.env.PATH].join(delimiter);
  const settings = (env) => ({
    cwd: folder,
    env: { PATH, HOME: folder, NO_COLOR: '1', BUILT_COMMAND: inkproofBin, ...env },
  });
  /** Starts a script. `output` grows as the script prints. */
  const start = (script: string, env = {}) => {
    const child = spawn('bash', bash(script), settings(env));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (chunk) => (output[name] += chunk));
    return { child, output };
  };
  return {
    folder,
    path,
    write,
    link: (name: string, target: string) => symlinkSync(target, place(name)),
    read: (name: string) => readFileSync(path(name), 'utf8'),
    has: (name: string) => existsSync(path(name)),
    start,
    async run(script: string, env = {}) {
      const { child, output } = start(script, env);
      const [status] = await once(child, 'close');
      return { status, ...output };
    },
    runSync(script: string, env = {}) {
      const { status, stdout, stderr } = spawnSync('bash', bash(script), {
        ...settings(env),
        encoding: 'utf8',
      });
      return { status, stdout, stderr };
    },
  };
}

/**
 * A project outside this checkout, with the plugin and with links to inkproof and vitest in its node_modules.
 * `projects` are vitest's. Each `.test.js` file that is given gets vitest's names, and the variable `NEW`.
 */
export function createInstalledProject(files, projects?: unknown[]) {
  const own = hasVitest(3.2) ? { projects } : {};
  const head = "import { describe, expect, test } from 'vitest'; const { NEW } = process.env;\n";
  const project = createFolder({
    'package.json': '{ "type": "module" }',
    'vitest.config.js': `import { inkproof } from 'inkproof/plugin';
    export default { plugins: [inkproof()], test: { ...${JSON.stringify(own)}, server: { deps: { external: [/dist/] } } } };`,
    ...(projects &&
      !own.projects && { 'vitest.workspace.js': `export default ${JSON.stringify(projects)};` }),
  });
  const write = (more) => {
    for (const [name, content] of Object.entries<string>(more))
      project.write({ [name]: (name.endsWith('.test.js') ? head : '') + content });
  };
  write(files);
  project.link('node_modules/inkproof', root);
  project.link('node_modules/vitest', dirname(vitestBin));
  project.link('node_modules/.bin/vitest', '../vitest/vitest.mjs');
  return { ...project, write };
}

/** A project with the plugin. It is inside this checkout, whose packages it resolves. */
export function createProject(files) {
  const project = createFolder(
    {
      'package.json': '{ "type": "module" }',
      'tsconfig.json': '{ "compilerOptions": { "jsx": "react-jsx" } }',
      'vitest.config.ts': pluginConfig(),
      ...files,
    },
    join(root, '.scratch'),
  );
  return {
    ...project,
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
    vitest: (args: string[] = [], env = {}) =>
      runNode([vitestBin, 'run', ...args], { cwd: project.folder, env }),
  };
}
