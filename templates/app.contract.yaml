# yaml-language-server: $schema=%SCHEMA%
#
# A sample: it checks app/stand-in.mjs, and says nothing about your CLI until `run` names that.
# For a draft of the real events, record a run and give it to `inkproof infer`.
inkproof: 1
name: app
version: 0.1.0
discriminator: [type]

envelope:
  required: [type, timestamp]
  properties:
    timestamp: { type: string, format: date-time }

events:
  run_started:
    description: The first event of every run.
  run_completed:
    description: The last event of every run.
    schema:
      required: [ok]
      properties:
        ok: { type: boolean }

order:
  - { event: run_started, count: 1, first: true }
  - { event: run_completed, count: 1, last: true }

scenarios:
  happy-path:
    # Paths start at this folder, as in [node, ../dist/cli.js, --json]. `inkproof check -u` accepts a new golden.
    run: [node, app/stand-in.mjs]
    golden: app/happy-path.ndjson
