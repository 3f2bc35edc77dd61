import { randomBytes, randomInt, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkStream, loadContract } from 'inkproof/contract';
import { formatRedactedNdjson, redactNdjsonStream } from 'inkproof/ndjson';
import { describe, expect, test } from 'vitest';
import { ndjson } from './streams.js';

const count = () => randomInt(1, 50_000);
const id = (prefix) => prefix + randomBytes(18).toString('base64url').replaceAll(/[-_]/g, 'Q');
const split = (text, pieces) => (pieces === 1 ? [text] : [text.slice(0, 2), text.slice(2)]);

/** One job in each format. All that differs between two real runs differs between two calls. */
const runs = {
  'claude-code'(answer, pieces = 1) {
    const [session_id, toolId] = [randomUUID(), id('toolu_01')];
    const line = (type, rest) => ({ type, session_id, uuid: randomUUID(), ...rest });
    const usage = () => ({
      input_tokens: count(),
      output_tokens: count(),
      cache_creation: { ephemeral_1h_input_tokens: count() },
    });
    const say = (...content) =>
      line('assistant', { message: { id: id('msg_01'), role: 'assistant', content, usage: usage() } });
    const delta = (text) =>
      line('stream_event', {
        event: { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
      });
    return [
      line('system', { subtype: 'init', model: 'claude-haiku-4-5-20251001', tools: ['Read'] }),
      say(
        { type: 'thinking', thinking: '', signature: id('') },
        { type: 'tool_use', id: toolId, name: 'Read', input: {} },
      ),
      ...(pieces === 1 ? [] : [line('rate_limit_event', { rate_limit_info: { status: 'allowed' } })]),
      line('user', {
        message: { role: 'user', content: [{ type: 'tool_result', tool_use_id: toolId, content: 'x' }] },
      }),
      ...split(answer, pieces).map(delta),
      say({ type: 'text', text: answer }),
      line('result', {
        subtype: 'success',
        is_error: false,
        num_turns: 2,
        result: answer,
        duration_ms: count(),
        duration_api_ms: count(),
        time_to_request_ms: count(),
        total_cost_usd: count() / 1e6,
        usage: usage(),
        modelUsage: { 'claude-haiku-4-5-20251001': { inputTokens: count(), costUSD: count() / 1e6 } },
      }),
    ];
  },
  codex: (text) => [
    { type: 'thread.started', thread_id: randomUUID() },
    { type: 'turn.started' },
    { type: 'error', message: 'Reconnecting... 1/5' },
    {
      type: 'item.started',
      item: { id: 'item_0', type: 'collab_tool_call', tool: 'wait', status: 'in_progress' },
    },
    {
      type: 'item.completed',
      item: { id: 'item_0', type: 'collab_tool_call', tool: 'wait', status: 'completed' },
    },
    { type: 'item.completed', item: { id: 'item_1', type: 'agent_message', text } },
    {
      type: 'turn.completed',
      usage: { input_tokens: count(), output_tokens: count(), reasoning_output_tokens: count() },
    },
  ],
  'gemini-cli'(answer, pieces = 1) {
    const line = (type, rest) => ({ type, timestamp: new Date(1.7e12 + count()).toISOString(), ...rest });
    const tool_id = `read_file-${1.7e12 + count()}-${randomBytes(6).toString('hex')}`;
    const tokens = () => ({
      total_tokens: count(),
      input_tokens: count(),
      output_tokens: count(),
      cached: count(),
      input: count(),
    });
    return [
      line('init', { session_id: randomUUID(), model: 'gemini' }),
      line('tool_use', { tool_name: 'read_file', tool_id, parameters: {} }),
      line('tool_result', { tool_id, status: 'success' }),
      ...split(answer, pieces).map((content) => line('message', { role: 'assistant', content, delta: true })),
      line('result', {
        status: 'success',
        stats: { ...tokens(), duration_ms: count(), tool_calls: 1, models: { gemini: tokens() } },
      }),
    ];
  },
  opencode(text) {
    const sessionID = id('ses_');
    let messageID;
    const line = (type, part) => ({
      type,
      timestamp: 1.7e12 + count(),
      sessionID,
      part: { id: id('prt_'), sessionID, messageID, ...part },
    });
    const time = () => ({ start: 1.7e12 + count(), end: 1.8e12 + count() });
    const start = () => {
      messageID = id('msg_');
      return line('step_start', { type: 'step-start', snapshot: randomBytes(20).toString('hex') });
    };
    const finish = (reason) =>
      line('step_finish', {
        type: 'step-finish',
        reason,
        cost: count() / 1e6,
        tokens: { input: count(), output: count(), cache: { read: count() } },
      });
    return [
      start(),
      line('tool_use', {
        type: 'tool',
        callID: id(''),
        tool: 'bash',
        state: { status: 'completed', input: {}, output: '', time: time() },
      }),
      finish('tool-calls'),
      start(),
      line('text', { type: 'text', text, time: time() }),
      finish('stop'),
    ];
  },
};

const rulesOf = (name, stream) => checkStream(`builtin:${name}`, stream).findings.map(({ rule }) => rule);

/** The numbers of lines after which a stream could stop and still pass. */
const endsOf = (name, lines) =>
  lines
    .map((_, at) => at + 1)
    .filter((end) => checkStream(`builtin:${name}`, lines.slice(0, end).join('\n')).ok);

describe.each(Object.keys(runs))('builtin:%s', (name) => {
  const run = runs[name]('Hello');

  test('accepts a run, and one without its first line', () => {
    expect(rulesOf(name, ndjson(...run))).toEqual([]);
    expect(rulesOf(name, ndjson(...run.slice(1)))).toEqual([]);
  });

  test('accepts a second turn', () => {
    expect(rulesOf(name, ndjson(...run, ...run))).toEqual([]);
  });

  test('only warns of a new event, even after the last', () => {
    expect(checkStream(`builtin:${name}`, ndjson(...run, 'novelty'))).toMatchObject({
      ok: true,
      findings: [{ severity: 'warning' }],
    });
  });

  test('fails a run that was cut at any point, in its first turn or its second', () => {
    const lines = [...run, ...run].map((event) => JSON.stringify(event));
    expect(endsOf(name, lines)).toEqual([run.length, 2 * run.length]);
    expect(rulesOf(name, ndjson(...run.slice(0, -1)))).toContain('order/ended-early');
  });

  test('finds a retyped field and a changed session', () => {
    expect(rulesOf(name, ndjson(...run).replaceAll('"Hello"', '7'))).toContain('schema/type');
    expect(rulesOf(name, ndjson(...run, ...runs[name]('Hello')))).toEqual(['order/constant']);
  });

  test('makes two runs of one job equal, and keeps a changed answer', () => {
    const rules = loadContract(`builtin:${name}`).volatile;
    const stable = (events) => formatRedactedNdjson(redactNdjsonStream(ndjson(...events), { rules }));
    expect(stable(runs[name]('Hello', 2))).toBe(stable(run));
    expect(stable(runs[name]('Howdy'))).not.toBe(stable(run));
  });
});

describe('work that never completes', () => {
  const without = (name, isLost) => runs[name]('Hello').filter((event) => !isLost(event));
  const endedBy = (run, ending) => [...run.slice(0, -1), { ...run.at(-1), ...ending }];
  const claude = without('claude-code', ({ type }) => type === 'user');
  const codex = without('codex', ({ item }) => item?.status === 'completed');
  const gemini = without('gemini-cli', ({ type }) => type === 'tool_result');
  const opencode = without('opencode', ({ part }) => part.reason === 'tool-calls');
  const error = { message: 'Overloaded' };

  test.each([
    ['claude-code', claude, 'order/max', { subtype: 'error_during_execution', is_error: true }],
    ['claude-code', claude, 'order/max', { terminal_reason: 'tool_deferred' }],
    ['codex', codex, 'order/followed-by', { type: 'turn.failed', error }],
    ['gemini-cli', gemini, 'order/followed-by', { status: 'error', error }],
    ['opencode', opencode, 'order/followed-by', { type: 'error', error }],
  ])('fails in %s, unless the run says that it broke off', (name, run, rule, ending) => {
    expect(rulesOf(name, ndjson(...run))).toEqual([rule]);
    expect(rulesOf(name, ndjson(...endedBy(run, ending)))).toEqual([]);
  });

  test("is explained in the contract's own words", () => {
    expect(checkStream('builtin:claude-code', ndjson(...claude)).findings[0].message).toContain(
      'The contract says: A turn does not run to its end while a tool call still waits for its result.',
    );
  });

  test('in codex is not made up for by an item of the next turn that has its ID', () => {
    const next = runs.codex('Hello').slice(1);
    expect(rulesOf('codex', ndjson(...codex, ...next))).toEqual(['order/followed-by']);
  });

  test.each(['codex', 'gemini-cli'])('in %s is not hidden by the run that resumes it', (name) => {
    const run = runs[name]('Hello');
    expect(rulesOf(name, ndjson(...run.slice(0, -1), ...run))).toEqual(['order/max']);
  });
});

test('an error before any turn ends a run of codex', () => {
  expect(rulesOf('codex', ndjson(runs.codex('')[0], { type: 'error', message: 'Not signed in' }))).toEqual(
    [],
  );
});

test.each([
  ['no reason, as in early releases', undefined, 'No such file', true],
  ['the reason length', 'length', 'No such file', true],
  ['the reason unknown', 'unknown', 'No such file', false],
  ['a tool that failed', 'tool-calls', 'No such file', false],
  ['a permission that was refused', 'tool-calls', 'The user rejected permission to use this tool.', true],
])('whether a step with %s can end a run of opencode', (_, reason, error, ok) => {
  const [start, tool, finish] = runs.opencode('Hello');
  tool.part.state = { status: 'error', input: {}, error };
  finish.part.reason = reason;
  expect(checkStream('builtin:opencode', ndjson(start, tool, finish)).ok).toBe(ok);
});

describe.runIf(process.env.INKPROOF_CORPUS)('public recordings', () => {
  const recordings = (name) => {
    const folder = join(process.env.INKPROOF_CORPUS, name);
    return readdirSync(folder).map((file) => readFileSync(join(folder, file), 'utf8'));
  };

  test.each(Object.keys(runs))('of %s pass their own contract, and no other', (name) => {
    for (const stream of recordings(name)) {
      expect(rulesOf(name, stream)).toEqual([]);
      expect(Object.keys(runs).filter((other) => checkStream(`builtin:${other}`, stream).ok)).toEqual([name]);
    }
  });

  test.each(Object.keys(runs))('of %s fail if they are cut anywhere but at the end of a turn', (name) => {
    for (const stream of recordings(name)) {
      const lines = stream.trim().split('\n');
      const turns = lines.flatMap((line, at) => (JSON.parse(line).type === 'result' ? [at + 1] : []));
      expect(endsOf(name, lines)).toEqual([...new Set([...turns, lines.length])]);
    }
  });

  test.each(Object.keys(runs))('of %s fail without the lines that complete their tool calls', (name) => {
    const completes = /"type": ?"tool_result"|"item.completed".*"command_execution"|"reason":"tool-calls"/;
    const whole = recordings(name).filter((stream) => completes.test(stream));
    // A run that failed may leave a call open, so the one such recording is made to succeed.
    const lines = whole.map((stream) =>
      stream.replace(/"status": ?"error"/, '"status":"success"').split('\n'),
    );
    const verdicts = lines.map(
      (all) => checkStream(`builtin:${name}`, all.filter((line) => !completes.test(line)).join('\n')).ok,
    );
    expect(new Set(verdicts)).toEqual(new Set([false]));
  });

  test('of codex pass a small contract', () => {
    const contract = loadContract(new URL('fixtures/small-codex.contract.yaml', import.meta.url));
    expect(recordings('codex').map((stream) => checkStream(contract, stream).ok)).toEqual([true, true, true]);
  });
});
