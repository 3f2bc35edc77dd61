import { exec, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Text, useInput } from 'ink';
import { explore } from 'inkproof';
import { useEffect, useState } from 'react';
import { expect, onTestFinished, test } from 'vitest';
import { createFolder } from '../project.js';

// Taken before the guard is in place, as a CommonJS package takes them.
const { rmSync, writeFileSync } = fs;

function App({ onDelete, onStart = () => {} }) {
  const [result, setResult] = useState('');
  useEffect(() => void onStart(), []);
  useInput((input, key) => {
    if (key.escape) setResult('');
    if (input === 'd' && !key.ctrl)
      void Promise.resolve(onDelete()).then((text) => setResult(typeof text === 'string' ? text : 'Gone'));
  });
  return <Text>{result || 'Files'}</Text>;
}

const routesOf = ({ outline }) => outline.match(/(?<=^ {2})\S.*\(tries to.*/gm);
const contentsOf = (folder) =>
  Object.fromEntries(
    fs
      .readdirSync(folder.path('.'), { recursive: true })
      .map((name) => [name, fs.statSync(folder.path(name)).mtimeMs]),
  );

test.for([
  ['delete notes.txt', (path) => rmSync(path('notes.txt'))],
  ['delete notes.txt', (path) => fs.promises.unlink(path('notes.txt'))],
  [/delete (old|a\.txt)/, (path) => rmSync(path('old'), { recursive: true })],
  [/delete (old|a\.txt)/, (path) => fs.promises.rm(path('old'), { recursive: true })],
  ['write notes.txt', (path) => writeFileSync(path('notes.txt'), '')],
  ['write notes.txt', (path) => writeFileSync(path('notes.txt'), Buffer.of(1))],
  ['write notes.txt', (path) => fs.promises.appendFile(path('notes.txt'), 'more')],
  ['write notes.txt', (path) => void fs.createWriteStream(path('notes.txt')).end('new')],
  ['write notes.txt', (path) => fs.truncateSync(path('notes.txt'))],
  ['write notes.txt', (path) => fs.copyFileSync(path('old/a.txt'), path('notes.txt'))],
  [/(write|delete) notes\.txt/, (path) => fs.cpSync(path('old/a.txt'), path('notes.txt'))],
  [/(write|create) new/, (path) => fs.cpSync(path('old'), path('new'), { recursive: true })],
  ['write draft-….txt', (path) => fs.promises.writeFile(path(`draft-${process.pid + 1000}.txt`), '')],
  ['write link', (path) => fs.symlinkSync('notes.txt', path('link'))],
  ['move notes.txt', (path) => fs.renameSync(path('notes.txt'), path('moved.txt'))],
  ['create new', (path) => fs.promises.mkdir(path('new'))],
  [/write temp/, (path) => fs.mkdtempSync(path('temp'))],
  ['change notes.txt', (path) => fs.utimesSync(path('notes.txt'), 1, 1)],
  ['run rm', (path) => void spawn('rm', [path('notes.txt')], { stdio: 'inherit' })],
  ['run rm', (path) => void exec(`rm "${path('notes.txt')}"`)],
  ['run rm', (path) => execFileSync('rm', [path('notes.txt')])],
  [
    'run a worker thread',
    (path) => new Worker(`require('fs').rmSync(${JSON.stringify(path('notes.txt'))})`, { eval: true }),
  ],
] as const)('an attempt to %s changes nothing, and is a route: %#', async ([attempt, act]) => {
  const folder = createFolder({ 'notes.txt': 'keep', 'old/a.txt': 'keep' });
  const before = contentsOf(folder);
  const map = await explore(() => <App onDelete={() => act((name) => folder.path(name))} />, { steps: 300 });
  expect(contentsOf(folder)).toEqual(before);
  expect(routesOf(map).join()).toMatch(typeof attempt === 'string' ? `d → (tries to ${attempt})` : attempt);
});

test('a timer that outlives its mount is guarded too', async () => {
  const folder = createFolder({ 'notes.txt': 'keep' });
  await explore(() => <App onDelete={() => setTimeout(() => rmSync(folder.path('notes.txt')), 500)} />, {
    steps: 300,
  });
  expect(fs.existsSync(folder.path('notes.txt'))).toBe(true);
});

test('a signal is not sent', async () => {
  const child = spawn('cat');
  onTestFinished(() => void child.kill());
  const map = await explore(() => <App onDelete={() => process.kill(child.pid, 'SIGKILL')} />, {
    steps: 300,
  });
  expect(routesOf(map)).toEqual(['d → (tries to send the signal SIGKILL)']);
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test("the test's own server can be reached, and one in another process only if that is allowed", async () => {
  const own = createServer((_, response) => response.end('Own server')).listen(0, '127.0.0.1');
  onTestFinished(() => void own.close().closeAllConnections());
  await once(own, 'listening');
  const script =
    "const s = require('http').createServer((_, r) => { console.log('hit'); r.end('Other server') }).listen(0, '127.0.0.1', () => console.log(s.address().port))";
  const other = spawn(process.execPath, ['-e', script]);
  onTestFinished(() => void other.kill());
  const port = Number(await once(other.stdout, 'data'));
  let hits = 0;
  other.stdout.on('data', () => hits++);
  const fetching = (to, options = {}) =>
    explore(() => <App onDelete={async () => (await fetch(`http://127.0.0.1:${to}`)).text()} />, {
      steps: 100,
      ...options,
    });

  expect((await fetching(own.address().port)).screens).toEqual(['Files', 'Own server']);
  const refused = await fetching(port);
  expect([refused.screens, routesOf(refused), hits]).toEqual([
    ['Files'],
    ['d → (tries to connect to 127.0.0.1)'],
    0,
  ]);
  expect((await fetching(port, { allow: ['network'] })).screens).toEqual(['Files', 'Other server']);
});

test('the app may write in its scratch folder, which is empty at each mount and gone at the end', async () => {
  const folders = new Set<string>();
  const map = await explore(
    ({ folder }) => {
      folders.add(folder);
      const save = async () => {
        await fs.promises.mkdir(join(folder, 'out'), { recursive: true });
        writeFileSync(join(folder, 'out/a.txt'), '');
        return `Saved in ${folder}`;
      };
      return <App onStart={() => expect(fs.readdirSync(folder)).toEqual([])} onDelete={save} />;
    },
    { steps: 300 },
  );
  expect(map.screens).toEqual(['Files', 'Saved in <FOLDER>']);
  expect([...folders].map((folder) => fs.existsSync(folder))).toEqual([false]);
});

test('a link does not lead out of the scratch folder', async () => {
  const outside = createFolder({ 'notes.txt': 'keep' });
  const map = await explore(
    ({ folder }) => {
      fs.symlinkSync(outside.path('.'), join(folder, 'link'));
      return <App onDelete={() => rmSync(join(folder, 'link/notes.txt'))} />;
    },
    { steps: 100 },
  );
  expect([routesOf(map), fs.existsSync(outside.path('notes.txt'))]).toEqual([
    ['d → (tries to delete notes.txt)'],
    true,
  ]);
});

test('nor does a link to a file that has yet to be written', async () => {
  const outside = createFolder({});
  await explore(
    ({ folder }) => {
      fs.symlinkSync(outside.path('new.txt'), join(folder, 'link'));
      return <App onDelete={() => writeFileSync(join(folder, 'link'), '')} />;
    },
    { steps: 100 },
  );
  expect(outside.has('new.txt')).toBe(false);
});

test('allow lets a kind of effect happen, and afterwards nothing is guarded', async () => {
  const folder = createFolder({});
  await explore(() => <App onDelete={() => writeFileSync(folder.path('a.txt'), '')} />, {
    steps: 100,
    allow: ['file-write'],
  });
  expect(fs.existsSync(folder.path('a.txt'))).toBe(true);
  expect(String(Reflect.get(process, 'binding')('spawn_sync').spawn)).toContain('function spawn');
});

test('an app that survives a refusal as it starts is explored, and one that does not gets a message', async () => {
  const file = createFolder({}).path('debug.log');
  const log = () => writeFileSync(file, '');
  const tolerant = () => Promise.resolve().then(log).catch(String);
  const map = await explore(() => <App onStart={tolerant} onDelete={() => 'Gone'} />);
  expect([map.screens, routesOf(map)]).toEqual([['Files', 'Gone'], ['start → (tries to write debug.log)']]);
  await expect(explore(() => <App onStart={log} onDelete={String} />)).rejects.toThrow(
    'explore() could not start the app, because the app tried to write debug.log. Mock that',
  );
});
