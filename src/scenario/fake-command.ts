import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { formatCommand } from '../messages/shell.js';
import { rejectUnknownOptions } from '../messages/suggest.js';
import type { Sandbox } from '../process/sandbox.js';
import type { CommandCall } from './call-log.js';
import { commandLogOf } from './command-log.js';
import type { Performance, Plan } from './fake-command-child.js';
import { type Mocks, scriptOf, type Steps } from './mocks.js';
import {
  type CommandResult,
  describeFault,
  type Fault,
  isCommandResult,
  isFault,
  isRecording,
} from './replies.js';

/** Configures `fakeCommand`. */
export interface FakeCommandOptions {
  /** Gives the sandbox whose PATH gets the command. */
  sandbox: Sandbox;
  /**
   * Gives the replies, under steps such as `gh pr view`. A step is the command's name and its first
   * arguments, and the longest that fits plays. With no step that fits, the command exits 127. It is an
   * object, the path or URL of a YAML file, or the result of `createMocks`.
   */
  mocks: Mocks | Steps;
  /**
   * Limits the wait on an open, silent standard input, in milliseconds. `execFile` leaves it that way. Raise
   * this for an app that is slow to start writing.
   * @default 500
   */
  stdinTimeout?: number;
  /**
   * Decides whether the command reads standard input. Left unset, it reads input that is piped or redirected
   * into it, or that an argument such as `-` names. It leaves alone input that it only shares with its
   * caller, as in a `while read` loop. Only Linux shows the difference, so elsewhere it always reads.
   * @default Only input that is meant for it.
   */
  readsStdin?: boolean;
}

/** Gives a fake command's `path` and `calls`. */
export interface FakeCommand {
  /** Gives the executable's absolute path. */
  path: string;
  /** Lists the runs of this command, in order. */
  calls: readonly CommandCall[];
}

/**
 * Puts a command that gives scripted replies on a sandbox's PATH. It works through files, so even `execSync`
 * in the test can run it. It throws on Windows, where the real command could run in its place.
 */
export function fakeCommand(name: string, options: FakeCommandOptions): FakeCommand {
  rejectUnknownOptions('fakeCommand', options, ['sandbox', 'mocks', 'stdinTimeout', 'readsStdin']);
  const { sandbox, mocks, stdinTimeout = 500, readsStdin } = options;
  // Without a shell, Windows starts only .exe and .com files, so it would pass over a script on the PATH.
  if (process.platform === 'win32')
    throw new Error(
      `fakeCommand does not work on Windows, where the real ${name} could run instead. Use WSL.`,
    );
  if (!/^\w[\w.+-]*$/.test(name))
    throw new TypeError(`fakeCommand: "${name}" is no command name. Give one like gh.`);
  if (!sandbox?.bin) throw new TypeError('fakeCommand: give the sandbox whose PATH the command goes on.');
  const script = scriptOf(mocks);
  const steps = [...script.steps]
    .filter(([step]) => step.split(' ')[0] === name)
    .sort(([a], [b]) => b.length - a.length)
    .map(([step, replies]) => ({ step, replies: replies.map(perform) }));

  const log = commandLogOf(script);
  const planFile = join(log.folder, `${randomUUID()}.json`);
  writeFileSync(
    planFile,
    JSON.stringify({ name, log: log.file, steps, stdinTimeout, readsStdin } satisfies Plan),
  );
  return { path: install(join(sandbox.bin, name), planFile), calls: log.callsOf(planFile) };
}

function install(path: string, planFile: string): string {
  const argv = [process.execPath, fileURLToPath(new URL('fake-command-child.js', import.meta.url)), planFile];
  writeFileSync(path, `#!/bin/sh\nexec ${formatCommand(argv)} "$@"\n`, { mode: 0o755 });
  return path;
}

/** A list is printed item by item, up to its first fault. */
function perform(reply: unknown): Performance {
  const result: CommandResult = isCommandResult(reply) ? reply : { stdout: reply };
  const items: unknown[] = [result.stdout ?? []].flat();
  const fault = items.find((item): item is Fault | Error => isFault(item) || item instanceof Error);
  const printed = items.slice(0, fault ? items.indexOf(fault) : undefined).map((item) => {
    if (isRecording(item)) return readFileSync(item.recording);
    return Buffer.from(typeof result.stdout === 'string' ? result.stdout : `${JSON.stringify(item)}\n`);
  });
  const stdout = Buffer.concat(printed).toString('base64');
  const hangs = isFault(fault) && fault.fault === 'timeout';
  if (!fault || hangs) return { stdout, stderr: result.stderr ?? '', exitCode: result.exit_code ?? 0, hangs };
  return { stdout, stderr: `${isFault(fault) ? describeFault(fault) : fault.message}\n`, exitCode: 1, hangs };
}
