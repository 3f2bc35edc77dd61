import type { Command } from 'commander';
import { initProject, type InitResult } from '../init/init.js';

export function define(command: Command): void {
  command
    .description(
      'Set up the Ink project in this folder: a vitest config with the plugin, a kit, a first snapshot test,\n' +
        'a starter contract and a pull request workflow. It changes no file that exists and installs nothing,\n' +
        'but prints what is left to do. It exits 1 if the version of Ink, React or vitest is not supported.',
    )
    .option('--dry-run', 'print what would be created, and write nothing')
    .addHelpText('after', '\nExamples:\n  inkproof init --dry-run\n  inkproof init')
    .action(({ dryRun }: { dryRun?: boolean }) => {
      const result = initProject(process.cwd(), { dryRun, userAgent: process.env['npm_config_user_agent'] });
      console.log(describe(result, dryRun ? 'would create' : 'created'));
      if (result.hasUnsupported) process.exitCode = 1;
    });
}

function describe({ created, kept, problems, commands, advice, exec }: InitResult, verb: string): string {
  const steps = [...commands, `${exec} vitest run`, `${exec} inkproof check`];
  const paragraphs = [
    [
      ...created.map((file) => `${verb}  ${file}`),
      ...kept.map((file) => `${'kept'.padEnd(verb.length)}  ${file}`),
    ],
    problems,
    ...advice.map((text) => [text]),
    ['Next, run:', ...steps.map((step) => `  ${step}`)],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
