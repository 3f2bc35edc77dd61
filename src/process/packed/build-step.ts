import { runCli } from '../run-cli.js';
import { RunError } from '../run-result.js';

/** Runs a build tool with the developer's own settings, and returns its stdout. */
export async function runBuildStep(argv: readonly string[], cwd: string, timeout: number): Promise<string> {
  // A bundler would bake the test runner's mode into the artifact.
  const env = Object.fromEntries(
    Object.entries(process.env)
      .filter(([name, value]) => name.startsWith('VITEST') || (name === 'NODE_ENV' && value === 'test'))
      .map(([name]) => [name, undefined]),
  );
  const result = await runCli(argv[0]!, argv.slice(1), { cwd, env, timeout, sandbox: false });
  if (result.exitCode === 0) return result.stdout;
  const status = result.signal ?? `exit code ${result.exitCode}`;
  throw new RunError(`installPacked: ${argv.join(' ')} failed with ${status}.`, result);
}
