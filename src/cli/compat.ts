import type { Command } from 'commander';
import { compareWithRef } from '../contract/compat/against.js';
import { compareContracts } from '../contract/compat/compare.js';
import { InputError } from '../messages/input-error.js';
import type { Format } from '../report/findings/formats.js';
import { formatOption, printReports } from './options/format-option.js';

interface Options {
  against?: string;
  allowRemoval?: boolean;
  format: Format;
}

export function define(command: Command): void {
  command
    .description(
      'Would a consumer written for the old contract still work on the new stream? Classifies each change as ' +
        'breaking (needs a major version), additive (needs a minor) or cosmetic, and checks the versions.',
    )
    .usage('[options] OLD NEW\n       inkproof compat [options] --against REF [CONTRACT...]')
    .argument('[contracts...]', 'OLD and NEW or, with --against, the contracts (default: all in contracts/)')
    .option('--against <ref>', 'read the old contracts from this git branch, tag or commit')
    .option('--allow-removal', 'with --against, accept a contract that was deleted')
    .addOption(formatOption())
    .addHelpText(
      'after',
      `
Examples:
  inkproof compat old.contract.yaml contracts/app.contract.yaml
  inkproof compat --against origin/main --format github

Exit status: 0 the versions cover the changes, 1 they do not, 2 could not run.`,
    )
    .action((files: string[], { against, allowRemoval, format }: Options) => {
      if (against !== undefined)
        return printReports(compareWithRef(against, files, { allowRemoval }), format);
      const [old, next] = files;
      if (old === undefined || next === undefined || files.length > 2) {
        throw new InputError('compat takes two contracts, OLD and NEW, or --against REF.');
      }
      const { findings, summary } = compareContracts(old, next);
      printReports([{ title: `${old} › ${next}`, findings, summary }], format);
    });
}
