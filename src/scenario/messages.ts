import { hash } from 'node:crypto';
import { applyPatch, type Patch } from '../json/patch.js';

/** The Claude Agent SDK's messages, as of its version 0.3.358, as far as `mk` builds them. */
export type AgentMessage = SystemInit | Assistant<Text | ToolUse> | ToolResult | ResultSuccess | ResultError;

/** Builds agent messages. IDs come from the content, so they are the same in every run and in any order of tests. */
export const mk = {
  systemInit(overrides: Patch<SystemInit> = {}): SystemInit {
    return build<SystemInit>(overrides, init);
  },

  assistantText(text: string, overrides: Patch<Assistant<Text>> = {}): Assistant<Text> {
    return assistant<Text>({ type: 'text', text }, overrides);
  },

  toolUse(name: string, input: object = {}, overrides: Patch<Assistant<ToolUse>> = {}): Assistant<ToolUse> {
    const id = `toolu_01${digest([name, input]).slice(0, 22)}`;
    return assistant<ToolUse>({ type: 'tool_use', id, name, input }, overrides);
  },

  toolResult(use: Use, content: string, overrides: Patch<ToolResult> = {}): ToolResult {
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

  toolError(use: Use, content: string, overrides: Patch<ToolResult> = {}): ToolResult {
    return mk.toolResult(use, content, { 'message.content.0.is_error': true, ...overrides });
  },

  resultSuccess(result: string = '', overrides: Patch<ResultSuccess> = {}): ResultSuccess {
    const ending = { subtype: 'success', is_error: false, stop_reason: 'end_turn' } as const;
    return build<ResultSuccess>(overrides, { ...totals, ...ending, api_error_status: null, result });
  },

  resultError(error: string = 'The run failed.', overrides: Patch<ResultError> = {}): ResultError {
    const ending = { subtype: 'error_during_execution', is_error: true, stop_reason: null } as const;
    return build<ResultError>(overrides, { ...totals, ...ending, errors: [error] });
  },
};

interface Identified {
  uuid: string;
  session_id: string;
}

type SystemInit = Identified & typeof init;
type Text = { type: 'text'; text: string };
type ToolUse = { type: 'tool_use'; id: string; name: string; input: object };
/** A message from `toolUse`, or its tool call's ID. */
type Use = Assistant<ToolUse> | string;
type Totals = typeof totals;

interface Assistant<Block> extends Identified {
  type: 'assistant';
  message: {
    id: string;
    type: 'message';
    role: 'assistant';
    model: string;
    content: Block[];
    stop_reason: string | null;
    stop_sequence: string | null;
    usage: typeof usage;
  };
  parent_tool_use_id: string | null;
}

interface ToolResult extends Identified {
  type: 'user';
  message: {
    role: 'user';
    content: { type: 'tool_result'; tool_use_id: string; content: string; is_error: boolean }[];
  };
  parent_tool_use_id: string | null;
}

interface Result extends Identified, Totals {
  is_error: boolean;
  stop_reason: string | null;
}

interface ResultSuccess extends Result {
  subtype: 'success';
  api_error_status: number | null;
  result: string;
}

interface ResultError extends Result {
  subtype: `error_${string}`;
  errors: string[];
}

const model = 'claude-sonnet-4-5';
const init = {
  type: 'system' as const,
  subtype: 'init' as const,
  apiKeySource: 'none',
  claude_code_version: '2.1.0',
  cwd: '/project',
  tools: ['Bash', 'Edit', 'Glob', 'Grep', 'Read', 'Write'],
  mcp_servers: [] as { name: string; status: string }[],
  model,
  permissionMode: 'default',
  slash_commands: [] as string[],
  output_style: 'default',
  skills: [] as string[],
  plugins: [] as { name: string; path: string }[],
};
const usage = {
  input_tokens: 10,
  output_tokens: 5,
  cache_creation_input_tokens: 0,
  cache_read_input_tokens: 0,
};
const totals = {
  type: 'result' as const,
  duration_ms: 1000,
  duration_api_ms: 800,
  num_turns: 1,
  total_cost_usd: 0,
  usage,
  modelUsage: {} as object,
  permission_denials: [] as object[],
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
      usage,
    },
    parent_tool_use_id: null,
  });
}

function build<Message extends Identified & { type: string }>(
  overrides: object,
  fields: Omit<Message, keyof Identified>,
): Message {
  const uuid = digest([fields, overrides]).replace(/(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
  const message = { ...fields, uuid, session_id: '5c819e7d-0000-4000-8000-000000000001' } as Message;
  return structuredClone(applyPatch(message, overrides, `the ${message.type} message`));
}

function digest(value: unknown): string {
  return hash('sha256', JSON.stringify(value));
}
