import { expect, test } from 'vitest';
import { contractOf } from '../streams.js';
import { createJob } from './project.js';

const golden = 'job.ndjson';
const order = [{ event: 'done', count: 1, last: true }];
const early = { rule: 'order/ended-early', reason: 'A signed-out run stops early.' };
const events = { ask: { schema: { required: ['a', 'b'] } } };
const missing = (path?) => ({ rule: 'schema/required', path, reason: 'Not sent yet.' });

test('a known violation keeps its golden, which still guards the stream', async () => {
  const job = createJob(`emit('ask')`, { golden, known: [early] }, { order });
  expect((await job.check('-u')).status).toBe(0);
  expect(await job.check()).toMatchObject({
    status: 0,
    findings: [
      { severity: 'note', message: expect.stringContaining('Known: A signed-out run stops early.') },
    ],
    summary: 'The contract holds for 1 event, apart from 1 known violation. The golden matches.',
  });
  job.write({ 'cli.mjs': job.read('cli.mjs').replace("emit('ask')", "emit('got')") });
  expect((await job.check()).status).toBe(1);
});

test('one that is gone fails at its entry, even with -u', async () => {
  const job = createJob(`emit('done')`, { golden, known: [early] }, { order });
  expect(await job.check('-u')).toMatchObject({
    status: 1,
    findings: [{ rule: 'known/gone', line: 19 }],
    summary: '1 known violation did not occur. Remove what is fixed from known.',
  });
  expect(job.has(golden)).toBe(false);
});

test.each([
  ['one entry for two violations', [missing()], '', ['note', 'error']],
  ['a cap that the known one would fill', [missing('a')], '--max-findings 1', ['note', 'error']],
  ['an entry for the second', [missing('b')], '', ['error', 'note']],
  ['a loose entry before an exact one', [missing(), missing('a')], '', ['note', 'note']],
  ['an entry for another event', [{ ...missing(), event: 'got' }], '', ['error', 'error', 'error']],
])('an entry covers one violation and its repeats: %s', async (_, known, flags, severities) => {
  const { findings } = await createJob(`emit('ask'); emit('ask')`, { known }, { events }).check(flags);
  expect(findings.map(({ severity }) => severity)).toEqual(severities);
});

test('a crash still fails, and does not show that a violation is gone', async () => {
  const job = createJob(`emit('ask'); process.exitCode = 3`, { known: [early, missing()] }, { order });
  expect(await job.check()).toMatchObject({ status: 1, rules: ['scenario/exit-code', 'order/ended-early'] });
});

test.each([
  [{ rule: 'forbid/secret', reason: 'x' }, 'the secret would be written to the golden'],
  [{ rule: 'scenario/timeout', reason: 'x' }, 'scenario/timeout cannot be known'],
  [{ rule: 'order/*', reason: 'x' }, 'must be a rule such as order/ended-early'],
  [{ rule: 'order/last' }, 'needs "reason"'],
])('%j is a mistake in the contract', (entry, message) => {
  expect(() => contractOf({ events: {}, scenarios: { job: { run: ['x'], known: [entry] } } })).toThrow(
    message,
  );
});
