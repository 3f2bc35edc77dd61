import { createHash } from 'node:crypto';
import { redactNdjsonStream } from 'inkproof/ndjson';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createFolder } from '../../project.js';
import { redactOne, redactText } from '../redacted.js';

test.each([
  ['/srv/my app', 'wrote /srv/my app/a.ts.', 'wrote <INSTALL_DIR>/a.ts.'],
  ['/srv/my app', 'file:///srv/my%20app/a.ts', 'file://<INSTALL_DIR>/a.ts'],
  ['/srv/my app', '?dir=%2Fsrv%2Fmy%20app%2Fa', '?dir=<INSTALL_DIR>%2Fa'],
  ['/srv/café', 'file:///srv/caf%C3%A9', 'file://<INSTALL_DIR>'],
  ['/srv/app', '\x1b[?25l/srv/app/a.ts', '\x1b[?25l<INSTALL_DIR>/a.ts'],
  ['/srv/app/', 'in /srv/app.', 'in <INSTALL_DIR>.'],
  [
    '/srv/app',
    '\x1b[1m/srv/app\x1b[0m -I/srv/app >/srv/app',
    '\x1b[1m<INSTALL_DIR>\x1b[0m -I<INSTALL_DIR> ><INSTALL_DIR>',
  ],
  [
    '/srv/app',
    '/srv/app-backup /srv/app.bak /mnt/srv/app ./srv/app',
    '/srv/app-backup /srv/app.bak /mnt/srv/app ./srv/app',
  ],
  ['/tmp/app', '/tmp/app /tmp/app-backup', '<INSTALL_DIR> <TMP>/app-backup'],
  ['/var/data', '/private/var/data/a', '<INSTALL_DIR>/a'],
  ['/private/var/data', '/var/data/a', '<INSTALL_DIR>/a'],
  ['C:\\dev\\app', 'C:\\dev\\app\\src\\a.ts c:/dev/app/b', '<INSTALL_DIR>/src/a.ts <INSTALL_DIR>/b'],
  [
    'C:\\dev\\app',
    '{"p":"C:\\\\dev\\\\app\\\\a"} file:///C:/dev/app',
    '{"p":"<INSTALL_DIR>/a"} file://<INSTALL_DIR>',
  ],
  ['/work/app/out', '/work/app/out/a /work/app/b /work/app/tmp/c', '<INSTALL_DIR>/a <CWD>/b <CWD>/tmp/c'],
  [
    'C:\\dev\\app',
    '/c:/dev/app/a /c%3A/dev/app \\\\?\\C:\\dev\\app\\a',
    '<INSTALL_DIR>/a <INSTALL_DIR> <INSTALL_DIR>/a',
  ],
  ['/work/app', '/work/app', '<INSTALL_DIR>'],
])('with installDir %j, %j becomes %j', (installDir, text, expected) => {
  expect(redactText(text, { installDir })).toBe(expected);
});

test.each([
  ['/tmp/run-RnTO2d/a /tmp/run-3F6ZGW /tmp/run-RnTO2d', '<TMP_1>/a <TMP_2> <TMP_1>'],
  ['/tmp/TestCapture_Claude3078069456/001', '<TMP_1>/001'],
  ['/tmp/tmpk3j_x9ab /tmp/tmp.Qw3rTy8uIo /tmp/.tmpAb3xYz', '<TMP_1> <TMP_2> <TMP_3>'],
  ['/tmp/report-Ab3xYz.json', '<TMP_1>.json'],
  ['/private/var/folders/ab/x1y2z3/T/run-RnTO2d/a', '<TMP_1>/a'],
  ['C:\\Users\\dev\\AppData\\Local\\Temp\\run-RnTO2d\\a', '<TMP_1>/a'],
  [
    '/tmp/codex_patch_test/a /tmp/myProject /tmp/node20',
    '<TMP>/codex_patch_test/a <TMP>/myProject <TMP>/node20',
  ],
  ['/tmp/backup-20250131.tar.gz /tmp/output.ndjson', '<TMP>/backup-20250131.tar.gz <TMP>/output.ndjson'],
  [
    '/tmp/graphql /tmp/sqlite3 /tmp/nodejs /tmp/tmpfiles',
    '<TMP>/graphql <TMP>/sqlite3 <TMP>/nodejs <TMP>/tmpfiles',
  ],
  [
    '/tmp/a-Ab3xYz.sqlite3 /tmp/b-Ab3xYz.PDF /tmp/c-Ab3xYz.tar.7z /tmp/d-Ab3xYz.db-wal',
    '<TMP_1>.sqlite3 <TMP_2>.PDF <TMP_3>.tar.7z <TMP_4>.db-wal',
  ],
  ['{a,b}/tmp/x [ab]/tmp/x $(pwd)/tmp [INFO]/tmp/x', '{a,b}/tmp/x [ab]/tmp/x $(pwd)/tmp [INFO]<TMP>/x'],
  ['/tmp/run-madHic', '<TMP_1>'],
  ['C:\\Users\\dev\\AppData\\Local\\Temp\\my app\\a.ts is new', '<TMP>/my app/a.ts is new'],
  ['https://example.com/tmp/a /var/tmp/a', 'https://example.com/tmp/a /var/tmp/a'],
])('in the temp folder, %j becomes %j', (text, expected) => {
  expect(redactText(text)).toBe(expected);
});

test('all but about one in a thousand names from mkdtemp are told from words', () => {
  const names = Array.from({ length: 10_000 }, (_, seed) =>
    createHash('sha256').update(`${seed}`).digest('base64').replace(/\W/g, '').slice(0, 6),
  );
  const missed = redactOne({ all: names.map((name) => `/tmp/run-${name}`) }).all.filter((path) =>
    path.includes('run-'),
  );
  expect(missed.length).toBeLessThan(20);
});

test.each([
  ['/', '/etc/hosts /tmp/a', '/etc/hosts <TMP>/a'],
  ['/tmp', '/tmp/a /tmp/run-RnTO2d', '<TMP>/a <TMP_1>'],
  ['/tmp/ci-Ab3xYz/app', '/tmp/ci-Ab3xYz/app/a', '<CWD>/a'],
  ['/home/dev/app', '/home/dev/app/a /home/dev/.npmrc', '<CWD>/a <HOME>/.npmrc'],
])('when this process runs in %s, %j becomes %j', (cwd, text, expected) => {
  const spy = vi.spyOn(process, 'cwd').mockReturnValue(cwd);
  onTestFinished(() => spy.mockRestore());
  expect(redactNdjsonStream([text], { home: '/home/dev' })).toEqual([expected]);
});

test("the producer's folders replace this process's", () => {
  const options = { cwd: 'D:\\a\\app', home: false, tmp: '/scratch' };
  expect(redactText('D:\\a\\app /home/dev /scratch/x-Ab3xYz', options)).toBe('<CWD> /home/dev <TMP_1>');
});

test('a name may have a folder for each run, and applies to keys', () => {
  expect(redactOne({ '/srv/a/x': '/srv/b/y' }, { paths: { out: ['/srv/a', '/srv/b'] } })).toEqual({
    '<OUT>/x': '<OUT>/y',
  });
});

test('a folder behind a link is found under both names', () => {
  const { folder: root, link, path } = createFolder({ 'real/a': '' });
  link('link', path('real'));
  expect(redactText(`${root}/link/a ${root}/real/a`, { paths: { DIR: path('link') } })).toBe(
    '<DIR>/a <DIR>/a',
  );
});

test.each([
  [{ installDir: '' }, 'the path INSTALL_DIR has to be a string that names a folder below the root.'],
  [{ paths: { 'my dir': '/a' } }, '"my dir" cannot name a path.'],
  [{ instalDir: '/a' }, 'unknown option "instalDir". Did you mean "installDir"?'],
])('%j is refused', (options, message) => {
  expect(() => redactText('', options)).toThrow(message);
});

test('a folder matches with its accents composed or decomposed', () => {
  expect(redactText('/Users/jose\u0301/a /Users/jos\xe9/b', { home: '/Users/jos\xe9' })).toBe(
    '<HOME>/a <HOME>/b',
  );
});

test('in a container, a route that starts like the working folder is no file', () => {
  const routes = {
    url: '/app/login',
    q: '/root/item',
    request: { method: 'GET', path: '/app' },
    log: 'GET /app/a',
  };
  const files = { path: '/app/src', url: '/app/a.ts', log: 'cd /root/a' };
  const options = { cwd: '/app', home: '/root' };
  expect(redactOne(routes, options)).toEqual(routes);
  expect(redactOne(files, options)).toEqual({ path: '<CWD>/src', url: '<CWD>/a.ts', log: 'cd <HOME>/a' });
});
