import { readFileSync } from 'node:fs';
import { STATUS_CODES } from 'node:http';
import { isObject } from '../json/value.js';
import { parseLines } from '../ndjson/lines.js';

/**
 * Scripts a reply that fails, such as `{ fault: 429 }`. A function or a driver throws it, and a fake command
 * prints its message and exits 1. A mock server sends the status, or resets the connection.
 */
export interface Fault {
  /**
   * Gives an HTTP status from 400 to 599, a system code such as `ECONNRESET`, or `timeout`, which never
   * answers.
   */
  fault: number | 'timeout' | `E${string}`;
  /**
   * Gives the error's message.
   * @default The code, with a status's usual name.
   */
  message?: string;
  /** Adds headers to an HTTP status, such as `retry-after`. */
  headers?: Record<string, string | number>;
}

/**
 * Scripts a reply that plays a file. A function or a driver gives the file's NDJSON events, and a command or a
 * server sends its bytes.
 */
export interface Recording {
  /** Names the file, relative to the YAML file that holds the mocks, or else to the working folder. */
  recording: string;
}

/** Scripts a fake command's output and exit status. */
export interface CommandResult {
  /**
   * Gives what to print on standard output. A string is printed as it is, a list as NDJSON, and any other value as
   * JSON.
   */
  stdout?: unknown;
  /** Gives what to print on standard error. */
  stderr?: string;
  /**
   * Sets the exit status.
   * @default 0
   */
  exit_code?: number;
}

/**
 * Scripts a mock server's status, headers and body. An object with only these keys counts as one, unless its
 * `status` is no status code. To send such an object as JSON, put it under `body`.
 */
export interface HttpReply {
  /**
   * Sets the HTTP status.
   * @default 200
   */
  status?: number;
  /** Adds headers. The content type follows from the body, unless it is given here. */
  headers?: Record<string, string | number | string[]>;
  /** Gives the body. A string or bytes are sent as they are, and any other value as JSON. */
  body?: unknown;
  /** Lists server-sent events to send in place of a body. */
  events?: ServerEvent[];
}

/** Scripts one server-sent event. */
export interface ServerEvent {
  /** Names the event's type. */
  event?: string;
  /** Gives the event's ID. */
  id?: string;
  /** Gives the event's data. A string is sent as it is, and any other value as JSON. */
  data?: unknown;
  /** Tells the client how many milliseconds to wait before it reconnects. */
  retry?: number;
  /** Adds a comment line, which clients ignore. */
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
