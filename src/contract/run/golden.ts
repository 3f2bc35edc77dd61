import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ownCommand } from '../../host/packages/package-manager.js';
import { portablePath } from '../../host/portable-path.js';
import type { Report } from '../../messages/finding.js';
import { InputError } from '../../messages/input-error.js';
import { summarizeDiff } from '../../ndjson/diff/diff.js';
import { compareGolden } from '../../ndjson/golden/golden.js';
import type { Rules } from '../../ndjson/redact/rules.js';
import { contractFilePattern } from '../document/find.js';
import { locateInContract } from '../document/load.js';
import type { ScenarioRun } from './run-scenario.js';
import { anchored, type Subject, workingFolder } from './subject.js';

export interface GoldenCheck {
  /** Accept a changed or missing golden. */
  update: boolean;
  /** Runs the scenario again and checks it against the contract. If that run is not `ok`, its report is the verdict. */
  runAgain(): Promise<ScenarioRun>;
}

/** The goldens of all the scenarios in one command. */
export class Goldens {
  /** The goldens that an earlier scenario has matched or written, which `-u` must not then overwrite. */
  readonly #settled = new Set<string>();

  /** Gets every scenario of the contracts, also those that will not run, and throws before any of them starts. */
  constructor(subjects: readonly Subject[]) {
    for (const subject of subjects) inspectGolden(subject);
  }

  /** Compares a run that is `ok` with the golden that its scenario names, or writes that golden. */
  async check(subject: Subject, run: ScenarioRun, { update }: GoldenCheck): Promise<Report> {
    const { contract, file, scenario } = subject;
    const { report } = run;
    const golden = portablePath(resolve(dirname(file), scenario.golden!));
    const isShared = this.#settled.has(golden);
    const { status, findings: differences } = compareGolden(run.stream, golden, {
      update: update && !isShared ? 'all' : 'none',
      discriminator: contract.discriminator,
      rules: contract.volatile as Rules | undefined,
      ...run.folders,
    });
    if (status !== 'failed') this.#settled.add(golden);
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
    const shown = diff.findings.map((finding) => anchored(subject, run.guard.maskFinding(finding)));
    return { title: report.title, findings: [...report.findings, ...shown], summary: summaries[status] };
  }
}

/** `-u` overwrites the file that `golden` names, so a mistyped path must not destroy some other file. */
function inspectGolden(subject: Subject): void {
  const { contract, file, name, scenario } = subject;
  if (scenario.golden === undefined) return;
  const golden = resolve(dirname(file), scenario.golden);
  const refuse = (what: string): never => {
    const place = locateInContract(contract, ['scenarios', name, 'golden']);
    throw new InputError(`golden names ${what}. Give it a file of its own, such as ${name}.ndjson.`, place);
  };
  if (golden === resolve(file) || contractFilePattern.test(golden)) refuse('a contract');
  if (statSync(golden, { throwIfNoEntry: false })?.isDirectory()) refuse('a folder');
  if (scenario.run.some((word) => resolve(workingFolder(subject, '{tmp}'), word) === golden))
    refuse('a file that the command uses');
}
