import { hash } from 'node:crypto';
import { applyPatch } from '../../json/patch.js';
import { valueAt } from '../../json/selector.js';
import { isObject } from '../../json/value.js';
import {
  type Assistant,
  type Identified,
  OPTIONAL,
  type Overrides,
  type ResultError,
  type ResultSuccess,
  type SystemInit,
  type Text,
  type ToolResult,
  type ToolUse,
  type Totals,
  type Usage,
} from './message-types.js';

/**
 * Builds agent messages, as in `mk.assistantText('Hello')`. Each is an `SDKMessage`, and holds to
 * `builtin:claude-code`. Each builder's last argument takes overrides by dotted path, and optional fields
 * such as `structured_output`.
 *
 * IDs come from the content, so they are the same in every run and in any order of tests. To tell two equal
 * tool calls apart, override `'message.content.0.id'`.
 */
export const mk = {
  /** Builds the message that opens a session. */
  systemInit(overrides: Overrides<SystemInit> = {}): SystemInit {
    return build<SystemInit>(overrides, init);
  },

  /** Builds a message in which the assistant says this text. */
  assistantText(text: string, overrides: Overrides<Assistant<Text>> = {}): Assistant<Text> {
    return assistant<Text>({ type: 'text', text, citations: null }, overrides);
  },

  /** Builds a message in which the assistant calls a tool. */
  toolUse(
    name: string,
    input: object = {},
    overrides: Overrides<Assistant<ToolUse>> = {},
  ): Assistant<ToolUse> {
    const id = `toolu_01${digest([name, input]).slice(0, 22)}`;
    return assistant<ToolUse>({ type: 'tool_use', id, name, input }, overrides);
  },

  /** Builds a tool's answer. `use` is the message from `toolUse`, or its tool call's ID. */
  toolResult(use: Use, content: string, overrides: Overrides<ToolResult> = {}): ToolResult {
    const id = typeof use === 'string' ? use : use.message.content[0]!.id;
    return build<ToolResult>(overrides, {
      type: 'user',
      message: {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: id, content, is_error: false }],
      },
      parent_tool_use_id: null,
    });
  },

  /**
   * Builds a tool's answer that reports an error. `use` is the message from `toolUse`, or its tool call's ID.
   */
  toolError(use: Use, content: string, overrides: Overrides<ToolResult> = {}): ToolResult {
    return mk.toolResult(use, content, { 'message.content.0.is_error': true, ...overrides });
  },

  /** Builds the message that ends a run which succeeded. */
  resultSuccess(result: string = '', overrides: Overrides<ResultSuccess> = {}): ResultSuccess {
    const ending = { subtype: 'success', is_error: false, stop_reason: 'end_turn' } as const;
    return build<ResultSuccess>(overrides, { ...totals, ...ending, api_error_status: null, result });
  },

  /** Builds the message that ends a run which failed. */
  resultError(error: string = 'The run failed.', overrides: Overrides<ResultError> = {}): ResultError {
    const ending = { subtype: 'error_during_execution', is_error: true, stop_reason: null } as const;
    return build<ResultError>(overrides, { ...totals, ...ending, errors: [error] });
  },
};

/** A message from `toolUse`, or its tool call's ID. */
type Use = Assistant<ToolUse> | string;

const model = 'claude-sonnet-4-5';
const init: Omit<SystemInit, keyof Identified> = {
  type: 'system',
  subtype: 'init',
  apiKeySource: 'none',
  claude_code_version: '2.1.0',
  cwd: '/project',
  tools: ['Bash', 'Edit', 'Glob', 'Grep', 'Read', 'Write'],
  mcp_servers: [],
  model,
  permissionMode: 'default',
  slash_commands: [],
  output_style: 'default',
  skills: [],
  plugins: [],
};
const usage: Usage = {
  input_tokens: 10,
  output_tokens: 5,
  cache_creation_input_tokens: 0,
  cache_read_input_tokens: 0,
  cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: 0 },
  output_tokens_details: { thinking_tokens: 0 },
  server_tool_use: { web_fetch_requests: 0, web_search_requests: 0 },
  service_tier: 'standard',
  speed: 'standard',
  inference_geo: '',
  iterations: [],
  fallback_credit: null,
};
const totals: Totals = {
  type: 'result',
  duration_ms: 1000,
  duration_api_ms: 800,
  num_turns: 1,
  total_cost_usd: 0,
  usage,
  modelUsage: {},
  permission_denials: [],
};

function assistant<Block>(block: Block, overrides: object): Assistant<Block> {
  return build<Assistant<Block>>(overrides, {
    type: 'assistant',
    message: {
      id: `msg_01${digest([block, overrides]).slice(0, 22)}`,
      type: 'message',
      role: 'assistant',
      model,
      content: [block],
      stop_reason: null,
      stop_sequence: null,
      stop_details: null,
      container: null,
      context_management: null,
      diagnostics: null,
      usage,
    },
    parent_tool_use_id: null,
  });
}

function build<Message extends Identified & { type: keyof typeof OPTIONAL }>(
  overrides: object,
  fields: Omit<Message, keyof Identified>,
): Message {
  const uuid = digest([fields, overrides]).replace(/(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
  const message = { ...fields, uuid, session_id: '5c819e7d-0000-4000-8000-000000000001' } as Message;
  // A patch only changes what exists, so each optional field that is given needs a place first.
  for (const path of OPTIONAL[message.type].filter((one) => one in overrides)) {
    const steps = path.split('.');
    const holder = valueAt(message, steps.slice(0, -1));
    if (isObject(holder)) holder[steps.at(-1)!] = undefined;
  }
  return structuredClone(applyPatch(message, overrides, `the ${message.type} message`));
}

function digest(value: unknown): string {
  return hash('sha256', JSON.stringify(value));
}
