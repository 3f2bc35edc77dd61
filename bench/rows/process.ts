import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { spawn as spawnPty } from '@lydell/node-pty';
import { runCli, spawnScreen } from 'inkproof/process';
import type { Contenders, Row } from '../row.js';
import { installPackages } from '../suite/installed.js';

const root = join(import.meta.dirname, '../..');
const peerModules = join(root, 'bench/peers/tui-test/node_modules');
const tuiTest = join(peerModules, '@microsoft/tui-test');

export const rows: Row[] = [
  {
    name: '10 keys on a terminal, Ink app, whole test run',
    peer: '@microsoft/tui-test, set up as in its README (which waits a fixed 5 s)',
    target: 4,
    // With `program`, the peer waits 5 s for the app to exit before it starts the test. The app starts within
    // that wait, so a busy machine slows only our side, and this ratio means nothing there.
    prepare: (scratch) => wholeRuns(scratch, (app) => [`{ program: { file: 'node', args: [${app}] } }`, '']),
  },
  {
    name: "10 keys on a terminal, Ink app, whole test run, against the peer's best set-up",
    peer: '@microsoft/tui-test, typing the command into bash',
    target: 4,
    prepare: (scratch) =>
      wholeRuns(scratch, (app) => [`{ shell: Shell.Bash }`, `terminal.submit('node ' + ${app});`]),
  },
  {
    name: '10 keys on a terminal, Ink app, without the test runner',
    peer: "@microsoft/tui-test's terminal",
    floor: 'the app on a bare PTY',
    target: 4,
    prepare: (scratch) => casesAlone(writeApp(scratch, inkApp)),
  },
  {
    name: '10 keys on a terminal, plain Node app, without the test runner',
    peer: "@microsoft/tui-test's terminal",
    floor: 'the app on a bare PTY',
    target: 4,
    prepare: (scratch) => casesAlone(writeApp(scratch, plainApp)),
  },
  {
    name: 'runCli, one line of output',
    floor: 'child_process.spawn',
    prepare: (scratch) => pipedRuns(writeApp(scratch, `console.log('hello')`)),
  },
  {
    name: 'runCli, 50 MB of output',
    floor: 'child_process.spawn',
    prepare: (scratch) =>
      pipedRuns(writeApp(scratch, `process.stdout.write('a line of output…\\n'.repeat(2.5e6))`)),
  },
];

const inkApp = `import { render, Text, useInput } from 'ink';
  import { createElement, useEffect, useState } from 'react';
  render(createElement(function App() {
    const [at, setAt] = useState();
    useInput((_, key) => key.downArrow && setAt((last) => last + 1));
    useEffect(() => setAt(0), []);
    return createElement(Text, null, 'item ' + at + '.');
  }));`;

const plainApp = `let at = 0;
  process.stdin.setRawMode(true).on('data', () => process.stdout.write('\\ritem ' + ++at + '.'));
  process.stdout.write('item 0.');`;

function writeApp(scratch: string, source: string): string {
  const app = join(scratch, 'app');
  writeProject(
    app,
    { 'app.js': source },
    { ink: join(root, 'node_modules/ink'), react: join(root, 'node_modules/react') },
  );
  return join(app, 'app.js');
}

/** Both sides check the screen after each key. */
function wholeRuns(
  scratch: string,
  start: (app: string) => [options: string, statement: string],
): Contenders {
  installPeer();
  const app = JSON.stringify(writeApp(scratch, inkApp));
  const [options, statement] = start(app);
  const ours = writeProject(join(scratch, 'ours'), {
    'vitest.config.js': `import { inkproof } from 'inkproof/plugin'; export default { plugins: [inkproof()] };`,
    'keys.test.js': `import { spawnScreen } from 'inkproof/process';
        import { test } from 'vitest';
        test('ten keys', async () => {
          const screen = await spawnScreen('node', [${app}]);
          for (let at = 1; at <= 10; at++) {
            await screen.press('down');
            await screen.waitFor('item ' + at + '.');
          }
        }, 30_000);`,
  });
  installPackages(ours);
  const peer = writeProject(
    join(scratch, 'peer'),
    {
      'keys.test.js': `import { expect, Shell, test } from '@microsoft/tui-test';
        test.use(${options});
        test('ten keys', async ({ terminal }) => {
          ${statement}
          await expect(terminal.getByText('item 0.')).toBeVisible();
          for (let at = 1; at <= 10; at++) {
            terminal.keyDown();
            await expect(terminal.getByText('item ' + at + '.')).toBeVisible();
          }
        });`,
    },
    { '@microsoft': join(peerModules, '@microsoft') },
  );
  return {
    ours: { argv: [process.execPath, join(root, 'node_modules/vitest/vitest.mjs'), 'run'], cwd: ours },
    // In CI, Ink would stop repainting.
    peer: { argv: [process.execPath, join(tuiTest, 'index.js')], cwd: peer, env: { CI: 'false' } },
  };
}

async function casesAlone(app: string): Promise<Contenders> {
  installPeer();
  const peer = await import(pathToFileURL(join(tuiTest, 'lib/terminal/term.js')).href);
  const program = { file: process.execPath, args: [app] };
  return {
    async ours() {
      const screen = await spawnScreen(process.execPath, [app]);
      for (let at = 1; at <= 10; at++) {
        await screen.press('down');
        await screen.waitFor(`item ${at}.`);
      }
      await screen.close();
    },
    async peer() {
      const terminal = await peer.spawn({ rows: 24, cols: 80, program, env: { CI: 'false' } }, false);
      for (let at = 0; at <= 10; at++) {
        if (at > 0) terminal.keyDown();
        if (!(await terminal.getByText(`item ${at}.`).resolve(30_000))) throw new Error(`No item ${at}.`);
      }
      terminal.kill();
    },
    // The app's own time: its start-up and, with Ink, a 34 ms paint throttle for each key.
    floor: () =>
      new Promise((resolve, reject) => {
        const pty = spawnPty(process.execPath, [app], { env: { FORCE_COLOR: '3' } });
        let [at, output] = [0, ''];
        const timer = setTimeout(() => pty.kill('SIGKILL'), 30_000);
        pty.onExit(() => {
          clearTimeout(timer);
          if (at > 10) resolve(at);
          else reject(new Error(`No item ${at}.`));
        });
        pty.onData((text) => {
          if (!(output += text).includes(`item ${at}.`)) return;
          if (at++ < 10) pty.write('\x1b[B');
          else pty.kill('SIGKILL');
        });
      }),
  };
}

function pipedRuns(script: string): Contenders {
  return {
    ours: () => runCli(process.execPath, [script]),
    async floor() {
      // Given the same variables, since some, such as NODE_EXTRA_CA_CERTS, slow Node's start.
      const child = spawn(process.execPath, [script], { env: { PATH: process.env['PATH'] } });
      const chunks: Buffer[] = [];
      child.stdout.on('data', (chunk: Buffer) => chunks.push(chunk));
      await once(child, 'close');
      return Buffer.concat(chunks).toString();
    },
  };
}

function writeProject(
  folder: string,
  files: Record<string, string>,
  packages: Record<string, string> = {},
): string {
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  for (const [name, source] of Object.entries(packages))
    symlinkSync(source, join(folder, 'node_modules', name));
  return folder;
}

function installPeer(): void {
  if (existsSync(tuiTest)) return;
  execFileSync('npm', ['ci', '--no-audit', '--no-fund'], { cwd: join(peerModules, '..'), stdio: 'pipe' });
}
