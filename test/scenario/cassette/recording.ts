import { readFileSync } from 'node:fs';
import { createSandbox } from 'inkproof/process';
import { type MockServerOptions, startMockServer } from 'inkproof/scenario';
import { vi } from 'vitest';
import { type Handler, startUpstream } from '../upstream.js';

/** Records what `use` sends, then stops the upstream. `said` is what recording printed. */
export async function record(
  handle: Handler,
  use: (url: string) => Promise<unknown>,
  { base = '', ...options }: MockServerOptions & { base?: string } = {},
) {
  const cassette = (options.cassette as string) ?? createSandbox().path('cassettes/api.json');
  const upstream = await startUpstream(handle);
  const server = await startMockServer({
    cassette,
    upstream: upstream.url + base,
    mode: 'record',
    ...options,
  });
  const live = await use(server.url);
  const said: string[] = [];
  const warn = vi.spyOn(console, 'warn').mockImplementation((text) => said.push(text));
  await server.close().finally(() => warn.mockRestore());
  upstream.stop();
  const replay = (more: MockServerOptions = {}) => startMockServer({ cassette, ...more });
  return { cassette, live, replay, said: said.join('\n'), text: readFileSync(cassette, 'utf8') };
}

export const read = async (url: string, init?: RequestInit) => (await fetch(url, init)).text();
export const post = (url: string, body: unknown, headers = {}) =>
  read(url, { method: 'POST', headers, body: JSON.stringify(body) });
export const echo: Handler = (response, body) => response.end(body);
export const sse = { 'content-type': 'text/event-stream' };

export function counter(): Handler {
  let count = 0;
  return (response) => response.end(String(++count));
}
