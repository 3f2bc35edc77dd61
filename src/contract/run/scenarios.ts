import { hasErrors, type Report } from '../../messages/finding.js';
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
  /** How many scenarios run at once. Default: 1. */
  jobs?: number | undefined;
  /** How many times a scenario runs when its golden is written. Default: 3. */
  runs?: number | undefined;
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
  const { only, jobs = 1 } = options;
  const subjects = contracts.flatMap(({ contract, file }) =>
    Object.entries(contract.scenarios ?? {}).map(([name, scenario]) => ({ contract, file, name, scenario })),
  );
  const goldens = new Goldens(subjects);
  const chosen = subjects.filter(({ name }) => !only || only.includes(name));
  const outcomes = await mapSideBySide(chosen, jobs, (subject) => checkScenario(subject, goldens, options));
  return contracts.flatMap((loaded) => {
    const own = outcomes.filter(({ contract }) => contract === loaded.contract);
    return [...own.map(({ report }) => report), ...(only ? [] : reportGaps(loaded, own))];
  });
}

/** The results are in the order of the items. After an error no more start, and the earliest item's is thrown. */
async function mapSideBySide<T, R>(items: T[], jobs: number, work: (item: T) => Promise<R>): Promise<R[]> {
  const started: Promise<R>[] = [];
  let hasFailed = false;
  const takeTurns = async (): Promise<void> => {
    while (!hasFailed && started.length < items.length) {
      const result = work(items[started.length]!);
      started.push(result);
      await result.catch(() => (hasFailed = true));
    }
  };
  await Promise.all(items.slice(0, jobs).map(takeTurns));
  return Promise.all(started);
}

async function checkScenario(
  subject: Subject,
  goldens: Goldens,
  { update = false, maxFindings, runs }: ScenarioOptions,
): Promise<Outcome> {
  const hasGolden = subject.scenario.golden !== undefined;
  const runAgain = (): Promise<ScenarioRun> => runScenario(subject, { maxFindings, keepStream: hasGolden });
  const run = await runAgain();
  // A golden is never compared with, or written from, a run that broke its contract.
  const report =
    run.ok && hasGolden ? await goldens.check(subject, run, { update, runs, runAgain }) : run.report;
  return { contract: subject.contract, report, eventNames: run.eventNames };
}

function reportGaps({ contract, file }: LoadedContract, outcomes: Outcome[]): Report[] {
  // A scenario that crashed may have stopped early, so events that no scenario emitted are not reported then.
  const hasCrashed = outcomes.some(
    ({ report }) =>
      hasErrors(report.findings) && report.findings.some(({ rule }) => /^(scenario|stream)\//.test(rule)),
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
