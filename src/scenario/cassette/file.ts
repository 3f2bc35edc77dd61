import { existsSync, readFileSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import { isObject } from '../../json/value.js';
import { parseYaml } from '../../json/yaml.js';
import { InputError } from '../../messages/input-error.js';
import { type HttpReply, isHttpReply } from '../replies.js';

/** One exchange, as a cassette stores it. */
export interface Entry {
  request: StableRequest;
  /** A digest of the IDs that the request's placeholders stood for. */
  ids?: string;
  reply: StoredReply;
  /** The placeholders in the reply that take their values from the request. */
  restore?: string[];
}

export interface StableRequest {
  method: string;
  path: string;
  query?: unknown;
  body?: unknown;
}

export interface StoredReply extends HttpReply {
  /** A body that is not text. */
  base64?: string;
}

export function readCassette(file: string): Entry[] {
  if (!existsSync(file)) {
    throw new InputError("this cassette does not exist. Record it with mode: 'record' and an upstream.", {
      file,
    });
  }
  const text = new TextDecoder().decode(readFileSync(file));
  // The YAML parser is too slow for a large cassette, but it knows where a fault is.
  const refuse = (reason: string, ...path: (string | number)[]): InputError =>
    new InputError(reason, parseYaml(text, file).locate(path));
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const position = message.includes('end of JSON') ? text.length : /at position (\d+)/.exec(message)?.[1];
    const line = position === undefined ? undefined : text.slice(0, Number(position)).split('\n').length;
    throw new InputError(`this cassette is not JSON: ${message}`, { file, line });
  }
  const { cassette, entries } = isObject(document) ? document : {};
  if (typeof cassette === 'number' && cassette > FORMAT) {
    throw refuse(
      `this cassette has format ${cassette}, and this inkproof reads ${FORMAT}. Upgrade inkproof.`,
      'cassette',
    );
  }
  if (cassette !== FORMAT || !Array.isArray(entries)) {
    throw refuse(`this is no cassette, which has "cassette": ${FORMAT} and a list of "entries".`);
  }
  const broken = entries.findIndex((entry) => !isEntry(entry));
  if (broken !== -1) {
    throw refuse(
      'an entry needs a request with a method and a path, and a reply with a status.',
      'entries',
      broken,
    );
  }
  return entries as Entry[];
}

export function writeCassette(file: string, entries: Entry[]): void {
  writeFileSync(file, `${JSON.stringify({ cassette: FORMAT, entries }, null, 2)}\n`);
}

const FORMAT = 1;

function isEntry(entry: unknown): boolean {
  if (!isObject(entry) || !isObject(entry['request']) || !isObject(entry['reply'])) return false;
  const { method, path } = entry['request'];
  const { base64 = '', ...reply } = entry['reply'];
  const hasText = [method, path, base64].every((value) => typeof value === 'string');
  return hasText && isHttpReply(reply) && Array.isArray(entry['restore'] ?? []);
}
