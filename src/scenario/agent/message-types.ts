import type { Patch } from '../../json/patch.js';

/**
 * Represents a message that `mk` builds. Its fields are those of the Claude Agent SDK's messages, as of version
 * 0.3.358.
 */
export type AgentMessage = SystemInit | Assistant<Text | ToolUse> | ToolResult | ResultSuccess | ResultError;

/** The fields that the SDK's type of each message has as optional. `mk` leaves them out unless they are given. */
export const OPTIONAL = {
  system: [
    'agents',
    'betas',
    'terminal_slash_commands',
    'plugin_errors',
    'fast_mode_state',
    'fast_mode_disabled_reason',
    'effort',
    'view_mode',
    'capabilities',
  ],
  assistant: [
    'error',
    'request_id',
    'user_message_uuid',
    'user_message_uuids',
    'resume_reason',
    'resumed_from_incomplete_thinking',
    'supersedes',
    'aborted',
    'agent_id',
    'subagent_type',
    'task_description',
    'timestamp',
    'context_usage',
    'usage_report',
    'message.incomplete_content',
    'message.input_transformations',
    'message.content.0.caller',
    'message.content.0.toolset_name',
  ],
  user: [
    'isSynthetic',
    'tool_use_result',
    'priority',
    'origin',
    'shouldQuery',
    'timestamp',
    'client_composed',
    'pasted_content',
    'inline_pastes',
    'agent_id',
    'subagent_type',
    'task_description',
  ],
  result: [
    'user_message_uuid',
    'user_message_uuids',
    'resume_reason',
    'queued_turn_count',
    'terminal_reason',
    'result_index',
    'credential_expires_at',
    'fast_mode_state',
    'fast_mode_disabled_reason',
    'origin',
    'structured_output',
    'deferred_tool_use',
    'local_command',
    'startup_failure_reason',
    'invalid_config_file',
    'warm_spare_claimed',
    'ttft_ms',
    'ttft_stream_ms',
    'time_to_request_ms',
    'time_to_request_from_spawn_ms',
    'time_origin_ms',
    'request_sent_wall_ms',
    'first_content_frame_ms',
    'first_stream_post_ms',
    'first_stream_post_ack_ms',
    'first_stream_post_queue_wait_ms',
    'first_stream_post_queued_behind',
    'first_stream_post_wall_ms',
    'first_text_post_ms',
    'first_text_post_queue_wait_ms',
    'first_text_post_queued_behind',
    'first_text_post_wall_ms',
  ],
} as const;

/** These take any value of their kind, so that a test can give one that a later SDK sends. */
interface Open {
  uuid: string;
  apiKeySource: string;
  permissionMode: string;
  subtype: string;
  modelUsage: object;
  permission_denials: object[];
}

/** New values for a message's fields by dotted path, and values for its optional fields. */
export type Overrides<Message extends { type: keyof typeof OPTIONAL }> = Patch<{
  [Key in keyof Message]: Key extends keyof Open ? Open[Key] : Message[Key];
}> & { [Key in (typeof OPTIONAL)[Message['type']][number]]?: unknown };

export interface Identified {
  uuid: `${string}-${string}-${string}-${string}-${string}`;
  session_id: string;
}

export interface SystemInit extends Identified {
  type: 'system';
  subtype: 'init';
  apiKeySource:
    | 'none'
    | 'ANTHROPIC_API_KEY'
    | 'apiKeyHelper'
    | 'user'
    | 'project'
    | 'org'
    | 'temporary'
    | 'oauth';
  claude_code_version: string;
  cwd: string;
  tools: string[];
  mcp_servers: { name: string; status: string }[];
  model: string;
  permissionMode: 'default' | 'acceptEdits' | 'bypassPermissions' | 'plan' | 'dontAsk' | 'auto';
  slash_commands: string[];
  output_style: string;
  skills: string[];
  plugins: { name: string; path: string }[];
}

export type Text = { type: 'text'; text: string; citations: null };
export type ToolUse = { type: 'tool_use'; id: string; name: string; input: object };

export interface Assistant<Block> extends Identified {
  type: 'assistant';
  message: {
    id: string;
    type: 'message';
    role: 'assistant';
    model: string;
    content: Block[];
    stop_reason:
      | 'end_turn'
      | 'max_tokens'
      | 'stop_sequence'
      | 'tool_use'
      | 'pause_turn'
      | 'refusal'
      | 'compaction'
      | 'model_context_window_exceeded'
      | null;
    stop_sequence: string | null;
    stop_details: null;
    container: null;
    context_management: null;
    diagnostics: null;
    usage: Usage;
  };
  parent_tool_use_id: string | null;
}

export interface ToolResult extends Identified {
  type: 'user';
  message: {
    role: 'user';
    content: { type: 'tool_result'; tool_use_id: string; content: string; is_error: boolean }[];
  };
  parent_tool_use_id: string | null;
  tool_use_result?: unknown;
}

export interface Usage {
  input_tokens: number;
  output_tokens: number;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
  cache_creation: { ephemeral_1h_input_tokens: number; ephemeral_5m_input_tokens: number };
  output_tokens_details: { thinking_tokens: number };
  server_tool_use: { web_fetch_requests: number; web_search_requests: number };
  service_tier: 'standard' | 'priority' | 'batch';
  speed: 'standard' | 'fast';
  inference_geo: string;
  iterations: never[];
  fallback_credit: null;
}

export interface Totals {
  type: 'result';
  duration_ms: number;
  duration_api_ms: number;
  num_turns: number;
  total_cost_usd: number;
  usage: Usage;
  modelUsage: Record<string, Record<ModelCount, number>>;
  permission_denials: { tool_name: string; tool_use_id: string; tool_input: Record<string, unknown> }[];
}

type ModelCount =
  | 'inputTokens'
  | 'outputTokens'
  | 'cacheReadInputTokens'
  | 'cacheCreationInputTokens'
  | 'webSearchRequests'
  | 'costUSD'
  | 'contextWindow'
  | 'maxOutputTokens';

interface Result extends Identified, Totals {
  is_error: boolean;
  stop_reason: string | null;
}

export interface ResultSuccess extends Result {
  subtype: 'success';
  api_error_status: number | null;
  result: string;
  structured_output?: unknown;
}

export interface ResultError extends Result {
  subtype: `error_${'during_execution' | 'max_turns' | 'max_budget_usd' | 'max_structured_output_retries'}`;
  errors: string[];
}
