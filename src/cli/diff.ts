import type { Command } from 'commander';
import { InputError } from '../messages/input-error.js';
import { counted } from '../messages/plural.js';
import { diffEvents, summarizeDiff } from '../ndjson/diff/diff.js';
import { redactLocated, type RedactOptions } from '../ndjson/redact/redact.js';
import type { Located } from '../ndjson/redact/stream-rules.js';
import type { Format } from '../report/findings/formats.js';
import { discriminatorOption } from './options/discriminator.js';
import { formatOption, printReports } from './options/format-option.js';
import {
  addStreamOptions,
  namesOf,
  readWhole,
  redactOptionsFrom,
  type StreamFlags,
} from './options/stream-options.js';

interface Flags extends StreamFlags {
  discriminator?: string[];
  format: Format;
}

export function define(command: Command): void {
  addStreamOptions(command)
    .description('Redact two streams, and list how the second differs from the first.')
    .argument('<a>', 'the expected stream, or - for standard input')
    .argument('<b>', 'the stream to compare with it')
    .addOption(discriminatorOption())
    .addOption(formatOption())
    .addHelpText(
      'after',
      `
Give a --path name twice to name each run's own folder.

Example:
  inkproof diff before.ndjson after.ndjson --path OUT=/srv/run1 --path OUT=/srv/run2`,
    )
    .action(async (a: string, b: string, flags: Flags) => {
      const options = await redactOptionsFrom(flags);
      const [aName, file] = namesOf([a, b]);
      const expected = await readEvents(a, { ...options, file: aName });
      const seen = await readEvents(b, { ...options, file });
      // Most likely two commands that crashed, which must not count as a match.
      if (expected.length + seen.length === 0) throw new InputError('both streams are empty.');
      const findings = diffEvents(expected, seen, {
        file,
        discriminator: flags.discriminator,
      });
      const report = summarizeDiff(findings);
      if (findings.length === 0) report.summary = `No differences in ${counted(seen.length, 'event')}.`;
      else
        report.summary += ' If these are two runs of one job, inkproof learn prints rules for what varies.';
      // Programs get every finding.
      if (flags.format === 'json') report.findings = findings;
      printReports([{ title: `${aName} › ${file}`, ...report }], flags.format);
    });
}

async function readEvents(stream: string, options: RedactOptions): Promise<Located[]> {
  return redactLocated(await readWhole(stream), options);
}
