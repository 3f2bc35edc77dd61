import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ownCommand } from '../../host/packages/package-manager.js';
import { portablePath } from '../../host/portable-path.js';
import { realPathOf } from '../../host/real-path.js';
import type { Report } from '../../messages/finding.js';
import { InputError } from '../../messages/input-error.js';
import { summarizeDiff } from '../../ndjson/diff/diff.js';
import { compareJob, type GoldenResult } from '../../ndjson/golden/golden.js';
import type { Run } from '../../ndjson/golden/match/run.js';
import type { Rules } from '../../ndjson/redact/rules.js';
import { contractFilePattern, findContracts } from '../document/find.js';
import { locateInContract } from '../document/load.js';
import { goldensOfFile } from './coverage.js';
import type { ScenarioRun } from './run-scenario.js';
import { anchored, type Subject, workingFolder } from './subject.js';

export interface GoldenCheck {
  /** Accept a changed or missing golden. */
  update: boolean;
  /** How many times the scenario runs to accept it. */
  runs: number | undefined;
  /** Runs the scenario again and checks it against the contract. If that run is not `ok`, its report is the verdict. */
  runAgain: () => Promise<ScenarioRun>;
}

/** The goldens of all the scenarios in one command. */
export class Goldens {
  readonly #subjects: readonly Subject[];

  /** Gets every scenario of the contracts, also those that will not run, and throws before any of them starts. */
  constructor(subjects: readonly Subject[]) {
    for (const subject of subjects) inspectGolden(subject);
    this.#subjects = subjects;
  }

  /** Matches a run that is `ok` against the golden that its scenario names, or writes that golden. */
  async check(subject: Subject, run: ScenarioRun, { update, runs, runAgain }: GoldenCheck): Promise<Report> {
    const { report } = run;
    const golden = portablePath(goldenOf(subject)!);
    const sharer = update ? this.#sharerOf(subject) : undefined;
    const job = { first: toRun(subject, run), runs, runAgain: async () => toRun(subject, await runAgain()) };
    let result: GoldenResult;
    try {
      result = await compareJob(job, golden, { update: update && !sharer ? 'all' : 'none' });
    } catch (error) {
      if (!(error instanceof BrokenRun)) throw error;
      const summary = `${error.report.summary} An earlier run kept the contract. ${golden} was not written.`;
      return { ...error.report, summary };
    }
    const diff = summarizeDiff(result.findings);
    const shown = diff.findings.map((finding) => anchored(subject, run.guard.maskFinding(finding)));
    let summary = `${report.summary} ${result.status === 'written' ? `Wrote ${golden}.` : 'The golden matches.'}`;
    if (result.status === 'failed') {
      summary = sharer
        ? `${golden} was not written, since ${sharer} names it too. Give each scenario a golden of its own.`
        : await describeFailure(subject, golden, diff);
    }
    return { title: report.title, findings: [...report.findings, ...shown], summary };
  }

  /** Another scenario with the same golden, in this command or in a contract beside this one. */
  #sharerOf(subject: Subject): string | undefined {
    const own = identityOf(goldenOf(subject)!);
    const isOwn = (path: string | undefined): boolean => path !== undefined && identityOf(path) === own;
    const isOther = ({ file, name }: Subject): boolean =>
      name !== subject.name || identityOf(file) !== identityOf(subject.file);
    const other = this.#subjects.find((one) => isOther(one) && isOwn(goldenOf(one)));
    if (other) return `${other.file} › ${other.name}`;
    const known = new Set(this.#subjects.map(({ file }) => identityOf(file)));
    const neighbours = findContracts(dirname(subject.file)).filter((file) => !known.has(identityOf(file)));
    return neighbours.find((file) => goldensOfFile(file).some(isOwn));
  }
}

/** Thrown when one of the repeat runs that `-u` makes breaks the contract, so that no golden is written. */
class BrokenRun extends Error {
  constructor(readonly report: Report) {
    super(report.summary);
  }
}

function toRun({ contract }: Subject, { ok, report, stream, folders }: ScenarioRun): Run {
  if (!ok) throw new BrokenRun(report);
  const rules = contract.volatile as Rules | undefined;
  return { stream, options: { discriminator: contract.discriminator, rules, ...folders } };
}

async function describeFailure(
  { file }: Subject,
  golden: string,
  diff: Omit<Report, 'title'>,
): Promise<string> {
  const command = await ownCommand(['check', file, '-u']);
  switch (diff.findings[0]!.rule) {
    case 'golden/missing':
      return `The contract holds, but the golden is missing. To write it, run: ${command}`;
    case 'golden/foreign':
      return 'The contract holds, but golden names some other file. Give it a file of its own.';
    case 'golden/unstable':
      return `The contract holds, but ${golden} was not written, since it would fail on some runs.`;
    case 'stream/empty':
      return 'The contract holds, but there is nothing to compare with the golden.';
    default:
      return `The contract holds, but the run differs from ${golden}: ${diff.summary} If the change is meant, run: ${command}`;
  }
}

function goldenOf({ file, scenario }: Subject): string | undefined {
  return scenario.golden === undefined ? undefined : resolve(dirname(file), scenario.golden);
}

/** The same for two paths to one file, through links too. Case does not count, as on macOS and Windows. */
function identityOf(path: string): string {
  return realPathOf(path).toLowerCase();
}

/** `-u` overwrites the file that `golden` names, so a mistyped path must not destroy some other file. */
function inspectGolden(subject: Subject): void {
  const { contract, file, name, scenario } = subject;
  const golden = goldenOf(subject);
  if (golden === undefined) return;
  const refuse = (what: string): never => {
    const place = locateInContract(contract, ['scenarios', name, 'golden']);
    throw new InputError(`golden names ${what}. Give it a file of its own, such as ${name}.ndjson.`, place);
  };
  if (golden === resolve(file) || contractFilePattern.test(golden)) refuse('a contract');
  if (statSync(golden, { throwIfNoEntry: false })?.isDirectory()) refuse('a folder');
  if (scenario.run.some((word) => resolve(workingFolder(subject, '{tmp}'), word) === golden))
    refuse('a file that the command uses');
}
