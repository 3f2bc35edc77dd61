import { type Host, runCommand } from '../src/command.js';

/** Runs the wizard's command in this process, as if piped. */
export async function runWizard(
  argv: string[],
  host: Pick<Host, 'cwd'> & Partial<Host>,
  onOutput = (_text: string) => {},
) {
  const output = { stdout: '', stderr: '' };
  const exitCode = await runCommand(argv, {
    write: (text) => {
      output.stdout += text;
      onOutput(text);
    },
    writeError: (text) => void (output.stderr += text),
    interactive: false,
    signal: new AbortController().signal,
    ...host,
  });
  return { exitCode, ...output };
}
