import { inspect } from 'node:util';

/** Records a call to `mocks.call`. */
export interface FunctionCall {
  /** Names the step that was called. */
  step: string;
  /** Holds a copy of the arguments after the step's name. */
  args: unknown[];
}

/** Records a call to a scripted driver. */
export interface AgentCall {
  /** Names the step that holds the driver's scripts. */
  step: string;
  /** Holds the prompt. For a streamed prompt, it lists the messages that have come so far. */
  prompt: unknown;
  /** Holds a copy of the options that the app passed. */
  options: Record<string, unknown> | undefined;
}

/** Records a run of a fake command. */
export interface CommandCall {
  /** Names the step that played. */
  step: string;
  /** Lists the arguments, without the command's name. */
  argv: string[];
  /** Holds what the command read from standard input. */
  stdin: string;
  /** Names the folder that the command ran in. */
  cwd: string;
}

/** Records a request to a mock server. */
export interface HttpCall {
  /** Names the route that matched, or else gives the method and path. */
  step: string;
  /** Gives the request's method, such as `POST`. */
  method: string;
  /** Gives the URL's path, without its query. */
  path: string;
  /** Holds the query's parameters. One that is repeated has a list of values. */
  query: Record<string, string | string[]>;
  /** Holds the request's headers, with their names in lower case. */
  headers: Record<string, string | string[] | undefined>;
  /**
   * Holds the body. It is parsed if it is JSON or a form, bytes if it is not text, and `undefined` if it is
   * empty.
   */
  body: unknown;
}

/** Records any call in `mocks.calls`. */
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
