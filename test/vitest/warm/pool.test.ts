import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hasVitest } from '../../project.js';
import { isAlive } from '../../process/alive.js';
import { createWarmProject, naming, packageOf, workersIn } from './project.js';

const passing = `${naming}import { expect, test } from 'vitest'; test('passes', () => {});\n`;
const three = { 'a.test.js': passing, 'b.test.js': passing, 'c.test.js': passing };

async function countWorkers(project, args = '', env = {}) {
  const { status, stdout, stderr } = await project.run(`vitest run ${args}`, env);
  expect(status, stdout + stderr).toBe(0);
  return new Set(workersIn(stdout)).size;
}

test.runIf(hasVitest(4))(
  'files that run commands and move a clock leave no more descriptors open than the first one does',
  async () => {
    const body = `${naming}import { readdirSync } from 'node:fs'; import { runCli } from 'inkproof/process'; import { renderHook } from 'inkproof'; import { test } from 'vitest';
    test('runs', async () => {
      await runCli('true', []);
      await (await renderHook(() => {})).advance(1);
      console.log('open', readdirSync('/dev/fd').length);
    });`;
    const project = createWarmProject({ 'a.test.js': body, 'b.test.js': body, 'c.test.js': body });
    const { stdout } = await project.run('vitest run');
    const [first, ...later] = stdout.match(/^open \d+/gm);
    expect(new Set(workersIn(stdout)).size).toBe(1);
    expect(later).toEqual([first, first]);
  },
);

test('packages load unaltered and in order, in every file', async () => {
  const body = `${naming}import { expect, test } from 'vitest';
    test('loads', async () => {
      expect(globalThis.loaded).toBeUndefined();
      const { source, single, viaCommon } = await import('outer');
      expect(globalThis.loaded).toEqual(['first', 'single', 'outer']);
      expect((await viaCommon()).single).toBe(single);
      expect(source).toBe('() => { /* as written */ }');
    });`;
  const project = createWarmProject({
    ...packageOf('first', 'module', "globalThis.loaded = ['first'];"),
    ...packageOf('single', 'module', "loaded.push('single'); export const single = {};"),
    ...packageOf('common', 'commonjs', "exports.viaCommon = () => import('single');"),
    ...packageOf(
      'outer',
      'module',
      `import 'first'; export { single } from 'single'; export { viaCommon } from 'common';
       loaded.push('outer'); export const source = String(() => { /* as written */ });`,
    ),
    'a.test.js': body,
    'b.test.js': body,
  });
  expect(await countWorkers(project)).toBe(hasVitest(4) ? 1 : 2);
});

describe('a file that uses no screen', () => {
  const looking = (imports = '') => `${imports}
    import { writeFileSync } from 'node:fs'; import chalk from 'chalk'; import { test } from 'vitest';
    test('looks', () => writeFileSync(new URL(import.meta.url + '.json'), JSON.stringify({
      level: chalk.level, zone: new Date(0).getTimezoneOffset(), flags: process.execArgv, variables: { ...process.env, NO_PLUGIN: '' },
    })));`;
  const host = { TZ: 'Asia/Tokyo', CI: 'true' };

  test.for(['forks', 'threads'])('sees in %s what it sees without the plugin', async (pool) => {
    const files = {
      'a.test.js': looking("import 'inkproof';"),
      'b.test.js': looking(),
      'c.test.js': looking(
        "import { redactNdjsonStream } from 'inkproof'; import 'inkproof/scenario'; void redactNdjsonStream;",
      ),
    };
    const project = createWarmProject(files, { pool });
    const look = async (env) => {
      expect((await project.run('vitest run', { ...host, ...env })).status).toBe(0);
      return Object.keys(files).map((name) => JSON.parse(project.read(`${name}.json`)));
    };
    const [[screens, ...others], [, ...without]] = [await look({}), await look({ NO_PLUGIN: '1' })];
    expect(others).toEqual(without);
    expect([screens.level, screens.zone, others[0].level, others[0].zone]).toEqual([3, 0, 0, -540]);
  });

  test('is told from one that reaches screens by a kit, an alias, a package or a set-up file', async () => {
    const files = {
      'kit.test.js': looking("import './kit.js';"),
      'alias.test.js': looking("await import('@kit');"),
      'package.test.js': looking("import 'team-kit';"),
      'terminal.test.js': looking("import { spawnScreen } from 'inkproof/process'; void spawnScreen;"),
      'plain.test.js': looking("import './circle.js';"),
    };
    const project = createWarmProject(
      {
        ...files,
        'kit.js': "import './circle.js'; export * from './inner.js';",
        'inner.js': "export { renderScreen } from 'inkproof';",
        'circle.js': "import './round.js';",
        'round.js': "import './circle.js';",
        'node_modules/team-kit/package.json': '{ "type": "module", "peerDependencies": { "inkproof": "*" } }',
        'node_modules/team-kit/index.js': "export * from 'inkproof';",
      },
      { alias: { '@kit': '/kit.js' } },
    );
    const levels = async () => {
      expect((await project.run('vitest run')).status).toBe(0);
      return Object.keys(files).map((name) => JSON.parse(project.read(`${name}.json`)).level);
    };
    expect(await levels()).toEqual([3, 3, 3, 3, 0]);
    project.write({
      'vitest.config.js': project
        .read('vitest.config.js')
        .replace('test: {', "test: { setupFiles: './kit.js',"),
    });
    expect(await levels()).toEqual([3, 3, 3, 3, 3]);
  });
});

test('forced colour reaches no child that a test with screens starts itself', async () => {
  const project = createWarmProject({
    'a.test.js': `${passing}import { execFileSync } from 'node:child_process';
      test.for([{}, { env: { ...process.env } }])('child', (options) => {
        expect(process.env.FORCE_COLOR).toBe('3');
        expect(String(execFileSync(process.execPath, ['-e', 'console.log(42)'], options))).toBe('42\\n');
      });`,
  });
  expect(await countWorkers(project)).toBe(1);
});

test('a module that a global set-up generates is the one that tests get', async () => {
  const project = createWarmProject(
    {
      'generate.js': `import { writeFileSync } from 'node:fs'; export default () => writeFileSync('made.js', 'export default "new";');`,
      'made.js': 'export default "old";',
      'a.test.js':
        "import { expect, test } from 'vitest'; import made from './made.js'; test('made', () => expect(made).toBe('new'));",
    },
    { globalSetup: './generate.js' },
  );
  expect((await project.run('vitest run')).status).toBe(0);
});

describe.runIf(hasVitest(4))('warm workers', () => {
  test.for([
    ['by default', '', {}, 1],
    ['in a shard', '--shard=1/2', {}, 1],
    ['on two workers', '--maxWorkers=2', {}, 2],
    ['with warm: false', '', { FRESH: '1' }, 3],
    ['under coverage', '--coverage', {}, 3],
    ['with a preloaded module', '', { NODE_OPTIONS: '--import=node:os' }, 3],
  ] as const)('%s', async ([, args, env, workers]) => {
    expect(await countWorkers(createWarmProject(three), args, env)).toBe(workers);
  });

  test('serve the projects under a root that has the plugin', async () => {
    const project = createWarmProject(three, { projects: [{ test: { name: 'one', maxWorkers: 1 } }] });
    expect(await countWorkers(project)).toBe(1);
  });

  test("print no warning of their own about Node's modules", async () => {
    const body = `${passing}for (const id of ['crypto', 'fs', 'http', 'net', 'os', 'tls', 'util', 'zlib']) require('node:' + id);`;
    const { status, stderr } = await createWarmProject({ 'a.test.js': body, 'b.test.js': body }).run(
      'vitest run',
    );
    expect([status, stderr]).toEqual([0, '']);
  });

  test('are retired after a native addon', async () => {
    const addon = `${passing}import { spawnScreen } from 'inkproof/process'; test('pty', () => spawnScreen('true'));`;
    expect(await countWorkers(createWarmProject({ ...three, 'a.test.js': addon }))).toBe(2);
  });

  test("run a package's clean-up between files, as the end of a process would", async () => {
    const locking = `${passing}import { mkdirSync, rmdirSync } from 'node:fs'; import { onExit } from 'signal-exit';
      process.once('SIGTERM', () => process.kill(process.pid));
      mkdirSync('lock');
      onExit(() => rmdirSync('lock'));`;
    expect(await countWorkers(createWarmProject({ 'a.test.js': locking, 'b.test.js': locking }))).toBe(1);
  });

  test('go on after a file that kills its worker, and none outlives the run', async () => {
    const fatal = `${passing}test('dies', () => void process.kill(process.pid, 'SIGKILL'));`;
    const project = createWarmProject({ ...three, 'd.test.js': passing, 'b.test.js': fatal });
    const { status, stdout } = await project.run('vitest run');
    expect([status, /Test Files +3 passed/.test(stdout)]).toEqual([1, true]);
    expect(workersIn(stdout).filter((worker) => isAlive(/\d+/.exec(worker)[0]))).toEqual([]);
  });

  test("point a failure at the test's own line", async () => {
    const project = createWarmProject({
      ...three,
      'b.test.js': `${passing}\ntest('fails', () => expect(1).toBe(2));`,
    });
    expect((await project.run('vitest run')).stderr).toContain('b.test.js:4:31');
  });

  test('stay for a rerun in watch mode, which sees a changed module and a changed package', async () => {
    const project = createWarmProject({
      ...packageOf('lib', 'module', 'export default 1;'),
      'own.js': 'export default 1;',
      'a.test.js': `${passing}import own from './own.js'; import lib from 'lib'; console.log('saw', own, lib);`,
    });
    const { child, output } = project.start('exec vitest --watch');
    onTestFinished(async () => void (child.kill() && (await once(child, 'exit'))));
    const ran = async (times) => {
      while (output.stdout.split('Waiting for file changes').length <= times)
        await once(child.stdout, 'data');
    };
    await ran(1);
    project.write({ 'own.js': 'export default 2;' });
    await ran(2);
    project.write({ ...packageOf('lib', 'commonjs', 'module.exports = 3;'), 'own.js': 'export default 3;' });
    await ran(3);
    expect(output.stdout.match(/^saw .*/gm)).toEqual(['saw 1 1', 'saw 2 1', 'saw 3 3']);
    const [first, second, third] = workersIn(output.stdout);
    expect([second === first, third === first]).toEqual([true, false]);
  });
});
