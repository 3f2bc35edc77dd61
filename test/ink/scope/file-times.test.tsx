import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { renderScreen } from 'inkproof';
import { expect, test } from 'vitest';
import { createFolder } from '../../project.js';
import { Job } from './job.js';

const START = Date.UTC(2024, 0, 1);
const newFile = () => join(createFolder({ 'a.txt': 'a' }).folder, 'a.txt');

const forms = {
  statSync: fs.statSync,
  lstatSync: fs.lstatSync,
  'stat with a callback': promisify(fs.stat),
  'promises.stat': fs.promises.stat,
  async 'a file handle'(path, options) {
    const handle = await fs.promises.open(path);
    return handle.stat(options).finally(() => handle.close());
  },
};

test.each(Object.entries(forms))('%s dates a new file by the clock of the app', async (_, stat) => {
  const path = newFile();
  let stats;
  const run = async () => (stats = [await stat(path, {}), await stat(path, { bigint: true })]);
  await renderScreen(<Job run={run} />);
  for (const name of ['atime', 'mtime', 'ctime']) {
    const [plain, big] = stats;
    expect([plain[`${name}Ms`], plain[name].getTime(), big[name].getTime()]).toEqual([START, START, START]);
    expect([big[`${name}Ms`], big[`${name}Ns`]]).toEqual([1704067200000n, 1704067200000000000n]);
  }
  expect((await stat(path, {})).mtime.getFullYear()).toBeGreaterThan(2024);
});

test('files age with the clock, from the moment that each was written', async () => {
  const path = newFile();
  const run = (show) => {
    for (const time of [1000, 2000, 3000]) setTimeout(() => fs.writeFileSync(path + time, 'text'), time);
    const ages = () =>
      ['', 1000, 2000, 3000, 'test'].map((end) => Date.now() - fs.statSync(path + end).mtimeMs);
    setTimeout(() => show(ages().join(' ')), 10_000);
  };
  const screen = await renderScreen(<Job run={run} />);
  await screen.advance(4000);
  fs.mkdirSync(`${path}test`);
  await screen.advance(6000);
  expect(screen.frame).toBe('10000 9000 8000 7000 6000');
});

test('a file that changes while the clock stands still gets a later time, which is not in the future', async () => {
  const path = newFile();
  const run = (show) => {
    const before = fs.statSync(path).mtimeMs;
    fs.writeFileSync(path, 'changed');
    const after = fs.statSync(path).mtimeMs;
    show(`${after - before} ${Date.now() - after} ${fs.statSync(path).mtimeMs - after}`);
  };
  expect((await renderScreen(<Job run={run} />)).frame).toBe('1 0 0');
});

test('a time that was set on purpose stays, and a failure names it if it is ahead of the clock', async () => {
  const path = newFile();
  fs.utimesSync(path, 0, new Date('2024-06-01'));
  const screen = await renderScreen(<Job run={(show) => show(fs.statSync(path).mtime.toISOString())} />);
  expect(screen.frame).toBe('2024-06-01T00:00:00.000Z');
  await expect(screen.waitFor('today', { timeout: 100 })).rejects.toThrow(
    'File times: the app read 2024-06-01T00:00:00.000Z, which is ahead of its clock.',
  );
});

test('file times are real under the real clock', async () => {
  const path = newFile();
  const screen = await renderScreen(<Job run={(show) => show(fs.statSync(path).mtimeMs)} />, {
    clock: 'real',
  });
  expect(screen.frame).toBe(String(fs.statSync(path).mtimeMs));
});
