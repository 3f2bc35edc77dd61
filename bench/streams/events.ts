import { createCipheriv } from 'node:crypto';

export const INSTALL_DIR = '/srv/projects/storefront';

/** Makes one run of a job. Runs with different seeds differ only in what is volatile. */
export type Producer = (seed: number) => Generator<object, never>;

/** A wizard's progress events, about 200 bytes each. */
export function* smallEvents(seed: number): Generator<object, never> {
  const noise = createNoise(seed);
  const runId = noise.uuid();
  for (let step = 0; ; step++) {
    const envelope = (type: string, message: string): object => ({
      v: 1,
      '@timestamp': noise.time(),
      type,
      message,
      runId,
    });
    const [path, toolUseId] = [`${INSTALL_DIR}/src/module${step % 500}.ts`, noise.id('toolu')];
    yield {
      ...envelope('progress', 'Planning a change'),
      data: { event: 'file_change_planned', path, toolUseId },
    };
    yield { ...envelope('log', `Checked ${step % 90} files, and all of them are fine`), level: 'info' };
    yield {
      ...envelope('result', `Wrote ${path}`),
      data: {
        event: 'file_change_applied',
        operation: 'create',
        bytes: step % 4000,
        durationMs: noise.below(900),
        toolUseId,
      },
    };
    yield {
      ...envelope('progress', 'Installing'),
      data: { event: 'step', percent: step % 100, done: false },
    };
  }
}

/** An agent CLI's turns: text deltas, messages with usage, tool calls, and tool results that hold source code. */
export function* agentEvents(seed: number): Generator<object, never> {
  const noise = createNoise(seed);
  const session = noise.uuid();
  const envelope = (): object => ({ parent_tool_use_id: null, session_id: session, uuid: noise.uuid() });
  for (let turn = 0; ; turn++) {
    const [id, toolId, file] = [
      noise.id('msg'),
      noise.id('toolu'),
      `${INSTALL_DIR}/src/cart${turn % 300}.ts`,
    ];
    const assistant = (block: object): object => ({
      type: 'assistant',
      message: {
        model: 'example-model-4-5-20251001',
        id,
        type: 'message',
        role: 'assistant',
        content: [block],
        stop_reason: null,
        stop_sequence: null,
        usage: {
          input_tokens: turn % 50,
          cache_creation_input_tokens: 1339 + turn,
          cache_read_input_tokens: 18_900 + turn,
          cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: 1339 },
          output_tokens: turn % 400,
          service_tier: 'standard',
        },
      },
      ...envelope(),
    });
    const words = `I will read the cart module first, then update total ${turn} so that it includes the discount.`;
    for (const text of words.match(/.{1,24}/g)!) {
      const event = { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } };
      yield { type: 'stream_event', event, ...envelope() };
    }
    yield assistant({ type: 'text', text: words });
    yield assistant({ type: 'tool_use', id: toolId, name: 'Read', input: { file_path: file } });
    const source = Array.from(
      { length: 4 + (turn % 24) },
      (_, line) =>
        `${line + 1}\t  const item_total${line} = priceOf(items[${line}], "EUR") * ${turn % 97}; // with tax`,
    ).join('\n');
    const content = [{ tool_use_id: toolId, type: 'tool_result', content: source }];
    yield { type: 'user', message: { role: 'user', content }, ...envelope(), timestamp: noise.time() };
  }
}

/** A test runner's events, with noise in text and numbers that only learned rules remove. */
export function* noisyEvents(seed: number): Generator<object, never> {
  const noise = createNoise(seed);
  for (let test = 0; ; test++) {
    const common = { time: noise.time(), suite: `suite${test % 40}`, test: `case ${test}` };
    yield { ...common, type: 'start', file: `${INSTALL_DIR}/test/suite${test % 40}.test.ts` };
    yield {
      ...common,
      type: 'output',
      text: `connected to the fixture store after ${noise.below(5000)}ms\n`,
    };
    yield { ...common, type: 'pass', heapBytes: noise.below(1e9), assertions: test % 12 };
  }
}

/** NDJSON in pieces of about a megabyte, until either limit is reached. */
export function* chunksOf(
  events: Iterator<object, never>,
  { bytes = Infinity, count = Infinity },
): Generator<string> {
  let chunk = '';
  for (let size = 0, made = 0; size < bytes && made < count; made++) {
    const line = `${JSON.stringify(events.next().value)}\n`;
    size += line.length;
    chunk += line;
    if (chunk.length < 1e6) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

interface Noise {
  below(limit: number): number;
  time(): string;
  uuid(): string;
  id(prefix: string): string;
}

function createNoise(seed: number): Noise {
  const cipher = createCipheriv('aes-128-ctr', Buffer.alloc(16, seed), Buffer.alloc(16));
  const bytes = (count: number): Buffer => cipher.update(Buffer.alloc(count));
  let now = Date.UTC(2026, 0, 1 + seed);
  return {
    below: (limit) => bytes(4).readUInt32LE() % limit,
    time: () => new Date((now += 7)).toISOString(),
    uuid: () =>
      bytes(16)
        .toString('hex')
        .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
    id: (prefix) => `${prefix}_01${bytes(18).toString('base64').slice(2).replace(/\W/g, 'x')}`,
  };
}
