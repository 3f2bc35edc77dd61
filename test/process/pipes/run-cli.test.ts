import { chmodSync, existsSync } from 'node:fs';
import fc from 'fast-check';
import { createSandbox, runCli } from 'inkproof/process';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { StepQueue } from '../../../src/process/pipes/steps.js';
import { isAlive } from '../alive.js';
import { root } from '../../project.js';

const sh = (script, options) => runCli('sh', ['-c', script], options);
const node = (script, options) => runCli('node', ['-e', script], options);
const expectDead = (pid) => expect.poll(() => isAlive(pid), { timeout: 20_000 }).toBe(false);
const daemon = `const child = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
  child.unref(); console.log(String(child.pid));`;
afterEach(() => void vi.useRealTimers());

describe('the result', () => {
  it('has the exit code and both streams', async () => {
    expect(await sh('echo out; echo err >&2; exit 3')).toEqual({
      exitCode: 3,
      signal: null,
      stdout: 'out\n',
      stderr: 'err\n',
    });
  });

  it('has the signal', async () => {
    expect(await sh('kill -TERM $$')).toMatchObject({ exitCode: null, signal: 'SIGTERM' });
  });

  it('shows that no shell read the arguments', async () => {
    expect((await runCli('printf', ['%s|', '$HOME', 'a b', '*', ''])).stdout).toBe('$HOME|a b|*||');
  });

  it('keeps large text whole, in both directions', async () => {
    const stdin = '日本語🙂'.repeat(100_000);
    expect((await runCli('cat', [], { stdin })).stdout === stdin).toBe(true);
  });

  it('arrives when the command ignores its input', async () => {
    expect((await runCli('true', [], { stdin: 'x'.repeat(1e6) })).exitCode).toBe(0);
  });

  it('has what a background process prints after the exit', async () => {
    const late = '(while kill -0 $$; do :; done 2>/dev/null; sleep 1.2; echo out; echo err >&2) &';
    expect(await sh(late)).toMatchObject({ exitCode: 0, stdout: 'out\n', stderr: 'err\n' });
  });

  it('is an error if a background process never lets go of the pipes', async () => {
    const error = await sh('sleep 600 & echo $!', { timeout: 1500 }).catch((error) => error);
    expect(error.message).toContain(
      'had exited, but a process that it started still held its stdout or stderr',
    );
    await expectDead(error.result.stdout);
  });
});

describe('the redacted forms', () => {
  it("name the sandbox's folders in text", async () => {
    const result = await sh(
      'echo "$PWD/a $XDG_CONFIG_HOME ${PATH%%:*}"; echo "$TMPDIR at $(date +%FT%TZ)" >&2',
    );
    expect(result.redactedStdout).toBe('<CWD>/a <HOME>/.config <SANDBOX>/bin\n');
    expect(result.redactedStderr).toBe('<TMP> at <TS>\n');
    expect(() => result.events).toThrow('stdout, line 1');
  });

  it('treat NDJSON by field, with the given rules', async () => {
    const script = 'console.log(JSON.stringify({ path: process.cwd(), nonce: "x", durationMs: 12 }))';
    const result = await node(script, { redact: { rules: { nonce: 'id' } } });
    expect(result.redactedStdout).toBe('{"durationMs":"<DURATION>","nonce":"<ID_1>","path":"<CWD>"}\n');
    expect(result.events[0].durationMs).toBe(12);
  });
});

describe('paths', () => {
  it('finds a relative command or script in the sandbox, then in the project', async () => {
    const sandbox = createSandbox({ files: { 'hello.sh': '#!/bin/sh\necho hello' } });
    expect((await runCli('./hello.sh', [], { sandbox })).stdout).toBe('hello\n');
    expect((await runCli('node', ['test/process/fixtures/where.mjs'])).stdout).toBe('work\n');
    expect((await runCli('test/process/fixtures/where.mjs')).stdout).toBe('work\n');
  });

  it('runs in a cwd inside or outside the sandbox, with a private HOME', async () => {
    const sandbox = createSandbox({ files: { 'packages/app/': '' } });
    expect((await runCli('pwd', [], { sandbox, cwd: 'packages/app' })).stdout).toBe(
      `${sandbox.cwd}/packages/app\n`,
    );
    expect((await runCli('./where.mjs', [], { cwd: 'test/process/fixtures' })).stdout).toBe('fixtures\n');
    const outside = await sh('echo "$HOME"', { cwd: root });
    expect(outside.stdout).toBe(`${outside.sandbox.home}\n`);
  });
});

it('finds a script that is named without its extension, after options', async () => {
  const { stdout } = await runCli('node', ['-r', 'node:os', 'bin/cli'], {
    sandbox: createSandbox({ files: { 'bin/cli.js': 'console.log("ran")' } }),
  });
  expect(stdout).toBe('ran\n');
});

describe('a command that cannot start throws', () => {
  const files = {
    'plain.sh': 'echo hi',
    crlf: '#!/bin/sh\r\necho hi\r\n',
    lost: '#!/no/such/interpreter\n',
    unlisted: '#!/usr/bin/env no-such-language\n',
    'bare.js': 'console.log(1)',
  };
  it.each([
    ['no-such-command', [], '"no-such-command" is not on the PATH.'],
    ['echo hi', [], 'give the arguments as an array'],
    ['lost', [], 'Did you mean "./lost"?'],
    ['./missing', [], 'there is no file'],
    ['node', ['--no-warnings', 'dist/missing.js'], 'there is no file'],
    ['node', ['bin/missing'], 'there is no file'],
    ['node', ['--import', 'tsx', '-r', './bare.js', 'missing.ts'], 'there is no file'],
    ['sh', ['-x', 'missing.sh'], 'there is no file'],
    ['./plain.sh', [], 'is not executable'],
    ['./crlf', [], 'ends in a carriage return'],
    ['./lost', [], 'names /no/such/interpreter, which does not exist'],
    ['./unlisted', [], 'names no-such-language, which is not on the PATH'],
    ['./bare.js', [], 'does not start with a #! line'],
    [undefined, [], 'it is undefined'],
    ['true', { cwd: '.' }, 'must be an array of strings'],
  ])('%s %j', async (command, args, message) => {
    const sandbox = createSandbox({ files });
    chmodSync(sandbox.path('bare.js'), 0o755);
    await expect(runCli(command, args, { sandbox })).rejects.toThrow(message);
  });

  it('for a missing cwd or a misspelled option', async () => {
    await expect(runCli('true', [], { cwd: 'nowhere' })).rejects.toThrow('there is no folder');
    await expect(runCli('true', [], { timeOut: 1 })).rejects.toThrow('Did you mean "timeout"?');
  });
});

describe('steps', () => {
  it('send a signal when output appears', async () => {
    const script = `process.on('SIGINT', () => process.exit(130)); console.error('ready'); setInterval(() => {}, 1e3)`;
    expect((await node(script, { steps: [{ when: 'ready', signal: 'SIGINT' }] })).exitCode).toBe(130);
  });

  it('answer events and prompts in order, then end stdin', async () => {
    const { stdout } = await sh(
      `echo '{"type":"log"}'; echo '{"type":"ask","data":{"id":7}}'; read a; printf 'Name? '; read b; cat; echo "$a $b"`,
      {
        steps: [
          { whenEvent: { type: 'ask' }, send: (event) => ({ answer: event.data.id }) },
          { when: /Name\? $/, send: 'demo\n' },
        ],
      },
    );
    expect(stdout.split('\n').at(-2)).toBe('Name? {"answer":7} demo');
  });

  it('match however the output is cut', () => {
    const output = 'one\n{"n":1}\n{"n":2,"m":0}\ntwo one\n';
    fc.assert(
      fc.property(fc.uniqueArray(fc.nat(output.length)), (cuts) => {
        const queue = new StepQueue([
          { when: 'one', send: 'a' },
          { whenEvent: { n: 2 }, send: 'b' },
          { when: /o.e/g, send: 'c' },
          { when: 'one', send: 'd' },
        ]);
        const ends = [...cuts.sort((a, b) => a - b), output.length];
        const taken = ends.flatMap((end, index) => [
          ...queue.take('stdout', output.slice(ends[index - 1] ?? 0, end)),
        ]);
        expect(taken.map(({ input }) => input)).toEqual(['a', 'b', 'c']);
      }),
      { seed: 1 },
    );
  });

  it('provoke EPIPE, at the start or midway', async () => {
    const script = `try { for (;;) require('fs').writeSync(1, 'line\\n') } catch (error) { console.error(error.code) }`;
    expect(await node(script, { steps: [{ close: 'stdout' }] })).toMatchObject({
      stdout: '',
      stderr: 'EPIPE\n',
    });
    expect((await node(script, { steps: [{ when: 'line', close: 'stdout' }] })).stderr).toBe('EPIPE\n');
    expect((await runCli('yes', [], { steps: [{ when: 'y', close: 'stdout' }] })).signal).toBe('SIGPIPE');
  });

  it('fail the run if one is never reached', async () => {
    await expect(sh('echo other', { steps: [{ when: 'ready', signal: 'SIGINT' }] })).rejects.toThrow(
      'sh -c "echo other" ended with exit code 0. A step was still waiting for "ready".\n\nstdout:\n  other\n\nstderr is empty.',
    );
  });
});

describe('no child is left', () => {
  it('after a timeout, which shows the output so far', async () => {
    vi.useFakeTimers();
    const error = await sh('sleep 600 & echo $!; wait', { timeout: 1500 }).catch((error) => error);
    vi.useRealTimers();
    expect(error.message).toMatch(/timed out after 1500 ms, and was killed\.\n\nstdout:\n {2}\d+\n/);
    await expectDead(error.result.stdout);
  });

  it('after a step throws, even one that left the process group', async () => {
    let pid;
    const whenEvent = (event) => {
      pid = event.pid;
      throw new Error('stop');
    };
    const script = `${daemon} console.log(JSON.stringify({ pid: child.pid })); setInterval(() => {}, 1e3)`;
    await expect(node(script, { sandbox: false, steps: [{ whenEvent }] })).rejects.toThrow('stop');
    await expectDead(pid);
  });

  describe.runIf(process.platform === 'linux')('after the test', () => {
    const pids = [];
    it('in which they still run', async () => {
      pids.push(
        (await node(daemon)).stdout,
        (await sh('sleep 600 >/dev/null 2>&1 & echo $!', { sandbox: false })).stdout,
      );
      expect(pids.map(isAlive)).toEqual([true, true]);
    });
    it('has ended', () => Promise.all(pids.map(expectDead)));
  });

  it('when a script without vitest is interrupted', async () => {
    const script = `import { createSandbox, runCli } from 'inkproof/process';
      const sandbox = createSandbox();
      const send = (event) => (console.log(event.pid, sandbox.root), '');
      await runCli('sh', ['-c', 'echo {\\\\"pid\\\\":$$}; exec sleep 600'], { sandbox, steps: [{ whenEvent: {}, send }] });`;
    const { stdout, signal } = await runCli('node', ['--input-type=module', '-e', script], {
      cwd: root,
      steps: [{ when: '\n', signal: 'SIGINT' }],
    });
    const [pid, folder] = stdout.trim().split(' ');
    expect([signal, existsSync(folder)]).toEqual(['SIGINT', false]);
    await expectDead(pid);
  });
});
