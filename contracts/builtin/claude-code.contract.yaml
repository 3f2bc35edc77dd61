# yaml-language-server: $schema=../contract.schema.json
inkproof: 1
name: claude-code
version: 1.0.0
description: The output of `claude -p --output-format stream-json`. Fields that some releases lack are optional.
producer: { name: "@anthropic-ai/claude-agent-sdk", version: 0.3.358 }
discriminator: [type, subtype]
unknownEvents: warning

envelope:
  required: [type]
  properties:
    type: { type: string }
    subtype: { type: string }
    session_id: { type: string }
    uuid: { type: string }
    parent_tool_use_id: { type: [string, "null"] }
  if: { required: [type], properties: { type: { enum: [system, result] } } }
  then: { required: [subtype] }

volatile:
  # These depend on the account, or on how long the run took.
  $ignore: [{ type: [rate_limit_event, keep_alive, tool_progress] }, { type: system, subtype: thinking_tokens }]
  $join:
    - { field: event.delta.text, by: [event.index, parent_tool_use_id] }
    - { field: event.delta.thinking, by: [event.index, parent_tool_use_id] }
    - { field: event.delta.partial_json, by: [event.index, parent_tool_use_id] }
  task_id: id
  agent_id: id
  hook_id: id
  tool_use_result.agentId: id
  message.content[*].signature: string
  message.content[*].data: { as: string, where: { type: assistant } }
  event.delta.signature: string
  total_cost_usd: number
  cost_usd: number
  usage.**: number
  message.usage.**: number
  event.usage.**: number
  event.message.usage.**: number
  tool_use_result.usage.**: number
  tool_use_result.totalTokens: number
  compact_metadata.pre_tokens: number
  compact_metadata.post_tokens: number
  "**.inference_geo": any
  modelUsage.*.*: number
  modelUsage.*.contextWindow: keep
  modelUsage.*.maxOutputTokens: keep
  modelUsage.*.webSearchRequests: keep
  model_usage_since_last_result.*.*: number
  duration_api_ms: duration
  ttft_ms: duration
  ttft_stream_ms: duration
  time_to_request_ms: duration
  time_to_request_from_spawn_ms: duration
  first_content_frame_ms: duration
  first_stream_post_ms: duration
  first_stream_post_ack_ms: duration
  first_stream_post_queue_wait_ms: duration
  first_text_post_ms: duration
  first_text_post_queue_wait_ms: duration
  retry_delay_ms: duration
  elapsed_time_seconds: duration
  request_sent_wall_ms: timestamp
  first_stream_post_wall_ms: timestamp
  first_text_post_wall_ms: timestamp
  time_origin_ms: timestamp

$defs:
  names: { type: array, items: { type: string } }
  usage:
    type: object
    properties:
      input_tokens: { type: [integer, "null"] }
      output_tokens: { type: integer }
      cache_creation_input_tokens: { type: [integer, "null"] }
      cache_read_input_tokens: { type: [integer, "null"] }
  block:
    type: object
    required: [type]
    properties: { type: { type: string } }
    allOf:
      - if: { required: [type], properties: { type: { const: text } } }
        then: { required: [text], properties: { text: { type: string } } }
      - if: { required: [type], properties: { type: { const: thinking } } }
        then: { required: [thinking], properties: { thinking: { type: string } } }
      - if: { required: [type], properties: { type: { const: tool_use } } }
        then:
          required: [id, name, input]
          properties: { id: { type: string }, name: { type: string }, input: { type: object } }
      - if: { required: [type], properties: { type: { const: tool_result } } }
        then:
          required: [tool_use_id]
          properties:
            tool_use_id: { type: string }
            content: { type: [string, array, "null"] }
            is_error: { type: [boolean, "null"] }
  result:
    required: [session_id, is_error, duration_ms, num_turns]
    properties:
      is_error: { type: boolean }
      duration_ms: { type: number }
      duration_api_ms: { type: number }
      num_turns: { type: integer }
      result: { type: [string, "null"] }
      errors: { type: array }
      stop_reason: { type: [string, "null"] }
      total_cost_usd: { type: number }
      usage: { $ref: "#/$defs/usage" }
      modelUsage: { type: object, additionalProperties: { type: object } }
      permission_denials: { type: array }
    # The first releases had other names for the cost.
    if: { anyOf: [{ required: [cost_usd] }, { required: [total_cost] }] }
    else: { required: [total_cost_usd] }

events:
  system/init:
    description: Opens each turn, with the model and tools.
    schema:
      required: [session_id]
      properties:
        cwd: { type: string }
        model: { type: string }
        tools: { $ref: "#/$defs/names" }
        slash_commands: { $ref: "#/$defs/names" }
        mcp_servers: { type: array, items: { type: object, required: [name, status] } }
        permissionMode: { type: string }
        claude_code_version: { type: string }
  assistant:
    description: One or more blocks of the model's answer.
    schema:
      required: [message, session_id]
      properties:
        message:
          type: object
          required: [role, content]
          properties:
            id: { type: string }
            model: { type: string }
            role: { const: assistant }
            content: { type: array, items: { $ref: "#/$defs/block" } }
            stop_reason: { type: [string, "null"] }
            usage: { $ref: "#/$defs/usage" }
  user:
    description: A tool's result, or a prompt played back.
    schema:
      required: [message]
      properties:
        message:
          type: object
          required: [role, content]
          properties:
            role: { const: user }
            content: { type: [string, array], items: { $ref: "#/$defs/block" } }
  stream_event:
    description: A piece of a message, with --include-partial-messages.
    schema:
      required: [event, session_id]
      properties:
        event:
          type: object
          required: [type]
          properties:
            type: { type: string }
            index: { type: integer }
            delta:
              type: object
              properties: { text: { type: string }, thinking: { type: string }, partial_json: { type: string } }
          if: { required: [type], properties: { type: { const: content_block_delta } } }
          then: { required: [index, delta] }
  result/success:
    description: Ends a turn.
    schema: { $ref: "#/$defs/result", required: [result] }
  result/error_during_execution: { schema: { $ref: "#/$defs/result" } }
  result/error_max_turns: { schema: { $ref: "#/$defs/result" } }
  result/error_max_budget_usd: { schema: { $ref: "#/$defs/result" } }
  result/error_max_structured_output_retries: { schema: { $ref: "#/$defs/result" } }
  rate_limit_event:
    schema: { required: [rate_limit_info], properties: { rate_limit_info: { type: object, required: [status] } } }
  tool_progress: { schema: { required: [tool_use_id, tool_name] } }
  tool_use_summary: { schema: { required: [summary] } }
  auth_status: { schema: { required: [isAuthenticating] } }
  prompt_suggestion: { schema: { required: [suggestion] } }
  conversation_reset: { schema: { required: [new_conversation_id] } }
  active_goal:
  keep_alive:
  control_request: { schema: { required: [request_id, request] } }
  control_response: { schema: { required: [response] } }
  control_cancel_request: { schema: { required: [request_id] } }
  system/api_retry: { schema: { required: [attempt] } }
  system/compact_boundary: { schema: { required: [compact_metadata] } }
  system/hook_started: { schema: { required: [hook_name, hook_event] } }
  system/hook_progress: { schema: { required: [hook_name, hook_event] } }
  system/hook_response: { schema: { required: [hook_name, hook_event] } }
  system/task_started: { schema: { required: [task_id] } }
  system/task_progress: { schema: { required: [task_id] } }
  system/task_updated: { schema: { required: [task_id] } }
  system/task_notification: { schema: { required: [task_id, status] } }
  system/permission_denied: { schema: { required: [tool_name, tool_use_id] } }
  system/session_state_changed: { schema: { required: [state] } }
  system/background_tasks_changed:
  system/commands_changed:
  system/control_request_progress:
  system/elicitation_complete:
  system/files_persisted:
  system/informational:
  system/local_command_output:
  system/memory_recall:
  system/mirror_error:
  system/model_refusal_fallback:
  system/model_refusal_no_fallback:
  system/notification:
  system/plugin_install:
  system/session_writes_lost:
  system/status:
  system/thinking_tokens:
  system/worker_shutting_down:

order:
  - description: Hooks, status lines and suggestions may trail the last result.
    event: result/*
    last: true
    ignoring: [system/*, control_*, keep_alive, rate_limit_event, prompt_suggestion, tool_use_summary, active_goal]
  - description: Each turn that starts also ends.
    event: system/init
    followedBy: result/*
  - description: A turn does not run to its end while a tool call still waits for its result.
    event: result/success
    where: { is_error: false, terminal_reason: [completed, { exists: false }], deferred_tool_use: { exists: false } }
    max: 0
    between:
      from:
        event: assistant
        # A subagent in the background may outlast the turn.
        where:
          parent_tool_use_id: [null, { exists: false }]
          message.content: [{ "[0].type": tool_use }, { "[1].type": tool_use }, { "[2].type": tool_use }]
      to: [user, result/*]
  - description: Hooks that run before a resume report another session, so only the conversation is held to one.
    event: [system/init, assistant, user, stream_event, result/*]
    constant: session_id
    unless: conversation_reset
