import { dirname, resolve } from 'node:path';
import { type Finding, hasErrors, type Report } from '../../messages/finding.js';
import type { RedactorOptions } from '../../ndjson/redact/redactor.js';
import { LaunchError, redactionFor } from '../../process/launch.js';
import { capacity } from '../../process/pipes/output-pipe.js';
import { runCli } from '../../process/pipes/run-cli.js';
import { RunError, type RunResult } from '../../process/pipes/run-result.js';
import { createSandbox, type Sandbox } from '../../process/sandbox.js';
import { Checker } from '../check/checker.js';
import type { SecretGuard } from '../check/forbid.js';
import { reportOf } from '../check/verdict.js';
import { toMilliseconds } from '../document/duration.js';
import { anchored, failure, type Subject, withTmp, workingFolder } from './subject.js';

export interface RunScenarioOptions {
  /** As for `checkStream`. Default: 100. */
  maxFindings?: number | undefined;
  /** Holds the stream in memory, for a caller that reads `stream`. Default: true. */
  keepStream?: boolean | undefined;
}

export interface ScenarioRun {
  /** The command ended as it should, and the contract holds. No golden or rule may come from any other run. */
  ok: boolean;
  report: Report;
  /** The raw stream. Empty with `keepStream: false`. */
  stream: Buffer;
  /** This run's own folders, as options for redacting `stream`. */
  folders: RedactorOptions;
  /** Those of the contract's events that occurred. */
  eventNames: string[];
  /** Masks what the contract forbids, in findings that quote `stream`. */
  guard: SecretGuard;
}

/** Runs a scenario once in a fresh sandbox, and checks it against its contract. Its golden plays no part. */
export async function runScenario(subject: Subject, options: RunScenarioOptions = {}): Promise<ScenarioRun> {
  const sandbox = createSandbox();
  try {
    return await runIn(sandbox, subject, options);
  } finally {
    sandbox.close();
  }
}

async function runIn(
  sandbox: Sandbox,
  subject: Subject,
  { maxFindings, keepStream = true }: RunScenarioOptions,
): Promise<ScenarioRun> {
  const { contract, file, name } = subject;
  const title = `${file} › ${name}`;
  const checker = new Checker(contract, { file: title, maxFindings });
  const { guard } = checker;
  // No name depends on where `inkproof check` was started, so a golden is the same from any folder.
  const child = { cwd: workingFolder(subject, sandbox.cwd), sandbox, isPrivate: true };
  const folders = redactionFor(child, { installDir: sandbox.cwd }, resolve(dirname(file)));
  const outcome = await launch(subject, sandbox);
  if (outcome instanceof LaunchError) {
    const findings = [failure(subject, 'start', 'run', guard.maskOutput(outcome.message))];
    const report = { title, findings, summary: 'The command did not start.' };
    return { ok: false, report, stream: Buffer.alloc(0), folders, eventNames: [], guard };
  }

  const run = outcome instanceof RunError ? outcome.result : outcome;
  checker.reader.write(run.stdoutBytes);
  const result = checker.finish();
  const findings = [
    ...judgeEnding(subject, outcome, guard),
    ...result.findings.map((finding) => anchored(subject, finding)),
  ];
  const ok = !hasErrors(findings);
  if (!ok && outcome === run && seemsCut(run)) {
    findings.push({ ...failure(subject, 'cut', 'run', cutAdvice), severity: 'note' });
  }
  const report = reportOf(title, { ...result, findings });
  const stream = keepStream ? run.stdoutBytes : Buffer.alloc(0);
  return { ok, report, stream, folders, eventNames: result.eventNames, guard };
}

async function launch(subject: Subject, sandbox: Sandbox): Promise<RunResult | LaunchError | RunError> {
  const { scenario } = subject;
  const fill = (text: string): string => withTmp(text, sandbox.cwd);
  const [command, ...args] = scenario.run.map(fill);
  try {
    return await runCli(command!, args, {
      sandbox,
      cwd: workingFolder(subject, sandbox.cwd),
      env: Object.fromEntries(Object.entries(scenario.env ?? {}).map(([key, value]) => [key, fill(value)])),
      stdin: scenario.stdin && fill(scenario.stdin),
      timeout: toMilliseconds(scenario.timeout ?? '60s'),
    });
  } catch (error) {
    if (error instanceof LaunchError || error instanceof RunError) return error;
    throw error;
  }
}

function judgeEnding(subject: Subject, outcome: RunResult | RunError, guard: SecretGuard): Finding[] {
  const { exitCode, signal, stderr, stdout } = outcome instanceof RunError ? outcome.result : outcome;
  const lines =
    stderr.trim() === '' ? [] : guard.maskOutput(stderr).trimEnd().slice(-4000).split(/\r?\n/).slice(-20);
  const tail = lines.length === 0 ? '' : ` Its stderr ends:\n${lines.map((line) => `  ${line}`).join('\n')}`;
  if (outcome instanceof RunError)
    return [failure(subject, 'timeout', 'timeout', guard.maskOutput(outcome.reason) + tail)];

  const wanted = subject.scenario.exitCode ?? 0;
  if (exitCode === wanted) {
    // Why a command printed nothing is usually on its stderr.
    const note = failure(subject, 'stderr', 'run', `The command printed no events.${tail}`);
    return tail && stdout.trim() === '' ? [{ ...note, severity: 'note' }] : [];
  }
  const ending = signal ? `was killed by ${signal}` : `ended with exit code ${exitCode}`;
  const finding = failure(
    subject,
    'exit-code',
    'exitCode',
    `The command ${ending}; expected exit code ${wanted}.${tail}`,
  );
  return [{ ...finding, expected: String(wanted), seen: signal ?? String(exitCode) }];
}

/** Long output that stops in mid-line has most likely filled its pipe. */
function seemsCut({ signal, stdoutBytes, stdout }: RunResult): boolean {
  return signal === null && stdoutBytes.length >= capacity / 2 && !stdout.endsWith('\n');
}

const cutAdvice =
  "The output stops in mid-line. A command that exits before a pipe's reader has caught up loses the rest. " +
  'In Node, set process.exitCode and leave out process.exit().';
