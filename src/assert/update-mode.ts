import { relative } from 'node:path';
import { getUserAgent } from 'package-manager-detector';
import { isCi } from '../host/environment.js';
import { execCommand, scriptCommand } from '../host/packages/package-manager.js';
import { connectRunner } from '../host/runners/connect.js';
import { type RunnerCommand, type UpdateMode } from '../host/runners/test-runner.js';
import { formatCommand } from '../messages/shell.js';

/** Which goldens a run may write, and how its user accepts a change. */
export interface UpdatePolicy {
  update: UpdateMode;
  /** Completes "accept it with: " and "Write it with: ". */
  acceptWith: string;
}

/**
 * The policy of `assertMatchesGolden` when no `update` option is given. It follows the runner's own switch.
 * `INKPROOF_UPDATE=1` stands in where there is none, as under Node 20's node:test or in a plain script.
 */
export function defaultUpdatePolicy(): UpdatePolicy {
  const runner = connectRunner();
  const { flag, writes = 'new' } = runner?.updateSwitch() ?? {};
  const command = runner ? formatRerun(runner.command(), flag ? [flag] : []) : 'in front of the same command';
  const acceptWith = flag ? command : `INKPROOF_UPDATE=1 ${command}`;
  if (writes === 'all' || process.env['INKPROOF_UPDATE'] === '1') return { update: 'all', acceptWith };
  return { update: isCi() ? 'none' : writes, acceptWith };
}

function formatRerun({ variables, words, isDependency, file }: RunnerCommand, flags: string[]): string {
  // Bun reads a path that does not start with `./` as a filter on file names.
  const added = [...flags, `./${relative('.', file)}`];
  if (!isDependency) return formatCommand([...words, ...added]);

  const agent = getUserAgent() ?? 'npm';
  const { npm_lifecycle_event: name = 'npx', npm_lifecycle_script: script = '' } = process.env;
  // A package script that ends in the runner is preferred, since it holds the project's own flags.
  const endsInRunner = new RegExp(`(^|[\\s/&;])${words[0]}(\\.[cm]?js)?(\\s[^&|;]*)?$`).test(script);
  if (name === 'npx' || !endsInRunner)
    return [variables ?? [], execCommand(agent, [...words, ...added])].flat().join(' ');
  return scriptCommand(agent, name, added);
}
