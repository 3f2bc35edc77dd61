import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSandbox, runCli } from 'inkproof/process';
import { startMockServer } from 'inkproof/scenario';
import { expect, test } from 'vitest';
import { startUpstream } from '../upstream.js';

const ask = (url: string, key: string, prompt: string) =>
  runCli('node', [join(import.meta.dirname, 'fixtures/ask-claude.mjs'), prompt], {
    env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: key },
  });

test('the official SDK, in a child, gets the recorded text and usage with the upstream stopped', async () => {
  const upstream = await startUpstream((response, body) => {
    const text = `Done: ${JSON.parse(body).messages[0].content}`;
    const delta = (text: string) => ({
      type: 'content_block_delta',
      index: 0,
      delta: { type: 'text_delta', text },
    });
    const usage = { input_tokens: 12, output_tokens: 1 };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of [
      {
        type: 'message_start',
        message: { id: 'msg_1', type: 'message', role: 'assistant', content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      // The second cut falls inside the child's temp folder.
      ...[text.slice(0, 6), text.slice(6, -14), text.slice(-14)].map(delta),
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: 7 } },
      { type: 'message_stop' },
    ]) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  const cassette = createSandbox().path('claude.json');
  const expected = (cwd: string) => ({
    text: `Done: fix ${cwd}/a.ts`,
    usage: { input_tokens: 12, output_tokens: 7 },
    deltas: 3,
  });

  const recorder = await startMockServer({ cassette, upstream: upstream.url, mode: 'record' });
  const live = await ask(recorder.url, 'the-recording-key', 'fix');
  await recorder.close();
  upstream.stop();
  expect(JSON.parse(live.stdout)).toEqual(expected(live.sandbox!.cwd));
  expect(readFileSync(cassette, 'utf8')).not.toContain('the-recording-key');

  const player = await startMockServer({ cassette });
  const replayed = await ask(player.url, 'dummy', 'fix');
  expect(JSON.parse(replayed.stdout)).toEqual(expected(replayed.sandbox!.cwd));

  expect((await ask(player.url, 'dummy', 'delete')).exitCode).toBe(1);
  await expect(player.close()).rejects.toThrow('body.messages[0].content "fix ');
});
