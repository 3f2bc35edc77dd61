import { createSandbox, runCli, type RunOptions } from 'inkproof/process';
import { expect } from 'vitest';

// Each CLI has its own fields, which the bundled contract has checked by the time they are read.
// oxlint-disable-next-line typescript/no-explicit-any
type Event = Record<string, any>;

interface AgentCli {
  command: string;
  contract: string;
  args(prompt: string, resume?: string): string[];
  session(event: Event): string | undefined;
  text(event: Event): string | false;
}

export const agentClis: AgentCli[] = [
  {
    command: 'claude',
    contract: 'builtin:claude-code',
    args: (prompt, id) => [
      '--print',
      prompt,
      '--verbose',
      '--output-format',
      'stream-json',
      ...(id ? ['--resume', id] : []),
    ],
    session: (event) => event.session_id,
    text: (event) => event.type === 'result' && !event.is_error && event.result,
  },
  {
    command: 'codex',
    contract: 'builtin:codex',
    args: (prompt, id) => ['exec', '--json', '--skip-git-repo-check', ...(id ? ['resume', id] : []), prompt],
    session: (event) => event.thread_id,
    text: (event) => event.item?.type === 'agent_message' && event.item.text,
  },
  {
    command: 'gemini',
    contract: 'builtin:gemini-cli',
    args: (prompt, id) => [
      '--prompt',
      prompt,
      // The folder is new, and Gemini CLI refuses to run in one that the user has not trusted.
      '--skip-trust',
      '--output-format',
      'stream-json',
      ...(id ? ['--resume', id] : []),
    ],
    session: (event) => event.session_id,
    text: (event) => event.role === 'assistant' && event.content,
  },
  {
    command: 'opencode',
    contract: 'builtin:opencode',
    args: (prompt, id) => ['run', '--format', 'json', ...(id ? ['--session', id] : []), prompt],
    session: (event) => event.sessionID,
    text: (event) => event.type === 'text' && event.part.text,
  },
];

/** Sends a prompt, then resumes its session with another. */
export async function promptThenResume(cli: AgentCli, options?: RunOptions) {
  // These CLIs keep their sessions by folder, so both turns run in the same one.
  const { cwd } = createSandbox();
  async function turn(prompt: string, resume?: string) {
    const run = await runCli(cli.command, cli.args(prompt, resume), { cwd, ...options });
    expect(run.exitCode, run.stderr).toBe(0);
    await expect(run.stdout).toSatisfyContract(cli.contract);
    const events = run.events as Event[];
    expect(
      events
        .map((event) => cli.text(event) || '')
        .join('')
        .trim(),
    ).not.toBe('');
    return events.map((event) => cli.session(event)).find(Boolean);
  }
  const session = await turn('Reply with the word ready. Use no tools.');
  expect(session).toMatch(/\S/);
  expect(await turn('Repeat your last reply. Use no tools.', session)).toBe(session);
}
