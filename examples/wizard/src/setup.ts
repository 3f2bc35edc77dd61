import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { type Agent, AgentFailure, type AgentNotice, askForReadme } from './agent-step.js';
import { cancelled, type Outcome } from './outcome.js';
import { type Answers, findNameFault, planFiles } from './project.js';

export interface Job {
  cwd: string;
  /** As the user gave it: absolute, or relative to `cwd`. */
  installDir: string;
  /** With one, the agent rewrites the README. */
  description: string | undefined;
  agent: Agent;
  retryDelayMs: number;
}

interface FileChange {
  file: string;
  operation: 'create' | 'modify';
  toolCallId: string;
}

/** What the set-up tells the screens, the plain output and the event stream. */
export type Notice =
  | ({ kind: 'planned' } & FileChange)
  | ({ kind: 'applied'; bytes: number; durationMs: number } & FileChange)
  | AgentNotice;

export interface LogLine {
  tone: 'success' | 'info' | 'warning';
  text: string;
}

/** Writes the project. It overwrites nothing, and a cancelled or failed write leaves nothing behind. */
export async function runSetup(
  job: Job,
  answers: Answers,
  signal: AbortSignal,
  notify: (notice: Notice) => void,
): Promise<Outcome> {
  const fault = findNameFault(answers.name);
  if (fault)
    return { ok: false, code: 'invalid_input', reason: `"${answers.name}" is no package name. ${fault}` };

  const root = resolve(job.cwd, job.installDir);
  const plan = planFiles(answers);
  const taken = Object.keys(plan).filter((file) => existsSync(join(root, file)));
  if (taken.length > 0) {
    const reason = `The folder already has ${taken.join(', ')}. Choose another with --install-dir.`;
    return { ok: false, code: 'files_exist', reason };
  }

  const undo: (() => Promise<void>)[] = [];
  async function makeFolder(folder: string): Promise<void> {
    if (existsSync(folder)) return;
    await makeFolder(dirname(folder));
    await mkdir(folder);
    undo.unshift(() => rmdir(folder));
  }
  async function write(file: string, text: string, operation: FileChange['operation']): Promise<void> {
    const change = { file, operation, toolCallId: `toolu_01${randomBytes(11).toString('hex')}` };
    const path = join(root, file);
    const started = performance.now();
    notify({ kind: 'planned', ...change });
    await makeFolder(dirname(path));
    await writeFile(path, text, { flag: operation === 'create' ? 'wx' : 'w' });
    if (operation === 'create') undo.unshift(() => rm(path));
    const durationMs = Math.round(performance.now() - started);
    notify({ kind: 'applied', ...change, bytes: Buffer.byteLength(text), durationMs });
    signal.throwIfAborted();
  }

  try {
    for (const [file, text] of Object.entries(plan)) await write(file, text, 'create');
    if (job.description !== undefined) {
      const { agent, description, retryDelayMs } = job;
      const readme = await askForReadme(agent, { description, cwd: root, retryDelayMs, signal, notify });
      await write('README.md', `${readme.trim()}\n`, 'modify');
    }
    return { ok: true, files: Object.keys(plan) };
  } catch (error) {
    if (error instanceof AgentFailure && !signal.aborted) {
      const reason = `The project is there, but with the standard README. ${error.message}`;
      return { ok: false, code: 'agent_failed', reason };
    }
    // A folder that someone else has put files in meanwhile stays.
    for (const step of undo) await step().catch(() => {});
    return signal.aborted ? cancelled : { ok: false, code: 'write_failed', reason: (error as Error).message };
  }
}

/** The line that a person sees for a notice, if any. */
export function describeNotice(notice: Notice): LogLine | undefined {
  switch (notice.kind) {
    case 'applied':
      return {
        tone: 'success',
        text: `${notice.operation === 'create' ? 'Created' : 'Updated'} ${notice.file}`,
      };
    case 'agent_text':
      return { tone: 'info', text: notice.text.trim().split('\n')[0]! };
    case 'tool_result':
      return notice.error === undefined
        ? undefined
        : { tone: 'warning', text: `${notice.tool}: ${notice.error}` };
    case 'retry':
      return { tone: 'warning', text: `Rate limited. Trying again in ${notice.delayMs / 1000} s` };
    default:
      return undefined;
  }
}
