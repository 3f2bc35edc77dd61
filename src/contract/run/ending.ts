import { constants } from 'node:os';
import type { Finding } from '../../messages/finding.js';
import { capacity } from '../../process/pipes/output-pipe.js';
import type { RunResult } from '../../process/pipes/run-result.js';
import type { SecretGuard } from '../check/forbid.js';
import type { Ending } from './launch.js';
import { failure, type Subject } from './subject.js';

interface CheckedStream {
  guard: SecretGuard;
  /** In bytes. */
  size: number;
  /** The checker found no error in it. */
  isSound: boolean;
}

/** The findings about how a scenario's command ended. */
export function judgeEnding(subject: Subject, ending: Ending, checked: CheckedStream): Finding[] {
  if (ending.kind === 'exit') return judgeExit(subject, ending.result, checked);
  if (ending.kind === 'stopped')
    return [note(subject, 'stopped', 'The run was stopped once its stream had passed a limit.')];
  const { kind, reason, step, result } = ending;
  const places = { timeout: ['timeout'], step: ['steps', step], output: ['run'] } as const;
  const message = checked.guard.maskOutput(reason) + (result ? endOf(result, 'stderr', checked.guard) : '');
  return [failure(subject, kind, places[kind], message)];
}

function judgeExit(subject: Subject, result: RunResult, { guard, size, isSound }: CheckedStream): Finding[] {
  const { exitCode: wanted = 0, stream = 'stdout' } = subject.scenario;
  const { exitCode, signal } = result;
  const status = signal ? 128 + constants.signals[signal] : exitCode;
  const findings: Finding[] = [];
  if (status !== wanted) {
    const ending = signal
      ? `was killed by ${signal}, which counts as ${status}`
      : `ended with exit code ${status}`;
    const message = `The command ${ending}; expected exit code ${wanted}.${endOf(result, 'stderr', guard)}`;
    const seen = signal ?? String(status);
    findings.push({
      ...failure(subject, 'exit-code', ['exitCode'], message),
      expected: String(wanted),
      seen,
    });
  } else if (result[stream].trim() === '') {
    // Why a command printed no events, or the events themselves, are usually in its other output.
    const other = stream === 'stdout' ? 'stderr' : 'stdout';
    const end = endOf(result, other, guard);
    const advice = /^\{"/m.test(result[other])
      ? `\nIf those are the events, give the scenario stream: ${other}.`
      : '';
    if (end) findings.push(note(subject, other, `The command printed no events.${end}${advice}`));
  }
  // Long output that stops in mid-line has most likely filled its pipe.
  const seemsCut = signal === null && size >= capacity / 2 && !result[stream].endsWith('\n');
  if (seemsCut && (status !== wanted || !isSound)) findings.push(note(subject, 'cut', cutAdvice));
  return findings;
}

const cutAdvice =
  "The output stops in mid-line. A command that exits before a pipe's reader has caught up loses the rest. " +
  'In Node, set process.exitCode and leave out process.exit().';

function endOf(result: RunResult, output: 'stdout' | 'stderr', guard: SecretGuard): string {
  if (result[output].trim() === '') return '';
  const lines = guard.maskOutput(result[output]).trimEnd().slice(-4000).split(/\r?\n/).slice(-20);
  return ` Its ${output} ends:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

function note(subject: Subject, rule: string, message: string): Finding {
  return { ...failure(subject, rule, ['run'], message), severity: 'note' };
}
