import type { Command } from 'commander';
import { InputError } from '../messages/input-error.js';
import { summarizeDiff } from '../ndjson/diff/diff.js';
import { formatLearnedRules } from '../ndjson/learn/format.js';
import { type Learned, learnRules, type Lesson, mergeRules } from '../ndjson/learn/learn.js';
import type { Run } from '../ndjson/learn/long-runs.js';
import type { RedactOptions } from '../ndjson/redact/redact.js';
import type { Rules } from '../ndjson/redact/rules.js';
import { formatReports } from '../report/findings/formats.js';
import { parseCount } from './options/count.js';
import { requireScenarios, scenarioOption } from './options/scenario.js';
import {
  addStreamOptions,
  namesOf,
  readWhole,
  redactOptionsFrom,
  type StreamFlags,
} from './options/stream-options.js';

interface Flags extends StreamFlags {
  scenario?: string[];
  runs?: number;
}

export function define(command: Command): void {
  addStreamOptions(command)
    .description(
      "Print the narrowest rules that make runs of one job equal, as YAML for --rules or a contract's volatile.",
    )
    .argument('<runs...>', 'two or more NDJSON files, or a contract whose scenarios to run')
    .addOption(scenarioOption())
    .option('--runs <count>', `how many times to run a scenario (default: ${DEFAULT_RUNS})`, parseCount)
    .addHelpText('after', EXAMPLES)
    .action(async (files: string[], flags: Flags) => {
      const options = await redactOptionsFrom(flags);
      const isContract = files.length === 1 && /\.(?:ya?ml|contract\.json)$/.test(files[0]!);
      const jobs = isContract
        ? await runScenarios(files[0]!, flags, options)
        : await readRuns(files, flags, options);
      if (jobs) printRules(jobs);
      else process.exitCode = 1;
    });
}

const DEFAULT_RUNS = 3;
const EXAMPLES = `
Examples:
  inkproof learn run1.ndjson run2.ndjson run3.ndjson > rules.yaml
  inkproof learn contracts/app.contract.yaml --scenario build`;
const ADVICE =
  'If they are no real change, write a rule: $ignore for an event that only some runs have, ' +
  '$join for text split across deltas, drop for a field that comes and goes, or a kind for the whole field.';

/** The runs of each job, and the options that all share. */
interface Jobs {
  runsByJob: Run[][];
  options: RedactOptions;
  /** Hides what a contract forbids, in text that quotes a stream. */
  mask?: (text: string) => string;
}

async function readRuns(files: string[], flags: Flags, options: RedactOptions): Promise<Jobs> {
  if (flags.scenario || flags.runs)
    throw new InputError('--scenario and --runs need one contract, and no streams.');
  if (files.length < 2) throw new InputError('learn needs two or more runs of one job.');
  const runs: Run[] = [];
  for (const [at, file] of namesOf(files).entries()) runs.push({ file, input: await readWhole(files[at]!) });
  return { runsByJob: [runs], options };
}

/** Gives `undefined` once it has reported a run that breaks the contract, since no rule may come from that. */
async function runScenarios(file: string, flags: Flags, options: RedactOptions): Promise<Jobs | undefined> {
  const { loadContract } = await import('../contract/document/load.js');
  const { runScenario } = await import('../contract/run/run-scenario.js');
  const contract = loadContract(file);
  const scenarios = new Map(Object.entries(contract.scenarios ?? {}));
  const { scenario: names = [...scenarios.keys()], runs: count = DEFAULT_RUNS } = flags;
  if (count < 2) throw new InputError('learn needs two or more runs of one job.');
  if (scenarios.size === 0) throw new InputError('this contract has no scenarios to run.', { file });
  requireScenarios(names, [...scenarios.keys()]);

  const rules = { ...(contract.volatile as Rules | undefined), ...options.rules };
  const jobs: Jobs = { runsByJob: [], options: { ...options, rules } };
  for (const name of new Set(names)) {
    const runs: Run[] = [];
    while (runs.length < count) {
      const { ok, report, stream, folders, guard } = await runScenario({
        contract,
        file,
        name,
        scenario: scenarios.get(name)!,
      });
      if (!ok) return void process.stderr.write(formatReports([report]));
      runs.push({ file: `${name}, run ${runs.length + 1}`, input: stream, folders });
      jobs.mask = (text) => guard.maskOutput(text);
    }
    jobs.runsByJob.push(runs);
  }
  return jobs;
}

function printRules({ runsByJob, options, mask = String }: Jobs): void {
  const showsProgress = process.stderr.isTTY && runsByJob.flat().some(({ input }) => input.length > 5e6);
  let pass = 0;
  const onPass = (): unknown => showsProgress && process.stderr.write(`Comparing the runs, pass ${++pass}\n`);
  const learned: Learned = { rules: [], streamRules: {} };
  let problems = '';
  for (const runs of runsByJob) {
    const lesson = learnRules(runs, { ...options, rules: mergeRules(options.rules, learned) }, onPass);
    learned.rules.push(...lesson.rules);
    Object.assign(learned.streamRules, lesson.streamRules);
    if (lesson.unexplained.length > 0) problems += describeUnexplained(lesson, runs[0]!.file);
  }

  const verdict = problems
    ? 'These rules are not enough: the runs also differ in a way that no value rule explains.'
    : learned.rules.length + Object.keys(learned.streamRules).length > 0
      ? 'These rules make the runs equal. Check that each sample is noise, and no real change.'
      : 'The runs are equal already, so there is nothing to learn.';
  const yaml = formatLearnedRules(learned.rules, { ...options.rules, ...learned.streamRules }, mask);
  process.stdout.write(`# ${verdict}\n${yaml}`);
  process.stderr.write(mask(problems));
  if (problems) process.exitCode = 1;
}

function describeUnexplained({ unexplained, doubtful }: Lesson, first: string): string {
  const { findings, summary } = summarizeDiff(unexplained);
  const advice = doubtful ? `If they are no real change, use:\n${doubtful}` : ADVICE;
  const title = `No value rule explains how the runs differ from ${first}`;
  return formatReports([{ title, findings, summary: `${summary} ${advice}` }]);
}
