import { randomUUID } from 'node:crypto';
import { join, resolve } from 'node:path';
import type { WizardAgentEvent } from './events.generated.js';
import { exitCodeOf } from './outcome.js';
import { type Answers, defaults } from './project.js';
import { type Job, type Notice, runSetup } from './setup.js';

interface Output {
  version: string;
  write: (text: string) => void;
  signal: AbortSignal;
}

/** Runs the set-up for a program: no questions, one event a line. Returns the exit code. */
export async function emitRun(job: Job, given: Partial<Answers>, output: Output): Promise<number> {
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started);
  const installDir = resolve(job.cwd, job.installDir);
  const sessionId = randomUUID();
  const emit = (event: Body): void => {
    const envelope = { v: 1, '@timestamp': new Date().toISOString(), session_id: sessionId, data_version: 1 };
    output.write(`${JSON.stringify({ ...envelope, ...event })}\n`);
  };

  emit({
    type: 'lifecycle',
    data: { event: 'run_started', wizardVersion: output.version, installDir, pid: process.pid },
  });
  const beat = (): void => emit({ type: 'progress', data: { event: 'heartbeat' } });
  const heartbeat = setInterval(beat, 20_000);
  beat();

  for (const code of ['framework', 'name', 'features'] as const) {
    if (given[code] !== undefined) continue;
    emit({ type: 'needs_input', data: { event: 'question', code, flag: `--${code}` } });
    emit({ type: 'lifecycle', data: { event: 'decision_auto', code, value: String(defaults[code]) } });
  }

  const answers = { ...defaults, ...given };
  const outcome = await runSetup(job, answers, output.signal, (notice) => emit(eventOf(notice, installDir)));
  clearInterval(heartbeat);

  if (outcome.ok) {
    emit({
      type: 'lifecycle',
      data: { event: 'setup_complete', outcome: 'success', ...answers, files: outcome.files },
    });
  } else
    emit({ type: 'error', data: { event: 'setup_failed', code: outcome.code, message: outcome.reason } });
  const exitCode = exitCodeOf(outcome);
  const ending = outcome.ok ? 'success' : outcome.code === 'cancelled' ? 'cancelled' : 'error';
  emit({
    type: 'lifecycle',
    data: { event: 'run_completed', outcome: ending, exitCode, durationMs: elapsed() },
  });
  return exitCode;
}

/** An event of the contract, less what `emit` adds. A field that the contract lacks does not compile. */
type Body<Event = WizardAgentEvent> = Event extends { type: infer Type; data: infer Data }
  ? { type: Type; data: Data }
  : { type: 'log'; message: string };

function eventOf(notice: Notice, installDir: string): Body {
  switch (notice.kind) {
    case 'planned': {
      const { file, operation, toolCallId } = notice;
      return {
        type: 'progress',
        data: { event: 'file_change_planned', path: join(installDir, file), operation, toolCallId },
      };
    }
    case 'applied': {
      const { file, operation, toolCallId, bytes, durationMs } = notice;
      return {
        type: 'result',
        data: {
          event: 'file_change_applied',
          path: join(installDir, file),
          operation,
          toolCallId,
          bytes,
          durationMs,
        },
      };
    }
    case 'agent_started':
      return { type: 'lifecycle', data: { event: 'agent_started', attempt: notice.attempt } };
    case 'agent_text':
      return { type: 'log', message: notice.text };
    case 'tool_call':
      return {
        type: 'progress',
        data: { event: 'tool_call', toolCallId: notice.toolCallId, tool: notice.tool },
      };
    case 'tool_result': {
      const { toolCallId, error } = notice;
      return { type: 'result', data: { event: 'tool_result', toolCallId, ok: error === undefined, error } };
    }
    case 'retry':
      return { type: 'progress', data: { event: 'agent_retry', attempt: notice.attempt, status: 429 } };
  }
}
