import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import type { Agent } from './agent-step.js';
import { claudeCode } from './claude-code.js';
import { emitRun } from './emitter.js';
import { exitCodeOf, exitCodes } from './outcome.js';
import { type Answers, defaults, type Feature, features, frameworks } from './project.js';
import { describeNotice, runSetup, type Job } from './setup.js';

/** What the command needs from the world, so that a test can run it in process. */
export interface Host {
  cwd: string;
  write: (text: string) => void;
  writeError: (text: string) => void;
  interactive: boolean;
  signal: AbortSignal;
  /** Default: the Claude Code CLI. */
  agent?: Agent;
}

interface Flags extends Partial<Answers> {
  installDir: string;
  describe?: string;
  claude: string;
  retryDelay: number;
  agent?: true;
  yes?: true;
}

/** Runs the wizard and returns its exit code. */
export async function runCommand(argv: string[], host: Host): Promise<number> {
  const program = defineProgram(host);
  try {
    program.parse(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? 0 : exitCodes.invalid_input;
  }
  const { installDir, describe, claude, retryDelay, agent, yes, ...given } = program.opts<Flags>();
  const job: Job = {
    cwd: host.cwd,
    installDir,
    description: describe,
    agent: host.agent ?? claudeCode(/[\\/]/.test(claude) ? resolve(host.cwd, claude) : claude),
    retryDelayMs: retryDelay,
  };

  if (agent) return emitRun(job, given, { version, write: host.write, signal: host.signal });
  if (host.interactive && !yes) {
    // Ink takes longer to load than the other modes take to run.
    const { showWizard } = await import('./terminal.js');
    return showWizard(job, given, host.signal);
  }
  const outcome = await runSetup(job, { ...defaults, ...given }, host.signal, (notice) => {
    const line = describeNotice(notice);
    if (line) host.write(`${line.text}\n`);
  });
  if (outcome.ok) host.write(`Project created in ${resolve(host.cwd, installDir)}\n`);
  else host.writeError(`error: ${outcome.reason}\n`);
  return exitCodeOf(outcome);
}

const { version } = createRequire(import.meta.url)('../package.json') as { version: string };

function defineProgram(host: Host): Command {
  return new Command('wizard')
    .description('Set up a new web project.')
    .version(version)
    .option('--install-dir <dir>', 'where the files go', '.')
    .addOption(
      new Option('--name <name>', `the project's name (default: ${defaults.name})`).env('WIZARD_NAME'),
    )
    .addOption(
      new Option('--framework <name>', `what to build on (default: ${defaults.framework})`)
        .choices(Object.keys(frameworks))
        .env('WIZARD_FRAMEWORK'),
    )
    .option('--features <list>', `any of ${Object.keys(features).join(',')}, or none`, parseFeatures)
    .option('--describe <text>', 'have Claude Code write the README from this description')
    .addOption(new Option('--claude <command>', 'the Claude Code CLI').default('claude').env('WIZARD_CLAUDE'))
    .option('--retry-delay <ms>', 'the first wait after a rate limit', parseDelay, 1000)
    .option('-y, --yes', 'ask nothing and take the defaults, as when piped')
    .option('--agent', 'ask nothing and print NDJSON events')
    .addHelpText(
      'after',
      '\nExit codes: 0 created, 1 could not write, 2 invalid input, 3 files in the way,\n4 the agent failed, 130 cancelled.',
    )
    .configureOutput({ writeOut: host.write, writeErr: host.writeError })
    .exitOverride();
}

function parseFeatures(list: string): Feature[] {
  const names = list === 'none' ? [] : list.split(',').map((name) => name.trim());
  const unknown = names.find((name) => !Object.hasOwn(features, name));
  if (unknown !== undefined) throw new InvalidArgumentError(`There is no feature "${unknown}".`);
  return names as Feature[];
}

function parseDelay(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number of milliseconds.');
  return Number(text);
}
