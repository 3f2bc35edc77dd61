import { createSandbox, runCli } from 'inkproof/process';
import { describe, expect, it } from 'vitest';
import { root } from '../../project.js';

const node = (script, options = {}) => runCli('node', ['-e', script], options);
const print = `process.stdout.write('x'.repeat(1e5));`;

describe.runIf(process.platform === 'linux' && process.arch === 'x64')(
  'output that is unflushed at exit',
  () => {
    it.each([
      ['one write', `${print} process.exit()`, 65_536],
      ['many lines', `for (let n = 0; n < 1000; n++) console.log('x'.repeat(99)); process.exit()`, 64_000],
      ['an exit on a timer', `${print} setTimeout(process.exit, 20)`, 65_536],
      ['an exit after file work', `${print} fs.readdir('/usr/bin', () => process.exit())`, 65_536],
      [
        'the end of a flood',
        `process.stdout.write('y'.repeat(2 ** 20), () => { ${print} process.exit() })`,
        2 ** 20,
      ],
    ])('is cut at the same byte on every run: %s', async (_, script, length) => {
      const runs = await Promise.all(Array.from({ length: 4 }, () => node(script)));
      expect(runs.map(({ stdout }) => stdout.length)).toEqual([length, length, length, length]);
    });

    it('is cut on stderr, behind a shell, and while a step waits', async () => {
      const script = `${print} process.exit()`;
      expect((await node(script.replace('stdout', 'stderr'))).stderr.length).toBe(65_536);
      expect((await runCli('sh', ['-c', 'node -e "$0"; true', script])).stdout.length).toBe(65_536);
      expect((await node(script, { steps: [{ when: 'x' }] })).stdout.length).toBe(65_536);
    });

    it('fails a scenario', async () => {
      const sandbox = createSandbox({
        files: {
          'cli.js': `console.log(JSON.stringify({ type: 'big', text: 'x'.repeat(1e5) })); process.exit()`,
          'app.contract.yaml': `{ inkproof: 1, name: app, version: 1.0.0, discriminator: [type], events: { big: {} },
          scenarios: { big: { run: [node, cli.js] } } }`,
        },
      });
      const { exitCode, stdout } = await runCli(
        'node',
        [`${root}/dist/cli/main.js`, 'check', 'app.contract.yaml'],
        { sandbox },
      );
      expect([exitCode, stdout]).toEqual([1, expect.stringContaining('set process.exitCode')]);
    });
  },
);

describe('a sound command loses nothing', () => {
  const flood = `process.stdout.write('x'.repeat(1e6), () => process.exit());`;
  const retry = (pause) => `process.stdout; const bytes = Buffer.alloc(1e6);
    for (let at = 0; at < 1e6; ) try { at += fs.writeSync(1, bytes, at) } catch { ${pause} }`;
  it.each([
    ['awaits its write', flood],
    ['has a spinner', `setInterval(() => {}, 20); ${flood}`],
    [
      'has a spinner, and waits between writes',
      `setInterval(() => {}, 20); (function next(n) { n ? process.stdout.write('x'.repeat(1e5), () => setTimeout(next, 3, n - 1)) : process.exit() })(10)`,
    ],
    ['never rests', `(function spin() { setImmediate(spin) })(); ${flood}`],
    ['blocks in its write', `fs.writeSync(1, Buffer.alloc(1e6))`],
    ['retries at once', retry('')],
    ['retries after a pause', retry('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5)')],
    ['fills stderr first', `process.stderr.write('x'.repeat(1e6), () => { ${flood} })`],
  ])('if it %s', async (_, script) => {
    expect((await node(script)).stdout.length).toBe(1e6);
  });

  it('if it opens its streams by name', async () => {
    const script = 'test -p /dev/stdout && echo out >/dev/stdout; echo err >/dev/stderr';
    expect(await runCli('sh', ['-c', script])).toMatchObject({ stdout: 'out\n', stderr: 'err\n' });
  });
});
