# yaml-language-server: $schema=contract.schema.json
inkproof: 1
name: wizard-agent
version: 1.0.0
discriminator: [type, data.event]
versionField: data_version

envelope:
  type: object
  required: [v, "@timestamp", type, session_id, data_version]
  properties:
    v: { const: 1 }
    "@timestamp": { type: string, format: date-time }
    type: { type: string }
    session_id: { type: string, format: uuid, description: The same on every line of a run. }
    data_version: { type: integer, description: The version of this kind of event. }

volatile:
  data.toolCallId: id

events:
  lifecycle/run_started:
    description: The first event of every run.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [wizardVersion, installDir, pid]
          properties:
            wizardVersion: { type: string }
            installDir: { type: string, description: Absolute. }
            pid: { type: integer }

  progress/heartbeat:
    description: A sign of life, at the start and then every 20 seconds.
    version: 1

  needs_input/question:
    description: A question that a person would have been asked.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [code, flag]
          properties:
            code: { enum: [framework, name, features] }
            flag: { type: string, description: The flag that answers it. }

  lifecycle/decision_auto:
    description: The default that was taken for a question.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [code, value]
          properties:
            code: { enum: [framework, name, features] }
            value: { type: string }

  progress/file_change_planned:
    description: A file is about to be written.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [path, operation, toolCallId]
          properties:
            path: { type: string, description: Absolute. }
            operation: { enum: [create, modify] }
            toolCallId: { type: string, pattern: ^toolu_ }

  result/file_change_applied:
    description: A file was written. It is removed again if the run is cancelled or a later write fails.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [path, operation, toolCallId, bytes, durationMs]
          properties:
            path: { type: string, description: Absolute. }
            operation: { enum: [create, modify] }
            toolCallId: { type: string, pattern: ^toolu_ }
            bytes: { type: integer, minimum: 0 }
            durationMs: { type: integer, minimum: 0 }

  lifecycle/agent_started:
    description: The agent was asked for a README.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [attempt]
          properties:
            attempt: { type: integer, minimum: 1 }

  progress/tool_call:
    description: The agent called a tool.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [toolCallId, tool]
          properties:
            toolCallId: { type: string, pattern: ^toolu_ }
            tool: { type: string }

  result/tool_result:
    description: A tool answered the agent.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [toolCallId, ok]
          properties:
            toolCallId: { type: string, pattern: ^toolu_ }
            ok: { type: boolean }
            error: { type: string, description: Present when the tool failed. }

  progress/agent_retry:
    description: An attempt was rate limited, and another will follow.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [attempt, status]
          properties:
            attempt: { type: integer, minimum: 1 }
            status: { type: integer }

  lifecycle/setup_complete:
    description: The project is ready.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [outcome, name, framework, features, files]
          properties:
            outcome: { const: success }
            name: { type: string }
            framework: { enum: [react, vue, vanilla] }
            features: { type: array, items: { enum: [tests, lint, ci] } }
            files: { type: array, items: { type: string }, description: Relative to the install folder. }

  error/setup_failed:
    description: Why the run stopped.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [code, message]
          properties:
            code: { enum: [write_failed, invalid_input, files_exist, agent_failed, cancelled] }
            message: { type: string }

  lifecycle/run_completed:
    description: The last event of every run.
    version: 1
    schema:
      required: [data]
      properties:
        data:
          type: object
          required: [outcome, exitCode, durationMs]
          properties:
            outcome: { enum: [success, error, cancelled] }
            exitCode: { type: integer }
            durationMs: { type: integer, minimum: 0 }

  log:
    description: What the agent says as it works, for people to read.
    stability: free-form

order:
  - { event: lifecycle/run_started, count: 1, first: true }
  - { event: lifecycle/run_completed, count: 1, last: true }
  - { event: lifecycle/decision_auto, after: needs_input/*, same: data.code }
  - { event: progress/file_change_planned, followedBy: result/file_change_applied, same: data.path, unless: error/* }
  - { event: result/file_change_applied, after: progress/file_change_planned, same: data.toolCallId }
  - { event: result/tool_result, after: progress/tool_call, same: data.toolCallId }
  - { event: progress/agent_retry, max: 2, after: lifecycle/agent_started, same: data.attempt }
  - { event: lifecycle/setup_complete, max: 1, after: result/file_change_applied }
  - { event: lifecycle/setup_complete, followedBy: lifecycle/run_completed, where: { data.outcome: success } }
  - { event: error/setup_failed, max: 1 }
  - { event: progress/heartbeat, min: 1 }
  - { event: progress/heartbeat, every: 30s, clock: "@timestamp" }
  - { constant: session_id }

scenarios:
  happy-path:
    run: [node, ../examples/wizard/dist/cli.js, --agent, --install-dir, "{tmp}"]
    exitCode: 0
    golden: wizard/happy-path.ndjson
  agent-retry:
    run: [node, ../examples/wizard/dist/cli.js, --agent, --install-dir, "{tmp}", --name, shop, --framework, vue,
      --features, "lint,ci", --describe, A shop for tea, --claude, wizard/fake-claude.mjs, --retry-delay, "0"]
    exitCode: 0
    golden: wizard/agent-retry.ndjson
  invalid-name:
    run: [node, ../examples/wizard/dist/cli.js, --agent, --install-dir, "{tmp}", --name, My App]
    exitCode: 2
    golden: wizard/invalid-name.ndjson
  files-exist:
    run: [node, ../examples/wizard/dist/cli.js, --agent, --install-dir, wizard/taken]
    exitCode: 3
    golden: wizard/files-exist.ndjson
