import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import type { HttpCall } from '../call-log.js';
import type { StoredRequest } from './file.js';

/** A request as it came: its description, and its body before decompression. */
export interface Received {
  call: HttpCall;
  bytes: Buffer;
}

/** The parts of a request that choose its reply. A cassette of format 1 has no headers, and hashes a whole upload. */
export function comparedParts({ call, bytes }: Received, format: number): StoredRequest {
  const { method, path, query, headers, body } = call;
  const request: StoredRequest = { method, path };
  if (Object.keys(query).length > 0) request.query = query;
  for (const name in format > 1 ? headers : {}) {
    // A client that is given no `Accept` sends none, or the one that allows anything.
    if (CHOOSES_REPLY.test(name) && headers[name] !== '*/*')
      (request.headers ??= {})[name] = String(headers[name]);
  }
  if (format === 1 && headers['content-encoding'] === 'zstd') request.body = describeBytes(bytes);
  else if (Buffer.isBuffer(body)) {
    const isForm = format > 1 && String(headers['content-type']).startsWith('multipart/');
    request.body = isForm ? describeForm(body) : describeBytes(body);
  } else if (body !== undefined) request.body = body;
  return request;
}

// The other headers say who is calling, or differ from one client and run to the next.
const CHOOSES_REPLY =
  /^(?:accept|range|prefer|if-[a-z-]+|last-event-id|soapaction|x-amz-target|x-http-method-override|(?:.*-)?api-version|(?:anthropic|openai|stripe|notion)-(?:version|beta))$/;

function describeBytes(bytes: Buffer): object {
  return { bytes: bytes.length, sha256: hash('sha256', bytes) };
}

/** The form's text with a digest for each binary part, so that its other fields can be read and masked. */
function describeForm(form: Buffer): string {
  const parts = form.toString('latin1').split('\r\n--boundary');
  const described = parts.map((part) => {
    const bytes = Buffer.from(part, 'latin1');
    if (isUtf8(bytes)) return bytes.toString();
    const start = bytes.indexOf('\r\n\r\n') + 4;
    return bytes.subarray(0, start).toString() + JSON.stringify(describeBytes(bytes.subarray(start)));
  });
  return described.join('\r\n--boundary');
}
