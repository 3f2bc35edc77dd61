import { existsSync, readFileSync } from 'node:fs';
import { isObject } from '../../json/value.js';
import { parseYaml } from '../../json/yaml.js';
import { InputError } from '../../messages/input-error.js';
import type { HttpCall } from '../call-log.js';
import { type HttpReply, isHttpReply, type ServerEvent } from '../replies.js';

export interface Cassette {
  format: number;
  entries: Entry[];
}

/** One exchange, as a cassette stores it. */
export interface Entry {
  /** A pattern, with the placeholders of a golden. */
  request: StoredRequest;
  /** A digest of the IDs that the request's placeholders stood for. */
  ids?: string | undefined;
  reply: StoredReply;
  /** The placeholders in the reply that take their values from the request. */
  restore?: string[];
  /** Where the reply has `<SECRET>` in place of what the upstream sent. It is there for the reader. */
  masked?: string[];
}

export interface StoredRequest {
  method: string;
  path: string;
  query?: HttpCall['query'];
  headers?: Record<string, string>;
  body?: unknown;
}

export interface StoredReply extends Omit<HttpReply, 'events'> {
  /** An event is stored as its text if writing its fields again would give other bytes. */
  events?: (ServerEvent | string)[];
  /** A body that is not text. */
  base64?: string;
  /** The app left before the reply ended, or, with no status, before it began. Replay leaves it open too. */
  unfinished?: true;
}

/** Format 2 added the request's headers, forms and escapes in placeholders, events as text and `unfinished`. */
export const FORMAT = 2;

export function readCassette(file: string): Cassette {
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
  if ((cassette !== 1 && cassette !== FORMAT) || !Array.isArray(entries)) {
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
  return { format: cassette, entries: entries as Entry[] };
}

export function formatCassette(entries: Entry[]): string {
  return `${JSON.stringify({ cassette: FORMAT, entries }, null, 2)}\n`;
}

function isEntry(entry: unknown): boolean {
  if (!isObject(entry) || !isObject(entry['request']) || !isObject(entry['reply'])) return false;
  const { method, path } = entry['request'];
  const { base64 = '', unfinished, events = [], ...reply } = entry['reply'];
  const fields = Array.isArray(events) ? events.filter((event) => typeof event !== 'string') : events;
  const isBroken = Object.keys(entry['reply']).length === 0 || (unfinished ?? true) !== true;
  const hasText = [method, path, base64].every((value) => typeof value === 'string');
  return (
    hasText && !isBroken && isHttpReply({ ...reply, events: fields }) && Array.isArray(entry['restore'] ?? [])
  );
}
