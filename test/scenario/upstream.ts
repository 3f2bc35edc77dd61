import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export type Handler = (response: ServerResponse, body: string, request: IncomingMessage) => unknown;

/** A plain loopback server to record from. */
export async function startUpstream(handle: Handler) {
  const server = createServer((request, response) => {
    void buffer(request).then((body) => handle(response, body.toString(), request));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, stop };
}
