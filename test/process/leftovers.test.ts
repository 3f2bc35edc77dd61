import { closeSync, existsSync, openSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox, runCli, spawnScreen } from 'inkproof/process';
import { describePty } from 'inkproof/vitest';
import { expect, it } from 'vitest';
import { clearAway } from '../../src/process/leftovers/leftover.js';
import { root } from '../project.js';
import { isAlive } from './alive.js';

const hangs = `import { writeFileSync } from 'node:fs';
  import { runCli, spawnScreen } from 'inkproof/process';
  import { it } from 'vitest';
  const app = ['-c', 'trap "" HUP; sleep 600 & a=$!; setsid sleep 600 & echo "$0[$$,$a,$!]}"; wait', '{"pids":'];
  it('hangs', async () => {
    const { pids } = JSON.parse((await spawnScreen('sh', app, { sandbox: false })).frame);
    const send = (event) => (writeFileSync('pids', JSON.stringify([process.pid, ...pids, ...event.pids])), '');
    // A report that vitest still had to send would end the worker by itself, once the runner was gone.
    await runCli('sleep', ['0.3']);
    await runCli('sh', app, { timeout: 6e5, steps: [{ whenEvent: {}, send }] });
  }, 6e5);`;

describePty('a run that is ended from outside', () => {
  it.runIf(process.platform === 'linux').each([
    ['threads', 'SIGINT', 'group'],
    ['forks', 'SIGKILL', 'group'],
    ['forks', 'SIGKILL', 'runner'],
  ])('leaves nothing: %s, %s to the %s', async (pool, signal, target) => {
    const sandbox = createSandbox({
      files: {
        'package.json': '{ "type": "module" }',
        'vitest.config.js': `import { inkproof } from 'inkproof/plugin'; export default { plugins: [inkproof()] };`,
        'a.test.js': hangs,
      },
    });
    symlinkSync(join(root, 'node_modules'), sandbox.path('node_modules'));
    const script = `echo $$ > runner; exec node node_modules/vitest/vitest.mjs run --pool=${pool}`;
    const run = runCli('sh', ['-c', script], { sandbox, timeout: 100_000 });
    await expect
      .poll(() => existsSync(sandbox.path('pids')) && sandbox.read('pids'), { timeout: 90_000 })
      .toBeTruthy();
    const pids = JSON.parse(sandbox.read('pids'));
    const folders = () => readdirSync(sandbox.tmp).filter((name) => /^inkproof-\w{6}$/.test(name));
    expect([pids.filter(isAlive).length, folders().length > 0]).toEqual([7, true]);
    process.kill(Number(sandbox.read('runner')) * (target === 'group' ? -1 : 1), signal);
    await expect.poll(() => [...pids.filter(isAlive), ...folders()], { timeout: 20_000 }).toEqual([]);
    await run;
  });
});

describePty('an open terminal', () => {
  it.runIf(process.platform === 'linux')('is not inherited by later children', async () => {
    // Unused numbers below the terminal's would stop node-pty's own search for what to close.
    const gaps = Array.from({ length: 30 }, () => openSync('/dev/null', 'r'));
    await spawnScreen('cat');
    for (const fd of gaps) closeSync(fd);
    const list = ['-c', 'ls -l /proc/$$/fd'];
    const lists = [(await runCli('sh', list)).stdout, (await spawnScreen('sh', list)).frame];
    expect(lists.map((text) => [text.includes('1 -> '), text.includes('ptmx')])).toEqual([
      [true, false],
      [true, false],
    ]);
  });

  it.runIf(process.platform === 'linux')(
    'is not killed for having the number of an earlier process',
    async () => {
      const screen = await spawnScreen('cat');
      clearAway({ pid: screen.pid, startedAt: '1' });
      await screen.type('a\n');
      expect(screen.frame).toBe('a\na');
    },
  );
});
