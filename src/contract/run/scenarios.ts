import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ownCommand } from '../../host/packages/package-manager.js';
import { type Finding, hasErrors, type Report } from '../../messages/finding.js';
import { InputError, type Place } from '../../messages/input-error.js';
import { counted } from '../../messages/plural.js';
import { summarizeDiff } from '../../ndjson/diff/diff.js';
import { compareGolden } from '../../ndjson/golden/golden.js';
import type { Rules } from '../../ndjson/redact/rules.js';
import { LaunchError, redactionFor } from '../../process/launch.js';
import { capacity } from '../../process/pipes/output-pipe.js';
import { runCli } from '../../process/pipes/run-cli.js';
import { RunError, type RunResult } from '../../process/pipes/run-result.js';
import { createSandbox, type Sandbox } from '../../process/sandbox.js';
import { Checker } from '../check/checker.js';
import type { SecretGuard } from '../check/forbid.js';
import { reportOf } from '../check/verdict.js';
import type { Contract, Scenario } from '../document/document.js';
import { toMilliseconds } from '../document/duration.js';
import { contractFilePattern } from '../document/find.js';
import { portablePath } from '../../host/portable-path.js';
import { locateInContract } from '../document/load.js';
import { orphanedGoldens, uncoveredEvents } from './coverage.js';

export interface ScenarioOptions {
  /** Accept changed and missing goldens. Default: false. */
  update?: boolean | undefined;
  /** The scenarios to run. Default: all, and then what they leave uncovered is reported too. */
  only?: readonly string[] | undefined;
  /** As for `checkStream`. Default: 100. */
  maxFindings?: number | undefined;
}

/** Runs the scenarios of the contract that was loaded from `file`. One at a time, as they share its folder. */
export async function checkScenarios(
  contract: Contract,
  file: string,
  options: ScenarioOptions,
): Promise<Report[]> {
  const reports: Report[] = [];
  const emitted = new Set<string>();
  const settled = new Set<string>();
  let didAllRun = true;
  for (const [name, scenario] of Object.entries(contract.scenarios ?? {})) {
    if (options.only && !options.only.includes(name)) continue;
    const sandbox = createSandbox();
    try {
      const report = await checkScenario(
        { contract, file, name, scenario, sandbox, emitted, settled },
        options,
      );
      reports.push(report);
      didAllRun &&= !report.findings.some(({ rule }) => /^(scenario|stream)\//.test(rule));
    } finally {
      sandbox.close();
    }
  }
  if (options.only) return reports;
  // A scenario that crashed may have stopped early, so events that no scenario emitted are not reported then.
  const gaps = [...(didAllRun ? uncoveredEvents(contract, emitted) : []), ...orphanedGoldens(contract, file)];
  if (gaps.length > 0)
    reports.push({ title: file, findings: gaps, summary: `${counted(gaps.length, 'warning')}.` });
  return reports;
}

interface Trial {
  contract: Contract;
  file: string;
  name: string;
  scenario: Scenario;
  sandbox: Sandbox;
  emitted: Set<string>;
  /** The goldens that an earlier scenario has matched or written, which `-u` must not then overwrite. */
  settled: Set<string>;
}

async function checkScenario(trial: Trial, { update, maxFindings }: ScenarioOptions): Promise<Report> {
  const { contract, file, name, scenario, sandbox, emitted, settled } = trial;
  const title = `${file} › ${name}`;
  inspectGolden(trial);
  const checker = new Checker(contract, { file: title, maxFindings });
  const outcome = await launch(trial);
  if (outcome instanceof LaunchError) {
    const finding = failure(trial, 'start', 'run', checker.guard.maskOutput(outcome.message));
    return { title, findings: [finding], summary: 'The command did not start.' };
  }

  const run = outcome instanceof RunError ? outcome.result : outcome;
  checker.reader.write(run.stdoutBytes);
  const result = checker.finish();
  for (const event of result.eventNames) emitted.add(event);
  const findings = [
    ...judgeEnding(trial, outcome, checker.guard),
    ...result.findings.map((finding) => anchored(trial, finding)),
  ];
  if (hasErrors(findings) && outcome === run && seemsCut(run)) {
    findings.push({ ...failure(trial, 'cut', 'run', cutAdvice), severity: 'note' });
  }
  const report = reportOf(title, { ...result, findings });
  // A golden is never compared with, or written from, a run that broke its contract.
  if (hasErrors(findings) || scenario.golden === undefined) return report;

  const golden = portablePath(resolve(dirname(file), scenario.golden));
  const isShared = settled.has(golden);
  // No name depends on where `inkproof check` was started, so a golden is the same from any folder.
  const child = { cwd: workingFolder(trial), sandbox, isPrivate: true };
  const folders = redactionFor(child, { installDir: sandbox.cwd }, resolve(dirname(file)));
  const { status, findings: differences } = compareGolden(run.stdoutBytes, golden, {
    update: update && !isShared ? 'all' : 'none',
    discriminator: contract.discriminator,
    rules: contract.volatile as Rules | undefined,
    ...folders,
  });
  const diff = summarizeDiff(differences);
  const command = await ownCommand(['check', file, '-u']);
  const summaries = {
    matched: `${report.summary} The golden matches.`,
    written: `${report.summary} Wrote ${golden}.`,
    failed: existsSync(golden)
      ? `The contract holds, but the run differs from ${golden}: ${diff.summary} If the change is meant, run: ${command}`
      : `The contract holds, but the golden is missing. To write it, run: ${command}`,
  };
  if (isShared) summaries.failed = `The run differs from ${golden}, which an earlier scenario matches.`;
  if (status !== 'failed') settled.add(golden);
  const shown = diff.findings.map((finding) => anchored(trial, checker.guard.maskFinding(finding)));
  return { title, findings: [...findings, ...shown], summary: summaries[status] };
}

/** `-u` overwrites the file that `golden` names, so a mistyped path must not destroy some other file. */
function inspectGolden(trial: Trial): void {
  const { contract, file, name, scenario } = trial;
  if (scenario.golden === undefined) return;
  const golden = resolve(dirname(file), scenario.golden);
  const refuse = (what: string): never => {
    const place = locateInContract(contract, ['scenarios', name, 'golden']);
    throw new InputError(`golden names ${what}. Give it a file of its own, such as ${name}.ndjson.`, place);
  };
  if (golden === resolve(file) || contractFilePattern.test(golden)) refuse('a contract');
  if (statSync(golden, { throwIfNoEntry: false })?.isDirectory()) refuse('a folder');
  if (scenario.run.some((word) => resolve(workingFolder(trial), word) === golden))
    refuse('a file that the command uses');
}

async function launch(trial: Trial): Promise<RunResult | LaunchError | RunError> {
  const { scenario, sandbox } = trial;
  const fill = (text: string): string => withTmp(text, sandbox);
  const [command, ...args] = scenario.run.map(fill);
  try {
    return await runCli(command!, args, {
      sandbox,
      cwd: workingFolder(trial),
      env: Object.fromEntries(Object.entries(scenario.env ?? {}).map(([key, value]) => [key, fill(value)])),
      stdin: scenario.stdin && fill(scenario.stdin),
      timeout: toMilliseconds(scenario.timeout ?? '60s'),
    });
  } catch (error) {
    if (error instanceof LaunchError || error instanceof RunError) return error;
    throw error;
  }
}

function judgeEnding(trial: Trial, outcome: RunResult | RunError, guard: SecretGuard): Finding[] {
  const { exitCode, signal, stderr, stdout } = outcome instanceof RunError ? outcome.result : outcome;
  const lines =
    stderr.trim() === '' ? [] : guard.maskOutput(stderr).trimEnd().slice(-4000).split(/\r?\n/).slice(-20);
  const tail = lines.length === 0 ? '' : ` Its stderr ends:\n${lines.map((line) => `  ${line}`).join('\n')}`;
  if (outcome instanceof RunError)
    return [failure(trial, 'timeout', 'timeout', guard.maskOutput(outcome.reason) + tail)];

  const wanted = trial.scenario.exitCode ?? 0;
  if (exitCode === wanted) {
    // Why a command printed nothing is usually on its stderr.
    const note = failure(trial, 'stderr', 'run', `The command printed no events.${tail}`);
    return tail && stdout.trim() === '' ? [{ ...note, severity: 'note' }] : [];
  }
  const ending = signal ? `was killed by ${signal}` : `ended with exit code ${exitCode}`;
  const finding = failure(
    trial,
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

function failure({ contract, name }: Trial, rule: string, key: keyof Scenario, message: string): Finding {
  return {
    rule: `scenario/${rule}`,
    severity: 'error',
    ...locateInContract(contract, ['scenarios', name, key]),
    message,
  };
}

/** A scenario's output is in no file, so an annotation goes on the event's entry, or else on the scenario's. */
function anchored({ contract, name }: Trial, finding: Finding): Finding & { definedAt?: Place } {
  const { rule, event = '' } = finding;
  if (rule.startsWith('golden/')) return finding;
  const entry = Object.hasOwn(contract.events, event) ? ['events', event] : ['scenarios', name];
  return { ...finding, file: '<stdout>', definedAt: locateInContract(contract, entry) };
}

function workingFolder({ file, scenario, sandbox }: Trial): string {
  return resolve(dirname(file), withTmp(scenario.cwd ?? '.', sandbox));
}

function withTmp(text: string, sandbox: Sandbox): string {
  return text.replaceAll('{tmp}', () => sandbox.cwd);
}
