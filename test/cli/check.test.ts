import { existsSync } from 'node:fs';
import { createSandbox, runCli } from 'inkproof/process';
import { describe, expect, test } from 'vitest';
import { ndjson } from '../contract/streams.js';
import { inkproofBin } from '../project.js';

const golden = 'contracts/app/plain.ndjson';

const contract = (scenario = '') => `inkproof: 1
name: app
version: 1.0.0
discriminator: type
volatile: { nonce: number }
events:
  wrote: { schema: { required: [path] } }
  done:
order:
  - { event: done, count: 1, last: true }
scenarios:
  plain:
    run: [node, ../cli.mjs, "{tmp}"]
    golden: app/plain.ndjson
    ${scenario}
`;
const emitter = (fields = '', rest = '') => `
const emit = (event) => console.log(JSON.stringify(event));
emit({ type: 'wrote', path: process.argv[2] + '/a.txt', at: new Date(), nonce: Math.random(), ${fields} });
emit({ type: 'done' });
${rest}`;

function project(files = {}) {
  const sandbox = createSandbox({
    files: {
      'package.json': '{}',
      'contracts/app.contract.yaml': contract(),
      'cli.mjs': emitter(),
      ...files,
    },
  });
  const check = (args = [], options = {}) =>
    runCli(process.execPath, [inkproofBin, 'check', ...args], { sandbox, ...options });
  return { sandbox, check };
}

describe('scenarios', () => {
  test.each([
    ['app.contract.yaml', 'a contract'],
    ['../cli.mjs', 'a file that the command uses'],
    ['..', 'a folder'],
  ])('-u does not write a golden over %s', async (target, what) => {
    const text = contract().replace('app/plain.ndjson', target);
    const { sandbox, check } = project({ 'contracts/app.contract.yaml': text });
    expect(await check(['-u'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining(`app.contract.yaml:14:5: golden names ${what}.`),
    });
    expect([sandbox.read('contracts/app.contract.yaml'), sandbox.read('cli.mjs')]).toEqual([text, emitter()]);
  });

  test('a missing golden fails, -u writes it, a change fails, and -u accepts it', async () => {
    const { sandbox, check } = project();
    expect(await check()).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('golden/missing') });
    expect((await check(['-u'])).exitCode).toBe(0);
    expect(sandbox.read(golden)).toBe(
      '{"at":"<TS:iso>","nonce":"<NUMBER>","path":"<INSTALL_DIR>/a.txt","type":"wrote"}\n{"type":"done"}\n',
    );
    expect(await check()).toMatchObject({
      exitCode: 0,
      stdout: 'contracts/app.contract.yaml › plain\n  The contract holds for 2 events. The golden matches.\n',
    });

    sandbox.write({ 'cli.mjs': emitter('mode: 1') });
    expect(await check()).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining(
        'If the change is meant, run: inkproof check contracts/app.contract.yaml -u',
      ),
    });
    expect((await check(['--format', 'github'])).stdout).toContain(
      '::error file=contracts/app.contract.yaml,line=7,',
    );
    await check(['-u']);
    expect(sandbox.read(golden)).toContain('"mode":1');
  });

  test.each([
    [
      'scenario',
      'contracts/app.contract.yaml',
      `${contract()}\n  second: { run: [node, ../cli.mjs, x], golden: ./app/plain.ndjson }`,
      [],
    ],
    ['contract', 'contracts/other.contract.yaml', contract(), []],
    [
      'contract that does not run',
      'contracts/other.contract.yaml',
      contract(),
      ['contracts/app.contract.yaml'],
    ],
  ])('-u writes no golden that another %s names too', async (_, file, text, args) => {
    const { sandbox, check } = project({ [file]: text });
    expect(await check([...args, '-u'])).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('names it too'),
    });
    expect(existsSync(sandbox.path(golden))).toBe(false);
  });

  test('-u does not overwrite a file that is no golden', async () => {
    const { sandbox, check } = project({
      'contracts/app.contract.yaml': contract().replace('app/plain.ndjson', '../package.json'),
    });
    expect(await check(['-u'])).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('golden/foreign'),
    });
    expect(sandbox.read('package.json')).toBe('{}');
  });

  const counting =
    "import fs from 'node:fs'; fs.appendFileSync('../runs', 'x'); const run = fs.readFileSync('../runs').length;";

  test.each([
    [[], 'xxx', { port: 50_051, run: '<NUMBER>' }],
    [['--runs', '1'], 'x', { port: '<PORT:number>', run: 1 }],
  ])('-u %j measures the scenario', async (args, runs, fields) => {
    const { sandbox, check } = project({ 'cli.mjs': counting + emitter('run, port: 50051') });
    await check(['-u', ...args]);
    expect([sandbox.read('runs'), JSON.parse(sandbox.read(golden).split('\n')[0])]).toMatchObject([
      runs,
      fields,
    ]);
  });

  test.each([
    [
      'breaks the contract',
      emitter('', 'process.exitCode = run - 1'),
      /exit code 1[^]*An earlier run kept the contract/,
    ],
    [
      'has other events',
      `if (run > 1) console.log('{"type":"wrote","path":"b"}');${emitter()}`,
      /golden\/unstable[^]*\$ignore/,
    ],
  ])('-u writes nothing if a later run %s', async (_, script, message) => {
    const { sandbox, check } = project({ 'cli.mjs': counting + script });
    expect(await check(['-u'])).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(message) });
    expect(existsSync(sandbox.path(golden))).toBe(false);
  });

  test('-u never accepts a violation', async () => {
    const { sandbox, check } = project({ 'cli.mjs': emitter().replace('path:', 'file:'), [golden]: '{}\n' });
    const { exitCode, stdout } = await check(['-u']);
    expect([exitCode, sandbox.read(golden)]).toEqual([1, '{}\n']);
    expect(stdout).toContain('  line 1  wrote  schema/required\n          path is missing.');
    expect((await check(['--format', 'github'])).stdout).toContain(
      '::error file=contracts/app.contract.yaml,line=7,col=3,',
    );
  });

  test('a secret reaches neither a golden nor the output', async () => {
    const leak = "'ghp_' + 'Zx81'.repeat(9)";
    const { sandbox, check } = project({
      'cli.mjs': emitter(`x: ${leak}`, `console.error(${leak}); process.exitCode = 3`),
    });
    const { exitCode, stdout, stderr } = await check(['-u']);
    expect([exitCode, existsSync(sandbox.path(golden))]).toEqual([1, false]);
    expect(stdout).toContain('forbid/secret');
    expect(stdout + stderr).not.toContain('Zx81');
  });

  test.each([
    [
      'a wrong exit code',
      { 'cli.mjs': emitter('', 'console.error("disk full"); process.exitCode = 3') },
      /ended with exit code 3; expected exit code 0[^]*disk full/,
    ],
    ['a signal', { 'cli.mjs': 'process.kill(process.pid, "SIGKILL")' }, /was killed by SIGKILL/],
    ['an empty stream', { 'cli.mjs': 'console.error("usage: app")' }, /usage: app[^]*stream\/empty/],
    [
      'a missing command',
      { 'contracts/app.contract.yaml': contract().replace('[node', '[nod') },
      /scenario\/start[^]*"nod" is not on the PATH/,
    ],
    [
      'a hang',
      { 'cli.mjs': 'setInterval(() => {}, 1000)', 'contracts/app.contract.yaml': contract('timeout: 200ms') },
      /timed out after 200 ms/,
    ],
  ])('%s fails with its cause, and writes no golden', async (_, files, cause) => {
    const { sandbox, check } = project(files);
    expect(await check(['-u'])).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(cause) });
    expect(existsSync(sandbox.path(golden))).toBe(false);
  });

  test('cwd, env, stdin and exitCode apply, and the golden is the same from any folder', async () => {
    const fields = `cwd: process.cwd(), self: process.argv[1], env: [process.env.OUT, process.env.LEAK], stdin: (await import('fs')).readFileSync(0, 'utf8')`;
    const { sandbox, check } = project({
      'work/': '',
      'cli.mjs': emitter(fields, 'process.exitCode = 4'),
      'contracts/app.contract.yaml': contract(
        'cwd: ../work\n    env: { OUT: "{tmp}/out" }\n    stdin: "yes"\n    exitCode: 4',
      ),
    });
    await check(['-u'], { env: { LEAK: 'from the host' } });
    expect(JSON.parse(sandbox.read(golden).split('\n')[0])).toMatchObject({
      cwd: '<CWD>',
      self: '<PROJECT>/cli.mjs',
      env: ['<INSTALL_DIR>/out', null],
      stdin: 'yes',
    });
    expect((await check(['../app.contract.yaml'], { cwd: 'contracts/app' })).exitCode).toBe(0);
  });

  test('events that no scenario covers, and goldens that none owns, are warnings', async () => {
    const { check } = project({
      'contracts/app.contract.yaml': contract().replace('  done:', '  done:\n  failed:'),
      'contracts/other.contract.yaml': contract().replace('app/plain', 'app/other'),
      'contracts/app/other.ndjson': '',
      'contracts/app/old.ndjson': '',
    });
    const { exitCode, stdout } = await check(['contracts/app.contract.yaml', '-u', '--format', 'json']);
    expect(exitCode).toBe(0);
    expect(JSON.parse(stdout).findings).toMatchObject([
      { rule: 'coverage/event', severity: 'warning', event: 'failed', line: 9 },
      { rule: 'coverage/golden', severity: 'warning', file: 'contracts/app/old.ndjson' },
    ]);
  });
});

test('recorded streams come from files and standard input', async () => {
  const { check } = project({ 'good.ndjson': ndjson('done') });
  const { exitCode, stdout } = await check(
    ['contracts/app.contract.yaml', 'good.ndjson', '-', '--format', 'json'],
    { stdin: 'oops\n' },
  );
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    findings: [{ rule: 'stream/malformed', file: '<stdin>', line: 1 }],
    reports: [{ ok: true }, { ok: false }],
  });
});

test.each([
  [['contracts/app.contract.yaml', 'gone.ndjson'], 'gone.ndjson: there is no such file.'],
  [['builtin:codex'], 'there are no scenarios, so nothing was checked.'],
  [['-s', 'plane'], 'there is no scenario "plane". Did you mean "plain"?'],
  [['builtin:codex', '-', '-u'], '-u and --scenario are for scenarios'],
  [['package.json'], 'package.json:1:1: this is not a contract'],
])('check %j could not run', async (args, message) => {
  expect(await project().check(args)).toMatchObject({
    exitCode: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('a contract without scenarios is one warning among others that have some', async () => {
  const { check } = project({ 'contracts/idle.contract.yaml': contract().split('scenarios:')[0] });
  const { stdout } = await check(['-u', '--format', 'json']);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, findings: [{ rule: 'coverage/contract' }] });
});

test('a folder without contracts could not run', async () => {
  expect((await runCli(process.execPath, [inkproofBin, 'check'])).exitCode).toBe(2);
});
