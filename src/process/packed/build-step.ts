import { runCli } from '../pipes/run-cli.js';
import { RunError } from '../pipes/run-result.js';

/** Runs a build tool with the developer's own settings, and returns its stdout. */
export async function runBuildStep(
  argv: readonly string[],
  cwd: string,
  timeout: number,
  variables: Record<string, string> = {},
): Promise<string> {
  const unset = Object.entries(process.env)
    .filter(([name, value]) => belongsToTestRun.test(name) || (name === 'NODE_ENV' && value === 'test'))
    .map(([name]) => [name, undefined]);
  const env = {
    ...Object.fromEntries(unset),
    // Yarn's Plug'n'Play loader is for the project's own folder. Yarn adds it again where it applies.
    NODE_OPTIONS: process.env['NODE_OPTIONS']?.replaceAll(/--\S+ ("[^"]*\.pnp\.[^"]*"|\S*\.pnp\.\S*)/g, ''),
    // pnpm would judge the project's copy to be out of date, and reinstall into the node_modules that the
    // copy shares with the original.
    pnpm_config_verify_deps_before_run: 'false',
    npm_config_verify_deps_before_run: argv[0] === 'pnpm' ? 'false' : undefined,
    ...variables,
  };
  const result = await runCli(argv[0]!, argv.slice(1), { cwd, env, timeout, sandbox: false });
  if (result.exitCode === 0) return result.stdout;
  const status = result.signal ?? `exit code ${result.exitCode}`;
  throw new RunError(`installPacked: ${argv.join(' ')} failed with ${status}.`, result);
}

/**
 * A bundler would bake the test runner's mode into the artifact. And npm hands its flags down as variables,
 * so that tests which `npm publish --dry-run` starts would pack and install nothing.
 */
const belongsToTestRun =
  /^VITEST|^p?npm_config_(dry.run|global|location|workspaces?|filter|recursive|package.lock.only|pack.destination|omit)$/i;
