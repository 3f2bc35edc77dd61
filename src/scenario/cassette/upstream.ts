import { once } from 'node:events';
import { type IncomingMessage, request as requestHttp, type ServerResponse } from 'node:http';
import { request as requestHttps } from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { CODINGS } from '../http/codings.js';
import { type Links, startOfOpenLink } from './links.js';

/** An upstream's answer as the app got it: decompressed, and with links that lead to the mock server. */
export interface RawReply {
  /** Missing if the app left before the answer began. */
  status?: number;
  headers: Record<string, string | string[]>;
  bytes: Buffer;
  /** The app left before the answer ended. */
  isUnfinished: boolean;
}

/** Sends a request on to the upstream, and its answer back as it arrives. */
export async function forward(
  body: Buffer,
  response: ServerResponse,
  links: Links,
  server: string,
): Promise<RawReply> {
  const { method, url: target = '', headers } = response.req;
  if (!target.startsWith('/')) throw new Error('it is no proxy. Give the app its URL as the base URL');
  const left = new AbortController();
  response.on('close', () => response.writableEnded || left.abort());
  const reply: RawReply = { headers: {}, bytes: Buffer.alloc(0), isUnfinished: false };
  const pieces: string[] = [];
  try {
    // Not fetch, which adds headers of its own and refuses a GET with a body.
    const outgoing = (links.origin.startsWith('https') ? requestHttps : requestHttp)(links.origin, {
      method,
      path: links.targetOf(target),
      headers: { ...endToEnd(headers), ...(body.length > 0 && { 'content-length': body.length }) },
      signal: left.signal,
    });
    // Once the answer has begun, reading it throws the same error.
    outgoing.on('error', () => {});
    const [answer] = (await once(outgoing.end(body), 'response')) as [IncomingMessage];
    const hasBody =
      method !== 'HEAD' &&
      ![204, 304].includes(answer.statusCode!) &&
      answer.headers['content-length'] !== '0';
    const decoder = hasBody ? CODINGS.get(answer.headers['content-encoding'] ?? '')?.stream() : undefined;
    reply.status = response.statusCode = answer.statusCode!;
    reply.headers = headersOf(answer, links, server);
    if (decoder) delete reply.headers['content-encoding'];
    if (method === 'HEAD' && answer.headers['content-length'])
      reply.headers['content-length'] = answer.headers['content-length'];
    for (const [name, value] of Object.entries(reply.headers)) response.setHeader(name, value);

    const source: Readable = decoder ? pipeline(answer, decoder, () => {}) : answer;
    const isBinary = BINARY.test(answer.headers['content-type'] ?? '');
    const isStream = hasBody && answer.headers['content-length'] === undefined;
    const take = (text: string): string =>
      pieces[pieces.push(isBinary ? text : links.relink(text, server)) - 1]!;
    if (isStream) response.flushHeaders();
    let held = '';
    for await (const chunk of source) {
      held += (chunk as Buffer).toString('latin1');
      if (!isStream) continue;
      const end = isBinary ? held.length : startOfOpenLink(held);
      response.write(take(held.slice(0, end)), 'latin1');
      held = held.slice(end);
    }
    response.end(take(held), 'latin1');
  } catch (error) {
    // A client may give up waiting, or leave a stream once it has the event that it waited for.
    if (!left.signal.aborted) throw error;
    reply.isUnfinished = true;
    if (!response.headersSent) return { headers: {}, bytes: reply.bytes, isUnfinished: true };
  }
  return { ...reply, bytes: Buffer.from(pieces.join(''), 'latin1') };
}

const OF_CONNECTION =
  /^(?:host|connection|keep-alive|transfer-encoding|content-length|accept-encoding|expect|upgrade|te|trailer|proxy-.*)$/;
const BINARY =
  /^(?:image\/(?!svg)|audio\/(?!.*mpegurl)|video\/|font\/)|zip|tar\b|pdf|proto|grpc|msgpack|cbor|wasm|octet-stream/i;

function endToEnd(headers: IncomingMessage['headers']): RawReply['headers'] {
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !OF_CONNECTION.test(name)),
  ) as RawReply['headers'];
}

function headersOf(answer: IncomingMessage, links: Links, server: string): RawReply['headers'] {
  const entries = Object.entries(endToEnd(answer.headers)).map(([name, value]) => {
    const relink = (text: string): string =>
      name === 'location' ? links.relocate(text, server) : links.relink(text, server);
    return [name, Array.isArray(value) ? value.map(relink) : relink(value)] as const;
  });
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}
