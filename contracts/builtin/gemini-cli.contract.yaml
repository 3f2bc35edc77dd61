# yaml-language-server: $schema=../contract.schema.json
inkproof: 1
name: gemini-cli
version: 1.0.0
description: The output of `gemini --output-format stream-json`. Fields that some releases lack are optional.
producer: { name: "@google/gemini-cli-core", version: 0.61.0 }
discriminator: [type]
unknownEvents: warning

envelope:
  required: [type]
  properties:
    type: { type: string }
    timestamp: { type: string, format: date-time }

volatile:
  session_id: uuid
  tool_id: id
  stats.total_tokens: number
  stats.input_tokens: number
  stats.output_tokens: number
  stats.cached: number
  stats.input: number
  stats.models.**: number
  $join: { field: content, where: { type: message, delta: true }, by: role }

$defs:
  count: { type: integer, minimum: 0 }
  failure:
    type: object
    required: [message]
    properties: { type: { type: string }, message: { type: string } }

events:
  init:
    description: Opens the session.
    schema:
      required: [timestamp, session_id, model]
      properties: { session_id: { type: string, minLength: 1 }, model: { type: string } }
  message:
    description: The prompt, or a piece of the answer.
    schema:
      required: [timestamp, role, content]
      properties:
        role: { enum: [user, assistant] }
        content: { type: string }
        delta: { type: boolean }
  tool_use:
    description: The model calls a tool.
    schema:
      required: [timestamp, tool_name, tool_id, parameters]
      properties: { tool_name: { type: string }, tool_id: { type: string }, parameters: { type: object } }
  tool_result:
    description: A tool call ended.
    schema:
      required: [timestamp, tool_id, status]
      properties:
        tool_id: { type: string }
        status: { enum: [success, error] }
        output: { type: string }
        error: { $ref: "#/$defs/failure" }
  error:
    description: A warning, or an error that need not end the run.
    schema:
      required: [timestamp, severity, message]
      properties: { severity: { enum: [warning, error] }, message: { type: string } }
  result:
    description: The outcome of the run.
    schema:
      required: [timestamp, status]
      properties:
        status: { enum: [success, error] }
        error: { $ref: "#/$defs/failure" }
        stats:
          type: object
          required: [total_tokens, input_tokens, output_tokens, duration_ms, tool_calls]
          properties:
            total_tokens: { $ref: "#/$defs/count" }
            input_tokens: { $ref: "#/$defs/count" }
            output_tokens: { $ref: "#/$defs/count" }
            cached: { $ref: "#/$defs/count" }
            input: { $ref: "#/$defs/count" }
            duration_ms: { type: number, minimum: 0 }
            tool_calls: { $ref: "#/$defs/count" }
            models: { type: object }

order:
  - { event: init, first: true, min: 0 }
  - { event: result, last: true }
  - { event: tool_result, after: tool_use, same: tool_id }
  - description: Each tool call has a result, unless the run fails.
    event: tool_use
    followedBy: tool_result
    same: tool_id
    unless: { event: result, where: { status: error } }
    between: { from: tool_use, to: result }
  - description: A run that starts before the result of the one before it means that one was cut.
    event: init
    max: 1
    between: { from: init, to: result }
  - { constant: session_id }
