import { readFileSync } from 'node:fs';
import { STATUS_CODES } from 'node:http';
import { isObject } from '../json/value.js';
import { parseLines } from '../ndjson/lines.js';

export interface Fault {
  /** An HTTP status such as 429, a system code such as `ECONNRESET`, or `timeout`, which never answers. */
  fault: number | 'timeout' | `E${string}`;
  /** Default: the code and its usual name. */
  message?: string;
  /** Such as `retry-after`. Default: none. */
  headers?: Record<string, string | number>;
}

/** The contents of a file, usually NDJSON. */
export interface Recording {
  recording: string;
}

export interface CommandResult {
  /** A list is printed as NDJSON, and any other value but a string as JSON. Default: nothing. */
  stdout?: unknown;
  /** Default: nothing. */
  stderr?: string;
  /** Default: 0. */
  exit_code?: number;
}

export interface HttpReply {
  /** Default: 200. */
  status?: number;
  /** Default: the content type alone. */
  headers?: Record<string, string | number | string[]>;
  /** A string or bytes go as they are, and any other value as JSON. Default: none. */
  body?: unknown;
  /** Server-sent events, in place of a body. Default: none. */
  events?: ServerEvent[];
}

export interface ServerEvent {
  event?: string;
  id?: string;
  /** A string goes as it is, and any other value as JSON. */
  data?: unknown;
  retry?: number;
  comment?: string;
}

export function isFault(value: unknown): value is Fault {
  return hasOnly(value, ['fault', 'message', 'headers']) && 'fault' in value;
}

export function isRecording(value: unknown): value is Recording {
  return hasOnly(value, ['recording']) && typeof value['recording'] === 'string';
}

export function isCommandResult(value: unknown): value is CommandResult {
  return isObject(value) && ['stdout', 'stderr', 'exit_code'].some((key) => key in value);
}

export function isHttpReply(value: unknown): value is HttpReply {
  if (!hasOnly(value, ['status', 'headers', 'body', 'events'])) return false;
  const { status = 200, headers = {}, events = [] } = value;
  const isEvent = (item: unknown): boolean => hasOnly(item, ['event', 'id', 'data', 'retry', 'comment']);
  const isStatus = typeof status === 'number' && status >= 200 && status <= 599;
  return isStatus && isObject(headers) && Array.isArray(events) && events.every(isEvent);
}

export function isValidFault({ fault }: Fault): boolean {
  return typeof fault === 'number' ? fault >= 400 && fault <= 599 : /^(?:timeout|E[A-Z_]+)$/.test(fault);
}

export function describeFault({ fault, message }: Fault): string {
  return message ?? (typeof fault === 'number' ? `${fault} ${STATUS_CODES[fault] ?? 'Error'}` : fault);
}

/** Plays a fault in this process. A timeout ends only when the caller gives up, through `signal`. */
export function raise(reply: Fault, signal: AbortSignal | undefined): Promise<never> {
  const { fault, headers } = reply;
  return new Promise((_resolve, reject) => {
    if (fault !== 'timeout') {
      const status = typeof fault === 'number' ? { status: fault, headers } : {};
      reject(Object.assign(new Error(describeFault(reply)), { code: fault, ...status }));
    } else if (signal?.aborted) reject(signal.reason);
    else signal?.addEventListener('abort', () => reject(signal.reason), { once: true });
  });
}

export function readRecording({ recording: file }: Recording): unknown[] {
  return parseLines(readFileSync(file), file);
}

function hasOnly(value: unknown, allowed: string[]): value is Record<string, unknown> {
  const keys = isObject(value) ? Object.keys(value) : [];
  return keys.length > 0 && keys.every((key) => allowed.includes(key));
}
