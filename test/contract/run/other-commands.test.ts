import { compareContracts } from 'inkproof/contract';
import { expect, test } from 'vitest';
import { contractOf } from '../streams.js';
import { createJob } from './project.js';

const scenario = {
  stream: 'stderr',
  textLines: true,
  steps: [
    { whenEvent: { type: 'ask' }, send: { id: `ghp_${'Zx81'.repeat(9)}`, password: 'hunter2' } },
    { when: 'Sure?', signal: 'SIGINT', close: 'stdin' },
  ],
  known: [{ rule: 'schema/required', event: 'done', path: 'ok', reason: 'Not sent on a dry run.' }],
};

test('the reference tells a consumer what a scenario shows, and no secret', async () => {
  const { stdout } = await createJob('', scenario).run('inkproof docs app.contract.json');
  expect(stdout).toContain(`## Scenarios

### \`job\`

- The events are on standard error.
- Lines of text may stand among the events.
- Step 1: wait for an event with \`type\` \`"ask"\`, then send <code>{"id":"\\<SECRET\\>","password":"\\<SECRET\\>"}</code>.
- Step 2: wait for the text \`"Sure?"\`, then send SIGINT, then close stdin.
- Known violation: \`schema/required\` in \`done\` at \`ok\`. Not sent on a dry run.
`);
});

test('the reference leaves out a scenario that only runs a command', async () => {
  const { stdout } = await createJob('').run('inkproof docs app.contract.json');
  expect(stdout.match(/^## (Scenarios|Versioning)/gm)).toEqual(['## Versioning']);
});

test('to compat, all of these keys are cosmetic', () => {
  const [old, next] = [{}, scenario].map((keys) =>
    contractOf({ events: { done: {} }, scenarios: { job: { run: ['x'], ...keys } } }),
  );
  expect(compareContracts(old, next)).toMatchObject({
    ok: true,
    changes: [{ kind: 'cosmetic', path: 'scenarios' }],
  });
});
