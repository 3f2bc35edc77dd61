#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { InputError } from '../json/input-error.js';

interface CommandModule {
  /** Adds the command's arguments, options and action. An action reports findings with `process.exitCode = 1`. */
  define(command: Command): void;
}

const summaries: Record<string, string> = {
  check: 'run scenarios, or validate recorded streams, against a contract',
  redact: 'print the stable form of a stream',
  diff: 'compare two streams after redaction, event by event',
  learn: 'print rules for what varies between runs of one job',
  infer: 'print a first contract for recorded streams',
  compat: 'classify the changes to a contract and check its version bump',
  docs: "print a contract's reference as Markdown",
  types: "print a contract's events as TypeScript",
  gallery: "draw a project's stored frames on one page",
  init: 'set an Ink project up',
};

// The reader has all it wants, as with `| head`.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };
const program = new Command('inkproof')
  .description('Snapshot and NDJSON contract tooling for terminal apps.')
  .version(version)
  .addHelpText('after', '\nExit status: 0 holds, 1 findings, 2 could not run.')
  .exitOverride();

try {
  const chosen = process.argv[process.argv[2] === 'help' ? 3 : 2];
  for (const [name, summary] of Object.entries(summaries)) {
    const command = program.command(name).summary(summary);
    // Only the chosen command loads, which keeps start-up short.
    if (name === chosen) ((await import(`./${name}.js`)) as CommandModule).define(command);
  }
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const expected = error instanceof InputError || (error instanceof Error && 'syscall' in error);
    console.error(expected ? `inkproof: ${error.message}` : error);
    process.exitCode = 2;
  }
}
