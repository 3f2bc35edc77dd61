import { checkStream } from 'inkproof/contract';
import { describe, expect, test } from 'vitest';
import { contractOf } from '../streams.js';
import { createJob } from './project.js';

const golden = 'job.ndjson';
const echo = `for await (const line of answers()) emit({ type: 'got', line }); emit('done');`;

describe('steps', () => {
  test('answer events and text in order, after stdin', async () => {
    const job = createJob(
      `emit({ type: 'ask', n: 7, to: { name: 'Ada' } }); console.error('Sure?'); ${echo}`,
      {
        golden,
        stdin: 'first\n',
        steps: [
          {
            whenEvent: { type: 'ask' },
            send: { n: '{event.n}', say: ['hi {event.to.name} {event.n}'] },
            'x-why': 1,
          },
          { when: 'Sure?', send: 'in {tmp}\n' },
        ],
      },
    );
    expect((await job.check('-u')).status).toBe(0);
    const events = job.read(golden).trim().split('\n');
    expect(events.slice(1, -1).map((event) => JSON.parse(event).line)).toEqual([
      'first',
      '{"n":7,"say":["hi Ada 7"]}',
      'in <INSTALL_DIR>',
    ]);
  });

  test('one that is never reached fails at its own line, with the cause', async () => {
    const job = createJob(`emit('ask'); console.error('no such model')`, {
      golden,
      steps: [{ whenEvent: { type: 'ask' } }, { whenEvent: { type: 'done' } }],
    });
    const { status, findings } = await job.check('-u');
    expect([status, job.has(golden)]).toEqual([1, false]);
    expect(findings).toMatchObject([{ rule: 'scenario/step', line: 24 }]);
    expect(findings[0].message).toMatch(/still waiting for the event \{"type":"done"\}[^]*no such model/);
  });

  test('one that sends a field which the event lacks fails', async () => {
    const steps = [{ whenEvent: { type: 'ask' }, send: '{event.id}' }];
    expect((await createJob(`emit('ask'); ${echo}`, { steps }).check()).findings).toMatchObject([
      { rule: 'scenario/step', message: 'The step sends {event.id}, but the event has no id.' },
    ]);
  });

  test.each([
    [143, []],
    [0, ['scenario/exit-code']],
  ])('a signal ends the command with 128 plus its number, against exitCode %i', async (exitCode, rules) => {
    const steps = [{ whenEvent: { type: 'ask' }, signal: 'SIGTERM' }];
    const job = createJob(`emit('ask'); setInterval(() => {}, 1000)`, { steps, exitCode });
    expect((await job.check()).rules).toEqual(rules);
  });

  test.each([
    [{ when: 'a', whenEvent: { type: 'ask' } }, 'when or whenEvent, not both'],
    [{ whenEvnt: {} }, 'Did you mean "whenEvent"?'],
    [{ whenEvent: { type: { exists: 1 } } }, '"exists" is true or false'],
    [{ signal: 'SIGINTT' }, 'Did you mean "SIGINT"?'],
    [{ send: { id: '{event.id}' } }, '{event.id} needs a whenEvent'],
    [{ whenEvent: { type: 'ask' }, send: '{event.a..b}' }, 'a..b'],
  ])('%j is a mistake in the contract', (step, message) => {
    expect(() => contractOf({ events: {}, scenarios: { job: { run: ['x'], steps: [step] } } })).toThrow(
      message,
    );
  });
});

describe('stream: stderr', () => {
  const script = `console.log('{"type":"for people"}'); console.log = console.error; emit('ask'); ${echo}`;

  test('is what the steps, the contract and the golden see', async () => {
    const job = createJob(script, {
      golden,
      stream: 'stderr',
      steps: [{ whenEvent: { type: '*' }, send: '{event.type}\n' }],
    });
    expect((await job.check('-u')).status).toBe(0);
    expect(job.read(golden)).toBe('{"type":"ask"}\n{"line":"ask","type":"got"}\n{"type":"done"}\n');
  });

  test('is named in findings', async () => {
    const job = createJob(script, { stream: 'stderr' }, { events: { ask: {} } });
    expect((await job.check()).findings).toMatchObject([
      { rule: 'event/unknown', file: '<stderr>', line: 2 },
    ]);
  });

  test('is suggested when the events are there', async () => {
    const { stdout } = await createJob(`console.error('{"type":"done"}')`).check();
    expect(stdout).toContain('give the scenario stream: stderr');
  });
});

describe('text lines', () => {
  const script = `console.log('Starting\\n42'); emit('done'); console.log('{ took: 1 }')`;

  test('fail, with the key that allows them', async () => {
    const { status, findings } = await createJob(script).check();
    expect(status).toBe(1);
    expect(findings[0].message).toContain('give the scenario textLines: true');
  });

  test('take no part in the order, and are in the golden', async () => {
    const order = [{ event: 'done', first: true, last: true }];
    const job = createJob(script, { golden, textLines: true }, { order });
    expect((await job.check('-u')).status).toBe(0);
    expect(job.read(golden)).toBe('{"$text":"Starting"}\n42\n{"type":"done"}\n{"$text":"{ took: 1 }"}\n');
    job.write({ 'cli.mjs': job.read('cli.mjs').replace('Starting', 'Crashing') });
    expect((await job.check()).status).toBe(1);
  });

  test('pass in a recording with --text-lines', async () => {
    const job = createJob(script);
    await job.run('node cli.mjs > run.ndjson');
    expect((await job.check('run.ndjson --text-lines')).status).toBe(0);
  });

  test.each([
    ['a truncated event', '{"type":"do\n{"type":"done"}', 'stream/malformed'],
    ['a coloured event', '\x1b[32m{"type":"done"}\x1b[0m', 'stream/malformed'],
    ['a secret', `using ghp_${'Zx81'.repeat(9)}\n{"type":"done"}`, 'forbid/secret'],
    ['a stream of text alone', 'usage: app\n', 'stream/empty'],
  ])('do not hide %s', (_, stream, rule) => {
    const { findings } = checkStream(contractOf({ events: { done: {} } }), stream, { textLines: true });
    expect(findings).toMatchObject([{ rule }]);
  });
});
