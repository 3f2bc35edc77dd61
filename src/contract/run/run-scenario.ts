import { appendFileSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Finding, hasErrors, type Report } from '../../messages/finding.js';
import type { RedactOptions } from '../../ndjson/redact/redact.js';
import { LaunchError, redactionFor } from '../../process/launch.js';
import { createSandbox, type Sandbox } from '../../process/sandbox.js';
import { Checker } from '../check/checker.js';
import type { SecretGuard } from '../check/forbid.js';
import { judgeEnding } from './ending.js';
import { reportWithKnown } from './known.js';
import { launch, Stop } from './launch.js';
import { anchored, failure, type Subject, workingFolder } from './subject.js';

export interface RunScenarioOptions {
  /** As for `checkStream`. Default: 100. */
  maxFindings?: number | undefined;
  /** Keeps the stream, for a caller that reads `stream`. Default: true. */
  keepStream?: boolean | undefined;
}

export interface ScenarioRun {
  /** The command ended as it should, and the contract holds. No golden or rule may come from any other run. */
  ok: boolean;
  report: Report;
  /** The raw stream. Empty if the run is not `ok`, and with `keepStream: false`. */
  stream: Buffer;
  /** The options for redacting `stream`: this run's own folders, and `textLines` if the scenario allows them. */
  folders: RedactOptions;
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
  { maxFindings = 100, keepStream = true }: RunScenarioOptions,
): Promise<ScenarioRun> {
  const { contract, file, name, scenario } = subject;
  const { textLines, known = [] } = scenario;
  const title = `${file} › ${name}`;
  const limits = watchLimits(subject);
  // A known violation must not use up the cap, or it could hide one that is not known.
  const options = { file: title, maxFindings: maxFindings + known.length, textLines };
  const checker = new Checker(contract, options, limits.see);
  const { guard } = checker;
  guard.learn([scenario.env, scenario.run, scenario.stdin, scenario.steps]);
  // The stream waits in a file, so that memory stays flat for a run that turns out to be of no use.
  const spool = join(sandbox.root, 'stream');
  let size = 0;
  const ending = await launch(subject, sandbox, (chunk) => {
    if (!limits.isPassed()) checker.reader.write(chunk);
    if (limits.isPassed()) throw new Stop();
    if (keepStream) appendFileSync(spool, chunk);
    size += chunk.length;
  });

  const run = { stream: Buffer.alloc(0), folders: foldersOf(subject, sandbox), guard };
  if (ending instanceof LaunchError) {
    const findings = [failure(subject, 'start', ['run'], guard.maskOutput(ending.message))];
    const report = { title, findings, summary: 'The command did not start.' };
    return { ...run, ok: false, report, eventNames: [] };
  }
  const result = checker.finish();
  const findings = [
    ...judgeEnding(subject, ending, { guard, size, isSound: result.ok }),
    ...result.findings.map((finding) => anchored(subject, withAdvice(subject, finding))),
  ];
  const report = reportWithKnown(subject, title, { ...result, findings });
  const ok = !hasErrors(report.findings);
  if (ok && keepStream) run.stream = readFileSync(spool);
  return { ...run, ok, report, eventNames: result.eventNames };
}

/** Tells from the findings that the stream is past a limit, so that there is no point in waiting for its end. */
function watchLimits({ contract, scenario }: Subject): {
  see: (finding: Finding) => boolean;
  isPassed: () => boolean;
} {
  const fatal = ['size/events', 'size/stream'].filter(
    (rule) => !scenario.known?.some((one) => one.rule === rule),
  );
  let badLinesLeft = contract.limits?.maxEvents ?? Infinity;
  let isPassed = false;
  return {
    // Lines that are not JSON are no events, yet a flood of them should end as quickly.
    see: ({ rule }) =>
      (isPassed ||= fatal.includes(rule) || (rule === 'stream/malformed' && --badLinesLeft < 0)),
    isPassed: () => isPassed,
  };
}

/** No name depends on where `inkproof check` was started, so a golden is the same from any folder. */
function foldersOf(subject: Subject, sandbox: Sandbox): RedactOptions {
  const child = { cwd: workingFolder(subject, sandbox.cwd), sandbox, isPrivate: true };
  const folders = redactionFor(child, { installDir: sandbox.cwd }, resolve(dirname(subject.file)));
  return subject.scenario.textLines ? { ...folders, textLines: true } : folders;
}

function withAdvice({ scenario }: Subject, finding: Finding): Finding {
  if (finding.rule !== 'stream/malformed' || finding.seen !== 'text' || scenario.textLines) return finding;
  const message =
    scenario.stream === 'stderr' ? finding.message.replace(/ Send banners[^"]*$/, '') : finding.message;
  return { ...finding, message: `${message} To allow such lines, give the scenario textLines: true.` };
}
