import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { setImmediate } from 'node:timers/promises';
import {
  describeFault,
  type HttpReply,
  isFault,
  isHttpReply,
  isRecording,
  type ServerEvent,
} from '../replies.js';

/** Answers with any value that a step can hold. */
export function sendMock(response: ServerResponse, reply: unknown): void | Promise<void> {
  if (isFault(reply)) {
    const { fault: status, headers } = reply;
    if (typeof status === 'number')
      return send(response, { status, headers, body: errorBody(describeFault(reply)) });
    if (status !== 'timeout') response.socket?.resetAndDestroy();
    return;
  }
  if (reply instanceof Error) return sendMock(response, { fault: 500, message: reply.message });
  if (!isRecording(reply)) return send(response, isHttpReply(reply) ? reply : { body: reply });
  return send(response, {
    headers: { 'content-type': 'application/x-ndjson' },
    body: readFileSync(reply.recording),
  });
}

/** GitHub's client reads `message`, and OpenAI's reads `error.message`. */
export function errorBody(message: string): object {
  return { message, error: { message } };
}

/** An event that is a string goes as it is. An unfinished reply stays open until the client leaves. */
type Reply = Omit<HttpReply, 'events'> & { events?: (ServerEvent | string)[]; unfinished?: true };

export function send(response: ServerResponse, reply: Reply): void | Promise<void> {
  if (reply.unfinished && reply.status === undefined) return;
  const { status = 200, headers = {}, body, events } = reply;
  const isRaw = typeof body === 'string' || body instanceof Uint8Array;
  response.statusCode = status;
  if (events) response.setHeader('content-type', 'text/event-stream');
  else if (typeof body === 'string') response.setHeader('content-type', 'text/plain; charset=utf-8');
  else if (!isRaw && body !== undefined) response.setHeader('content-type', 'application/json');
  for (const name in headers) response.setHeader(name, headers[name]!);
  if (reply.unfinished) response.flushHeaders();
  if (events) return sendEvents(response, events, !reply.unfinished);
  const bytes = isRaw ? body : (JSON.stringify(body) ?? '');
  if (reply.unfinished) response.write(bytes);
  else response.end(bytes);
}

export function formatEvent({ comment, event, id, retry, data }: ServerEvent): string {
  const lines =
    data === undefined ? [] : (typeof data === 'string' ? data : JSON.stringify(data)).split(/\r\n?|\n/);
  const fields = [
    ['', comment],
    ['event', event],
    ['id', id],
    ['retry', retry],
    ...lines.map((line) => ['data', line]),
  ];
  return `${fields.map(([name, value]) => (value === undefined ? '' : `${name}: ${value}\n`)).join('')}\n`;
}

async function sendEvents(
  response: ServerResponse,
  events: (ServerEvent | string)[],
  ends: boolean,
): Promise<void> {
  for (const event of events) {
    if (response.destroyed) return;
    response.write(typeof event === 'string' ? event : formatEvent(event));
    // Writes in one turn of the event loop would leave as one packet.
    await setImmediate();
  }
  if (ends) response.end();
}
