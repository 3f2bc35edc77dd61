# yaml-language-server: $schema=../contract.schema.json
inkproof: 1
name: codex
version: 1.0.0
description: The output of `codex exec --json`. Fields that some releases lack are optional.
producer: { name: "@openai/codex-sdk", version: 0.169.0 }
discriminator: [type, item.type]
unknownEvents: warning

envelope:
  required: [type]
  properties:
    type: { type: string }
    item:
      type: object
      required: [id, type]
      properties: { id: { type: string }, type: { type: string } }
  if: { required: [type], properties: { type: { enum: [item.started, item.updated, item.completed] } } }
  then: { required: [item] }

volatile:
  thread_id: uuid
  usage.**: number

$defs:
  tokens: { type: integer, minimum: 0 }
  failure: { type: object, required: [message], properties: { message: { type: string } } }
  text:
    properties:
      item: { required: [text], properties: { text: { type: string } } }
  command:
    properties:
      item:
        required: [command, aggregated_output, status]
        properties:
          command: { type: string }
          aggregated_output: { type: string }
          exit_code: { type: [integer, "null"] }
          status: { enum: [in_progress, completed, failed, declined] }
  fileChange:
    properties:
      item:
        required: [changes, status]
        properties:
          changes:
            type: array
            items:
              type: object
              required: [path, kind]
              properties: { path: { type: string }, kind: { enum: [add, delete, update] } }
          status: { enum: [in_progress, completed, failed, declined] }
  mcpToolCall:
    properties:
      item:
        required: [server, tool, status]
        properties:
          server: { type: string }
          tool: { type: string }
          result: { type: [object, "null"], properties: { content: { type: array } } }
          error: { type: [object, "null"], required: [message], properties: { message: { type: string } } }
          status: { enum: [in_progress, completed, failed] }
  collabToolCall:
    properties:
      item:
        required: [tool, status]
        properties:
          tool: { type: string }
          sender_thread_id: { type: string }
          receiver_thread_ids: { type: array, items: { type: string } }
          prompt: { type: [string, "null"] }
          agents_states: { type: object }
          status: { type: string }
  webSearch:
    properties:
      item: { required: [query], properties: { query: { type: string } } }
  todoList:
    properties:
      item:
        required: [items]
        properties:
          items:
            type: array
            items:
              type: object
              required: [text, completed]
              properties: { text: { type: string }, completed: { type: boolean } }

events:
  thread.started:
    description: Opens a new or resumed thread.
    schema: { required: [thread_id], properties: { thread_id: { type: string, minLength: 1 } } }
  turn.started:
    description: A prompt went to the model.
  turn.completed:
    description: The turn ended well.
    schema:
      required: [usage]
      properties:
        usage:
          type: object
          required: [input_tokens, output_tokens]
          properties:
            input_tokens: { $ref: "#/$defs/tokens" }
            cached_input_tokens: { $ref: "#/$defs/tokens" }
            cache_write_input_tokens: { $ref: "#/$defs/tokens" }
            output_tokens: { $ref: "#/$defs/tokens" }
            reasoning_output_tokens: { $ref: "#/$defs/tokens" }
  turn.failed:
    description: The turn ended with an error.
    schema: { required: [error], properties: { error: { $ref: "#/$defs/failure" } } }
  error:
    description: An error outside any item, such as a lost connection.
    schema: { $ref: "#/$defs/failure" }
  item.completed/error:
    description: An error that does not end the turn.
    schema: { properties: { item: { $ref: "#/$defs/failure" } } }
  item.started/agent_message: { schema: { $ref: "#/$defs/text" } }
  item.updated/agent_message: { schema: { $ref: "#/$defs/text" } }
  item.completed/agent_message: { schema: { $ref: "#/$defs/text" } }
  item.started/reasoning: { schema: { $ref: "#/$defs/text" } }
  item.updated/reasoning: { schema: { $ref: "#/$defs/text" } }
  item.completed/reasoning: { schema: { $ref: "#/$defs/text" } }
  item.started/command_execution: { schema: { $ref: "#/$defs/command" } }
  item.updated/command_execution: { schema: { $ref: "#/$defs/command" } }
  item.completed/command_execution: { schema: { $ref: "#/$defs/command" } }
  item.started/file_change: { schema: { $ref: "#/$defs/fileChange" } }
  item.updated/file_change: { schema: { $ref: "#/$defs/fileChange" } }
  item.completed/file_change: { schema: { $ref: "#/$defs/fileChange" } }
  item.started/mcp_tool_call: { schema: { $ref: "#/$defs/mcpToolCall" } }
  item.updated/mcp_tool_call: { schema: { $ref: "#/$defs/mcpToolCall" } }
  item.completed/mcp_tool_call: { schema: { $ref: "#/$defs/mcpToolCall" } }
  item.started/collab_tool_call: { schema: { $ref: "#/$defs/collabToolCall" } }
  item.updated/collab_tool_call: { schema: { $ref: "#/$defs/collabToolCall" } }
  item.completed/collab_tool_call: { schema: { $ref: "#/$defs/collabToolCall" } }
  item.started/web_search: { schema: { $ref: "#/$defs/webSearch" } }
  item.updated/web_search: { schema: { $ref: "#/$defs/webSearch" } }
  item.completed/web_search: { schema: { $ref: "#/$defs/webSearch" } }
  item.started/todo_list: { schema: { $ref: "#/$defs/todoList" } }
  item.updated/todo_list: { schema: { $ref: "#/$defs/todoList" } }
  item.completed/todo_list: { schema: { $ref: "#/$defs/todoList" } }

order:
  - { event: thread.started, first: true, min: 0, ignoring: [error, item.completed/error] }
  - description: An error ends a run only before its first turn. In a turn, Codex may reconnect and go on.
    event: [turn.completed, turn.failed, error]
    last: true
    unless: turn.started
  - { event: [turn.completed, turn.failed], last: true, ignoring: error, between: { from: turn.started } }
  - { event: turn.completed, after: turn.started }
  - description: Each item that starts also completes, unless its turn fails.
    event: item.started/*
    followedBy: item.completed/*
    same: item.id
    unless: turn.failed
    between: { from: turn.started, to: [turn.completed, turn.failed] }
  - description: A run that starts in the middle of a turn means that the one before it was cut.
    event: thread.started
    max: 0
    between: { from: turn.started, to: [turn.completed, turn.failed] }
  - { constant: thread_id }
