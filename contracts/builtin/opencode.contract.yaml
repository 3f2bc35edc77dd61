# yaml-language-server: $schema=../contract.schema.json
inkproof: 1
name: opencode
version: 1.0.0
description: The output of `opencode run --format json`. Fields that some releases lack are optional.
producer: { name: "@opencode-ai/sdk", version: 1.19.6 }
discriminator: [type]
unknownEvents: warning

envelope:
  required: [type]
  properties:
    type: { type: string }
    timestamp: { type: number }
    sessionID: { type: string }

volatile:
  sessionID: id
  part.id: id
  part.sessionID: id
  part.messageID: id
  part.callID: id
  part.snapshot: id
  part.time.*: timestamp
  part.state.time.*: timestamp
  part.cost: number
  part.tokens.**: number
  # The model provider's own signatures and item IDs.
  part.metadata: any
  error.data.responseHeaders: any

$defs:
  time:
    type: object
    required: [start]
    properties: { start: { type: number }, end: { type: number } }
  withPart:
    required: [timestamp, sessionID, part]
    properties:
      part:
        type: object
        required: [id, sessionID, messageID, type]
        properties: { id: { type: string }, sessionID: { type: string }, messageID: { type: string } }

events:
  step_start:
    description: A request to the model began.
    schema:
      $ref: "#/$defs/withPart"
      properties:
        part: { properties: { type: { const: step-start }, snapshot: { type: string } } }
  text:
    description: A finished piece of the answer.
    schema:
      $ref: "#/$defs/withPart"
      properties:
        part:
          required: [text]
          properties: { type: { const: text }, text: { type: string }, time: { $ref: "#/$defs/time" } }
  reasoning:
    description: A finished piece of the model's thinking.
    schema:
      $ref: "#/$defs/withPart"
      properties:
        part:
          required: [text]
          properties: { type: { const: reasoning }, text: { type: string }, time: { $ref: "#/$defs/time" } }
  tool_use:
    description: A tool call, with its outcome.
    schema:
      $ref: "#/$defs/withPart"
      properties:
        part:
          required: [callID, tool, state]
          properties:
            type: { const: tool }
            callID: { type: string }
            tool: { type: string }
            state:
              type: object
              required: [status, input]
              properties:
                status: { enum: [pending, running, completed, error] }
                input: { type: object }
                output: { type: string }
                title: { type: string }
                error: { type: string }
                metadata: { type: object }
                time: { $ref: "#/$defs/time" }
              allOf:
                - { if: { required: [status], properties: { status: { const: completed } } }, then: { required: [output] } }
                - { if: { required: [status], properties: { status: { const: error } } }, then: { required: [error] } }
  step_finish:
    description: A request to the model ended.
    schema:
      $ref: "#/$defs/withPart"
      properties:
        part:
          required: [cost, tokens]
          properties:
            type: { const: step-finish }
            reason: { type: string }
            snapshot: { type: string }
            cost: { type: number }
            tokens:
              type: object
              required: [input, output]
              properties:
                total: { type: number }
                input: { type: number }
                output: { type: number }
                reasoning: { type: number }
                cache: { type: object, properties: { read: { type: number }, write: { type: number } } }
  error:
    description: The session failed.
    schema:
      required: [error]
      properties:
        error:
          type: object
          properties: { name: { type: string }, data: { type: object, properties: { message: { type: string } } } }

order:
  - description: A step that ends for the reason tool-calls or unknown leads to another, unless a permission was refused.
    event: [step_finish, error]
    last: true
    # An error has no reason, and nor has a step in early releases.
    where: { part.reason: [stop, length, content-filter, error, other, { exists: false }] }
    unless: { event: tool_use, where: { part.state.error: The user rejected permission* } }
  - description: Each step that starts also ends, unless the session fails.
    event: step_start
    followedBy: step_finish
    same: part.messageID
    unless: error
  - { constant: sessionID }
