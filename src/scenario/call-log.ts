import { inspect } from 'node:util';

export interface FunctionCall {
  step: string;
  args: unknown[];
}

export interface AgentCall {
  step: string;
  /** For a streamed prompt, the messages that it has yielded so far. */
  prompt: unknown;
  options: Record<string, unknown> | undefined;
}

export interface CommandCall {
  step: string;
  /** Without the command's name. */
  argv: string[];
  stdin: string;
  cwd: string;
}

export interface HttpCall {
  /** The route that matched, or else the method and path. */
  step: string;
  method: string;
  path: string;
  query: Record<string, string | string[]>;
  headers: Record<string, string | string[] | undefined>;
  /** Parsed if it is JSON or a form, bytes if it is not text, and `undefined` if it is empty. */
  body: unknown;
}

export type Call = FunctionCall | AgentCall | CommandCall | HttpCall;

/**
 * A view of `calls` that runs `refresh` before each read. Other processes log to a file, and a test
 * that took the array early must not find it empty for that reason.
 */
export function liveView<T>(calls: T[], refresh: () => void): readonly T[] {
  // `console.log` looks past a proxy.
  Object.defineProperty(calls, inspect.custom, { value: () => (refresh(), [...calls]) });
  return new Proxy(calls, {
    get: (target, key) => (refresh(), Reflect.get(target, key)),
    ownKeys: (target) => (refresh(), Reflect.ownKeys(target)),
  });
}
