import { isUtf8 } from 'node:buffer';
import type { IncomingMessage } from 'node:http';
import { parse } from 'node:querystring';
import { restoreExact } from '../../json/exact.js';
import type { HttpCall } from '../call-log.js';
import { CODINGS } from './codings.js';

/** A request as the log shows it. */
export function describeRequest(
  { method = 'GET', url = '/', headers }: IncomingMessage,
  raw: Buffer,
): HttpCall {
  const mark = url.indexOf('?');
  const path = mark === -1 ? url : url.slice(0, mark);
  const query = mark === -1 ? {} : parseQuery(url.slice(mark + 1));
  const body =
    raw.length === 0
      ? undefined
      : parseBody(CODINGS.get(headers['content-encoding'] ?? '')?.whole(raw) ?? raw, headers['content-type']);
  return { step: `${method} ${path}`, method, path, query, headers, body };
}

export function parseQuery(text: string): HttpCall['query'] {
  return { ...parse(text, '&', '=', { maxKeys: 0 }) } as HttpCall['query'];
}

function parseBody(bytes: Buffer, type: string = ''): unknown {
  // Clients draw a new multipart boundary for each request.
  const boundary = type.startsWith('multipart/') && /boundary="?([^";]+)/.exec(type)?.[1];
  if (boundary)
    bytes = Buffer.from(bytes.toString('latin1').replaceAll(`--${boundary}`, '--boundary'), 'latin1');
  if (!isUtf8(bytes)) return bytes;
  const text = bytes.toString();
  try {
    // Clients often send JSON under another content type.
    const parsed: unknown = JSON.parse(text);
    const exact = restoreExact(text, parsed);
    // Numbers too long for a double become strings, so that two of them never match by rounding.
    return exact === parsed ? parsed : JSON.parse(JSON.stringify(exact));
  } catch {
    return type.startsWith('application/x-www-form-urlencoded') ? parseQuery(text) : text;
  }
}
