import type { Command } from 'commander';
import { initProject, type InitResult } from './init/init.js';

export function define(command: Command): void {
  command
    .description(
      'Set up the project in this folder: a first test for its own runner, or else for vitest,\n' +
        'a starter contract and a pull request workflow. It changes no file that exists and installs nothing,\n' +
        'but prints what is left to do. A program without Ink gets only the contract and the workflow.\n' +
        'It exits 1 if the version of Ink, React or vitest is not supported.',
    )
    .option('--dry-run', 'print what would be created, and write nothing')
    .addHelpText('after', '\nExamples:\n  inkproof init --dry-run\n  inkproof init')
    .action(async ({ dryRun = false }: { dryRun?: boolean }) => {
      const result = await initProject(process.cwd(), dryRun);
      console.log(describe(result, dryRun ? 'would create' : 'created'));
      if (result.unsupported.length > 0) process.exitCode = 1;
    });
}

function describe({ created, kept, unsupported, advice, commands }: InitResult, verb: string): string {
  const paragraphs = [
    [
      ...created.map((file) => `${verb}  ${file}`),
      ...kept.map((file) => `${'kept'.padEnd(verb.length)}  ${file}`),
    ],
    unsupported,
    ...advice.map((text) => [text]),
    ['Next, run:', ...commands.map((command) => `  ${command}`)],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
