import { existsSync, realpathSync, statSync } from 'node:fs';
import { writeFileSync } from 'atomically';
import type { Command } from 'commander';
import type { Contract } from '../../contract/document/document.js';
import { loadContract } from '../../contract/document/load.js';
import { checkDrift } from '../../contract/generate/drift.js';
import { InputError } from '../../messages/input-error.js';
import { formatCommand } from '../../messages/shell.js';
import type { Format } from '../../report/findings/formats.js';
import { formatOption, printReports } from './format-option.js';

interface Options {
  out?: string;
  check?: boolean;
  format: Format;
}

/** What `docs` and `types` share: print, write or check a text that is made from a contract. */
export function defineGenerator(
  command: Command,
  generate: (contract: Contract) => string,
  sample: string,
): void {
  const invocation = `inkproof ${command.name()} contracts/app.contract.yaml --out ${sample}`;
  command
    .argument('<contract>', 'a contract file, or builtin:NAME')
    .option('--out <file>', 'write to this file, in place of standard output')
    .option('--check', 'write nothing, and exit 1 if the --out file is missing or out of date')
    .addOption(formatOption())
    .addHelpText('after', `\nExamples:\n  ${invocation}\n  ${invocation} --check`)
    .action((source: string, { out, check, format }: Options) => {
      if (check && out === undefined)
        throw new InputError('--check needs --out FILE, the file to compare with.');
      const text = generate(loadContract(source));
      if (out === undefined) return void process.stdout.write(text);
      refuseTarget(out, source);
      if (!check) return writeFileSync(out, text);
      const words = ['inkproof', command.name(), source, '--out', out];
      printReports([checkDrift(out, text, formatCommand(words))], format);
    });
}

function refuseTarget(file: string, source: string): void {
  if (!existsSync(file)) return;
  if (!statSync(file).isFile()) throw new InputError('--out needs a regular file.', { file });
  if (existsSync(source) && realpathSync(source) === realpathSync(file)) {
    throw new InputError('--out names the contract itself, which would be lost.', { file });
  }
}
