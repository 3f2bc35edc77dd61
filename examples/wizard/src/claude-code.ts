import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import type { Agent, AgentMessage } from './agent-step.js';

/** An agent that runs the Claude Code CLI: a command on the PATH, an executable or a JavaScript file. */
export function claudeCode(command: string): Agent {
  return async function* ({ prompt, options: { cwd, abortController, tools, resume } }) {
    const args = ['--print', '--verbose', '--output-format', 'stream-json', '--tools', tools.join(',')];
    if (resume) args.push('--resume', resume);
    const isScript = /\.[cm]?js$/.test(command);
    const child = spawn(isScript ? process.execPath : command, isScript ? [command, ...args] : args, {
      cwd,
      signal: abortController.signal,
    });
    const closed = once(child, 'close').then(
      ([code]) => (code === 0 ? undefined : `${command} exited with ${code}.`),
      (error: Error) => `Could not run ${command}: ${error.message}.`,
    );
    const stderr = text(child.stderr);
    // If it exits without reading the prompt, its exit code says more than the broken pipe.
    child.stdin.on('error', () => {}).end(prompt);

    let answered = false;
    let rest = '';
    try {
      for await (const chunk of child.stdout.setEncoding('utf8')) {
        const lines = (rest + chunk).split('\n');
        rest = lines.pop()!;
        for (const line of lines.filter(Boolean)) {
          const message = JSON.parse(line) as AgentMessage;
          answered ||= message.type === 'result';
          yield message;
        }
      }
      const fault = await closed;
      if (fault && !answered) throw new Error(`${fault} ${await stderr}`.trim());
    } finally {
      child.kill();
    }
  };
}
