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
    { type: 'item.completed', item: { id: 'item_0', type: 'agent_message', text } },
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
    const [sessionID, messageID] = [id('ses_'), id('msg_')];
    const line = (type, part) => ({
      type,
      timestamp: 1.7e12 + count(),
      sessionID,
      part: { id: id('prt_'), sessionID, messageID, ...part },
    });
    const time = () => ({ start: 1.7e12 + count(), end: 1.8e12 + count() });
    return [
      line('step_start', { type: 'step-start', snapshot: randomBytes(20).toString('hex') }),
      line('tool_use', {
        type: 'tool',
        callID: id(''),
        tool: 'bash',
        state: { status: 'completed', input: {}, output: '', time: time() },
      }),
      line('text', { type: 'text', text, time: time() }),
      line('step_finish', {
        type: 'step-finish',
        cost: count() / 1e6,
        tokens: { input: count(), output: count(), cache: { read: count() } },
      }),
    ];
  },
};

const rulesOf = (name, stream) => checkStream(`builtin:${name}`, stream).findings.map(({ rule }) => rule);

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

  test('finds a run that was cut short, a retyped field and a changed session', () => {
    expect(rulesOf(name, ndjson(...run.slice(0, -1)))).toContain('order/ended-early');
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

  test('of codex pass a small contract', () => {
    const contract = loadContract(new URL('fixtures/small-codex.contract.yaml', import.meta.url));
    expect(recordings('codex').map((stream) => checkStream(contract, stream).ok)).toEqual([true, true, true]);
  });
});
