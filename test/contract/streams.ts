import { checkStream, parseContract } from 'inkproof/contract';

export const ndjson = (...events) =>
  events.map((event) => `${JSON.stringify(typeof event === 'string' ? { type: event } : event)}\n`).join('');

export const contractOf = (body) =>
  parseContract(
    JSON.stringify({ inkproof: 1, name: 'app', version: '1.0.0', discriminator: 'type', ...body }),
  );

/** Each finding as "line rule: message". */
export const check = (body, stream, options) =>
  checkStream(contractOf(body), stream, options).findings.map(
    ({ line, rule, message }) => `${line} ${rule}: ${message}`,
  );
