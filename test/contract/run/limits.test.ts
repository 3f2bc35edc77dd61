import { expect, test } from 'vitest';
import { createJob } from './project.js';

const endless = (line) => ({ run: ['yes', line], golden: 'job.ndjson', timeout: '1h' });
const order = [{ event: 'done', last: true }];

test.each([
  [{ maxEvents: 1000 }, 'size/events', 1001],
  [{ maxStreamBytes: 1400 }, 'size/stream', 101],
])('%j stops a command that prints without end, at the line that passes it', async (limits, rule, line) => {
  const job = createJob('', endless('{"type":"ask"}'), { limits, order });
  expect(await job.check('-u')).toMatchObject({
    status: 1,
    findings: [{ rule: 'scenario/stopped' }, { rule, line }],
  });
  expect(job.has('job.ndjson')).toBe(false);
});

test('maxEvents stops a command that then goes quiet, and reports nothing past the limit', async () => {
  const script = `emit('ask'); emit('ask'); emit('other'); setInterval(() => {}, 1000)`;
  const job = createJob(script, { timeout: '1h' }, { limits: { maxEvents: 1 } });
  expect((await job.check()).rules).toEqual(['scenario/stopped', 'size/events']);
});

test('maxEvents also stops a flood of lines that are not JSON', async () => {
  const { findings } = await createJob('', endless('Retrying'), { limits: { maxEvents: 5 } }).check();
  expect(findings).toMatchObject([{ rule: 'scenario/stopped' }, { rule: 'stream/malformed', count: 6 }]);
});

test('a limit that is known to be passed lets the run finish', async () => {
  const known = [{ rule: 'size/events', reason: 'Too chatty.' }];
  const job = createJob(
    `emit('ask'); emit('ask'); emit('done')`,
    { known },
    { limits: { maxEvents: 1 }, order },
  );
  expect(await job.check()).toMatchObject({ status: 0, rules: ['size/events'] });
});

test('output that is far larger than the heap is checked', async () => {
  const line = JSON.stringify({ type: 'ask', text: 'x'.repeat(2000) });
  const run = ['sh', '-c', `yes '${line}' | head -n 40000; yes '${line}' | head -n 40000 >&2`];
  const { summary } = await createJob('', { run }).check('', { NODE_OPTIONS: '--max-old-space-size=40' });
  expect(summary).toMatch(/^The contract holds for 40,?000 events\.$/);
});
