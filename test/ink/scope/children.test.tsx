import { execFileSync, execSync, fork, spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { Text, useInput } from 'ink';
import { renderScreen, renderSnapshot } from 'inkproof';
import { useState } from 'react';
import { expect, test } from 'vitest';
import { createFolder } from '../../project.js';
import { Job } from './job.js';

const script = 'echo one; echo two >&2; printf three';

test.each([
  ['inherit', () => 'inherit'],
  ['a list of inherit', () => ['ignore', 'inherit', 'inherit']],
  ['descriptors', () => [0, 1, 2]],
  ["the process's streams", () => [process.stdin, process.stdout, process.stderr]],
])("with %s as stdio, a child's output is in the frame, in order", async (_, stdio) => {
  const run = (show) => {
    const child = spawn('sh', ['-c', script], { stdio: stdio() });
    child.on('exit', () => show(`streams: ${child.stdio.filter(Boolean).length}`));
  };
  expect((await renderScreen(<Job run={run} />)).frame).toBe('one\ntwo\nthree\nstreams: 0');
});

test.each([
  ['spawnSync', (options) => spawnSync('sh', ['-c', `cat; ${script}`], options)],
  ['execSync', (options) => execSync(`cat; ${script}`, options)],
  ['execFileSync', (options) => execFileSync('sh', ['-c', `cat; ${script}`], options)],
])('%s writes to the frame, and reads the end of its input', (_, start) => {
  for (const stdio of [() => 'inherit', () => [process.stdin, process.stdout, process.stderr]])
    expect(renderSnapshot(<Job run={() => start({ stdio: stdio() })} />).frame).toBe(
      'one\ntwo\nthree\nworking',
    );
});

test('a command that fails has its output in the frame, and a piped stream stays with the app', () => {
  const run = (show) => {
    try {
      execSync(`${script}; exit 1`, { stdio: ['ignore', 'pipe', 'inherit'] });
    } catch (error) {
      show(JSON.stringify(String(error.stdout)));
    }
  };
  expect(renderSnapshot(<Job run={run} />).frame).toBe('two\n"one\\nthree"');
});

test('a forked child writes to the frame and keeps its channel', async () => {
  const { folder } = createFolder({ 'child.cjs': 'console.log("forked"); process.send("message")' });
  const run = (show) => fork(join(folder, 'child.cjs'), { execArgv: [] }).on('message', show);
  expect((await renderScreen(<Job run={run} />)).frame).toBe('forked\nmessage');
});

test('a command that is missing reports its error', async () => {
  const run = (show) =>
    spawn(join(import.meta.dirname, 'missing'), { stdio: 'inherit' }).on('error', ({ code }) => show(code));
  expect((await renderScreen(<Job run={run} />)).frame).toBe('ENOENT');
});

function Shell({ command }) {
  const [text, setText] = useState('idle');
  useInput((input) => {
    if (input !== '!') return setText(`app got ${input}`);
    spawn(command[0], command.slice(1), { stdio: 'inherit' }).on('exit', (code, signal) =>
      setText(`ended ${signal ?? code}`),
    );
  });
  return <Text>{text}</Text>;
}

test.each([
  ['a shell', ['sh', '-c', 'printf "Name? "; read name; echo "Hello $name"']],
  [
    'Node',
    [
      process.execPath,
      '-e',
      'process.stdout.write("Name? "); process.stdin.once("data", (name) => (process.stdout.write("Hello " + name), process.exit()))',
    ],
  ],
])('%s that waits for input gets the keys, and then the app does again', async (_, command) => {
  const screen = await renderScreen(<Shell command={command} />);
  await screen.type('!');
  expect(screen.frame).toBe('Name?\nidle');
  await screen.type('Adx');
  await screen.press('backspace', 'a', 'enter');
  expect(screen.frame).toBe('Name?\nHello Ada\nended 0');
  await screen.type('k');
  expect(screen.frame).toBe('Name?\nHello Ada\napp got k');
});

test.each([
  ['ctrl+d', 'ended 0'],
  ['ctrl+c', 'ended SIGINT'],
])('%s ends a child that waits for input', async (key, frame) => {
  const screen = await renderScreen(<Shell command={['cat']} />);
  await screen.press('!', key);
  expect(screen.frame).toBe(frame);
});
