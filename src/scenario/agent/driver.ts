import { copyData } from '../../json/copy.js';
import { isAsyncIterable } from '../../json/value.js';
import { rejectUnknownOptions } from '../../messages/suggest.js';
import type { AgentCall } from '../call-log.js';
import type { AgentMessage } from './message-types.js';
import { type Mocks, scriptOf, type Steps } from '../mocks.js';
import { type Fault, isFault, isRecording, raise, readRecording, type Recording } from '../replies.js';

/**
 * Lists the messages to play. A recording among them is played in place, and a fault or an `Error` is thrown.
 */
type Messages = readonly object[] | Recording | Fault;

/** Gives `createScriptedDriver` one of `messages`, `messages[]` and `mocks`. */
export interface ScriptedDriverOptions {
  /**
   * Gives the script that every call plays. It is a list of messages, `{ recording: FILE }`, a fault, or a
   * list that mixes them. An `Error` in the list is thrown.
   */
  messages?: Messages;
  /** Gives one script for each call, in order. The last is reused. */
  'messages[]'?: readonly Messages[];
  /**
   * Takes the scripts from these mocks, which also log the calls. It is an object, the path or URL of a YAML
   * file, or the result of `createMocks`.
   */
  mocks?: Mocks | Steps;
  /**
   * Names the step of `mocks` that holds the scripts.
   * @default 'agent'
   */
  step?: string;
}

/** Holds what the app passes to the driver. */
export interface AgentRequest {
  /**
   * Holds the prompt, as text or as a stream of messages. With a stream, the script starts at its first
   * message.
   */
  prompt: string | AsyncIterable<unknown>;
  /**
   * Holds the SDK's options. The driver logs them, and throws an `AbortError` once their `abortController`
   * aborts. It runs no tools, hooks or permission callbacks.
   */
  options?: object | undefined;
}

/** The SDK's other control methods. They are there so that the driver has the type of `query`, and they reject. */
type Unscripted = Record<(typeof UNSCRIPTED)[number], (...args: unknown[]) => Promise<never>>;

/**
 * Yields the messages of one call to the driver. Of the SDK's control methods, all but `interrupt` and
 * `close` reject.
 */
export interface ScriptedQuery<Message> extends AsyncGenerator<Message, void>, Unscripted {
  /** Ends the stream without an error. */
  interrupt(): Promise<undefined>;
  /** Ends the stream without an error. */
  close(): void;
}

/** Holds the `driver` function and its `calls`. */
export interface ScriptedDriver<Message> {
  /** Plays the next script. Give it to the app in place of the SDK's `query`. */
  driver: (request: AgentRequest) => ScriptedQuery<Message>;
  /** Lists the calls to this driver, in order. */
  calls: readonly AgentCall[];
}

/**
 * Creates a stand-in for the Claude Agent SDK's `query()` that plays a script. With
 * `createScriptedDriver<SDKMessage>(…)`, the driver has the type of `query`.
 */
export function createScriptedDriver<Message = AgentMessage>(
  options: ScriptedDriverOptions,
): ScriptedDriver<Message> {
  const sources = ['messages', 'messages[]', 'mocks'] as const;
  rejectUnknownOptions('createScriptedDriver', options, [...sources, 'step']);
  if (sources.filter((name) => options[name] !== undefined).length !== 1) {
    throw new TypeError('createScriptedDriver: give one of messages, messages[] and mocks.');
  }
  const { messages, mocks, step = 'agent' } = options;
  const script = scriptOf(mocks ?? { [`${step}[]`]: options['messages[]'] ?? [messages] });
  const calls: AgentCall[] = [];

  function driver({ prompt, options: settings }: AgentRequest): ScriptedQuery<Message> {
    const call: AgentCall = { step, prompt, options: copyData(settings as AgentCall['options']) };
    calls.push(call);
    script.log(call);
    const items = [script.next(step)]
      .flat()
      .flatMap((item) => (isRecording(item) ? readRecording(item) : [item]));
    const aborted = (settings as { abortController?: AbortController } | undefined)?.abortController?.signal;
    const stop = new AbortController();
    const ended = aborted ? AbortSignal.any([aborted, stop.signal]) : stop.signal;

    async function* play(): AsyncGenerator<Message, void> {
      try {
        if (isAsyncIterable(prompt)) await Promise.race([listen(prompt, call, ended), raise(hang, ended)]);
        for (const item of items) {
          ended.throwIfAborted();
          if (item instanceof Error) throw item;
          yield isFault(item) ? await raise(item, ended) : (item as Message);
        }
        ended.throwIfAborted();
      } catch (error) {
        if (aborted?.aborted)
          throw Object.assign(new Error('The query was aborted.'), { name: 'AbortError' });
        if (!stop.signal.aborted) throw error;
      } finally {
        stop.abort();
      }
    }
    return Object.assign(play(), unscripted, {
      interrupt: async () => void stop.abort(),
      close: () => stop.abort(),
    });
  }

  return { driver, calls };
}

const UNSCRIPTED = [
  'setPermissionMode',
  'setMcpPermissionModeOverride',
  'setModel',
  'setMaxThinkingTokens',
  'applyFlagSettings',
  'updateSettings',
  'initializationResult',
  'reinitialize',
  'supportedCommands',
  'supportedModels',
  'supportedAgents',
  'mcpServerStatus',
  'getContextUsage',
  'usage_EXPERIMENTAL_MAY_CHANGE_DO_NOT_RELY_ON_THIS_API_YET',
  'readFile',
  'reloadPlugins',
  'reloadSkills',
  'reloadOutputStyles',
  'accountInfo',
  'rewindFiles',
  'seedReadState',
  'reconnectMcpServer',
  'toggleMcpServer',
  'readMcpResource',
  'setMcpServers',
  'streamInput',
  'stopTask',
  'backgroundTasks',
] as const;
const unscripted = Object.fromEntries(
  UNSCRIPTED.map((name) => [
    name,
    () => Promise.reject(new Error(`A scripted driver has no answer for ${name}().`)),
  ]),
) as Unscripted;

const hang: Fault = { fault: 'timeout' };

/** Logs a streamed prompt as it comes, and resolves at its first message, when a real agent would start. */
function listen(prompt: AsyncIterable<unknown>, call: AgentCall, ended: AbortSignal): Promise<void> {
  const heard: unknown[] = (call.prompt = []);
  return new Promise((resolve, reject) => {
    (async () => {
      for await (const message of prompt) {
        heard.push(copyData(message));
        resolve();
        if (ended.aborted) break;
      }
    })().then(resolve, reject);
  });
}
