import { expect, test } from 'vitest';
import { A, B, ndjson } from '../ndjson/redacted.js';
import { createFolder } from '../project.js';

function shellWith(files) {
  const folder = createFolder(files);
  return (line) => folder.runSync(`set -o pipefail; ${line}`);
}

test('redact reads standard input, with paths, presets and rules', () => {
  const run = shellWith({
    a: ndjson({ z: '/srv/out/a', nonce: 'x', cost: 1, id: A }),
    'rules.yaml': '\uFEFFnonce: id\r\n',
  });
  expect(run('inkproof redact --path OUT=/srv/out --preset cost --rules rules.yaml < a')).toEqual({
    status: 0,
    stdout: '{"cost":"<NUMBER>","id":"<UUID_1>","nonce":"<ID_1>","z":"<OUT>/a"}\n',
    stderr: '',
  });
});

test('redact ends quietly when its reader does', () => {
  expect(shellWith({ a: '{"a":1}\n'.repeat(200_000) })('inkproof redact a | head -1')).toEqual({
    status: 0,
    stdout: '{"a":1}\n',
    stderr: '',
  });
});

test.each([
  ['redact bad', 'bad, line 2: this line is text, not JSON'],
  ['redact gone', 'gone: there is no such file.'],
  ['redact a --rules rules.yaml', 'rules.yaml:2:1: rule b: "idd" is not a kind. Did you mean "id"?'],
  ['redact a --path OUT', 'Write NAME=DIR'],
  ['diff a bad', 'bad, line 2:'],
  ['diff empty empty', 'both streams are empty.'],
  ['learn a', 'learn needs two or more runs of one job.'],
  ['learn a empty', 'empty: this run has no events.'],
])('inkproof %s cannot run', (line, message) => {
  const run = shellWith({ a: '{}\n', bad: '{}\nboom\n', empty: '', 'rules.yaml': 'a: id\nb: idd\n' });
  expect(run(`inkproof ${line}`)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test('diff reports by line, event and field', () => {
  const applied = (id, dir, operation) =>
    ndjson({ type: 'result', id, data: { event: 'applied', dir, operation } });
  const run = shellWith({
    a: applied(A, '/srv/a', 'create'),
    b: applied(B, '/srv/b', 'create'),
    c: applied(B, '/srv/a', 'modify'),
  });
  expect(run('inkproof diff a b --path OUT=/srv/a --path OUT=/srv/b')).toMatchObject({
    status: 0,
    stdout: 'a › b\n  No differences in 1 event.\n',
  });
  expect(run('inkproof diff a c')).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/line 1 +result\/applied .*\n +data\.operation "create" → "modify"\n/),
  });
});

test('learn prints rules that diff accepts, and keeps the given ones', () => {
  const job = (ms, seq, files) => ndjson({ text: `took ${ms}ms`, seq, files });
  const run = shellWith({
    a: job(1, 1, 3),
    b: job(22, 2, 3),
    c: job(5, 3, 4),
    'old.yaml': 'seq: number\n$ignore: [{ type: ping }]',
  });
  expect(
    run('inkproof learn a b --rules old.yaml > new.yaml && inkproof diff a b --rules new.yaml').status,
  ).toBe(0);
  expect(run('inkproof diff a c --rules new.yaml').stdout).toMatch(/files 3 → 4\n\n1 difference\./);
});

test('learn says so when no value rule explains the runs', () => {
  expect(
    shellWith({ a: '{"type":"a"}\n', b: '{"type":"a"}\n{"type":"ping"}\n' })('inkproof learn a b'),
  ).toMatchObject({
    status: 1,
    stdout: '# These rules are not enough: the runs also differ in a way that no value rule explains.\n{}\n',
    stderr: expect.stringContaining('New event: {"type":"ping"}'),
  });
});

test("learn runs a contract's scenario, and learns nothing from a run that fails", () => {
  const run = shellWith({
    'cli.mjs': "console.log(JSON.stringify({ type: 'a', cwd: process.cwd(), load: Math.random() }));",
    'app.yaml': `inkproof: 1
name: app
version: 1.0.0
discriminator: [type]
events: { a: }
volatile: { seq: number }
scenarios: { good: { run: [node, cli.mjs] }, bad: { run: [node, -e, process.exit(3)] } }`,
  });
  expect(run('inkproof learn app.yaml -s good --runs 2').stdout).toMatch(
    /^#.*\nseq: number\nload: number # .*\n$/,
  );
  expect(run('inkproof learn app.yaml -s bad')).toMatchObject({ status: 1, stdout: '' });
  expect(run('inkproof learn app.yaml -s goud').stderr).toContain('Did you mean "good"?');
});
