import { Readable } from 'node:stream';
import type { Command } from 'commander';
import { InputError } from '../messages/input-error.js';
import { summarizeDiff } from '../ndjson/diff/diff.js';
import { formatLearnedRules } from '../ndjson/learn/format.js';
import { learnRules } from '../ndjson/learn/learn.js';
import type { Run } from '../ndjson/learn/long-runs.js';
import { formatReports } from '../report/findings/formats.js';
import {
  addStreamOptions,
  namesOf,
  readStream,
  redactOptionsFrom,
  type StreamFlags,
} from './options/stream-options.js';

export function define(command: Command): void {
  addStreamOptions(command)
    .description(
      "Print the narrowest rules that make runs of one job equal, as YAML for --rules or a contract's volatile.",
    )
    .argument('<runs...>', 'two or more NDJSON files')
    .addHelpText('after', '\nExample:\n  inkproof learn run1.ndjson run2.ndjson run3.ndjson > rules.yaml')
    .action(async (streams: string[], flags: StreamFlags) => {
      if (streams.length < 2) throw new InputError('learn needs two or more runs of one job.');
      const options = await redactOptionsFrom(flags);
      const runs: Run[] = [];
      for (const [at, file] of namesOf(streams).entries()) {
        runs.push({ file, input: Buffer.concat(await Readable.from(readStream(streams[at]!)).toArray()) });
      }

      const showsProgress = process.stderr.isTTY && runs.some(({ input }) => input.length > 5e6);
      let pass = 0;
      const { rules, unexplained } = learnRules(runs, options, () => {
        if (showsProgress) process.stderr.write(`Comparing the runs, pass ${++pass}\n`);
      });
      const verdict =
        unexplained.length > 0
          ? 'These rules are not enough: the runs also differ in a way that no value rule explains.'
          : rules.length > 0
            ? 'These rules make the runs equal. Check that each sample is noise, and no real change.'
            : 'The runs are equal already, so there is nothing to learn.';
      process.stdout.write(`# ${verdict}\n${formatLearnedRules(rules, options.rules)}`);
      if (unexplained.length === 0) return;

      const { findings, summary } = summarizeDiff(unexplained);
      const title = `No value rule explains how the runs differ from ${runs[0]!.file}`;
      process.stderr.write(formatReports([{ title, findings, summary: `${summary} ${ADVICE}` }]));
      process.exitCode = 1;
    });
}

const ADVICE =
  'If they are no real change, write a rule for the stream: $unordered for events in varying order, ' +
  '$ignore for a varying number of them, $join for text split across deltas, or drop for a field that comes and goes.';
