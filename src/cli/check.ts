import type { Command } from 'commander';
import { checkChunks } from '../contract/check/check.js';
import { reportOf } from '../contract/check/verdict.js';
import { contractFilePattern, findContracts } from '../contract/document/find.js';
import { loadContract } from '../contract/document/load.js';
import type { Report } from '../messages/finding.js';
import { InputError } from '../messages/input-error.js';
import type { Format } from '../report/findings/formats.js';
import { parseCount } from './options/count.js';
import { formatOption, printReports } from './options/format-option.js';
import { requireScenarios, scenarioOption } from './options/scenario.js';
import { readStream, rereadOf } from './options/stream-options.js';

export function define(command: Command): void {
  command
    .description(
      "Run a contract's scenarios: validate each raw stream, and match it against its golden.\n" +
        'With streams, validate those instead, and run nothing.',
    )
    .argument(
      '[contract]',
      'a file, or builtin:claude-code, builtin:codex, builtin:gemini-cli or builtin:opencode (default: every contract in contracts/)',
    )
    .argument('[streams...]', 'recorded NDJSON; - is standard input')
    .option('-u, --update', 'accept changed and missing goldens, but never a violation')
    .addOption(scenarioOption())
    .option(
      '--runs <count>',
      'how many times -u runs a scenario to find what varies (default: 3)',
      parseCount,
    )
    .option('-j, --jobs <count>', 'how many scenarios run at once', parseCount, 1)
    .option('--max-findings <count>', 'the most different findings to print for one stream', parseCount, 100)
    .option('--text-lines', 'allow lines of text among the events of a recorded stream')
    .addOption(formatOption())
    .addHelpText('after', examples)
    .action(async (contract: string | undefined, streams: string[], options: Options) => {
      // A shell glob such as contracts/*.yaml gives several contracts.
      const isRecorded = streams.some((stream) => !contractFilePattern.test(stream));
      const reports = isRecorded
        ? await checkRecorded(contract!, streams, options)
        : await runScenarios(contract === undefined ? findContracts() : [contract, ...streams], options);
      printReports(reports, options.format);
    });
}

interface Options {
  update?: boolean;
  scenario?: string[];
  maxFindings: number;
  textLines?: boolean;
  jobs: number;
  runs?: number;
  format: Format;
}

const examples = `
Examples:
  inkproof check
  inkproof check contracts/app.contract.yaml -u
  my-cli --json | inkproof check contracts/app.contract.yaml -
  inkproof check builtin:codex run.ndjson --format github`;

async function checkRecorded(source: string, streams: string[], options: Options): Promise<Report[]> {
  if (options.update || options.scenario) {
    throw new InputError('-u and --scenario are for scenarios, and with a stream given none is run.');
  }
  const contract = loadContract(source);
  const reports: Report[] = [];
  for (const stream of new Set(streams)) {
    const file = stream === '-' ? '<stdin>' : stream;
    const result = await checkChunks(contract, readStream(stream), {
      file,
      maxFindings: options.maxFindings,
      textLines: options.textLines,
      reread: rereadOf(stream),
    });
    reports.push(reportOf(`${source} › ${file}`, result));
  }
  return reports;
}

async function runScenarios(
  files: string[],
  { update, scenario: only, maxFindings, jobs, runs, textLines }: Options,
): Promise<Report[]> {
  if (textLines)
    throw new InputError('--text-lines is for recorded streams. A scenario takes textLines: true.');
  if (files.length === 0) {
    throw new InputError(
      'there is no contracts/*.contract.yaml here. Name a contract, or write one with `inkproof infer`.',
    );
  }
  // All are loaded first, so that a mistake in one stops the command before it changes any golden.
  const contracts = files.map((file) => ({ file, contract: loadContract(file) }));
  const names = contracts.flatMap(({ contract }) => Object.keys(contract.scenarios ?? {}));
  if (names.length === 0) {
    throw new InputError(
      `there are no scenarios, so nothing was checked. Add one, or give a stream: inkproof check ${files[0]} STREAM`,
    );
  }
  requireScenarios(only, names);
  const { checkScenarios } = await import('../contract/run/scenarios.js');
  return checkScenarios(contracts, { update, only, maxFindings, jobs, runs });
}
