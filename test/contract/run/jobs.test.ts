import { expect, test } from 'vitest';
import { createJob } from './project.js';

const shell = (script, rest = {}) => ({ run: ['sh', '-c', script], ...rest });
const done = `echo '{"type":"done"}'`;

test('--jobs runs scenarios side by side, and reports them in the order of the contract', async () => {
  // The first can end only after the third has started, which takes the place of the second.
  const scenarios = {
    first: shell(`cat gate; ${done}`),
    second: shell(done),
    third: shell(`: > gate; ${done}`),
  };
  const job = createJob('', {}, { scenarios, events: { done: {} } });
  await job.run('mkfifo gate');
  const { status, stdout } = await job.check('--jobs 2');
  expect(status).toBe(0);
  expect(JSON.parse(stdout).reports.map(({ title }) => title.split(' › ')[1])).toEqual([
    'first',
    'second',
    'third',
  ]);
});

test('--jobs prints what one at a time prints', async () => {
  const scenarios = {
    slow: { run: ['node', 'cli.mjs'], golden: 'missing.ndjson' },
    wrong: shell(`echo '{"type":"other"}'`),
    crash: shell(`${done}; exit 3`),
    absent: { run: ['./absent'] },
    fine: shell(done),
  };
  const job = createJob(`emit('ask')`, {}, { scenarios });
  const alone = await job.check();
  expect(alone.rules).toEqual(['golden/missing', 'event/unknown', 'scenario/exit-code', 'scenario/start']);
  expect(await job.check('-j 8')).toEqual(alone);
});

test('a check that cannot go on starts no more scenarios', async () => {
  const deep = { run: ['node', '-p', "'['.repeat(2000) + ']'.repeat(2000)"] };
  const job = createJob('', {}, { scenarios: { deep, later: shell(': > ran') } });
  expect(await job.check()).toMatchObject({ status: 2, stderr: expect.stringContaining('nests deeper') });
  expect(job.has('ran')).toBe(false);
});
