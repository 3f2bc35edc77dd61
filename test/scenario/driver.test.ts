import { createSandbox } from 'inkproof/process';
import { createMocks, createScriptedDriver, mk } from 'inkproof/scenario';
import { expect, test } from 'vitest';

async function drain(stream: AsyncIterable<{ type: string }>) {
  const seen: string[] = [];
  try {
    for await (const message of stream) seen.push(message.type);
  } catch (error) {
    seen.push(String(error));
  }
  return seen;
}

test('yields the messages on every call and logs each call', async () => {
  const { driver, calls } = createScriptedDriver({ messages: [mk.systemInit(), mk.resultSuccess('done')] });
  expect(await drain(driver({ prompt: 'go', options: { model: 'small' } }))).toEqual(['system', 'result']);
  expect(await drain(driver({ prompt: 'again' }))).toEqual(['system', 'result']);
  expect(calls).toEqual([
    { step: 'agent', prompt: 'go', options: { model: 'small' } },
    { step: 'agent', prompt: 'again' },
  ]);
});

test('logs the options as they were at the call, though the app changes them later', async () => {
  const { driver, calls } = createScriptedDriver({ messages: [mk.resultSuccess()] });
  const options = { allowedTools: ['Read'] };
  await drain(driver({ prompt: 'go', options }));
  options.allowedTools.push('Bash');
  expect(calls[0].options).toEqual({ allowedTools: ['Read'] });
});

test('plays another script on each call, and throws after the messages', async () => {
  const { driver } = createScriptedDriver({
    'messages[]': [{ fault: 429 }, [mk.systemInit(), new TypeError('lost')], [mk.resultSuccess()]],
  });
  expect(await drain(driver({ prompt: '' }))).toEqual(['Error: 429 Too Many Requests']);
  expect(await drain(driver({ prompt: '' }))).toEqual(['system', 'TypeError: lost']);
  expect(await drain(driver({ prompt: '' }))).toEqual(['result']);
});

test.each([
  ['before the next message', [mk.resultSuccess()]],
  ['after the last message', []],
  ['while it hangs', [{ fault: 'timeout' }]],
])('throws an AbortError when aborted %s', async (_when, rest) => {
  const abortController = new AbortController();
  const { driver } = createScriptedDriver({ messages: [mk.systemInit(), ...rest] });
  const query = driver({ prompt: '', options: { abortController } });
  await query.next();
  const next = rest[0] && 'fault' in rest[0] ? query.next() : undefined;
  abortController.abort();
  await expect(next ?? query.next()).rejects.toMatchObject({ name: 'AbortError' });
});

test('ends quietly when interrupted', async () => {
  const query = createScriptedDriver({ messages: { fault: 'timeout' } }).driver({ prompt: '' });
  const seen = drain(query);
  await query.interrupt();
  expect(await seen).toEqual([]);
});

test('logs a streamed prompt that stays open', async () => {
  const { driver, calls } = createScriptedDriver({ messages: [mk.resultSuccess()] });
  async function* prompt() {
    yield { text: 'hello' };
    await new Promise(() => {});
  }
  expect(await drain(driver({ prompt: prompt() }))).toEqual(['result']);
  expect(calls[0]!.prompt).toEqual([{ text: 'hello' }]);
});

test('replays a recording, and names the line of a broken one', async () => {
  const sandbox = createSandbox({
    files: { good: '{"type":"a"}\n{"type":"b"}\n', bad: '{"type":"a"}\n{"ty\n' },
  });
  const play = (name: string) =>
    createScriptedDriver({ messages: { recording: sandbox.path(name) } }).driver({ prompt: '' });
  expect(await drain(play('good'))).toEqual(['a', 'b']);
  expect(() => play('bad')).toThrow('bad, line 2');
});

test('shares one log with other mocks', async () => {
  const mocks = createMocks({ login: true, planner: [mk.resultSuccess()] });
  await mocks.call('login');
  await drain(createScriptedDriver({ mocks, step: 'planner' }).driver({ prompt: 'plan' }));
  expect(mocks.calls.map(({ step }) => step)).toEqual(['login', 'planner']);
});

test('refuses to run without a script', () => {
  expect(() => createScriptedDriver({})).toThrow('give one of messages, messages[] and mocks.');
});

test.each([mk.resultSuccess('done'), mk.resultError('failed')])(
  'what mk builds holds to the Claude Code contract, ending in $subtype',
  async (result) => {
    const [read, bash] = [mk.toolUse('Read', { file_path: 'a' }), mk.toolUse('Bash', { command: 'false' })];
    const messages = [
      mk.systemInit(),
      mk.assistantText('hi'),
      read,
      mk.toolResult(read, 'text'),
      bash,
      mk.toolError(bash, 'exit 1'),
      result,
    ];
    await expect(messages.map((message) => JSON.stringify(message)).join('\n')).toSatisfyContract(
      'builtin:claude-code',
    );
    expect(new Set(messages.map(({ uuid }) => uuid)).size).toBe(7);
  },
);

test('mk takes overrides by dotted path', () => {
  expect(mk.resultSuccess('', { 'usage.output_tokens': 99 }).usage.output_tokens).toBe(99);
  expect(mk.resultSuccess().usage.output_tokens).toBe(5);
});

test("mk takes the optional fields of each message, and no other message's", () => {
  expect(mk.assistantText('x', { error: 'rate_limit' })).toMatchObject({ error: 'rate_limit' });
  expect(mk.resultSuccess('', { structured_output: { a: 1 } }).structured_output).toEqual({ a: 1 });
  expect(
    mk.toolUse('Read', {}, { 'message.content.0.caller': { type: 'direct' } }).message.content,
  ).toMatchObject([{ caller: { type: 'direct' } }]);
  expect(mk.resultSuccess()).not.toHaveProperty('structured_output');
  expect(() => mk.systemInit({ structured_output: 1 })).toThrow('it has no "structured_output"');
});

test('a control method that no script answers rejects by name', async () => {
  const query = createScriptedDriver({ messages: [] }).driver({ prompt: '' });
  await expect(query.setModel('small')).rejects.toThrow('no answer for setModel()');
});
