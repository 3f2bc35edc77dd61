import type { Command } from 'commander';
import { formatContract } from '../contract/infer/format.js';
import { type InferOptions, Survey } from '../contract/infer/survey.js';
import { visible } from '../messages/visible.js';
import { discriminatorOption } from './options/discriminator.js';
import { namesOf, readStream } from './options/stream-options.js';

export function define(command: Command): void {
  command
    .description(
      'Prints a first contract that accepts the recorded streams. It lists only what they show, so give it ' +
        'several runs, failed ones too, and read the result before you commit it.',
    )
    .argument('<streams...>', 'NDJSON files, one for each run; - is standard input')
    .option('--name <name>', "the contract's name (default: app)")
    .addOption(discriminatorOption())
    .addHelpText(
      'after',
      '\nExample:\n  inkproof infer ok.ndjson failed.ndjson --name my-cli > contracts/my-cli.contract.yaml',
    )
    .action(async (files: string[], options: InferOptions) => {
      const survey = new Survey(options);
      for (const [index, name] of namesOf(files).entries()) {
        const reader = survey.read(name);
        for await (const chunk of readStream(files[index]!)) reader.write(chunk);
        reader.end();
      }
      process.stdout.write(formatContract(survey.finish()));
      if (!survey.leak) return;
      const { file, line, message } = survey.leak;
      console.error(
        visible(`inkproof: ${file}, line ${line}: ${message} Until then, \`inkproof check\` fails on it.`),
      );
    });
}
