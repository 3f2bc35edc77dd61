import type { Report } from '../../messages/finding.js';
import { counted } from '../../messages/plural.js';
import type { Contract } from '../document/document.js';
import { orphanedGoldens, uncoveredEvents } from './coverage.js';
import { Goldens } from './golden.js';
import { runScenario, type ScenarioRun } from './run-scenario.js';
import type { Subject } from './subject.js';

export interface ScenarioOptions {
  /** Accept changed and missing goldens. Default: false. */
  update?: boolean | undefined;
  /** The scenarios to run. Default: all, and then what they leave uncovered is reported too. */
  only?: readonly string[] | undefined;
  /** As for `checkStream`. Default: 100. */
  maxFindings?: number | undefined;
}

type LoadedContract = Pick<Subject, 'contract' | 'file'>;

interface Outcome {
  contract: Contract;
  report: Report;
  eventNames: string[];
}

/** Runs the contracts' scenarios. Each contract's reports come in the order of its file, and then its gaps. */
export async function checkScenarios(
  contracts: readonly LoadedContract[],
  options: ScenarioOptions,
): Promise<Report[]> {
  const { only } = options;
  const subjects = contracts.flatMap(({ contract, file }) =>
    Object.entries(contract.scenarios ?? {}).map(([name, scenario]) => ({ contract, file, name, scenario })),
  );
  const goldens = new Goldens(subjects);
  const outcomes: Outcome[] = [];
  for (const subject of subjects) {
    if (!only || only.includes(subject.name)) outcomes.push(await checkScenario(subject, goldens, options));
  }
  return contracts.flatMap((loaded) => {
    const own = outcomes.filter(({ contract }) => contract === loaded.contract);
    return [...own.map(({ report }) => report), ...(only ? [] : reportGaps(loaded, own))];
  });
}

async function checkScenario(
  subject: Subject,
  goldens: Goldens,
  { update = false, maxFindings }: ScenarioOptions,
): Promise<Outcome> {
  const hasGolden = subject.scenario.golden !== undefined;
  const runAgain = (): Promise<ScenarioRun> => runScenario(subject, { maxFindings, keepStream: hasGolden });
  const run = await runAgain();
  // A golden is never compared with, or written from, a run that broke its contract.
  const report = run.ok && hasGolden ? await goldens.check(subject, run, { update, runAgain }) : run.report;
  return { contract: subject.contract, report, eventNames: run.eventNames };
}

function reportGaps({ contract, file }: LoadedContract, outcomes: Outcome[]): Report[] {
  // A scenario that crashed may have stopped early, so events that no scenario emitted are not reported then.
  const hasCrashed = outcomes.some(({ report }) =>
    report.findings.some(({ rule }) => /^(scenario|stream)\//.test(rule)),
  );
  const emitted = new Set(outcomes.flatMap(({ eventNames }) => eventNames));
  const gaps = [
    ...(hasCrashed ? [] : uncoveredEvents(contract, emitted)),
    ...orphanedGoldens(contract, file),
  ];
  return gaps.length > 0
    ? [{ title: file, findings: gaps, summary: `${counted(gaps.length, 'warning')}.` }]
    : [];
}
