#!/usr/bin/env node
import nodeModule, { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { describeUnsupported } from '../host/packages/supported.js';
import { InputError } from '../messages/input-error.js';

interface CommandModule {
  /** Adds the command's arguments, options and action. An action reports findings with `process.exitCode = 1`. */
  define(command: Command): void;
}

const commands: Record<string, [summary: string, load: () => Promise<CommandModule>]> = {
  check: ['run scenarios, or validate recorded streams, against a contract', () => import('./check.js')],
  redact: ['print the stable form of a stream', () => import('./redact.js')],
  diff: ['compare two streams after redaction, event by event', () => import('./diff.js')],
  learn: ['print rules for what varies between runs of one job', () => import('./learn.js')],
  infer: ['print a first contract for recorded streams', () => import('./infer.js')],
  compat: ['classify the changes to a contract and check its version bump', () => import('./compat.js')],
  docs: ["print a contract's reference as Markdown", () => import('./docs.js')],
  types: ["print a contract's events as TypeScript", () => import('./types.js')],
  review: ['step through the pending changes of a failed test run', () => import('./review.js')],
  accept: ['store pending changes by the ID that the review page gives', () => import('./accept.js')],
  gallery: ["draw a project's stored frames on one page", () => import('./gallery.js')],
  init: ['set an Ink project up', () => import('./init.js')],
};

// Node 22 and later keep compiled code between runs.
(nodeModule as { enableCompileCache?: () => unknown }).enableCompileCache?.();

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
  // This comes before any command loads, because an older Node can't parse some of their libraries.
  const oldNode = await describeUnsupported('node', process.versions.node, '.');
  if (oldNode) throw new InputError(oldNode);
  const chosen = process.argv[process.argv[2] === 'help' ? 3 : 2];
  for (const [name, [summary, load]] of Object.entries(commands)) {
    const command = program.command(name).summary(summary);
    // Only the chosen command loads, which keeps start-up short.
    if (name === chosen) (await load()).define(command);
  }
  // Commander suggests a name for `inkproof chek`, but not for `inkproof help chek`.
  const isUnknown = chosen !== undefined && /^\w/.test(chosen) && !Object.hasOwn(commands, chosen);
  await program.parseAsync(isUnknown ? [chosen] : process.argv.slice(2), { from: 'user' });
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const expected = error instanceof InputError || (error instanceof Error && 'syscall' in error);
    console.error(expected ? `inkproof: ${error.message}` : error);
    process.exitCode = 2;
  }
}
